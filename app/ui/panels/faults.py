"""What went wrong on site, with its remedies, and what the user has left out."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QListWidget, QWidget

from app.core.analysis import Analysis
from app.core.quality.edits import Exclusion
from app.core.quality.faults import READINGS, Fault, Remedy
from app.core.quality.polarity import REVERSE, SWAP
from app.core.report import wording
from app.core.settings import Settings
from app.core.units import Units
from app.ui.panels.editing import SettingsPanel
from app.ui.widgets import Button, Choice, Rows, Text, tip

FAULTS_IN_SIGHT = 4


class ExclusionRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.restore = Text(), Choice()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.text, stretch=1)
        row.addWidget(self.restore, alignment=Qt.AlignmentFlag.AlignTop)


class FaultsPanel(SettingsPanel):
    span_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._faults: list[Fault] = []
        self.list, self.message = QListWidget(), Text()
        self.list.setAccessibleName("Faults")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._explain)
        self.list.itemActivated.connect(self._locate)
        self.locate = Button("Show on the plots")
        self.locate.clicked.connect(self._locate)
        self.remedies, self.exclusions = Rows(self._remedy_button), Rows(self._exclusion_row)
        self.how_to_exclude = Text("None. Use “Exclude a period” above the plots, and drag over it.", "muted")
        self.reversed = QCheckBox("The plate is the wrong way round")
        self.swapped = QCheckBox("The probes are swapped")
        self.reversed.setToolTip(tip("Changes the sign of the flux. The logger file is not altered."))
        self.swapped.setToolTip(tip("Takes the indoor column as outdoor, and the outdoor one as indoor."))
        self.reversed.clicked.connect(self._reverse)
        self.swapped.clicked.connect(self._swap)
        self.fill(
            *(Text("Found in the record", "section"), self.list, self.message, self.remedies, self.locate),
            *(Text("Excluded by you", "section"), self.how_to_exclude, self.exclusions),
            *(Text("Set-up", "section"), self.reversed, self.swapped),
        )

    def show_analysis(self, analysis: Analysis, units: Units) -> None:
        chosen = self._chosen
        self._faults = sorted(analysis.faults, key=lambda fault: not (fault.hard or fault.distorts))
        self.list.clear()
        self.list.addItems([f"{fault.title}\n{wording.fault_standing(fault)}" for fault in self._faults])
        self.list.setHidden(not self._faults)
        self.list.setFixedHeight(min(len(self._faults), FAULTS_IN_SIGHT) * self.list.sizeHintForRow(0) + 4)
        self.select(chosen)

        edits = analysis.settings.edits
        self.how_to_exclude.setHidden(bool(edits.exclusions))
        for row, exclusion in zip(self.exclusions.take(len(edits.exclusions)), edits.exclusions, strict=True):
            what = f"{READINGS[exclusion.channel].capitalize()}, {wording.period(exclusion.span)}"
            row.text.setText(f"{what}\n{exclusion.reason}".strip())
            row.restore.offer("Restore", exclusion)
        self.reversed.setChecked(edits.reverse_flux)
        self.swapped.setChecked(edits.swap_probes)

    def select(self, wanted: Fault | None) -> None:
        """The same fault as it now stands, or else the first."""
        marks = [(fault.kind, fault.span.start) for fault in self._faults]
        mark = (wanted.kind, wanted.span.start) if wanted else None
        self.list.setCurrentRow(marks.index(mark) if mark in marks else 0)
        self._explain()

    @Slot(object)
    def apply(self, remedy: Remedy) -> None:
        def edit(settings: Settings) -> Settings:
            return replace(settings, edits=remedy.apply(settings.edits))

        self.edited.emit(edit, f"“{remedy.label}”")

    @property
    def _chosen(self) -> Fault | None:
        row = self.list.currentRow()
        return self._faults[row] if 0 <= row < len(self._faults) else None

    def _remedy_button(self) -> Choice:
        button = Choice()
        button.chosen.connect(self.apply)
        return button

    def _exclusion_row(self) -> ExclusionRow:
        row = ExclusionRow()
        row.restore.chosen.connect(self._restore)
        return row

    @Slot()
    def _explain(self) -> None:
        fault = self._chosen
        remedies = fault.remedies if fault else ()
        self.message.setText(fault.message if fault else "No faults were found.")
        self.locate.setHidden(fault is None)
        for button, remedy in zip(self.remedies.take(len(remedies)), remedies, strict=True):
            button.offer(remedy.label, remedy)

    @Slot()
    def _locate(self) -> None:
        if self._chosen:
            self.span_wanted.emit(self._chosen.span)

    @Slot(object)
    def _restore(self, exclusion: Exclusion) -> None:
        def edit(settings: Settings) -> Settings:
            kept = tuple(other for other in settings.edits.exclusions if other != exclusion)
            return replace(settings, edits=replace(settings.edits, exclusions=kept))

        self.edited.emit(edit, "restoring the readings")

    @Slot()
    def _reverse(self) -> None:
        self.apply(REVERSE)

    @Slot()
    def _swap(self) -> None:
        self.apply(SWAP)
