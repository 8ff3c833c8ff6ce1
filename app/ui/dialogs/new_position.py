"""A new position, with temperatures from loggers that are already in the survey."""

from PySide6.QtWidgets import QLineEdit, QWidget

from app.core.survey.editing import NewPosition, add_position
from app.core.survey.model import Survey
from app.ui.dialogs.probes import ProbeFields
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

    def __init__(self, survey: Survey, parent: QWidget | None = None) -> None:
        super().__init__(survey, "New position", parent)
        self.fields = NewPositionFields(survey)
        self.ok.setText("Add position")
        hint = Text(
            "Positions on one element get a mean and a spread. Use “Move plate…” when a plate goes on.", "muted"
        )
        self.lay_out(540, form(*self.fields.rows), hint)

    def apply(self, survey: Survey) -> Survey:
        return add_position(survey, self.fields.value)
