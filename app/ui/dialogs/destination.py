from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from app.core.survey.model import Survey
from app.ui.dialogs.survey_dialog import Options, form
from app.ui.widgets import Text, column

HINT = (
    "For the probes on a wall that a plate has moved to, use “Move plate…” first, then import them for that position."
)


class DestinationDialog(QDialog):
    """Asks which position some files belong to. `position.currentData()` is None for a new one."""

    def __init__(self, survey: Survey, paths: Sequence[Path], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import logger files")
        self.setMinimumWidth(480)
        existing = ((position.id, position.name) for position in survey.positions)
        self.position = Options([(None, "A new position, with a plate of its own"), *existing])
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton("Next", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        question = Text(f"Which position is this for? {', '.join(path.name for path in paths)}", "heading")
        column(
            self, (question, form(("&Position", self.position)), Text(HINT, "muted"), buttons), margin=16, spacing=10
        )
