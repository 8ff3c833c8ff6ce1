"""A simulated survey of a cottage that shows every verdict: seven positions, two plates and two loggers."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cache

import numpy as np
import pandas as pd

from app.core.loggers.sources import NOT_HERE, Choices, Source
from app.core.record import STEP, STEP_S, STEPS_PER_HOUR, Floats, Span
from app.core.simulation.conduction import Conduction, slice_layers
from app.core.standards.element import Element
from app.core.standards.layers import RSE, RSI, Layer
from app.core.survey import editing
from app.core.survey.model import BuildingElement, Survey, clock_time

_HOURS, _RUN_IN_HOURS = 216, 240
_START = pd.Timestamp(2026, 1, 12, 10)
DEMO_SPAN = Span(_START, _START + pd.Timedelta(hours=_HOURS))
_OUTDOORS = "Outdoor air"
_PLATES = ("Plate A", "Plate B")

_PLASTER, _BOARD = Layer(0.015, 0.57, 1.3e6, "Plaster"), Layer(0.0125, 0.21, 0.7e6, "Plasterboard")
_LEAF, _WOOL = Layer(0.1025, 0.77, 1.4e6, "Brick"), Layer(0.05, 0.04, 0.03e6, "Mineral wool")


def _wall(number: int, name: str, orientation: str, type: str, *layers: Layer) -> BuildingElement:
    return BuildingElement(f"element-{number}", name, orientation, type, Element("heavy", layers=layers))


_NORTH = _wall(1, "North wall", "North", "Solid brick", _PLASTER, replace(_LEAF, thickness=0.22))
_EXTENSION = _wall(
    2, "Extension wall", "East", "Unfilled cavity", _PLASTER, _LEAF, Layer(0.05, 0.28, 1.2e3, "Air"), _LEAF
)
_DORMER = _wall(3, "Dormer cheek", "West", "Timber frame", _BOARD, _WOOL, Layer(0.022, 0.13, 0.8e6, "Boarding"))
_PORCH = _wall(4, "Porch wall", "North", "Half brick", _PLASTER, _LEAF)
_GABLE = _wall(5, "Gable", "West", "Solid brick", _PLASTER, replace(_LEAF, thickness=0.33))


@dataclass(frozen=True)
class _Spot:
    name: str
    element: BuildingElement
    room: str
    visits: tuple[tuple[int, int], ...]  # each a plate, and the hour at which it comes
    conducts: float = 1.0  # times the design's conductivities: no wall is built as drawn
    reversed: bool = False
    notes: str = ""

    @property
    def layers(self) -> list[Layer]:
        return [
            replace(layer, conductivity=layer.conductivity * self.conducts) for layer in self.element.physics.layers
        ]


_SPOTS = (
    _Spot("Living room, left", _NORTH, "Living room", ((0, 0), (0, 176)), 0.82, notes="Plate A came back for a night."),
    _Spot("Living room, right", _NORTH, "Living room", ((0, 56),), 0.95),
    _Spot("Kitchen", _EXTENSION, "Kitchen", ((0, 116),), 1.05),
    _Spot("Attic room", _DORMER, "Attic room", ((1, 0),), 1.25),
    _Spot("Porch", _PORCH, "Porch", ((1, 124),), notes="The porch is not heated."),
    _Spot("Bedroom", _GABLE, "Bedroom", ((1, 172),), 0.9, reversed=True),
    _Spot("Landing", _GABLE, "Landing", ((0, 190),), 0.95),
)
_MOVES = sorted((hour, plate, number) for number, spot in enumerate(_SPOTS) for plate, hour in spot.visits)
# The mean temperature of each heated room, and how far the heating's timer swings it.
_ROOMS = {
    "Living room": (20.5, 1.0),
    "Kitchen": (20, 0.8),
    "Attic room": (19.5, 0.6),
    "Bedroom": (19, 1.2),
    "Landing": (18.5, 0.7),
}


def demo_survey(until: pd.Timestamp | None = None) -> Survey:
    """As it stood at a moment of DEMO_SPAN, by default its end. The ids are the same at every moment."""
    survey = _whole_survey()
    if until is None:
        return survey
    until = max(clock_time(until), _START + pd.Timedelta(hours=1))
    for logger in survey.loggers:
        (source,) = logger.downloads
        lines = source.content.splitlines(keepends=True)[: 1 + (until - _START) // STEP]
        survey = editing.replace_source(survey, source, replace(source, content=b"".join(lines)))
    begun = (placement for placement in survey.placements if placement.bounds[0] < until)
    return replace(survey, placements=tuple(p if p.bounds[1] < until else replace(p, end=None) for p in begun))


def true_u() -> dict[str, float]:
    """Of each simulated position, by its name."""
    return {spot.name: slice_layers(spot.layers, RSI, RSE).u for spot in _SPOTS}


@cache
def _whole_survey() -> Survey:
    survey = Survey(
        title="Demo: a cottage (simulated)",
        site="A simulated cottage",
        purpose="To show each verdict. Every reading is simulated.",
        simulated=True,
        elements=tuple(dict.fromkeys(spot.element for spot in _SPOTS)),
    )
    plates, probes = _logs()
    for spot in _SPOTS:
        sources = [probes.choosing(q=NOT_HERE, t_in=spot.room, t_out=_OUTDOORS, delta_t=NOT_HERE)]
        sources += [plates.choosing(q=_PLATES[plate]) for plate, hour in spot.visits if hour == 0]
        survey = editing.add_position(survey, editing.NewPosition(spot.name, spot.element.id, sources))
        fixing = "Thermal paste and masking tape"
        survey = editing.update(survey, replace(survey.positions[-1], fixing=fixing, notes=spot.notes))
    for number, plate in enumerate(survey.plates):
        named = replace(plate, name=_PLATES[number], make="Simulated", serial=f"SIM-{number + 1}")
        survey = editing.update(survey, replace(named, calibrated_on=date(2025, 9, 1)))
    for hour, moved, number in (move for move in _MOVES if move[0]):
        at = _START + pd.Timedelta(hours=hour)
        survey = editing.move_plate(survey, survey.plates[moved].id, at, survey.positions[number].id)
    return survey


def _logs() -> tuple[Source, Source]:
    rng = np.random.default_rng(1)
    hours = np.arange(-_RUN_IN_HOURS * STEPS_PER_HOUR, _HOURS * STEPS_PER_HOUR) / STEPS_PER_HOUR
    logged, of_day = hours >= 0, 2 * np.pi * (hours + _START.hour) / 24

    def drift(shortest_h: float, longest_h: float) -> Floats:
        periods = np.geomspace(shortest_h, longest_h, 8)[:, None]
        return np.sin(2 * np.pi * (hours / periods + rng.random((8, 1)))).sum(axis=0) / 2

    outdoors = 3.5 + (2.2 + 0.5 * drift(40, 150)) * np.sin(of_day - 2.3) + 1.4 * drift(30, 200) + 0.2 * drift(2, 12)
    air = {_OUTDOORS: outdoors, "Porch": outdoors + 1.2 + 0.2 * drift(6, 60)}
    for room, (mean, swing) in _ROOMS.items():
        air[room] = mean + swing * np.tanh(2 * np.sin(of_day - 2.4)) + 0.2 * drift(10, 90) + 0.05 * drift(1, 6)
    flux: dict[str, Floats] = {plate: np.zeros(len(hours)) for plate in _PLATES}
    for hour, plate, number in _MOVES:
        spot = _SPOTS[number]
        q, _ = Conduction(slice_layers(spot.layers, RSI, RSE), STEP_S, len(hours)).fluxes(air[spot.room], outdoors)
        flux[_PLATES[plate]][hours >= hour] = (-q if spot.reversed else q)[hours >= hour]

    def log(name: str, columns: dict[str, Floats], unit: str, noise: float) -> Source:
        table = pd.DataFrame({f"{column} ({unit})": true[logged] for column, true in columns.items()})
        table += rng.normal(0, noise, table.shape)
        table.index = pd.date_range(_START, periods=len(table), freq=STEP, name="Time")
        unused = Choices(t_in=NOT_HERE, t_out=NOT_HERE, delta_t=NOT_HERE)
        return Source(name, table.to_csv(float_format="%.2f", lineterminator="\n").encode(), unused)

    return log("simulated-plates.csv", flux, "W/m²", 0.25), log("simulated-probes.csv", air, "°C", 0.02)
