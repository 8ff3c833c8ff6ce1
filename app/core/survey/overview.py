"""The survey at a glance: what do I do today? Times are on the records' clock, with no zone."""

import statistics
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

import pandas as pd

from app.core.analysis import Analysis, Headline
from app.core.record import STEPS_PER_DAY, Mask, Span, runs
from app.core.survey.model import BuildingElement, Instrument, Position, Survey, clock_time
from app.core.survey.records import placement_span
from app.core.survey.results import Results
from app.core.verdict import Verdict

Standing = Literal["measured", "model_assisted", "provisional"]
STANDINGS: dict[Standing, str] = {
    "measured": "measured to ISO 9869-1",
    "model_assisted": "model-assisted",
    "provisional": "provisional",
}
TaskKind = Literal["fix", "import", "move", "place", "return", "defer", "wait", "report"]
_URGENCY: tuple[TaskKind, ...] = ("fix", "move", "place", "import", "return", "defer", "wait", "report")
LONGEST_MEASUREMENT_DAYS = 14
PLATE_DAYS_SAVED_MEANS = (
    "Days on which a position's flux was virtual because its plate had been free to move on, "
    f"within {LONGEST_MEASUREMENT_DAYS} days of the start of its calibration."
)


@dataclass(frozen=True)
class PositionRow:
    position: Position
    element: BuildingElement
    plate: Instrument | None  # on it now
    verdict: Verdict | None = None
    headline: Headline | None = None
    problem: str = ""  # why there is no verdict
    measured: tuple[Span, ...] = ()
    virtual: tuple[Span, ...] = ()  # only where no flux was measured, and the calibration allows a U-value
    plate_days_saved: float = 0.0

    @property
    def standing(self) -> Standing | None:
        if self.headline is None:
            return None
        if self.headline.provisional:
            return "provisional"
        return "model_assisted" if self.headline.model_assisted else "measured"

    @property
    def measured_hours(self) -> float:
        return sum(span.hours for span in self.measured)

    @property
    def virtual_hours(self) -> float:
        return sum(span.hours for span in self.virtual)


@dataclass(frozen=True)
class PlateRow:
    plate: Instrument
    position: Position | None  # where it is now
    free: bool
    free_at: pd.Timestamp | None  # if it is not free yet, and that can be forecast

    @property
    def when_free(self) -> str:
        if self.free:
            return "Free now"
        return f"Free about {self.free_at.ceil('h'):%a %d %b, %H:%M}" if self.free_at else "No forecast yet"


@dataclass(frozen=True)
class ElementRow:
    """The mean is of the final results. Only an element that has none gets a mean of its provisional ones."""

    element: BuildingElement
    positions: tuple[PositionRow, ...]
    counted: tuple[PositionRow, ...]  # those in the mean
    standing: Standing | None  # the weakest among them
    mean: float | None
    low: float | None  # the lowest and the highest position
    high: float | None
    deviation: float | None  # the sample standard deviation, from two positions up

    @property
    def basis(self) -> str:
        """Such as "1 measured to ISO 9869-1, 2 model-assisted"."""
        standings = [row.standing for row in self.counted]
        return ", ".join(f"{standings.count(name)} {words}" for name, words in STANDINGS.items() if name in standings)


@dataclass(frozen=True)
class Task:
    kind: TaskKind
    text: str
    position: str | None = None
    plate: str | None = None
    due: pd.Timestamp | None = None


@dataclass(frozen=True)
class Overview:
    positions: tuple[PositionRow, ...]
    plates: tuple[PlateRow, ...]
    elements: tuple[ElementRow, ...]
    tasks: tuple[Task, ...]  # the most urgent first
    span: Span | None  # of all the readings

    @property
    def plate_days_saved(self) -> float:
        return sum(row.plate_days_saved for row in self.positions)


def overview(survey: Survey, results: Results) -> Overview:
    rows = {position.id: _position_row(survey, position, results) for position in survey.positions}
    plates = tuple(_plate_row(survey, plate, rows) for plate in survey.plates)
    elements = tuple(
        _element_row(element, tuple(rows[position.id] for position in positions))
        for element in survey.elements
        if (positions := survey.positions_on(element.id))
    )
    records = [result.analysis.record for id, result in results.items() if id in rows and result.analysis]
    ends = [clock_time(record.time_at(step)) for record in records for step in (0, len(record))]
    span = Span(min(ends), max(ends)) if ends else None
    return Overview(tuple(rows.values()), plates, elements, _tasks(survey, tuple(rows.values()), plates), span)


def _position_row(survey: Survey, position: Position, results: Results) -> PositionRow:
    placement, result = survey.current_placement(position.id), results.get(position.id)
    element, plate = survey.element(position.element), survey.instrument(placement.plate) if placement else None
    if result is None or (analysis := result.analysis) is None:
        return PositionRow(position, element, plate, problem=result.problem if result else "")
    return PositionRow(
        position,
        element,
        plate,
        analysis.verdict,
        analysis.headline,
        measured=_spans(analysis, analysis.record.measured),
        virtual=_spans(analysis, analysis.virtual),
        plate_days_saved=_days_saved(survey, position, analysis),
    )


def _spans(analysis: Analysis, steps: Mask) -> tuple[Span, ...]:
    spans = (analysis.record.span(*run) for run in runs(steps))
    return tuple(Span(clock_time(span.start), clock_time(span.end)) for span in spans)


def _days_saved(survey: Survey, position: Position, analysis: Analysis) -> float:
    if analysis.verdict.name != "move":
        return 0.0
    record, start = analysis.record, analysis.calibration.start
    placed = record.within(placement_span(record, placement) for placement in survey.placements_of(position.id))
    needed = record.within([Span(start, start + pd.Timedelta(days=LONGEST_MEASUREMENT_DAYS))])
    return int((analysis.virtual & needed & ~placed).sum()) / STEPS_PER_DAY


def _plate_row(survey: Survey, plate: Instrument, rows: dict[str, PositionRow]) -> PlateRow:
    placement = survey.current_placement(plate.id)
    if placement is None:
        return PlateRow(plate, None, True, None)
    row = rows[placement.position]
    free_at = row.verdict and row.verdict.free_at
    return PlateRow(plate, row.position, _is_done(row), clock_time(free_at) if free_at else None)


def _is_done(row: PositionRow) -> bool:
    return row.verdict is not None and row.verdict.name in ("move", "complete")


def _element_row(element: BuildingElement, rows: tuple[PositionRow, ...]) -> ElementRow:
    with_u = tuple(row for row in rows if row.headline)
    counted = tuple(row for row in with_u if row.standing != "provisional") or with_u
    values = [row.headline.u.value for row in counted if row.headline]
    if not values:
        return ElementRow(element, rows, (), None, None, None, None, None)
    weakest = [name for name in STANDINGS if any(row.standing == name for row in counted)][-1]
    deviation = statistics.stdev(values) if len(values) > 1 else None
    return ElementRow(element, rows, counted, weakest, statistics.fmean(values), min(values), max(values), deviation)


def _tasks(survey: Survey, rows: tuple[PositionRow, ...], plates: tuple[PlateRow, ...]) -> tuple[Task, ...]:
    if rows and all(_is_done(row) and not row.plate for row in rows):
        return (Task("report", "Every position has its result. Write the report."),)
    # Positions that have never had a plate come before those that need one back.
    waiting = [row for row in rows if not row.plate and not _is_done(row)]
    waiting = [row for row in waiting if not survey.placements_of(row.position.id) or _needs_plate_back(row)]
    waiting.sort(key=lambda row: bool(survey.placements_of(row.position.id)))
    free = [plate for plate in plates if plate.free]
    tasks = [_move(plate, row) for plate, row in zip_longest(free, waiting[: len(free)]) if row or plate.position]
    served = {row.position.id for row in waiting[: len(free)]}
    tasks += [task for row in rows if row.position.id not in served and (task := _task(survey, row))]
    return tuple(sorted(tasks, key=lambda task: (_URGENCY.index(task.kind), task.due or pd.Timestamp.max)))


def _needs_plate_back(row: PositionRow) -> bool:
    return row.verdict is not None and row.verdict.name == "wait"


def _move(plate: PlateRow, to: PositionRow | None) -> Task:
    name, here = plate.plate.name, plate.position
    if here is None:
        assert to
        return Task("place", f"Put {name} on {to.position.name}.", to.position.id, plate.plate.id)
    onward = f"Move it to {to.position.name}" if to else "Move it to the next wall or take it down"
    return Task("move", f"{name} is free to leave {here.name}. {onward}.", here.id, plate.plate.id)


def _task(survey: Survey, row: PositionRow) -> Task | None:
    position, verdict = row.position, row.verdict

    def task(kind: TaskKind, text: str, due: pd.Timestamp | None = None) -> Task:
        return Task(kind, text, position.id, row.plate.id if row.plate else None, due)

    if not survey.placements_of(position.id):
        return task("wait", f"{position.name} is waiting for a plate.")
    if verdict is None:
        return task("import", f"{position.name}: {row.problem}") if row.problem else None
    if verdict.name == "fix":
        return task("fix", f"{position.name}: {verdict.reasons[0]}")
    if verdict.name == "defer":
        return task("defer", f"{position.name}: the gradient is too low. {verdict.next_step}")
    if verdict.name == "wait" and len(survey.placements_of(position.id)) > 1 and not position.settings.return_visits:
        return task("return", f"{position.name}: the result is not sure enough. Calibrate on the return visit too.")
    if verdict.name == "wait" and row.plate:
        return task("wait", f"{position.name}: {verdict.next_step}", verdict.free_at and clock_time(verdict.free_at))
    if verdict.name == "wait":
        return task("return", f"{position.name}: the result is not sure enough. Bring a plate back when one is free.")
    return None
