"""Each column's name and unit, from the rows above the table."""

import re
from collections import Counter
from dataclasses import dataclass

from app.core.loggers.layout import Cell, Layout, Row, kind_of
from app.core.loggers.names import is_temperature_name, is_time_name
from app.core.loggers.numbers import match_number
from app.core.loggers.units import TEMPERATURE_UNITS, unit_in

_MAX_HEADER_ROWS = 8
# A quantity, or anything before a bracket other than the start of a unit like Btu/(h·ft²).
_NAMED = re.compile(r"temp|flux|^[tq](\b|_|\d)|^[^(\[/]+[(\[]|(in|out)(door|side)", re.I)
_STATISTIC = re.compile(r"avg|smp|min|max|std|tot|wvc|-*", re.I)


@dataclass(frozen=True)
class Heading:
    name: str  # unique in its file
    unit: str | None
    description: str  # the name with what other header rows add to it


def names_row(layout: Layout) -> int | None:
    """Which of the rows above the table names its columns."""
    values = [column for column in range(layout.width) if layout.holds(column) == Cell.NUMBER] or [layout.time]
    filled = [at for at, row in enumerate(layout.above) if any(row)][-_MAX_HEADER_ROWS:]

    def merit(at: int) -> tuple[bool, bool, bool, int]:
        row = _aligned(layout.above[at], layout)
        cells = [row[column] for column in values if row[column]]
        names = [cell for cell in cells if not _STATISTIC.fullmatch(cell) and not _is_unit(cell)]
        wide = len(names) >= max(len(values) / 2, 1)
        return wide, is_time_name(row[layout.time]), any(kind_of(cell) == Cell.TEXT for cell in names), at

    best = max(filled, key=merit, default=None)
    return best if best is not None and any(merit(best)[:2]) else None


def headings_of(layout: Layout) -> list[Heading]:
    at = names_row(layout)
    names, *below = [_aligned(row, layout) for row in ([[]] if at is None else layout.above[at:])]
    groups = _groups(_aligned(layout.above[at - 1], layout)) if at else [""] * layout.width
    repeats, taken = Counter(names), set()
    headings = []
    for column, name in enumerate(names):
        extras = [row[column] for row in below if row[column]]
        unit = next(filter(None, map(unit_in, [*filter(_is_unit, extras), name])), None)
        words = [cell for cell in extras if kind_of(cell) == Cell.TEXT and not _is_unit(cell)]
        if kind_of(name) == Cell.NUMBER and words:
            name = f"{words[-1]} ({name})"
        elif name and repeats[name] > 1:
            name = f"{groups[column]} {name}".strip()
        name = name or f"column {column + 1}"
        if name in taken:
            name = f"{name} (column {column + 1})"
        taken.add(name)
        unit = unit or _unit_in_cells(layout, column) or _unit_in_preamble(layout.above[:at], name)
        headings.append(Heading(name, unit, " ".join([name, *words])))
    return headings


def stated_zone(heading: str) -> float | None:
    """Hours ahead of UTC, where the time's heading gives them."""
    zone = re.search(r"(?<![A-Z])(?:GMT|UTC)(?: ?([-+])(\d\d?):?(\d\d)?)?", heading.upper())
    if not zone:
        return None
    return (-1 if zone[1] == "-" else 1) * (int(zone[2] or 0) + int(zone[3] or 0) / 60)


def _aligned(row: Row, layout: Layout) -> Row:
    """The row at the table's width. One heading may cover both date and time, or none the row number."""
    if row and len(row) == len(layout.sample[0]) - 1 and is_time_name(row[0]):
        if layout.time == 1:
            row = ["", *row]
        elif layout.clock == 1 and not any(map(is_time_name, row[1:2])):
            row = [row[0], "", *row[1:]]
    return (row + [""] * layout.width)[: layout.width]


def _groups(row: Row) -> Row:
    """A group's name stands over its first column only."""
    filled: Row = []
    for cell in row:
        filled.append(cell or (filled[-1] if filled else ""))
    return filled


def _is_unit(cell: str) -> bool:
    """Whether the cell holds a unit, and no name with it."""
    return bool(unit_in(cell)) and not _NAMED.search(cell)


def _unit_in_cells(layout: Layout, column: int) -> str | None:
    """A unit typed after each number, or in a column of its own beside it."""
    number = match_number(next(iter(layout.cells(column)), ""))
    if not number:
        return None
    if number["unit"]:
        return unit_in(number["unit"])
    for beside in (column + 1, column - 1):
        cells = set(layout.cells(beside)) if beside >= 0 else set()
        if len(cells) == 1 and layout.holds(beside) == Cell.TEXT and _is_unit(cell := cells.pop()):
            return unit_in(cell)
    return None


def _unit_in_preamble(preamble: list[Row], name: str) -> str | None:
    if not is_temperature_name(name):
        return None
    lines = (" ".join(row) for row in preamble)
    stated = {unit_in(line) for line in lines if re.search("temp|unit", line, re.I)} & set(TEMPERATURE_UNITS)
    return stated.pop() if len(stated) == 1 else None
