"""Changes to the open survey. Each can be undone."""

from dataclasses import replace

from PySide6.QtCore import Slot

from app.core.progress import Progress
from app.core.quality.edits import Edits
from app.core.quality.faults import Remedy
from app.core.record import Span
from app.core.survey import editing
from app.core.survey.file import Contents
from app.core.survey.model import Survey
from app.core.survey.results import analyse_survey, changes
from app.ui.commands.base import Commands
from app.ui.dialogs.details import PositionDetailsDialog, SurveyDetailsDialog
from app.ui.dialogs.element import ElementDialog
from app.ui.dialogs.exclusion import ExclusionDialog
from app.ui.dialogs.instruments import InstrumentsDialog
from app.ui.dialogs.move_plate import MovePlateDialog
from app.ui.dialogs.new_position import NewPositionDialog
from app.ui.dialogs.survey_dialog import SurveyDialog
from app.ui.session import SlowEdit
from app.ui.widgets import tell


class EditCommands(Commands):
    def undo(self) -> None:
        self.notice.hide()
        self.session.undo()

    def redo(self) -> None:
        self.session.redo()

    def move_plate(self) -> None:
        session = self.session
        self._edit_by(
            MovePlateDialog(session.survey, session.results, self.window, session.selected), "moving the plate"
        )

    def new_position(self) -> None:
        self._edit_by(NewPositionDialog(self.session.survey, self.window), "adding the position")

    def add_plate(self) -> None:
        self._edit_by(NewPositionDialog(self.session.survey, self.window, with_plate=True), "adding the position")

    def edit_survey(self) -> None:
        self._edit_by(SurveyDetailsDialog(self.session.survey, self.window), "the survey's details")

    def edit_instruments(self) -> None:
        self._edit_by(InstrumentsDialog(self.session.survey, self.window), "the instruments and placements")

    def edit_position(self) -> None:
        self._edit_by(PositionDetailsDialog(self.session.survey, self.position, self.window), "the position's details")

    def edit_element(self) -> None:
        held = self.session.survey.position(self.position)
        element = self.session.survey.element(held.element)
        dialog = ElementDialog(element.physics, held.temperatures, self.window, self.units)

        def change(survey: Survey) -> Survey:
            survey = editing.update(survey, replace(element, physics=dialog.element))
            return editing.update(survey, replace(held, temperatures=dialog.temperatures))

        self.ask(dialog, lambda: self.session.edit("the element", change))

    def remove_position(self) -> None:
        held = self.session.survey.position(self.position)
        alone = self.session.survey.positions_on(held.element) == (held,)
        self.session.edit(
            "removing the position", lambda survey: editing.remove(survey, held.element if alone else held.id)
        )
        self.notice.say(f"{held.name} was removed.", "Undo", "undo")

    def exclude_period(self) -> None:
        """For the keyboard, which cannot drag: it proposes the period in view."""
        self.exclude(self.desk.workspace.page.plots.span_in_view)

    @Slot(Span)
    def exclude(self, span: Span) -> None:
        dialog, faults = ExclusionDialog(span, self.window), self.desk.workspace.page.faults
        self.ask(dialog, lambda: faults.apply(Remedy("Exclude a period", Edits(exclusions=(dialog.exclusion,)))))

    def analyse_again(self) -> None:
        before, store = self.session.results, self.session.store

        def change(survey: Survey, progress: Progress) -> Contents:
            return Contents(survey, analyse_survey(survey, store=store, progress=progress))

        def report() -> None:
            found = [
                "\n".join([position.name, *lines])
                for position in self.session.survey.positions
                if (lines := changes(before.get(position.id), self.session.results[position.id], self.units))
            ]
            if found:
                tell(
                    self.window,
                    "\n\n".join(
                        ["Analysing again changed these results.", *found, "Undo brings back the stored ones."]
                    ),
                )
            else:
                self.notice.say("Analysed again: no verdict or U-value has changed.")

        self.session.edit_slowly(SlowEdit("analysing again", change, report))

    def follow(self) -> None:
        self.session.following.enabled = self.window.menus.actions["follow"].isChecked()
        self.desk.status.refresh()

    def _edit_by(self, dialog: SurveyDialog, name: str) -> None:
        self.ask(dialog, lambda: self.session.edit(name, dialog.apply))
