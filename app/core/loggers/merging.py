"""Several logger files make one record."""

from collections.abc import Sequence
from datetime import timezone

import numpy as np

from app.core.errors import InputError
from app.core.loggers.alignment import aligned, periods
from app.core.loggers.clock import Event, Timeline, duration
from app.core.loggers.conversion import in_si, stated_unit, unit_of
from app.core.loggers.overlaps import Series, joined
from app.core.loggers.resampling import (
    LONGEST_INTERVAL,
    SLOW,
    STEP_MS,
    on_grid,
    steps_interpolated,
    steps_reached,
    time_held,
)
from app.core.loggers.roles import Casting, cast, first_doubt
from app.core.loggers.sources import ROLES, Question, Role, Source
from app.core.loggers.stamps import moment
from app.core.loggers.table import read_table
from app.core.record import Floats, Record, Span, Temperatures


def build_record(sources: Sequence[Source], temperatures: Temperatures = "air") -> Record:
    """Raises a Question where a file can be read in several ways. The order of the sources never matters."""
    if not sources:
        raise InputError("There is no logger file. Add one with the heat flux and the temperatures.")
    try:
        return _build(sorted(sources, key=lambda one: (one.name, one.content, repr(one.choices))), temperatures)
    except Question as question:
        question.among_several = len(sources) > 1
        raise


def _build(sources: Sequence[Source], temperatures: Temperatures) -> Record:
    files = cast(sources, [read_table(source) for source in sources], temperatures)
    if doubt := first_doubt(files):
        raise doubt
    files = [file for file in files if file.channels]
    lines, zone = aligned(files)
    parts, notes = _series(files, lines)
    events = [event for line in lines for event in line.events]

    series = {}
    for role in parts:
        whole, more_notes, conflicts = joined(role, parts[role])
        notes += more_notes
        events += conflicts
        if len(whole.times):
            series[role] = whole
    first, grid = _grid(series)
    t_in, t_out = _temperatures(grid, any(file.source.choices.t_out for file in files))
    record = Record(
        moment(first * STEP_MS).tz_localize(zone),
        t_in,
        t_out,
        grid["q"],
        temperatures,
        tuple(dict.fromkeys(notes)),
        _marks(events, zone),
        steps_interpolated(series["q"].times) if "q" in series else 0,
    )
    if not record.measured.any():
        raise InputError(
            f"The flux and both temperatures are never logged at the same time: {periods(files, lines)}. "
            "Check the columns and their units, and the clocks.",
            usage="A clock is corrected with --date-order, --offset or --start.",
        )
    return record


def _series(files: Sequence[Casting], lines: Sequence[Timeline]) -> tuple[dict[Role, list[Series]], list[str]]:
    """Each role's readings from each file, and the notes on every file."""
    parts: dict[Role, list[Series]] = {}
    all_notes = []
    for file, line in zip(files, lines, strict=True):
        notes, read_as = [*file.notes, *file.table.notes, *line.notes], []
        for role in (role for role in ROLES if role in file.channels):
            unit = unit_of(file, role, files)
            values, value_notes = in_si(file, role, unit)
            values = values[line.rows]
            known = ~np.isnan(values)
            if known.any():
                chosen = bool(file.source.choices.column(role))
                parts.setdefault(role, []).append(Series(file.source.name, line.times[known], values[known], chosen))
            assumed = "" if stated_unit(file, role) else ", assumed"
            read_as.append(f"{ROLES[role]} from “{file.channels[role].name}” ({unit}{assumed})")
            notes += value_notes
        if SLOW < file.table.step <= LONGEST_INTERVAL:
            notes.append(f"the steps between its readings, {duration(file.table.step)} apart, were interpolated")
        all_notes += [f"{file.source.name}: {note}." for note in (", ".join(read_as), *notes)]
    return parts, all_notes


def _grid(series: dict[Role, Series]) -> tuple[int, dict[Role, Floats]]:
    """The first step, counted from 1970, and each role's means from there."""
    held = {role: time_held(one.times) for role, one in series.items()}
    reached = [steps_reached(one.times, held[role]) for role, one in series.items()] or [(0, 1)]
    first = min(start for start, _ in reached)
    count = max(stop for _, stop in reached) - first
    grid = {role: np.full(count, np.nan) for role in ROLES}
    return first, grid | {
        role: on_grid(one.times, one.values, held[role], first, count) for role, one in series.items()
    }


def _temperatures(grid: dict[Role, Floats], trust_outdoor: bool) -> tuple[Floats, Floats]:
    """Where ΔT was logged, it stands in for one of the temperatures."""
    t_in, t_out, delta_t = grid["t_in"], grid["t_out"], grid["delta_t"]
    from_outdoor = np.isfinite(t_out + delta_t) & (np.isnan(t_in) | trust_outdoor)
    t_in = np.where(from_outdoor, t_out + delta_t, t_in)
    return t_in, np.where(np.isfinite(t_in - delta_t) & ~from_outdoor, t_in - delta_t, t_out)


def _marks(events: Sequence[Event], zone: timezone | None) -> tuple[tuple[Span, str], ...]:
    """The events widened to whole steps."""
    steps = sorted({(event.start // STEP_MS, -(-event.end // STEP_MS), event.text) for event in events})
    return tuple(
        (Span(moment(first * STEP_MS).tz_localize(zone), moment(stop * STEP_MS).tz_localize(zone)), text)
        for first, stop, text in steps
    )
