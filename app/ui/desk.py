"""Joins the session, the workspace and the commands inside the window. Importing it loads all that they need."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Slot

from app.core.report import wording
from app.ui.commands.demo import DemoCommands
from app.ui.commands.editing import EditCommands
from app.ui.commands.exporting import ExportCommands
from app.ui.commands.importing import ImportCommands
from app.ui.commands.looking import LookCommands
from app.ui.commands.surveys import SurveyCommands
from app.ui.menus import Needs
from app.ui.session import Session
from app.ui.status import Status
from app.ui.widgets import no_mnemonic
from app.ui.workspace import Workspace

if TYPE_CHECKING:
    from app.ui.main_window import MainWindow


class Desk(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.window, self.session = window, Session(self)
        self.workspace, self.status = Workspace(self.session, window.menus.menus["&Position"]), Status(self.session)
        self.surveys, self.importing, self.editing = SurveyCommands(self), ImportCommands(self), EditCommands(self)
        self.demo = DemoCommands(self)
        self.groups = (self.surveys, self.importing, self.editing, self.demo, ExportCommands(self), LookCommands(self))
        window.pages.addWidget(self.workspace)
        window.statusBar().addWidget(self.status, stretch=1)

        window.welcome.survey_chosen.connect(self.surveys.open_path)
        self.workspace.commanded.connect(self.command)
        self.workspace.page.plots.exclusion_requested.connect(self.editing.exclude)
        self.session.changed.connect(self.refresh)
        self.session.failed.connect(window.show_error)
        self.session.autosave.changed.connect(self._show_saving)
        self.restyle()
        self.surveys.list_past_surveys()

    @property
    def title(self) -> str:
        path = self.session.autosave.path
        return self.session.survey.title or (path.stem if path else "")

    @Slot(object)
    def command(self, name: str) -> None:
        next(getattr(group, name) for group in self.groups if hasattr(group, name))()

    def restyle(self) -> None:
        self.workspace.restyle(self.window.look, self.window.preferences.units)
        self.refresh()

    @Slot()
    def refresh(self) -> None:
        session, window, workspace = self.session, self.window, self.workspace
        window.setWindowTitle(f"{self.title} – fluxhop" if session.is_open else "fluxhop")
        given = (session.is_open, session.survey.positions, session.selected, session.analysis)
        window.menus.allow(Needs(sum(map(bool, given))))
        for name, steps in (("undo", session.undo_steps), ("redo", session.redo_steps)):
            window.menus.actions[name].setEnabled(bool(steps))
            window.menus.actions[name].setText(f"&{name.capitalize()} {no_mnemonic(steps[-1].name) if steps else ''}")
        for name, button in workspace.buttons.items():
            button.setEnabled(window.menus.actions[name].isEnabled())
        if session.is_open:
            play = "Stop" if self.demo.playing else "Play the survey in fast time"
            workspace.simulated.say(
                wording.SIMULATED if session.survey.simulated else "", play * self.demo.is_shown, "play_demo"
            )
            workspace.refresh(self.title)
        window.pages.setCurrentWidget(workspace if session.is_open else window.welcome)

    @Slot()
    def _show_saving(self) -> None:
        problem = self.session.autosave.problem
        self.workspace.unsaved.say(problem and f"Your latest changes are not saved. {problem}", "Save as…", "save_as")
