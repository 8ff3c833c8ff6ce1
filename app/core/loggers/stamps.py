"""A column of dates and times as milliseconds since 1970, on the clock as written."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import numpy.typing as npt
import pandas as pd

from app.core.errors import InputError
from app.core.loggers.sources import Question, Source
from app.core.loggers.spellings import TO_PATTERN, DateForm, Place, spelling_of
from app.core.record import Floats, Mask

Times = npt.NDArray[np.int64]
SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
YEAR = 365 * DAY
NO_TIME = -(2**62)
MAX_UTC_OFFSET_H = 14
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
ELAPSED_UNITS = {"ms": 1, "s": SECOND, "min": MINUTE, "h": HOUR, "d": DAY}
_SPREADSHEET_DAY_OF_1970 = 25569


@dataclass(frozen=True, eq=False)
class Fields:
    """Each row's stamp taken apart, before the order of day, month and year is known."""

    date: Times  # form and three fields packed as F_AAAA_BB_CCCC; 0 for none
    clock: Times  # since midnight; NO_TIME where the cell is no stamp
    zone: Times  # ahead of UTC; NO_TIME where none is written

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("date", "clock", "zone")))

    def rows(self, keep: Mask) -> Self:
        return replace(self, date=self.date[keep], clock=self.clock[keep], zone=self.zone[keep])


def moment(time: int | np.integer) -> pd.Timestamp:
    return pd.Timestamp(int(time) * 1000, unit="us")


def written(time: int | np.integer) -> str:
    return moment(time).strftime("%Y-%m-%d %H:%M")


def typed_time(source: Source, text: str, choice: str) -> int:
    """A time that the user gave."""
    try:
        return int(np.datetime64(pd.Timestamp.fromisoformat(text).replace(tzinfo=None), "ms").astype(np.int64))
    except ValueError:
        raise Question(source, f"“{text}” is not a time like 2025-01-31 14:30.", choice) from None


def fields_of(cells: npt.NDArray[np.bytes_]) -> Fields:
    """The cells' width must be a multiple of 8."""
    count, raw = len(cells), cells.tobytes()
    characters = np.frombuffer(raw, np.uint8).reshape(count, -1)
    patterns = np.frombuffer(raw.translate(TO_PATTERN), np.uint64).reshape(count, -1)
    hashes = np.zeros(count, np.uint64)
    for word in patterns.T:
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ word) * np.uint64(0x9E3779B97F4A7C15)
    by_pattern = np.argsort(hashes, kind="stable")
    fields = Fields(np.zeros(count, np.int64), np.full(count, NO_TIME), np.full(count, NO_TIME))
    for rows in np.split(by_pattern, np.flatnonzero(np.diff(hashes[by_pattern])) + 1):
        _read_alike(characters if len(rows) == count else characters[rows], rows, fields)
    return fields


def _read_alike(characters: npt.NDArray[np.uint8], rows: npt.NDArray[np.intp], fields: Fields) -> None:
    spelling = spelling_of(characters[0].tobytes().rstrip(b"\0").translate(TO_PATTERN))
    if spelling is None:
        return

    def number(place: Place) -> Times:
        value = np.zeros(len(rows), np.int64)
        for at in range(*place):
            value *= 10
            value += characters[:, at] & 15
        return value

    first, second, third = map(number, spelling.date)
    fields.date[rows] = spelling.form * 10**10 + first * 10**6 + (second + spelling.month) * 10**4 + third
    if not spelling.clock:
        fields.clock[rows] = 0  # spreadsheets write midnight as the date alone
        return
    hour, minute, second = map(number, spelling.clock[:3])
    at, stop = spelling.clock[3]
    digits = min(stop - at, 3)
    if spelling.afternoon is not None:
        hour = np.where(hour > 12, hour, hour % 12 + 12 * spelling.afternoon)
    clock = hour * HOUR + minute * MINUTE + second * SECOND + number((at, at + digits)) * 10 ** (3 - digits)
    possible = (minute < 60) & (second <= 60) & ((clock <= DAY) | (spelling.form == DateForm.NONE))
    if spelling.zone:
        sign, hours, minutes = spelling.zone
        fields.zone[rows] = sign * (number(hours) * HOUR + number(minutes) * MINUTE)
        possible &= np.abs(fields.zone[rows]) <= MAX_UTC_OFFSET_H * HOUR
    fields.clock[rows] = np.where(possible, clock, NO_TIME)


def dated_times(source: Source, fields: Fields, notes: list[str]) -> Times:
    """One order of day, month and year for the whole column: the one in which time runs on without leaps."""
    codes, dates = pd.factorize(fields.date)
    clock = _with_afternoons(fields, notes)
    turns = np.flatnonzero(np.diff(codes))
    steps = np.abs(np.diff(clock[:1000]))
    leap = max(3 * np.median(steps), 2 * HOUR) if len(steps) else DAY
    rows_on = np.bincount(codes)
    chosen = source.choices.date_order
    readings = {}
    for mirrored in (False, True):
        for order in [chosen] if chosen else DATE_ORDERS:
            days = np.array([_midnight(int(packed), order, mirrored) for packed in dates])
            before, after = days[codes[turns]], days[codes[turns + 1]]
            across = np.abs(after + clock[turns + 1] - before - clock[turns])[(before > NO_TIME) & (after > NO_TIME)]
            readings[order, mirrored] = days, (int(rows_on[days == NO_TIME].sum()), int((across > leap).sum()))
    least = min(faults for _, faults in readings.values())
    fitting = [key for key, (_, faults) in readings.items() if faults == least]
    order, mirrored = fitting[0]
    days = readings[order, mirrored][0]
    rivals = {key[0]: readings[key][0] for key in fitting if key[1] == mirrored}
    if least[0] > max(len(codes) / 10, 1) or least[0] == len(codes):
        as_chosen = f" when read {DATE_ORDERS[order]}" if chosen else ""
        raise InputError(
            f"{source.name}: {least[0]} of {len(codes)} dates do not exist{as_chosen}. "
            "Check the order of day and month, or export the file again with dates like 2025-01-31.",
            usage="The order is set with --date-order.",
        )
    if any((other != days).any() for other in rivals.values()):
        options = [
            (name, f"{name} (starts on {moment(other[other > NO_TIME][0]):%d %B %Y})") for name, other in rivals.items()
        ]
        raise Question(source, "The dates can be read in more than one order. Which is right?", "date_order", options)
    if np.isin(dates // 10**10, (DateForm.YEAR_LAST, DateForm.SHORT_YEAR)).any():
        notes.append(f"dates were read {DATE_ORDERS[order]}")
    if mirrored:
        notes.append("two fields of some dates were exchanged, as time runs evenly only that way")
    return np.where(days[codes] > NO_TIME, days[codes] + clock, NO_TIME)


def _midnight(packed: int, order: str, mirrored: bool) -> int:
    """`mirrored` undoes a spreadsheet's exchange of day and month up to the 12th, and reads 25-Jan-31 year first."""
    form, first, second, third = packed // 10**10, packed // 10**6 % 10**4, packed // 10**4 % 100, packed % 10**4
    if form == DateForm.YEAR_FIRST:
        order = "ydm" if mirrored and third <= 12 else "ymd"
    elif form == DateForm.MONTH_NAME:
        order = "ymd" if mirrored else "dmy"
    year, month, day = ((first, second, third)[order.index(letter)] for letter in "ymd")
    if year < 100:
        year += 2000 if year < 69 else 1900
    try:
        return (date(year, month, day) - date(1970, 1, 1)).days * DAY if 1899 <= year < 2200 else NO_TIME
    except ValueError:
        return NO_TIME


def _with_afternoons(fields: Fields, notes: list[str]) -> Times:
    """A 12 h clock with no AM or PM shows as hours that run from 1 to 12 twice a day."""
    clock, same_day = fields.clock, np.diff(fields.date) == 0
    if clock.min() < HOUR or clock.max() >= 13 * HOUR or not (same_day & (np.diff(clock) < -6 * HOUR)).any():
        return clock
    clock = clock % (12 * HOUR)
    days = np.split(np.arange(len(clock)), np.flatnonzero(~same_day) + 1)
    for rows in days:
        noon = np.flatnonzero(np.diff(clock[rows]) < -2 * HOUR)
        if len(noon):
            clock[rows[noon[0] + 1 :]] += 12 * HOUR
        elif rows is days[0] and len(days) > 1:
            clock[rows] += 12 * HOUR
    notes.append("the times have a 12 h clock with no AM or PM; afternoons were told from the order of the rows")
    return clock


def elapsed_on_clock(clock: Times) -> Times:
    """Times with no date, which may pass midnight."""
    return clock + DAY * np.cumsum(np.diff(clock, prepend=clock[0]) < -DAY / 2)


def counted_unit(typical: float) -> str | None:
    """What a bare number counts, if it is a date: Unix seconds or milliseconds, or a spreadsheet's days."""
    ranges = {"s": (9e8, 4e9), "ms": (9e11, 4e12), "d": (36_000, 73_000)}
    return next((unit for unit, (low, high) in ranges.items() if low < typical < high), None)


def counted_times(counts: Floats, unit: str, dated: bool) -> Times:
    if unit == "d" and dated:
        # Days with five decimals are only good to a second, and 09:59:59.7 belongs to the step from 10:00.
        return np.round((counts - _SPREADSHEET_DAY_OF_1970) * (DAY / SECOND)).astype(np.int64) * SECOND
    return np.round(counts * ELAPSED_UNITS[unit]).astype(np.int64)
