"""The survey's instruments, and which plate was where from when to when."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QLineEdit, QPushButton, QTreeWidget, QTreeWidgetItem, QWidget

from app.core.errors import InputError
from app.core.report.wording import moment
from app.core.survey.editing import add_instrument, change_placement, remove, update
from app.core.survey.model import Channel, Instrument, Placement, Survey
from app.ui.dialogs.probes import LATER, flux_label, spare_flux
from app.ui.dialogs.survey_dialog import ClockEdit, OptionalTime, Options, SurveyDialog, form, required
from app.ui.widgets import Text, column

Change = Callable[[Survey], Survey]
KINDS = {"plate": "Heat-flux plate", "probe": "Temperature probe", "logger": "Logger"}
FROM_THE_START, STILL_THERE = "The first reading", "Still there"
SENSITIVITY_UNIT = "µV per W/m²"


class InstrumentsDialog(SurveyDialog):
    def __init__(self, survey: Survey, parent: QWidget | None = None) -> None:
        super().__init__(survey, "Instruments and placements", parent)
        self._changes: list[Change] = []
        self._edited = survey
        headings = ("Name", "Kind", "Make", "Serial", SENSITIVITY_UNIT, "Calibrated")
        self.instruments = Listing("Instruments", headings)
        self.placements = Listing("Placements", ("Plate", "Position", "From", "Until"))
        self.instruments.edit_wanted.connect(self._edit_instrument)
        self.instruments.removal_wanted.connect(self._remove_instrument)
        self.placements.edit_wanted.connect(self._edit_placement)
        self.placements.removal_wanted.connect(self._remove_placement)
        self.lay_out(820, column(None, (self.instruments, self.placements), spacing=14))
        self.resize(820, 600)
        self._list()

    def apply(self, survey: Survey) -> Survey:
        return reduce(lambda edited, change: change(edited), self._changes, survey)

    def _edit_instrument(self, instrument: Instrument | None) -> None:
        self._open(InstrumentDialog(self._edited, instrument, self))

    def _edit_placement(self, placement: Placement | None) -> None:
        self._open(PlacementDialog(self._edited, placement, self))

    def _remove_instrument(self, instrument: Instrument) -> None:
        if self._edited.placements_of(instrument.id):
            self.say_problem(f"Positions rest on the flux of {instrument.name}. Remove its placements first.")
        else:
            self._make(partial(remove, id=instrument.id))

    def _remove_placement(self, placement: Placement) -> None:
        self._make(partial(change_placement, old=placement, new=None))

    def _open(self, editor: SurveyDialog) -> None:
        self.editor = editor
        editor.accepted.connect(self._take_edit)
        editor.open()

    def _take_edit(self) -> None:
        self._make(self.editor.apply)

    def _make(self, change: Change) -> None:
        self._edited = change(self._edited)
        self._changes.append(change)
        self.problem.hide()
        self._list()

    def _list(self) -> None:
        survey = self._edited
        self.instruments.show_rows((each, _instrument_cells(each)) for each in survey.instruments)
        placements = (placement for plate in survey.plates for placement in survey.placements_of(plate.id))
        self.placements.show_rows((each, _placement_cells(survey, each)) for each in placements)
        self.placements.add_button.setEnabled(bool(survey.plates and survey.positions))


class InstrumentDialog(SurveyDialog):
    def __init__(self, survey: Survey, instrument: Instrument | None, parent: QWidget | None = None) -> None:
        super().__init__(survey, "Instrument" if instrument else "New instrument", parent)
        self._held = held = instrument or Instrument("", "plate", "")
        self.kind = Options(KINDS.items(), held.kind)
        self.kind.setEnabled(instrument is None)
        self.name, self.make, self.serial = QLineEdit(held.name), QLineEdit(held.make), QLineEdit(held.serial)
        self.sensitivity = QLineEdit("" if held.sensitivity is None else str(held.sensitivity))
        self.sensitivity.setPlaceholderText("Converts a flux that was logged as a voltage")
        self.flux = Options(_flux_columns(survey, held), held.flux[-1] if held.flux else None)
        day = pd.Timestamp(held.calibrated_on) if held.calibrated_on else None
        self.calibrated = OptionalTime(day, ClockEdit(pd.Timestamp.now(), "d MMM yyyy"), "Not known")
        self._form = form(
            ("&Kind", self.kind),
            ("&Name", self.name),
            ("&Make and model", self.make),
            ("&Serial number", self.serial),
            ("&Calibrated on", self.calibrated),
            (f"Sensiti&vity, {SENSITIVITY_UNIT}", self.sensitivity),
            ("&Flux column", self.flux),
        )
        self.lay_out(520, self._form)
        self.kind.currentIndexChanged.connect(self._show_plate_fields)
        self._show_plate_fields()

    def apply(self, survey: Survey) -> Survey:
        name, day = required(self.name, "instrument"), self.calibrated.value
        if not self._held.id:
            survey = add_instrument(survey, self.kind.currentData())
        edited = replace(
            survey.instrument(self._held.id or survey.instruments[-1].id),
            name=name,
            make=self.make.text().strip(),
            serial=self.serial.text().strip(),
            calibrated_on=day.date() if day else None,
        )
        if edited.kind == "plate":
            chosen = self.flux.currentData()
            flux = edited.flux if chosen is None or chosen in self._held.flux else (chosen,)
            edited = replace(edited, sensitivity=self._typed_sensitivity(), flux=flux)
        return update(survey, edited)

    def _typed_sensitivity(self) -> float | None:
        # Not a spin box, which drops a decimal comma and would make 61,5 into 615.
        typed = self.sensitivity.text().strip()
        try:
            return float(typed.replace(",", ".")) if typed else None
        except ValueError:
            raise InputError(f"Give the sensitivity as a number of {SENSITIVITY_UNIT}, such as 61.5.") from None

    def _show_plate_fields(self) -> None:
        for field in (self.sensitivity, self.flux):
            self._form.setRowVisible(field, self.kind.currentData() == "plate")


class PlacementDialog(SurveyDialog):
    def __init__(self, survey: Survey, placement: Placement | None, parent: QWidget | None = None) -> None:
        super().__init__(survey, "Placement" if placement else "New placement", parent)
        self._old, held = placement, placement or Placement("", "")
        times = [time for each in survey.placements for time in (each.start, each.end) if time]
        likely = max(times, default=pd.Timestamp.now().floor("h"))
        self.plate = Options(((plate.id, plate.name) for plate in survey.plates), held.plate)
        self.position = Options(((position.id, position.name) for position in survey.positions), held.position)
        self.start = OptionalTime(held.start, ClockEdit(likely), FROM_THE_START)
        self.end = OptionalTime(held.end, ClockEdit(likely), STILL_THERE)
        rows = ("P&late", self.plate), ("&Position", self.position), ("&From", self.start), ("&Until", self.end)
        hint = Text("By the logger's clock. Correcting the time of a move corrects both sides of it.", "muted")
        self.lay_out(500, form(*rows), hint)

    def apply(self, survey: Survey) -> Survey:
        new = Placement(self.plate.currentData(), self.position.currentData(), self.start.value, self.end.value)
        return change_placement(survey, self._old, new)


def _flux_columns(survey: Survey, plate: Instrument) -> list[tuple[Channel | None, str]]:
    """Its own, and those that nothing uses."""
    options = [(channel, flux_label(survey, channel)) for channel in (*plate.flux, *spare_flux(survey))]
    return [*([] if plate.flux else [(None, LATER)]), *options]


def _instrument_cells(instrument: Instrument) -> tuple[str, ...]:
    sensitivity = "" if instrument.sensitivity is None else f"{instrument.sensitivity:g}"
    calibrated = f"{instrument.calibrated_on:%d %b %Y}" if instrument.calibrated_on else ""
    return instrument.name, KINDS[instrument.kind], instrument.make, instrument.serial, sensitivity, calibrated


def _placement_cells(survey: Survey, placement: Placement) -> tuple[str, ...]:
    return (
        survey.instrument(placement.plate).name,
        survey.position(placement.position).name,
        moment(placement.start) if placement.start else FROM_THE_START,
        moment(placement.end) if placement.end else STILL_THERE,
    )


class Listing(QWidget):
    """A table under a title, with Add, Edit and Remove."""

    edit_wanted = Signal(object)  # None asks for a new one
    removal_wanted = Signal(object)

    def __init__(self, title: str, headings: Sequence[str]) -> None:
        super().__init__()
        self._values: list[object] = []
        self.table = QTreeWidget()
        self.table.setAccessibleName(title)
        self.table.setRootIsDecorated(False)
        self.table.setStyleSheet("QTreeView::item { padding: 3px; }")
        self.table.setHeaderLabels(list(headings))
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        top = QHBoxLayout()
        top.addWidget(Text(title, "heading"), 1)
        buttons = [QPushButton(label, autoDefault=False) for label in ("Add…", "Edit…", "Remove")]
        self.add_button, self.edit_button, self.remove_button = buttons
        for button, slot in zip(buttons, (self._add, self._edit, self._remove), strict=True):
            button.clicked.connect(slot)
            top.addWidget(button)
        self.table.itemDoubleClicked.connect(self._edit)
        column(self, (top, self.table))

    def show_rows(self, rows: Iterable[tuple[object, Sequence[str]]]) -> None:
        current, self._values = self.table.currentIndex().row(), []
        self.table.clear()
        for value, cells in rows:
            self._values.append(value)
            QTreeWidgetItem(self.table, list(cells))
        if item := self.table.topLevelItem(min(max(current, 0), len(self._values) - 1)):
            self.table.setCurrentItem(item)
        for button in (self.edit_button, self.remove_button):
            button.setEnabled(bool(self._values))

    def _add(self) -> None:
        self.edit_wanted.emit(None)

    def _edit(self) -> None:
        self.edit_wanted.emit(self._values[self.table.currentIndex().row()])

    def _remove(self) -> None:
        self.removal_wanted.emit(self._values[self.table.currentIndex().row()])
