"""A new position, with temperatures and perhaps a plate from loggers that are already in the survey."""

from PySide6.QtWidgets import QLineEdit, QWidget

from app.core.survey.editing import NewPosition, add_instrument, add_position, change_placement
from app.core.survey.model import Placement, Survey
from app.ui.dialogs.probes import ProbeFields, flux_label, likely_plates
from app.ui.dialogs.survey_dialog import Options, SurveyDialog, form
from app.ui.widgets import Text


class NewPositionFields:
    def __init__(self, survey: Survey) -> None:
        self.name = QLineEdit(placeholderText=f"Position {len(survey.positions) + 1}")
        self.element = Options([(None, "A new element"), *((each.id, each.name) for each in survey.elements)])
        # The outdoor air serves a whole building, but every other probe belongs to its room or its spot.
        last = survey.positions[-1] if survey.positions else None
        outdoor = [probe for probe in last.probes if probe.role == "t_out"] if last else []
        temperatures = last.temperatures if last else "air"
        self.probes = ProbeFields(survey, outdoor if temperatures == "air" else (), temperatures)

    @property
    def rows(self) -> list[tuple[str, QWidget]]:
        return [("&Name", self.name), ("&Element", self.element), *self.probes.rows]

    @property
    def value(self) -> NewPosition:
        name, temperatures = self.name.text().strip(), self.probes.temperatures.currentData()
        return NewPosition(name, self.element.currentData(), probes=self.probes.probes, temperatures=temperatures)


class NewPositionDialog(SurveyDialog):
    """The new position comes last in `survey.positions`."""

    def __init__(self, survey: Survey, parent: QWidget | None = None, with_plate: bool = False) -> None:
        super().__init__(survey, "New position", parent)
        self.fields = NewPositionFields(survey)
        self.ok.setText("Add position")
        spare = [(channel, f"A new plate: {flux_label(survey, channel)}") for channel in likely_plates(survey)]
        self.flux = Options([(None, "None yet"), *spare], spare[0][0] if with_plate and spare else None)
        fields = form(*self.fields.rows, ("P&late", self.flux))
        hint = Text(
            "Positions on one element get a mean and a spread. Use “Move plate…” when a plate comes from another.",
            "muted",
        )
        self.lay_out(540, fields, hint)
        fields.setRowVisible(self.flux, bool(spare))

    def apply(self, survey: Survey) -> Survey:
        survey = add_position(survey, self.fields.value)
        if flux := self.flux.currentData():
            survey = add_instrument(survey, "plate", flux=[flux])
            survey = change_placement(survey, None, Placement(survey.instruments[-1].id, survey.positions[-1].id))
        return survey
