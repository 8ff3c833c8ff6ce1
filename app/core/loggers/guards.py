"""Refuses tables that would be misread, and accounts for the lines that are not read."""

import numpy as np
import numpy.typing as npt

from app.core.errors import InputError
from app.core.loggers.headings import names_row
from app.core.loggers.layout import Cell, Layout, kind_of, split
from app.core.loggers.sources import Source

MAX_COLUMNS = 1000
MAX_CELLS = 50_000_000
Lines = npt.NDArray[np.intp]


def line_list(lines: Lines) -> str:
    shown = ", ".join(map(str, lines[:5]))
    return f"line {shown}" if len(lines) == 1 else f"lines {shown}" + f" and {len(lines) - 5} more" * (len(lines) > 5)


def refuse_vast(source: Source, layout: Layout, text: str) -> None:
    lines = text.count("\n")
    if layout.width > MAX_COLUMNS or lines * layout.width > MAX_CELLS:
        raise InputError(
            f"{source.name} has {lines:,} lines of {layout.width} columns, and the limits are {MAX_COLUMNS} columns "
            f"and {MAX_CELLS:,} cells. Export a shorter period, or only the channels you need."
        )


def refuse_misaligned(source: Source, layout: Layout) -> None:
    """Layouts in which numbers would be read under the wrong name or at the wrong time."""
    at, first = names_row(layout), layout.sample[0]
    numeric = [column for column in range(layout.width) if layout.holds(column) == Cell.NUMBER]
    place = f"{source.name}, line {len(layout.above) + 1}"
    unnamed = 0 if at is None else sum(column >= len(layout.above[at]) for column in numeric)
    if unnamed > 1 and layout.separator == "," and not any("." in cell for cell in first[layout.time + 1 :]):
        raise InputError(
            f"{place}: the rows have more cells than the header, as when commas both separate columns and "
            "mark decimals. Export the file with semicolons, or with decimal points."
        )
    for column in range(layout.time + 1, len(first)):
        apart = any(layout.time < c < column for c in numeric) and any(c > column for c in numeric)
        if apart and layout.holds(column) == Cell.STAMP and layout.cells(column) != layout.cells(layout.time):
            raise InputError(
                f"{place}: column {column + 1} is a second time column, with readings and times of its own. "
                "Save each logger's columns as a file of its own, and open the files together."
            )


def account_for_skipped(source: Source, lines: bytes, skipped: Lines, kept: int, layout: Layout) -> list[str]:
    """Notes the lines that have no time, and refuses where they show that the table is not what it seemed."""
    if not len(skipped):
        return []
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    starts = np.concatenate([[0], ends + 1, [len(lines)] * 8])
    skipped = skipped[starts[skipped + 1] - starts[skipped] > layout.width]  # longer than bare separators
    at = names_row(layout)
    header = [] if at is None else layout.above[at]

    def cells(line: int) -> list[str]:
        return split(lines[starts[line] : starts[line + 1]][:10_000].decode(errors="ignore"), layout.separator)

    def is_reading(row: list[str]) -> bool:
        kinds = set(map(kind_of, row))
        return Cell.NUMBER in kinds and layout.time_holds in kinds

    rows = {line: row for line in skipped[:2000] if any(row := cells(line))}
    for line, row in rows.items():
        renamed = row not in layout.above and any(cell and cell in header for cell in row) and not is_reading(row)
        if renamed and len(row) > 1 and any(is_reading(cells(line + ahead)) for ahead in range(1, 6)):
            raise InputError(
                f"{source.name}, line {line + len(layout.above) + 1}: a second table starts here, with other "
                "columns. Save it as a file of its own, and open the files together."
            )
    untimed = np.array([*rows, *skipped[2000:]], int) + len(layout.above) + 1
    if len(untimed) > max(kept, 100):
        raise InputError(
            f"{source.name}: most rows have no time that can be read ({line_list(untimed)}). "
            "Export the file with a date and time on every row, like 2025-01-31 14:30."
        )
    return [f"rows with no time that can be read were skipped: {line_list(untimed)}"] if len(untimed) else []
