"""Move a plate on, bring it back to an earlier position, or take it down."""

import pandas as pd
from PySide6.QtWidgets import QWidget

from app.core.errors import InputError
from app.core.report.wording import moment
from app.core.survey.editing import move_plate
from app.core.survey.model import Position, Survey
from app.core.survey.overview import PlateRow, overview
from app.core.survey.results import Results
from app.ui.dialogs.new_position import NewPositionFields
from app.ui.dialogs.survey_dialog import ClockEdit, Options, SurveyDialog, form
from app.ui.widgets import Text

NEW, DOWN = "new", "down"
WIDTH = 560
STAY = "Leave the old position's temperature probes up: they continue its flux."
RETURN = "A return visit: its flux checks the virtual trace, and you can then recalibrate on it."
TAKEN_DOWN = "Flux logged after this time counts for no position. The temperatures run on."


class MovePlateDialog(SurveyDialog):
    """`position` proposes the plate that is on it or, if it has none, itself as the place to go."""

    def __init__(
        self, survey: Survey, results: Results, parent: QWidget | None = None, position: str | None = None
    ) -> None:
        super().__init__(survey, "Move plate", parent)
        state = overview(survey, results)
        self._plates = {row.plate.id: row for row in state.plates}
        here = survey.current_placement(position) if position else None
        self._wanted = None if here else position
        proposed = here.plate if here else next((id for id, row in self._plates.items() if row.free), None)
        latest = state.span.end if state.span else None

        self.plate = Options(((id, _whereabouts(row)) for id, row in self._plates.items()), proposed)
        self.too_soon = Text(role="error")
        self.when = ClockEdit(_likely_time(latest))
        clock = "By the logger's clock." + (f" The readings so far end on {moment(latest)}." if latest else "")
        self.to = Options()
        self.new = NewPositionFields(survey)
        self.hint = Text(role="muted")
        self._form = form(
            ("P&late", self.plate),
            ("", self.too_soon),
            ("&When", self.when),
            ("", Text(clock, "muted")),
            ("&To", self.to),
            *self.new.rows,
        )
        self.lay_out(WIDTH, self._form, self.hint)
        self.plate.currentIndexChanged.connect(self._offer_destinations)
        self.to.currentIndexChanged.connect(self._explain)
        self._offer_destinations()

    def apply(self, survey: Survey) -> Survey:
        if not (plate := self.plate.currentData()):
            raise InputError("The survey has no plate yet. Import a download with a heat flux first.")
        to = self.to.currentData()
        return move_plate(survey, plate, self.when.value, {NEW: self.new.value, DOWN: None}.get(to, to))

    def _offer_destinations(self) -> None:
        row = self._plates.get(self.plate.currentData())
        early = row and row.position and not row.free
        self.too_soon.setText(f"Its position has no final result yet. {row.when_free}." if row and early else "")
        self._form.setRowVisible(self.too_soon, bool(early))
        others = [position for position in self.survey.positions if not row or position != row.position]
        unvisited = [position.id for position in others if not self.survey.placements_of(position.id)]
        options = [(NEW, "A new position"), *((position.id, self._destination(position)) for position in others)]
        if row and row.position:
            options.append((DOWN, "Nowhere: take it down"))
        self.to.offer(options, self._wanted or next(iter(unvisited), NEW))

    def _destination(self, position: Position) -> str:
        if held := self.survey.current_placement(position.id):
            return f"{position.name} (holds {self.survey.instrument(held.plate).name})"
        return f"{position.name} (return visit)" if self.survey.placements_of(position.id) else position.name

    def _explain(self) -> None:
        to, row = self.to.currentData(), self._plates.get(self.plate.currentData())
        for _, field in self.new.rows:
            self._form.setRowVisible(field, to == NEW)
        hints = [RETURN] if self.survey.placements_of(to) else []
        hints += [STAY] if row and row.position else []
        self.hint.say(TAKEN_DOWN if to == DOWN else " ".join(hints))
        self.ok.setText("Take down" if to == DOWN else "Move plate")
        self.problem.hide()
        self.adjustSize()


def _whereabouts(row: PlateRow) -> str:
    return f"{row.plate.name}, on {row.position.name}" if row.position else f"{row.plate.name}, not in use"


def _likely_time(latest: pd.Timestamp | None) -> pd.Timestamp:
    """Now, for a surveyor on site with a fresh download. For older readings, their end."""
    now = pd.Timestamp.now().floor("min")
    return latest if latest and not latest <= now <= latest + pd.Timedelta(days=1) else now
