"""Finds the table in a file's first lines: its separator, its time columns and its first row."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

import numpy as np

from app.core.loggers.names import is_time_name
from app.core.loggers.numbers import MISSING_WORDS, decimal_mark, match_number
from app.core.loggers.spellings import TO_PATTERN, DateForm, spelling_of
from app.core.loggers.stamps import counted_unit
from app.core.record import runs

MAX_PREAMBLE_LINES = 10_000
MAX_LINE_LENGTH = 100_000
_ENOUGH_ROWS = 50
Row = list[str]


class Cell(Enum):
    EMPTY = auto()
    NUMBER = auto()
    STAMP = auto()
    DATE = auto()
    CLOCK = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Layout:
    separator: str
    above: list[Row]  # the preamble and the header
    sample: list[Row]  # the first rows that hold a time
    time: int  # the column of the stamp, or of the date
    time_holds: Cell
    clock: int | None  # the column of the time of day, where the date has its own

    @cached_property
    def width(self) -> int:
        return max(map(len, self.sample + self.above[-5:]))

    @cached_property
    def decimal(self) -> str:
        numbers = [match_number(cell) for row in self.sample[:_ENOUGH_ROWS] for cell in row]
        digits = "".join(number["digits"] for number in numbers if number)
        return decimal_mark(numbers, "," if "," in digits and (self.separator != "," or "." not in digits) else ".")

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.sample if column < len(row) and row[column]]

    def holds(self, column: int) -> Cell:
        return self._kinds[column]

    @cached_property
    def _kinds(self) -> list[Cell]:
        return [_commonest(self.sample, column) for column in range(self.width)]


def split(line: str, separator: str) -> Row:
    """One line at a time, so that a quote which never closes cannot swallow the next."""
    cells = next(csv.reader([line.strip() if separator == " " else line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


@lru_cache(maxsize=16384)
def kind_of(cell: str) -> Cell:
    return Cell.EMPTY if cell in MISSING_WORDS else _kind_of_pattern(cell.encode().translate(TO_PATTERN))


@lru_cache(maxsize=4096)
def _kind_of_pattern(pattern: bytes) -> Cell:
    if len(pattern) > 64:
        return Cell.TEXT
    if pattern not in (b"0" * 12, b"0" * 14) and match_number(pattern.decode()):
        return Cell.NUMBER
    spelling = spelling_of(pattern)
    if spelling is None:
        return Cell.TEXT
    return Cell.CLOCK if spelling.form == DateForm.NONE else Cell.STAMP if spelling.clock else Cell.DATE


def find_layout(text: str) -> Layout | None:
    """None where no column holds times."""
    layout = None
    for count in (120, 1000, MAX_PREAMBLE_LINES):
        lines = text[: count * 4000].split("\n", count)
        ended = len(lines) <= count
        lines = [line[:MAX_LINE_LENGTH] for line in lines[:count]]
        layout = _best_layout(lines)
        if ended or (layout and len(layout.sample) >= _ENOUGH_ROWS):
            break
    return layout


def _best_layout(lines: list[str]) -> Layout | None:
    head = "".join(lines)
    found: list[Layout] = []
    for separator in (mark for mark in "\t;,| " if mark in head):
        if separator == " " and any(len(layout.sample) > len(lines) / 2 for layout in found):
            break
        rows = [split(line, separator) for line in lines]
        if layout := _layout(rows, separator):
            found.append(layout)
    return max(found, key=_merit, default=None)


def _merit(layout: Layout) -> tuple[int, bool]:
    """A wrong separator can leave a count of rows, or the digits after a decimal comma, looking like a table."""
    return sum(map(_has_number, layout.sample)), layout.time_holds != Cell.NUMBER


def _layout(rows: list[Row], separator: str) -> Layout | None:
    found = _time_columns(rows)
    if found is None:
        return None
    time, holds, clock = found
    accepted = (Cell.STAMP, Cell.DATE) if holds in (Cell.STAMP, Cell.DATE) else (holds,)
    stamped = [len(row) > max(time, 1) and kind_of(row[time]) in accepted for row in rows]
    if not any(stamped):
        return None
    first = _first_row(rows, stamped, time)
    sample = [row for row, has_time in zip(rows[first:], stamped[first:], strict=True) if has_time]
    return Layout(separator, rows[:first], sample, time, holds, clock)


def _time_columns(rows: list[Row]) -> tuple[int, Cell, int | None] | None:
    """The column of the time, what it holds, and the column of the time of day if that is apart."""
    counts = Counter((kind_of(cell), column) for row in rows if len(row) > 1 for column, cell in enumerate(row))
    timed = {key: count for key, count in counts.items() if key[0] in (Cell.STAMP, Cell.DATE, Cell.CLOCK)}
    most = max(timed.values(), default=0)
    stamp, day, clock = (
        min((column for (held, column), count in timed.items() if held == kind and count > most / 2), default=None)
        for kind in (Cell.STAMP, Cell.DATE, Cell.CLOCK)
    )
    if stamp is not None and clock is not None:
        stamps = [row[stamp] for row in rows if len(row) > stamp]
        if len(set(stamps)) < len(stamps) / 2:  # a date that a spreadsheet wrote with 00:00
            stamp, day = None, stamp
    if most < sum(map(_has_number, rows)) / 2 or (stamp is None and day is None):
        counting = _counting_column(rows)
        if counting is not None:
            return counting, Cell.NUMBER, None
    if stamp is not None:
        return stamp, Cell.STAMP, None
    if day is not None:
        return day, Cell.DATE, clock
    return None if clock is None else (clock, Cell.CLOCK, None)


def _has_number(row: Row) -> bool:
    return len(row) > 1 and any(kind_of(cell) == Cell.NUMBER for cell in row)


def _commonest(rows: list[Row], column: int) -> Cell:
    kinds = Counter(kind_of(row[column]) for row in rows if column < len(row))
    del kinds[Cell.EMPTY]
    return kinds.most_common(1)[0][0] if kinds else Cell.EMPTY


def _counting_column(rows: list[Row]) -> int | None:
    """A column of bare numbers that rise, and are headed as a time or are the size of a date."""
    numeric = [row for row in rows if _has_number(row)]
    for column in range(len(numeric[-1]) if numeric else 0):
        cells = [row[column].replace(",", ".") for row in numeric if column < len(row)]
        counts = np.array([float(cell) for cell in cells if re.fullmatch(r"\d+\.?\d*(e[-+]?\d+)?", cell, re.I)])
        if len(counts) < max(len(numeric) / 2, 2) or abs(np.sign(np.diff(counts)).mean()) < 0.8:
            continue
        headed = any(column < len(row) and is_time_name(row[column]) for row in rows)
        unit = counted_unit(float(np.median(counts)))
        if headed or (unit and (unit != "d" or (counts % 1).any())):
            return column
    return None


def _first_row(rows: list[Row], stamped: list[bool], time: int) -> int:
    """A preamble can hold a time too, so the table starts under the header of the longest run of timed rows."""
    blocks = runs(np.array(stamped))
    start, stop = max(blocks, key=lambda block: block[1] - block[0])
    values = [c for c in range(len(rows[start])) if c != time and _commonest(rows[start:stop], c) == Cell.NUMBER]

    def is_header(row: Row) -> bool:
        words = sum(column < len(row) and kind_of(row[column]) == Cell.TEXT for column in values)
        return (len(row) > time and is_time_name(row[time])) or words > len(values) / 2

    header = next((rows[at] for at in reversed(range(start)) if not stamped[at] and is_header(rows[at])), None)
    below = rows.index(header) if header else -1  # joined downloads repeat their header
    return next(a for a, b in blocks if a > below or (b - a >= 3 and all(map(_has_number, rows[a:b]))))
