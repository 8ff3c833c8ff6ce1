from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal

from app.core.settings import Settings
from app.ui.widgets import Page


class SettingsPanel(Page):
    """A panel through which the user changes a position's settings."""

    edited = Signal(object, str)  # a function from the old Settings to the new, and its name in the Undo menu

    def change(self, name: str, **changes: Any) -> None:
        def edit(settings: Settings) -> Settings:
            return replace(settings, **changes)

        self.edited.emit(edit, name)
