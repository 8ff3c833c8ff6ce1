"""Every command of the window, by name, with its place in the menus and its shortcut."""

from dataclasses import dataclass
from enum import IntEnum

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from app.ui.preferences import Preferences


class Needs(IntEnum):
    """Each includes those before it."""

    NOTHING = 0
    SURVEY = 1
    POSITIONS = 2
    SELECTION = 3
    ANALYSIS = 4


@dataclass(frozen=True)
class Item:
    name: str  # of the method that carries it out
    text: str
    needs: Needs = Needs.NOTHING
    keys: str | QKeySequence.StandardKey = ""


MENUS: dict[str, tuple[tuple[Item, ...], ...]] = {
    "&File": (
        (
            Item("new_survey", "&New survey…", keys="Ctrl+N"),
            Item("open_survey", "&Open survey…", keys="Ctrl+O"),
            Item("import_files", "&Import logger files…", keys="Ctrl+I"),
            Item("open_demo", "Open the &demo"),
        ),
        (
            Item("save_as", "Save &as…", Needs.SURVEY, "Ctrl+S"),
            Item("close_survey", "&Close survey", Needs.SURVEY, "Ctrl+W"),
        ),
        (Item("quit", "&Quit", keys="Ctrl+Q"),),
    ),
    "&Edit": (
        (
            Item("undo", "&Undo", Needs.SURVEY, QKeySequence.StandardKey.Undo),
            Item("redo", "&Redo", Needs.SURVEY, QKeySequence.StandardKey.Redo),
        ),
    ),
    "&Survey": (
        (
            Item("move_plate", "&Move plate…", Needs.POSITIONS, "Ctrl+M"),
            Item("new_position", "&New position…", Needs.SURVEY, "Ctrl+Shift+N"),
        ),
        (
            Item("edit_survey", "&Details, notes and photos…", Needs.SURVEY),
            Item("edit_instruments", "&Instruments and placements…", Needs.SURVEY),
        ),
        (
            Item("follow", "&Follow files as they grow", Needs.SURVEY),
            Item("analyse_again", "&Analyse again", Needs.POSITIONS, "F5"),
        ),
    ),
    "&Position": (
        (
            Item("edit_position", "&Name, notes and photos…", Needs.SELECTION, "F2"),
            Item("edit_element", "&Element, layers and sensors…", Needs.SELECTION, "Ctrl+L"),
            Item("edit_sources", "&Files and columns…", Needs.SELECTION, "Ctrl+Shift+I"),
            Item("exclude_period", "E&xclude a period…", Needs.ANALYSIS, "Ctrl+E"),
        ),
        (Item("remove_position", "&Remove position", Needs.SELECTION),),
    ),
    "E&xport": (
        (
            Item("export_report", "&Report (PDF)…", Needs.POSITIONS, "Ctrl+P"),
            Item("export_workbook", "&Spreadsheet (xlsx)…", Needs.POSITIONS),
            Item("export_table", "Table of &positions (CSV)…", Needs.POSITIONS),
            Item("export_json", "All results (&JSON)…", Needs.POSITIONS),
        ),
        (
            Item("export_trace", "This position's &flux (CSV)…", Needs.ANALYSIS),
            Item("export_plots", "The plots in &view (PNG, SVG)…", Needs.ANALYSIS),
        ),
    ),
    "&View": (
        (
            Item("show_overview", "&Overview", Needs.SURVEY, "Ctrl+0"),
            Item("previous_position", "&Previous position", Needs.POSITIONS, "Ctrl+Up"),
            Item("next_position", "&Next position", Needs.POSITIONS, "Ctrl+Down"),
        ),
    ),
    "&Help": ((Item("explain", "&How it works", keys="F1"), Item("about", "&About fluxhop")),),
}
# The first of each is the default.
PREFERENCES = {
    "units": {"si": "&SI units", "imperial": "&Imperial units"},
    "theme": {"system": "Colours as the s&ystem", "light": "&Light", "dark": "&Dark"},
}


class Menus(QObject):
    commanded = Signal(str)
    preferred = Signal()

    def __init__(self, bar: QMenuBar, preferences: Preferences) -> None:
        super().__init__(bar)
        self._preferences = preferences
        self.actions: dict[str, QAction] = {}
        self.menus = {title: bar.addMenu(title) for title in MENUS}
        for title, groups in MENUS.items():
            for group in groups:
                self.menus[title].addSeparator()
                for item in group:
                    self._add(self.menus[title], item)
        for key, choices in PREFERENCES.items():
            self._add_preference(self.menus["&View"], key, choices)
        self.actions["follow"].setCheckable(True)
        self.actions["follow"].setChecked(True)
        self.allow(Needs.NOTHING)

    def allow(self, given: Needs) -> None:
        for item in (item for groups in MENUS.values() for group in groups for item in group):
            self.actions[item.name].setEnabled(item.needs <= given)

    def _add(self, menu: QMenu, item: Item) -> None:
        action = self.actions[item.name] = menu.addAction(item.text)
        action.setShortcuts(
            QKeySequence.listFromString(item.keys)
            if isinstance(item.keys, str)
            else QKeySequence.keyBindings(item.keys)
        )
        action.triggered.connect(lambda: self.commanded.emit(item.name))

    def _add_preference(self, menu: QMenu, key: str, choices: dict[str, str]) -> None:
        menu.addSeparator()
        group = QActionGroup(self)
        for value, text in choices.items():
            action = self.actions[value] = group.addAction(menu.addAction(text))
            action.setData([key, value])
            action.setCheckable(True)
            action.setChecked(group.checkedAction() is None or self._preferences.value(key) == value)
        group.triggered.connect(self._prefer)

    @Slot(QAction)
    def _prefer(self, action: QAction) -> None:
        self._preferences.setValue(*action.data())
        self.preferred.emit()
