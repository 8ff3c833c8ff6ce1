"""The empty state: drop files, open a past survey, or try the demo."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import (
    QApplication,
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from app.ui.widgets import Choice, Frame, Text, column, tip

if TYPE_CHECKING:
    from app.core.survey.library import PastSurvey

OFFERS = {"import_files": "Choose files…", "new_survey": "New survey…", "open_demo": "Try the demo"}


class Welcome(QWidget):
    commanded = Signal(object)
    survey_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self._surveys: Sequence[PastSurvey] = ()
        self.buttons = {name: self._button(name, label) for name, label in OFFERS.items()}
        self.buttons["import_files"].setProperty("primary", True)
        self.search = QLineEdit(placeholderText="Search by title, site, client or date", clearButtonEnabled=True)
        self.search.textChanged.connect(self._filter)
        self.past = QTreeWidget()
        self.past.setObjectName("past")
        self.past.setAccessibleName("Past surveys")
        self.past.setRootIsDecorated(False)
        self.past.setHeaderLabels(["Survey", "Site", "Positions", "Saved"])
        self.past.header().setStretchLastSection(False)
        self.past.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for wide in (0, 1):
            self.past.header().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
        self.past.itemActivated.connect(self._open)
        self.past.itemClicked.connect(self._open)
        self.nothing = Text(role="muted")
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(self.past.viewport(), [self.nothing])

        heading = QHBoxLayout()
        heading.addWidget(Text("Past surveys", "title"), stretch=1)
        heading.addWidget(self.search, stretch=1)
        heading.addWidget(self._button("open_survey", "Open another…"))
        middle = QWidget(maximumWidth=860)
        layout = column(middle, (self._drop_zone(),), margin=24, spacing=10)
        layout.addSpacing(14)
        layout.addLayout(heading)
        layout.addWidget(self.past, stretch=1)
        QGridLayout(self).addWidget(middle)

    def show_surveys(self, surveys: Sequence["PastSurvey"]) -> None:
        self._surveys = surveys
        self.past.clear()
        for survey in surveys:
            about = survey.summary
            site, count = (about.site, str(len(about.positions))) if about else ("Cannot be read", "")
            item = QTreeWidgetItem(self.past, [survey.title, site, count, f"{survey.saved_at:%d %b %Y, %H:%M}"])
            item.setToolTip(0, tip(survey.problem or str(survey.path)))
        self._filter()

    def _drop_zone(self) -> Frame:
        icon, buttons = QLabel(), QHBoxLayout()
        icon.setPixmap(QApplication.windowIcon().pixmap(64))
        about = "CSV, text or Excel exports with a heat flux, and the indoor and outdoor temperatures.\n"
        about += "You get the U-value, and whether the plate can move to the next wall."
        labels = (icon, Text("Drop logger files here", "verdict"), Text(about, "muted"))
        for label in labels:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons.addStretch()
        for button in self.buttons.values():
            buttons.addWidget(button)
        buttons.addStretch()
        zone = Frame("drop")
        column(zone, (*labels, buttons), margin=36, spacing=14)
        return zone

    def _button(self, command: str, label: str) -> Choice:
        button = Choice()
        button.offer(label, command)
        button.chosen.connect(self.commanded)
        return button

    @Slot()
    def _filter(self) -> None:
        found = [survey.matches(self.search.text()) for survey in self._surveys]
        for row, matches in enumerate(found):
            self.past.setRowHidden(row, self.past.rootIndex(), not matches)
        none = "No survey matches." if found else "Surveys are saved as you work, and will be listed here."
        self.nothing.say("" if any(found) else none)

    @Slot(QTreeWidgetItem)
    def _open(self, item: QTreeWidgetItem) -> None:
        self.survey_chosen.emit(self._surveys[self.past.indexOfTopLevelItem(item)].path)
