"""The dialog in which the surveyor describes the element and the sensors. It only collects values."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTime
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QTimeEdit,
    QVBoxLayout,
    QWidget,
)

from app.core.errors import InputError
from app.core.record import Temperatures
from app.core.standards.element import DESIGN_U_RANGE, Element, SensorErrors
from app.core.standards.night import NO_NIGHTS_KNOWN
from app.core.standards.nights import NightHours, Site
from app.core.units import Units, format_value, unit_of
from app.ui.dialogs.layer_editor import LayerEditor, NumberBox, QuantityBox

MASSES = {"As the layers say, else heavy": None, "Heavy": "heavy", "Light, such as glazing": "light"}
FLOWS = {"Horizontal (wall)": "horizontal", "Upward (roof)": "upward", "Downward (floor)": "downward"}
TEMPERATURES = {"Air": "air", "Surface": "surface"}
NIGHTS = {"Not given": None, "Typed hours": "hours", "By the sun at the site": "site"}
FIGURES = ("U by ISO 6946", "Heat capacity", "That makes it", "Fi, indoor side", "Fe, outdoor side")


class ElementDialog(QDialog):
    def __init__(
        self, element: Element, temperatures: Temperatures, parent: QWidget | None = None, units: Units = "si"
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Element and sensors")
        self._units = units
        self._form = QFormLayout()
        self._add_element_fields(element)
        self._add_sensor_fields(element.errors, temperatures)
        self._add_night_fields(element)
        self.layers = LayerEditor(element.layers, element.flow, units)
        self.figures = {title: _label("", "heading") for title in FIGURES}
        self.problem = _label("", "error")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._lay_out()

        self.flow.currentIndexChanged.connect(lambda: self.layers.set_flow(self.flow.currentData()))
        for choice in (self.mass, self.probes, self.nights):
            choice.currentIndexChanged.connect(self._refresh)
        for signal in (self.layers.changed, self.partition.toggled, self.dusk.timeChanged, self.dawn.timeChanged):
            signal.connect(self._refresh)
        for box in self.site:
            box.valueChanged.connect(self._refresh)
        self._refresh()
        self.resize(1040, 560)

    @property
    def temperatures(self) -> Temperatures:
        return self.probes.currentData()

    @property
    def element(self) -> Element:
        hours, site = (
            (box.time().toString("HH:mm") for box in (self.dusk, self.dawn)),
            (box.value() for box in self.site),
        )
        typed = self.design_typed.isChecked()
        return replace(
            self._construction(),
            night=NightHours(*hours) if self.nights.currentData() == "hours" else None,
            site=Site(*site) if self.nights.currentData() == "site" else None,
            typed_design_u=self.design_u.si if typed and self.design_u.value() > self.design_u.minimum() else None,
            errors=SensorErrors(self.flux_error.value(), self.probe_error.si),
        )

    def _construction(self) -> Element:
        return Element(self.mass.currentData(), self.flow.currentData(), self.partition.isChecked(), self.layers.layers)

    def _add_element_fields(self, element: Element) -> None:
        self.mass, self.flow = _choice(MASSES, element.mass), _choice(FLOWS, element.flow)
        self.partition = QCheckBox("&Partition: indoors on both faces")
        self.partition.setChecked(element.partition)
        self.design_typed = QCheckBox("&Design U-value")
        self.design_typed.setChecked(element.typed_design_u is not None)
        self.design_typed.setToolTip("Type a value to use in place of the one from the layers.")
        self.design_u = QuantityBox("u", self._units, *DESIGN_U_RANGE, element.design_u or 0.0)
        self.design_u.setSpecialValueText("none")
        self.design_u.setSuffix(f" {unit_of('u', self._units).symbol}")
        self.design_u.setAccessibleName("Design U-value")
        self.design_u.setEnabled(self.design_typed.isChecked())
        self.design_typed.toggled.connect(self.design_u.setEnabled)
        self._form.addRow(_label("Element", "heading"))
        self._form.addRow("&Kind", self.mass)
        self._form.addRow("Heat &flow", self.flow)
        self._form.addRow("", self.partition)
        self._form.addRow(self.design_typed, self.design_u)

    def _add_sensor_fields(self, errors: SensorErrors, temperatures: Temperatures) -> None:
        self.probes = _choice(TEMPERATURES, temperatures)
        self.flux_error = NumberBox(1, 0, 50, errors.flux_percent, " %")
        self.probe_error = QuantityBox("delta_t", self._units, 0, 5, errors.temperature_k)
        self.probe_error.setSuffix(f" {unit_of('delta_t', self._units).symbol}")
        self._form.addRow(_label("Sensors", "heading", space_above=12))
        self._form.addRow("&Temperatures", self.probes)
        self._form.addRow("P&late's error, ±", self.flux_error)
        self._form.addRow("&Each probe's error, ±", self.probe_error)

    def _add_night_fields(self, element: Element) -> None:
        self.nights = _choice(NIGHTS, "hours" if element.night else "site" if element.site else None)
        hours, site = element.night or NightHours(), element.site or Site()
        self.dusk, self.dawn = (_time_box(time) for time in (hours.start, hours.end))
        self.site = (
            NumberBox(3, -90, 90, site.latitude, "° north"),
            NumberBox(3, -180, 180, site.longitude, "° east"),
            NumberBox(2, -12, 14, site.utc_offset, " h"),
        )
        self._form.addRow(_label("Nights, for a light element", "heading", space_above=12))
        self._form.addRow("&Nights", self.nights)
        titles = ("From", "Until", "Latitude", "Longitude", "Logger's clock, UTC +")
        for title, box in zip(titles, (self.dusk, self.dawn, *self.site), strict=True):
            self._form.addRow(title, box)

    def _lay_out(self) -> None:
        figures = QGridLayout()
        for column, (title, figure) in enumerate(self.figures.items()):
            figures.addWidget(_label(title, "muted"), 0, column)
            figures.addWidget(figure, 1, column)
        hint = "Optional: they give the design value and a surer check on stored heat."
        right = QVBoxLayout()
        right.addWidget(_label("Layers, from the room outward", "heading"))
        right.addWidget(_label(hint, "muted"))
        right.addWidget(self.layers, 1)
        right.addSpacing(6)
        right.addLayout(figures)
        columns, foot = QHBoxLayout(), QHBoxLayout()
        columns.addLayout(self._form)
        columns.addSpacing(20)
        columns.addLayout(right, 1)
        foot.addWidget(self.problem, 1)
        foot.addWidget(self.buttons)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.addLayout(columns, 1)
        layout.addSpacing(8)
        layout.addLayout(foot)

    def _refresh(self) -> None:
        for box in (self.dusk, self.dawn, *self.site):
            self._form.setRowVisible(box, self.nights.currentData() == ("site" if box in self.site else "hours"))
        self._show_figures(replace(self._construction(), mass=None))
        mistake = self._mistake()
        lacks_nights = self._construction().is_light and not self.nights.currentData()
        self.problem.setText(mistake or (NO_NIGHTS_KNOWN if lacks_nights else ""))
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not mistake)

    def _mistake(self) -> str:
        try:
            site = self.element.site
        except InputError as error:
            return str(error)
        unset = site and not (site.latitude or site.longitude)
        return "Give the site's latitude and longitude. South and west are negative." if unset else ""

    def _show_figures(self, element: Element) -> None:
        texts = ["–"] * len(FIGURES)
        if factors := element.mass_factors(self.temperatures):
            capacity, inner, outer = (
                format_value(value, "capacity", self._units)
                for value in (element.capacity, factors.inner, factors.outer)
            )
            mass = "light" if element.is_light else "heavy"
            texts = [format_value(element.design_u, "u", self._units), capacity, mass, inner, outer]
        for label, text in zip(self.figures.values(), texts, strict=True):
            label.setText(text)
        if not self.design_typed.isChecked():
            self.design_u.show_si(element.design_u or 0.0)


def _label(text: str, role: str, space_above: int = 0) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=role == "error")
    label.setProperty("role", role)
    label.setContentsMargins(0, space_above, 0, 0)
    return label


def _choice(options: dict[str, Any], current: str | None) -> QComboBox:
    box = QComboBox()
    for text, value in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(list(options.values()).index(current))
    return box


def _time_box(time: str) -> QTimeEdit:
    box = QTimeEdit(QTime.fromString(time.replace("24:00", "0:00"), "H:mm"))
    box.setDisplayFormat("HH:mm")
    return box
