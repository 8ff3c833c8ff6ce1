"""What the report says about the survey, and about each position."""

from dataclasses import replace

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from app.core.survey.editing import add_element, update
from app.core.survey.model import Photo, Survey
from app.ui.dialogs.photos import PhotoList
from app.ui.dialogs.probes import ProbeFields
from app.ui.dialogs.survey_dialog import ClockEdit, OptionalTime, Options, SurveyDialog, form, required
from app.ui.widgets import Text, column

SURVEY_FIELDS = {
    "title": ("&Title", "Heads the report"),
    "site": ("&Site", "The building's address"),
    "client": ("&Client", ""),
    "surveyor": ("S&urveyor", ""),
    "purpose": ("&Purpose", "Such as: before insulating the walls"),
}


class _WithNotes(SurveyDialog):
    def add_notes(self, notes: str, photos: tuple[Photo, ...]) -> None:
        self.notes = QPlainTextEdit(notes, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.photos = PhotoList(photos)
        self.photos.refused.connect(self.say_problem)


class SurveyDetailsDialog(_WithNotes):
    def __init__(self, survey: Survey, parent: QWidget | None = None) -> None:
        super().__init__(survey, "Survey details", parent)
        self.fields = {
            name: QLineEdit(getattr(survey, name), placeholderText=hint) for name, (_, hint) in SURVEY_FIELDS.items()
        }
        self.add_notes(survey.notes, survey.photos)
        rows = [(SURVEY_FIELDS[name][0], field) for name, field in self.fields.items()]
        self.lay_out(600, form(*rows, ("&Notes", self.notes), ("P&hotos", self.photos)))
        self.resize(600, 520)

    def apply(self, survey: Survey) -> Survey:
        words: dict = {name: field.text().strip() for name, field in self.fields.items()}
        return replace(survey, **words, notes=self.notes.toPlainText(), photos=tuple(self.photos.photos))


class PositionDetailsDialog(_WithNotes):
    def __init__(self, survey: Survey, position: str, parent: QWidget | None = None) -> None:
        super().__init__(survey, "Position details", parent)
        self._position = held = survey.position(position)
        self.name = QLineEdit(held.name)
        self.fixing = QLineEdit(held.fixing, placeholderText="Such as: paste and tape, 1.5 m above the floor")
        self.element = Options([*((each.id, each.name) for each in survey.elements), (None, "A new element")])
        self.element.choose(held.element)
        self.element_name = QLineEdit()
        self.element_type = QLineEdit(placeholderText="Such as: solid brick wall, 330 mm")
        self.orientation = QLineEdit(placeholderText="Such as: north")
        self.probes = ProbeFields(survey, held.probes, held.temperatures)
        known = next((p.start for p in survey.placements_of(position) if p.start), pd.Timestamp.now().floor("h"))
        self.since = OptionalTime(held.since, ClockEdit(known), "The first reading")
        self.until = OptionalTime(held.until, ClockEdit(known), "The last reading")
        self.instruments = QListWidget()
        self.instruments.setMaximumHeight(64)
        self._others = [instrument for instrument in survey.instruments if instrument.kind != "plate"]
        for instrument in self._others:
            used = Qt.CheckState.Checked if instrument.id in held.instruments else Qt.CheckState.Unchecked
            QListWidgetItem(instrument.name, self.instruments).setCheckState(used)
        self.add_notes(held.notes, held.photos)
        self._arrange()
        self.element.currentIndexChanged.connect(self._show_element)
        self._show_element()

    def apply(self, survey: Survey) -> Survey:
        name, element_name = required(self.name, "position"), required(self.element_name, "element")
        if not (element := self.element.currentData()):
            # It starts as a copy, so that regrouping a position does not quietly change its analysis.
            survey = add_element(survey)
            survey = update(survey, replace(survey.element(self._position.element), id=survey.elements[-1].id))
            element = survey.elements[-1].id
        kind, orientation = self.element_type.text().strip(), self.orientation.text().strip()
        survey = update(survey, replace(survey.element(element), name=element_name, type=kind, orientation=orientation))
        ticked = (self.instruments.item(row).checkState() == Qt.CheckState.Checked for row in range(len(self._others)))
        held, probes = survey.position(self._position.id), self.probes.probes
        position = replace(
            held,
            name=name,
            element=element,
            fixing=self.fixing.text().strip(),
            probes=held.probes if set(probes) == set(self._position.probes) else probes,
            temperatures=self.probes.temperatures.currentData(),
            since=self.since.value,
            until=self.until.value,
            instruments=tuple(instrument.id for instrument, used in zip(self._others, ticked, strict=True) if used),
            notes=self.notes.toPlainText(),
            photos=tuple(self.photos.photos),
        )
        return update(survey, position)

    def _arrange(self) -> None:
        fields = form()
        element_rows = [("Name", self.element_name), ("T&ype", self.element_type), ("O&rientation", self.orientation)]
        probe_rows = [*self.probes.rows, ("Here fro&m", self.since), ("Here &until", self.until)]
        for heading, rows in (
            ("Position", [("&Name", self.name), ("Plate &fixing", self.fixing), ("On &element", self.element)]),
            ("Element, for all its positions", element_rows),
            ("Probes", [*probe_rows, ("In&struments", self.instruments)]),
        ):
            fields.addRow(Text(heading, "heading", wrap=False))
            for label, field in rows:
                fields.addRow(label, field)
        fields.setRowVisible(self.instruments, bool(self._others))
        sides = QHBoxLayout()
        sides.setSpacing(24)
        sides.addLayout(fields, 5)
        notes = (Text("Notes", "heading"), self.notes, Text("Photos", "heading"), self.photos)
        sides.addLayout(column(None, notes), 4)
        self.lay_out(900, sides)

    def _show_element(self) -> None:
        id = self.element.currentData()
        element = self.survey.element(id) if id else None
        self.element_name.setText(element.name if element else self.name.text())
        self.element_type.setText(element.type if element else "")
        self.orientation.setText(element.orientation if element else "")
