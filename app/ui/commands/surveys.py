"""Starting, opening, saving and leaving a survey."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QMessageBox

from app.core.errors import InputError
from app.core.progress import Progress
from app.core.survey import library
from app.core.survey.file import SUFFIX, Contents, SurveyFile
from app.core.survey.model import Survey
from app.ui.commands.base import Commands
from app.ui.dialogs.details import SurveyDetailsDialog
from app.ui.widgets import message

if TYPE_CHECKING:
    from app.ui.desk import Desk


class SurveyCommands(Commands):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self.session.autosave.diverted.connect(self._explain_copy)

    def new_survey(self) -> None:
        dialog = SurveyDetailsDialog(Survey(), self.window)
        dialog.setWindowTitle("New survey")
        self.ask(dialog, lambda: self.start(dialog.survey, dialog.survey.title))

    def open_survey(self) -> None:
        if paths := self.choose_files("Open a survey", f"fluxhop surveys (*{SUFFIX})"):
            self.open_path(paths[0])

    def save_as(self) -> None:
        name = (self.session.autosave.path or library.default_path(self.desk.title)).name
        if not (path := self.choose_output("Save the survey as", name, {SUFFIX: "fluxhop survey"})):
            return
        try:
            if path.suffix != SUFFIX:
                raise InputError(f"{path}: a survey's name ends in {SUFFIX}. Choose another.")
            self.session.autosave.move_to(SurveyFile(path))
        except InputError as error:
            self.window.show_error(error)
        else:
            self.desk.refresh()  # a survey without a title goes by its file's name
            self.notice.say(f"The survey is now saved in {path}, and so is every later change.")

    def close_survey(self) -> None:
        if self.may_leave():
            self.session.close()
            self.desk.workspace.forget()
            self.session.changed.emit()
            self.list_past_surveys()

    def quit(self) -> None:
        self.window.close()

    def start(self, survey: Survey, name: str) -> None:
        """It is saved from the start, in the user's folder of surveys."""
        self.show(Contents(survey, {}), SurveyFile(library.default_path(name)))

    @Slot(Path)
    def open_path(self, path: Path) -> None:
        if self.session.autosave.path == path.absolute():
            return
        file = SurveyFile(path)

        def load(progress: Progress) -> Contents:
            contents = file.load()
            library.remember(path)
            return contents

        self.run(load, lambda contents: self.show(contents, file))

    def show(self, contents: Contents, file: SurveyFile | None) -> None:
        if self.may_leave():
            self.desk.workspace.forget()
            self.session.open(contents, file)
            self.desk.workspace.positions.setFocus()

    def may_leave(self) -> bool:
        """Saves what is left. If that fails, the user chooses between another place, losing it, and staying."""
        autosave, button = self.session.autosave, QMessageBox.StandardButton
        while not autosave.flush():
            box = message(
                self.window, f"Your latest changes are not saved. {autosave.problem}", QMessageBox.Icon.Warning
            )
            box.setStandardButtons(button.Save | button.Discard | button.Cancel)
            box.button(button.Save).setText("Save as…")
            box.button(button.Discard).setText("Lose the changes")
            if (answer := box.exec()) != button.Save:
                return answer == button.Discard
            self.save_as()
        return True

    def list_past_surveys(self) -> None:
        self.run(lambda progress: library.past_surveys(), self.window.welcome.show_surveys)

    @Slot(Path)
    def _explain_copy(self, path: Path) -> None:
        self.notice.say(
            f"Another window has changed this survey's file, so your work is saved beside it, as {path.name}."
        )
