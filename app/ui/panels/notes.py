from PySide6.QtCore import Qt

from app.core.analysis import Analysis
from app.core.units import Units
from app.ui.widgets import Page, Rows, Text


class NotesPanel(Page):
    """Whatever was assumed or left out, and the surveyor's own notes."""

    def __init__(self) -> None:
        super().__init__()
        self.assumed, self.own_heading, self.own = Rows(_note, spacing=8), Text(role="section"), _note()
        self.made = Text(role="small")
        self.fill(self.own_heading, self.own, Text("Assumed or left out", "section"), self.assumed, self.made)

    def show_analysis(self, analysis: Analysis, units: Units) -> None:
        for row, note in zip(self.assumed.take(len(analysis.notes)), analysis.notes, strict=True):
            row.setText(note)

    def show_history(self, own_notes: str, made: str) -> None:
        self.own_heading.say("Your notes" if own_notes else "")
        self.own.say(own_notes)
        self.made.setText(made)


def _note() -> Text:
    note = Text()
    note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return note
