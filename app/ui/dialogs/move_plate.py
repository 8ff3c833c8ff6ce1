"""Move a plate on, bring it back to an earlier position, or take it down."""

from dataclasses import replace

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QWidget

from app.core.errors import InputError
from app.core.report.wording import moment
from app.core.survey.editing import move_plate, update
from app.core.survey.model import Position, Survey
from app.core.survey.overview import PlateRow, overview
from app.core.survey.results import Results
from app.ui.dialogs.new_position import NewPositionFields
from app.ui.dialogs.survey_dialog import ClockEdit, Options, SurveyDialog, form
from app.ui.widgets import Text

NEW, DOWN = "new", "down"
WIDTH = 560
CONTINUES = "Probes that stay up continue the old position's flux virtually."
ENDS = "The old position's record ends here, with no virtual flux after it."
RETURN = "A return visit: its flux checks the virtual trace, and you can then recalibrate on it."
PROBES_GONE = "The probes there came down. This visit counts only once you change “Here until” in its details."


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
        self.probes_too = QCheckBox("The temperature probes &came down with it")
        self.hint = Text(role="muted")
        self._form = form(
            ("P&late", self.plate),
            ("", self.too_soon),
            ("&When", self.when),
            ("", Text(clock, "muted")),
            ("&Goes to", self.to),
            *self.new.rows,
            ("", self.probes_too),
        )
        self.lay_out(WIDTH, self._form, self.hint)
        self.plate.currentIndexChanged.connect(self._offer_destinations)
        self.to.currentIndexChanged.connect(self._explain)
        self.probes_too.toggled.connect(self._explain)
        self._offer_destinations()

    def apply(self, survey: Survey) -> Survey:
        if not (plate := self.plate.currentData()):
            raise InputError("The survey has no plate yet. Import a download with a heat flux first.")
        to, when, left = self.to.currentData(), self.when.value, survey.current_placement(plate)
        survey = move_plate(survey, plate, when, {NEW: self.new.value, DOWN: None}.get(to, to))
        if left and self.probes_too.isChecked():
            survey = update(survey, replace(survey.position(left.position), until=when))
            if to == NEW:
                survey = update(survey, replace(survey.positions[-1], since=when))
        return survey

    def _offer_destinations(self) -> None:
        row = self._plates.get(self.plate.currentData())
        early = row and row.position and not row.free
        self.too_soon.setText(f"The plate is still needed there. {row.when_free}." if row else "")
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
        if hints and self.survey.position(to).until:
            hints = [PROBES_GONE]
        leaving = bool(row and row.position)
        self._form.setRowVisible(self.probes_too, leaving)
        if leaving:
            hints.append(ENDS if self.probes_too.isChecked() else CONTINUES)
        self.hint.say(" ".join(hints))
        self.ok.setText("Take down" if to == DOWN else "Move plate")
        self.problem.hide()
        self.adjustSize()


def _whereabouts(row: PlateRow) -> str:
    return f"{row.plate.name}, on {row.position.name}" if row.position else f"{row.plate.name}, not in use"


def _likely_time(latest: pd.Timestamp | None) -> pd.Timestamp:
    """Now, for a surveyor on site with a fresh download. For older readings, their end."""
    now = pd.Timestamp.now().floor("min")
    return latest if latest and not latest <= now <= latest + pd.Timedelta(days=1) else now
