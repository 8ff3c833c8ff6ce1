from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QWidget

from app.core.quality.edits import Exclusion
from app.core.record import Span
from app.core.report import wording
from app.ui.dialogs.survey_dialog import Options, form
from app.ui.widgets import Text, column

CHANNELS = {"q": "The flux only", "all": "The flux and both temperatures"}


class ExclusionDialog(QDialog):
    """Asks why a period is left out."""

    def __init__(self, span: Span, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Exclude a period")
        self.setMinimumWidth(460)
        self._span = span
        self.reason, self.channel = QLineEdit(placeholderText="Such as: the window was open"), Options(CHANNELS.items())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton("Exclude", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        fields = form(("&Reason", self.reason), ("&Leave out", self.channel))
        hint = Text("The period and the reason are listed with the result. The logger file is not altered.", "muted")
        column(self, (Text(wording.period(span), "heading"), fields, hint, buttons), margin=16, spacing=10)

    @property
    def exclusion(self) -> Exclusion:
        return Exclusion(self._span, self.reason.text().strip(), self.channel.currentData())
