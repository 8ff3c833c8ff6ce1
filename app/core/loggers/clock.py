"""Puts a file's rows on one true time axis. Row order is the evidence, so nothing is sorted until the end."""

from dataclasses import dataclass, field
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np

from app.core.errors import InputError
from app.core.loggers.guards import Lines
from app.core.loggers.sources import Question, Source
from app.core.loggers.stamps import DAY, HOUR, MINUTE, YEAR, Times, moment, typed_time, written
from app.core.loggers.table import Table

MAX_RECORD = 3 * YEAR
_SET_UP = 3 * HOUR  # so few readings before the clock is put right are the logger being set up
_LEAP = 30 * DAY
_SLIGHT = 2 * MINUTE  # a correction too small to move the later rows for
_MAX_SETTINGS = 20  # more steps back than this are rows out of order, not a clock being set
# One for each rule by which clocks change.
_ZONES = ("Europe/London", "Europe/Berlin", "Europe/Athens", "America/New_York", "Australia/Sydney", "Pacific/Auckland")


@dataclass(frozen=True)
class Event:
    start: int
    end: int
    text: str


@dataclass(eq=False)
class Timeline:
    rows: Lines  # of the table
    times: Times
    notes: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    seasonal: list[tuple[int, int]] = field(default_factory=list)  # when daylight saving moved the clock, and how far

    def shift(self, by: int) -> None:
        self.times = self.times + by
        self.events = [Event(event.start + by, event.end + by, event.text) for event in self.events]


def timeline_of(source: Source, table: Table) -> Timeline:
    """The rows in order of time, on the clock that the file began with. Rows may share a time."""
    times = table.times if table.zones is None else table.times - table.zones + table.zones[table.times.argmin()]
    line = Timeline(np.arange(len(times)), times.copy())
    steps = np.diff(times)
    if (steps < 0).sum() > 3 * (steps > 0).sum() and len(times) > 3:
        line.rows, line.times = line.rows[::-1], line.times[::-1]
    _spread_shared_minutes(source, table, line)
    if (np.diff(line.times) < -_SLIGHT).sum() > np.clip(len(times) / 10, 3, _MAX_SETTINGS):
        line.notes.append("the rows were not in order of time, and were sorted")
    else:
        if table.zones is None:
            _undo_daylight_saving(table, line)
        _undo_excursions(table, line)
        _undo_settings(source, table, line)
    if source.choices.start and not source.choices.restarts:
        line.shift(typed_time(source, source.choices.start, "start") - int(line.times[0]))
    if source.choices.start:
        line.notes.append(f"the first reading was put at {source.choices.start}, as chosen")
    if (np.diff(line.times) < 0).any():
        order = np.argsort(line.times, kind="stable")
        line.rows, line.times = line.rows[order], line.times[order]
    return line


def duration(time: int) -> str:
    for size, least, unit in ((YEAR, 2, "years"), (DAY, 2, "days"), (HOUR, 1, "h"), (MINUTE, 1, "min")):
        if abs(time) >= least * size:
            return f"{abs(time) / size:.3g} {unit}"
    return f"{abs(time) / 1000:.3g} s"


def _mark(table: Table, line: Timeline, at: int, text: str) -> None:
    """`at` is the first row after the jump."""
    line.notes.append(f"at line {table.lines[line.rows[at]]} {text}")
    line.events.append(Event(int(line.times[at]), int(line.times[at]) + 1, text[0].upper() + text[1:]))


def _same_readings(table: Table, rows: Lines, others: Lines) -> float:
    """The share of the rows that repeat the others' values."""
    same = [np.isclose(c.values[rows], c.values[others], rtol=0, atol=0.006, equal_nan=True) for c in table.channels]
    return float((np.mean(same, axis=0) > 0.5).mean())


def _spread_shared_minutes(source: Source, table: Table, line: Timeline) -> None:
    """A spreadsheet that drops the seconds leaves several different readings on each minute."""
    tied = np.flatnonzero(np.diff(line.times) == 0)
    if len(tied) < max(len(line.times) / 5, 3) or _same_readings(table, line.rows[tied], line.rows[tied + 1]) > 0.95:
        return
    if table.step > MINUTE:
        raise InputError(
            f"{source.name}, line {table.lines[line.rows[tied[0] + 1]]}: several rows with different readings share "
            "each time. Export the file with the full time on every row, and one column for each sensor."
        )
    firsts = np.flatnonzero(np.diff(line.times, prepend=line.times[0] - 1))
    counts = np.diff(firsts, append=len(line.times))
    place = np.arange(len(line.times)) - np.repeat(firsts, counts)
    line.times = line.times + place * table.step // np.repeat(counts, counts)
    line.notes.append(f"rows that share a time were spread evenly over {duration(table.step)}")


def _jumps(table: Table, times: Times) -> list[tuple[int, int]]:
    """The first row after each uneven step, and by how much it is later than expected."""
    steps = np.diff(times)
    uneven = np.flatnonzero(
        (np.abs(steps - table.step) > min(max(table.step / 2, MINUTE), HOUR / 2)) | (steps < -_SLIGHT)
    )
    return list(zip((uneven + 1).tolist(), (steps[uneven] - table.step).tolist(), strict=True))


def _undo_daylight_saving(table: Table, line: Timeline) -> None:
    """An hour's jump on a night when clocks change. A clock that never changes shows none, and is left alone."""
    as_written = line.times.copy()
    in_force: list[tuple[int, int]] = []
    for at, jump in _jumps(table, as_written):
        while jump < -2 * HOUR and in_force and as_written[at] < in_force[-1][0]:
            line.times[at:] += in_force.pop()[1]  # a second download, which starts before the change again
        change = HOUR if jump > 0 else -HOUR
        if abs(jump - change) > 2 * MINUTE or not _clocks_change(as_written[at - 1], as_written[at], change):
            continue
        line.times[at:] -= change
        in_force.append((int(as_written[at]), change))
        line.seasonal.append(in_force[-1])
        _mark(
            table,
            line,
            at,
            f"the clock went {'forward' if change > 0 else 'back'} 1 h for daylight saving; "
            "the record stays on the clock it began with",
        )


def _clocks_change(before: int, after: int, change: int) -> bool:
    for zone in map(ZoneInfo, _ZONES):
        old = zone.utcoffset(moment(before).to_pydatetime())
        new = zone.utcoffset(moment(after).to_pydatetime().replace(fold=1))
        if old is not None and new is not None and (new - old).total_seconds() * 1000 == change:
            return True
    return False


def _undo_excursions(table: Table, line: Timeline) -> None:
    """A jump that the next one takes back: the rows between have wrong stamps, and the right place."""
    undone = 0
    for (first, out), (stop, back) in pairwise(_jumps(table, line.times)):
        stepped_back = min(out, back) + table.step < -_SLIGHT
        if first != undone and stepped_back and abs(out + back) < min(table.step / 2, MINUTE):
            line.times[first:stop] -= out
            undone = stop
            text = f"the clock jumped {duration(out)} and returned; the rows between ({stop - first}) were put back"
            _mark(table, line, first, text)


def _undo_settings(source: Source, table: Table, line: Timeline) -> None:
    """Steps back, and leaps of months: a repeated download, a clock that was set, or one that was reset."""
    steps = np.diff(line.times)
    breaks = (np.flatnonzero((steps < -_SLIGHT) | (steps > _LEAP)) + 1).tolist()
    restarts = list(source.choices.restarts)
    if restarts and source.choices.start:
        line.shift(typed_time(source, source.choices.start, "start") - int(line.times[0]))
    begin, unplaced = 0, 0
    for at, stop in pairwise([*breaks, len(line.times)]):
        times = line.times
        jump = int(times[at] - times[at - 1] - table.step)
        earliest, latest = times[begin:at].min(), times[begin:at].max()
        if jump < 0 and _fits_among_earlier(table, line, slice(begin, at), slice(at, stop)):
            unplaced += 1
        elif at * table.step <= _SET_UP and len(times) - at > at:
            begin = at
        elif len(times) - at <= 2 and abs(jump) > _LEAP:
            line.notes.append(
                f"from line {table.lines[line.rows[at]]} the last rows have stray times, and were left out"
            )
            line.rows, line.times = line.rows[:at], times[:at]
            break
        elif 0 < jump <= MAX_RECORD:
            continue  # a return visit
        elif jump > 0:
            line.times[:at] += jump
            line.events = [Event(event.start + jump, event.end + jump, event.text) for event in line.events]
            _mark(table, line, at, f"the clock was set forward {duration(jump)}; earlier rows were moved up to it")
        elif times[at] >= earliest - DAY:
            line.times[at:] -= jump
            _mark(table, line, at, f"the clock was set back {duration(jump)}; later rows were moved to follow on")
        elif restarts:
            restart = restarts.pop(0)
            line.times[at:] += typed_time(source, restart, "restarts") - times[at]
            _mark(table, line, at, f"the clock was reset; later rows were put from {restart}, as chosen")
        else:
            at_once = str(moment(latest + table.step).floor("s"))
            raise Question(
                source,
                f"At line {table.lines[line.rows[at]]} the clock restarts, from {written(latest)} to "
                f"{written(times[at])}. When was that row really logged?",
                "restarts",
                [((*source.choices.restarts, at_once), f"“{at_once}” if the logger never stopped")],
            )
    if unplaced:
        line.notes.append("some rows repeat or precede earlier ones, as in joined downloads, and were sorted")
    if begin:
        text = f"the clock was put right; the set-up rows before it ({begin}) cannot be timed, and were left out"
        line.events = [event for event in line.events if event.start >= line.times[begin:].min()]
        _mark(table, line, begin, text)
        line.rows, line.times = line.rows[begin:], line.times[begin:]


def _fits_among_earlier(table: Table, line: Timeline, earlier: slice, block: slice) -> bool:
    """Whether the rows after a step back are rightly stamped: they repeat earlier rows, or fill a free stretch."""
    order = np.argsort(line.times[earlier], kind="stable")
    known, times = line.times[earlier][order], line.times[block]
    nearest = np.searchsorted(known, times - table.step // 2, side="right").clip(max=len(known) - 1)
    collides = np.abs(known[nearest] - times) <= table.step // 2
    if not collides.any():
        return bool(times[-1] > known[0] - _LEAP)
    return _same_readings(table, line.rows[block][collides], line.rows[earlier][order][nearest[collides]]) >= 0.5
