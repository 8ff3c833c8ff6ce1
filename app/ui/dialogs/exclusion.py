from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from app.core.quality.edits import Exclusion
from app.core.record import Span
from app.core.survey.model import clock_time
from app.ui.dialogs.survey_dialog import ClockEdit, Options, form
from app.ui.widgets import Text, column

CHANNELS = {"q": "The flux only", "all": "The flux and both temperatures"}


class ExclusionDialog(QDialog):
    """Asks which period is left out, and why."""

    def __init__(self, span: Span, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exclude a period")
        self.setMinimumWidth(460)
        self._proposed = span
        self.start, self.end = ClockEdit(span.start), ClockEdit(span.end)
        for edit in (self.start, self.end):
            edit.dateTimeChanged.connect(self._check_order)
        self.problem = Text(role="error")
        self.problem.hide()
        self.reason, self.channel = QLineEdit(placeholderText="Such as: the window was open"), Options(CHANNELS.items())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton("Exclude", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        fields = form(
            ("&From", self.start), ("&Until", self.end), ("&Reason", self.reason), ("&Leave out", self.channel)
        )
        hint = Text("The period and the reason are listed with the result. The logger file is not altered.", "muted")
        column(self, (fields, hint, self.problem, buttons), margin=16, spacing=10)
        self.reason.setFocus()

    @property
    def exclusion(self) -> Exclusion:
        origin = self._proposed.start  # the boxes know nothing of the record's zone
        span = Span(*(origin + (edit.value - clock_time(origin)) for edit in (self.start, self.end)))
        return Exclusion(span, self.reason.text().strip(), self.channel.currentData())

    def _check_order(self) -> None:
        in_order = self.start.value < self.end.value
        self.ok.setEnabled(in_order)
        self.problem.say("" if in_order else "The period must end after it starts.")
