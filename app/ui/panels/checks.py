"""The checklists: ISO 9869-1 on measured flux, the gate's tests, and the continued trace's checks."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app.core.analysis import Analysis
from app.core.checks import Check, Status
from app.core.report import explanations, wording
from app.core.units import Units
from app.ui.widgets import Page, Rows, Text, column, set_tone, tip

MARKS: dict[Status, tuple[str, str]] = {
    "passed": ("✓", "complete"),
    "failed": ("✕", "fix"),
    "not_assessable": ("–", "defer"),
}


class CheckRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.mark, self.title, self.why_not = Text(role="heading", wrap=False), Text(), Text(role="small")
        self.value, self.limit = Text(wrap=False), Text(role="muted", wrap=False)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        self.mark.setFixedWidth(self.fontMetrics().height())
        self.limit.setMinimumWidth(self.fontMetrics().horizontalAdvance("≥ 00 %") + 4)
        for place, label in enumerate((self.mark, self.title, self.value, self.limit)):
            side = Qt.AlignmentFlag.AlignRight if place > 1 else Qt.AlignmentFlag.AlignLeft
            label.setAlignment(side | Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label, 0, place)
        grid.addWidget(self.why_not, 1, 1, 1, 3)
        grid.setColumnStretch(1, 1)

    def show_check(self, check: Check, counts: bool) -> None:
        mark, tone = MARKS[check.status]
        status = wording.STATUS[check.status].capitalize()
        self.mark.setText(mark)
        self.mark.setAccessibleName(status)
        set_tone(self.mark, tone if counts else "defer")
        self.title.setText(check.title)
        self.value.setText(wording.check_value(check))
        self.limit.setText(wording.check_limit(check))
        self.why_not.say(f"{status}. {check.reason}" if check.value is None else "")
        self.setToolTip(tip(explanations.CHECKS.get(check.name, ""), f"{status}. {check.reason}"))


class Checklist(QWidget):
    def __init__(self, heading: str, counts: bool = True) -> None:
        """Checks that do not count towards a verdict are never coloured."""
        super().__init__()
        self._counts = counts
        self.remark, self.rows = Text(role="small"), Rows(CheckRow)
        column(self, (Text(heading, "section"), self.remark, self.rows), spacing=4).addSpacing(6)

    def show_checks(self, checks: tuple[Check, ...], remark: str) -> None:
        self.setHidden(not checks)
        self.remark.say(remark)
        for row, check in zip(self.rows.take(len(checks)), checks, strict=True):
            row.show_check(check, self._counts)


class ChecksPanel(Page):
    def __init__(self) -> None:
        super().__init__()
        self.iso, self.gate = Checklist(wording.ISO_HEADING), Checklist(wording.GATE_HEADING)
        self.continued = Checklist(wording.CONTINUED_HEADING, counts=False)
        self.fill(self.iso, self.gate, self.continued)

    def show_analysis(self, analysis: Analysis, units: Units) -> None:
        run = analysis.run
        self.iso.show_checks(analysis.iso.checks, wording.iso_outcome(analysis))
        self.gate.show_checks(analysis.calibration.checks, wording.calibration_outcome(analysis.calibration))
        self.continued.show_checks(run.continued.checks if run and run.continued else (), wording.CONTINUED_CAVEAT)
