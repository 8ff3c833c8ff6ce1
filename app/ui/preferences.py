"""What the window remembers between runs."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings

from app.core.paths import USER
from app.ui.theme import DARK, LIGHT, Theme, system_theme

if TYPE_CHECKING:
    from app.core.units import Units


class Preferences(QSettings):
    def __init__(self) -> None:
        super().__init__(str(USER.user_config_path / "window.ini"), QSettings.Format.IniFormat)

    @property
    def units(self) -> "Units":
        return "imperial" if self.value("units") == "imperial" else "si"

    @property
    def theme(self) -> Theme:
        return {"light": LIGHT, "dark": DARK}.get(str(self.value("theme"))) or system_theme()

    @property
    def folder(self) -> Path:
        """Where the user last opened or wrote a file."""
        return Path(str(self.value("folder", Path.home())))
