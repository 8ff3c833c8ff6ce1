"""An open survey: its positions at the left, beside the overview or one position."""

from PySide6.QtCore import QPoint, Qt, Signal, Slot
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QWidget

from app.core.survey.overview import overview
from app.core.units import Units
from app.ui.notice import Notice
from app.ui.overview import Overview
from app.ui.position_page import PositionPage
from app.ui.positions import PositionList
from app.ui.session import Session
from app.ui.theme import Theme
from app.ui.widgets import Choice, Frame, Text, column

SHORTCUTS = {
    "import_files": "Import files…",
    "move_plate": "Move plate…",
    "new_position": "New position…",
    "export_report": "Report…",
}


class Workspace(QWidget):
    commanded = Signal(object)

    def __init__(self, session: Session, position_menu: QMenu) -> None:
        super().__init__()
        self._session, self._position_menu = session, position_menu
        self._units: Units = "si"
        self._in_overview: tuple[object, object] | None = None
        self.title, self.site, self.positions = Text(role="heading"), Text(role="small"), PositionList()
        self.buttons = {command: Choice() for command in SHORTCUTS}
        for command, button in self.buttons.items():
            button.offer(SHORTCUTS[command], command)
            button.chosen.connect(self.commanded)
        self.unsaved, self.simulated, self.notice = Notice("fix"), Notice("wait"), Notice("defer", closable=True)
        self.overview, self.page, self._pages = Overview(), PositionPage(session), QStackedWidget()
        self._lay_out()

        for part in (self.unsaved, self.simulated, self.notice, self.page):
            part.commanded.connect(self.commanded)
        self.positions.chosen.connect(session.select)
        self.positions.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.positions.customContextMenuRequested.connect(self._offer_menu)
        self.overview.position_chosen.connect(session.select)

    def restyle(self, theme: Theme, units: Units) -> None:
        self._units, self.positions.theme = units, theme
        for drawn in (self.page.plots, self.overview):
            drawn.set_theme(theme)
            drawn.set_units(units)

    def refresh(self, title: str) -> None:
        session, survey = self._session, self._session.survey
        self.title.setText(title)
        self.site.say(survey.site)
        self.positions.show_rows(overview(survey, session.results).positions, session.selected, self._units)
        if session.selected:
            self.page.refresh(self._units)
        elif self._in_overview != (survey, session.results):
            self._in_overview = (survey, session.results)
            self.overview.show_survey(survey, session.results)
        self._pages.setCurrentWidget(self.page if session.selected else self.overview)

    def forget(self) -> None:
        """Before another survey is shown."""
        self._in_overview = None
        self.notice.hide()
        self.page.forget()

    def _lay_out(self) -> None:
        sidebar = Frame("sidebar")
        sidebar.setMinimumWidth(12 * self.fontMetrics().height())
        heading = column(None, (self.title, self.site), margin=12, spacing=2)
        column(sidebar, (heading, self.positions, column(None, self.buttons.values(), margin=10, spacing=5)), spacing=0)
        for page in (self.overview, self.page):
            self._pages.addWidget(page)
        sides = QSplitter(childrenCollapsible=False, handleWidth=1)
        sides.addWidget(sidebar)
        sides.addWidget(self._pages)
        sides.setStretchFactor(1, 1)
        sides.setSizes([16 * self.fontMetrics().height(), 1])
        column(self, (self.unsaved, self.simulated, self.notice), spacing=0).addWidget(sides, stretch=1)

    @Slot(QPoint)
    def _offer_menu(self, point: QPoint) -> None:
        if self._session.selected:
            self._position_menu.popup(self.positions.viewport().mapToGlobal(point))
