"""One general reader: a logger file as named channels, in the order and on the clock of its rows."""

import re
import threading
from dataclasses import dataclass
from functools import cached_property

import cachetools
import numpy as np

from app.core.errors import InputError
from app.core.loggers import stamps
from app.core.loggers.body import Body, read_body
from app.core.loggers.guards import Lines, account_for_skipped, line_list, refuse_misaligned, refuse_vast
from app.core.loggers.headings import Heading, headings_of, stated_zone
from app.core.loggers.layout import Cell, Layout, find_layout
from app.core.loggers.names import words_of
from app.core.loggers.numbers import is_marker
from app.core.loggers.sources import Choices, Question, Source, refuse_oversize
from app.core.loggers.stamps import HOUR, NO_TIME, SECOND, Times
from app.core.loggers.text import sheets_of
from app.core.record import Floats, Mask

_KEPT_CELLS, _KEPT_TABLES = 60_000_000, 32  # room for the largest table that can be read
_ELAPSED_WORDS = {
    "ms": "ms|millis.*",
    "s": "s|secs?|seconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "d": "days?",
}


@dataclass(frozen=True, eq=False)
class Channel:
    name: str
    unit: str | None
    description: str
    values: Floats  # NaN where there is no reading
    notes: tuple[str, ...]

    @cached_property
    def mean(self) -> float | None:
        return float(np.nanmean(self.values)) if np.isfinite(self.values).any() else None


@dataclass(frozen=True, eq=False)
class Table:
    """The rows that hold a time and a reading."""

    times: Times  # as written
    zones: Times | None  # each row's offset from UTC, where the stamps carry one
    stated_zone: float | None  # hours, from the time's heading, which is often wrong
    lines: Lines  # each row's line in the file, from 1
    channels: tuple[Channel, ...]
    sheet: str
    notes: tuple[str, ...]

    @cached_property
    def step(self) -> int:
        """The usual time from one row to the next."""
        steps = np.abs(np.diff(self.times))
        return int(np.median(steps[steps > 0])) if steps.any() else 0

    @property
    def signature(self) -> tuple[str, ...]:
        """What stays the same from one download of a logger to the next."""
        return tuple(channel.name for channel in self.channels)

    def channel(self, name: str) -> Channel | None:
        """By its name, or else by its words if only one channel starts with them: `temp` finds `Temp, °C`."""
        words = words_of(name)
        for matches in (
            [channel for channel in self.channels if channel.name == name],
            [channel for channel in self.channels if words_of(channel.name) == words],
            [channel for channel in self.channels if words_of(channel.name).startswith(words + " ")],
        ):
            if len(matches) == 1:
                return matches[0]
        return None


def read_table(source: Source) -> Table:
    """Cached by content and by the choices that bear on reading; the result must not be changed."""
    try:
        return _read(_for_reading(source))
    except Question as question:
        question.source = source
        raise


def forget_table(source: Source) -> None:
    with _LOCK:
        _TABLES.pop(_for_reading(source), None)


def forget_tables() -> None:
    _read.cache_clear()


def _for_reading(source: Source) -> Source:
    chosen = source.choices
    reading = Choices(
        sheet=chosen.sheet, date_order=chosen.date_order, elapsed_unit=chosen.elapsed_unit, start=chosen.start
    )
    return Source(source.name, source.content, reading)


def _share_of_cache(table: Table) -> int:
    return max(len(table.times) * (len(table.channels) + 1), _KEPT_CELLS // _KEPT_TABLES)


_TABLES: cachetools.LRUCache[Source, Table] = cachetools.LRUCache(_KEPT_CELLS, _share_of_cache)
_LOCK = threading.Lock()


@cachetools.cached(_TABLES, key=lambda source: source, lock=_LOCK)
def _read(source: Source) -> Table:
    sheet, text, layout = _find_table(source)
    refuse_vast(source, layout, text)
    refuse_misaligned(source, layout)
    headings = headings_of(layout)
    lines = text.encode().split(b"\n", len(layout.above))[-1]
    del text
    try:
        body = read_body(lines, layout)
    except ValueError:
        raise InputError(
            f"{source.name}: its rows cannot be split into columns, as happens with a stray quotation mark or a "
            "damaged line. Export it again, or mend it in a text editor."
        ) from None
    numbers = np.arange(len(layout.above) + 1, len(layout.above) + 1 + _length(body))
    notes = [f"sheet “{sheet}” was read"] if sheet else []

    timed = _has_time(body, layout)
    columns = [c for c in body.values if c != layout.time and not _is_counter(headings[c], body.values[c][timed])]
    keep = timed & np.any([~np.isnan(body.values[column]) for column in columns], axis=0)
    if not keep.any():
        raise InputError(
            f"{source.name} holds no readings: its rows from line {numbers[0]} have a time and no numbers. "
            "Download the logger again once it has logged."
        )
    times, zones = _times(source, body, layout, headings[layout.time], keep, notes)
    if (timed & ~keep).any():
        notes.append(f"rows with a time and no reading were skipped: {line_list(numbers[timed & ~keep])}")
    dated = times > NO_TIME
    timed[keep] = dated
    keep &= timed
    notes += account_for_skipped(source, lines, np.flatnonzero(~timed), int(keep.sum()), layout)

    channels = [_channel(headings[c], body.values[c][keep], numbers[body.unreadable[c] & keep]) for c in columns]
    return Table(
        times[dated],
        None if zones is None else zones[dated],
        stated_zone(" ".join(headings[c].description for c in (layout.time, layout.clock) if c is not None)),
        numbers[keep],
        # An empty column keeps its place, as the next download may fill it. One of words only is no channel.
        tuple(
            channel
            for column, channel in zip(columns, channels, strict=True)
            if channel.mean is not None
            or not (body.unreadable[column][keep].any() or channel.name.startswith("column "))
        ),
        sheet,
        tuple(notes),
    )


def _find_table(source: Source) -> tuple[str, str, Layout]:
    refuse_oversize(source.name, len(source.content))
    sheets = sheets_of(source)
    if not any(text and not text.isspace() for text in sheets.values()):
        raise InputError(f"{source.name} is empty. Download or export it from the logger again.")
    layouts = {name: layout for name, text in sheets.items() if (layout := find_layout(text))}
    if not layouts:
        raise InputError(
            f"{source.name}: no time column with readings beside it was found. Export the file with a date and "
            "time on every row, like 2025-01-31 14:30, and check that it holds rows below its header."
        )
    rows = {name: sheets[name].count("\n") if len(layouts) > 1 else 1 for name in layouts}
    plausible = [name for name in layouts if rows[name] >= max(rows.values()) / 10]  # not a list of events
    chosen = source.choices.sheet if "" not in sheets else None
    if chosen not in layouts and (chosen or len(plausible) > 1):
        question = f"There is no sheet “{chosen}” with readings." if chosen else "Several sheets hold readings."
        raise Question(source, f"{question} Which is meant?", "sheet", [(name, name) for name in layouts])
    name = chosen or plausible[0]
    return name, sheets[name], layouts[name]


def _length(body: Body) -> int:
    return len(body.stamps.clock if body.stamps else next(iter(body.values.values())))


def _has_time(body: Body, layout: Layout) -> Mask:
    if body.stamps is None:
        return np.abs(body.values[layout.time]) < 1e13
    return (body.stamps.clock > NO_TIME) & ((body.stamps.date > 0) == (layout.time_holds != Cell.CLOCK))


def _is_counter(heading: Heading, values: Floats) -> bool:
    """A row number would make a row of events look like a reading."""
    if re.fullmatch(r"|record|rn|no|nr|index|scan|id", words_of(heading.name)) and not heading.unit:
        return True
    head = values[:1000][np.isfinite(values[:1000])]
    return len(head) > 20 and not heading.unit and (np.diff(head) == 1).mean() > 0.95


def _channel(heading: Heading, values: Floats, unreadable: Lines) -> Channel:
    notes = [f"cells that are not numbers were left out: {line_list(unreadable)}"] if len(unreadable) else []
    marked = is_marker(values)
    if marked.any():
        notes.append(f"the marker {values[marked][0]:g} was read as no reading ({marked.sum()} of {len(values)} rows)")
        values[marked] = np.nan
    values.flags.writeable = False
    return Channel(heading.name, heading.unit, heading.description, values, tuple(notes))


def _times(
    source: Source, body: Body, layout: Layout, heading: Heading, keep: Mask, notes: list[str]
) -> tuple[Times, Times | None]:
    """The kept rows' times, and their zones where they have any."""
    if body.stamps and layout.time_holds != Cell.CLOCK:
        fields = body.stamps.rows(keep)
        zoned = fields.zone > NO_TIME
        zones = np.where(zoned, fields.zone, fields.zone[zoned.argmax()]) if zoned.any() else None
        return stamps.dated_times(source, fields, notes), zones
    if body.stamps:
        elapsed = stamps.elapsed_on_clock(body.stamps.clock[keep])
    else:
        counts = body.values[layout.time][keep]
        unit = None if source.choices.elapsed_unit else stamps.counted_unit(float(np.median(counts)))
        if unit and stamps.counted_unit(float(np.quantile(counts, 0.01))) == unit and counts[0] > 0:
            notes.append(
                "times were read as " + ("a spreadsheet's day numbers" if unit == "d" else "Unix time, in UTC")
            )
            return stamps.counted_times(counts, unit, dated=True), None if unit == "d" else np.zeros(len(counts), int)
        elapsed = stamps.counted_times(counts, _elapsed_unit(source, heading), dated=False)
        elapsed = np.round(elapsed / SECOND).astype(np.int64) * SECOND if np.ptp(elapsed) > HOUR else elapsed
    if source.choices.start is None:
        question = "The times have no date. When was the first reading taken (like 2025-01-31 14:30)?"
        raise Question(source, question, "start")
    return elapsed - elapsed[0] + stamps.typed_time(source, source.choices.start, "start"), None


def _elapsed_unit(source: Source, heading: Heading) -> str:
    words = words_of(heading.description).split()
    stated = (unit for unit, names in _ELAPSED_WORDS.items() if any(re.fullmatch(names, word) for word in words))
    if unit := source.choices.elapsed_unit or next(stated, None):
        return unit
    options = [(unit, unit) for unit in stamps.ELAPSED_UNITS]
    raise Question(source, f"“{heading.name}” holds bare numbers. What do they count?", "elapsed_unit", options)
