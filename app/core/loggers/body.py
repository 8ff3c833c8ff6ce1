"""Reads the rows of a table whose layout is known."""

import io
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from app.core.loggers.layout import Cell, Layout
from app.core.loggers.numbers import MISSING_WORDS, to_numbers
from app.core.loggers.stamps import NO_TIME, Fields, fields_of
from app.core.record import Floats, Mask

_CELLS_AT_ONCE = 200_000  # bounds the memory, and one dirty cell slows only its own chunk


@dataclass(frozen=True, eq=False)
class Body:
    """One entry for each line, blank or not."""

    stamps: Fields | None  # None where the time is a bare number
    values: dict[int, Floats]  # by column
    unreadable: dict[int, Mask]


def read_body(lines: bytes, layout: Layout) -> Body:
    """`lines` is UTF-8, and starts with the table's first row. Raises ValueError where the rows cannot be split."""
    if b'"' in lines:
        lines = _without_open_quotes(lines)
    if layout.separator == " ":
        lines = re.sub(rb"(?m)^ +", b"", lines)
    timed = [] if layout.time_holds == Cell.NUMBER else [c for c in (layout.time, layout.clock) if c is not None]
    width = layout.width
    columns = [c for c in range(width) if layout.holds(c) not in (Cell.STAMP, Cell.DATE, Cell.CLOCK) and c not in timed]
    longest = max((len(cell.encode()) for column in timed for cell in layout.cells(column)), default=0)
    decimal = layout.decimal
    # A first line of the full width lets pandas take rows that are shorter or longer.
    header = layout.separator.join(map(str, range(width))).encode() + b"\n"
    chunks = pd.read_csv(
        io.BytesIO(header + lines),
        sep=layout.separator,
        usecols=timed + columns,
        index_col=False,
        dtype={str(column): f"S{(longest + 20) // 8 * 8}" for column in timed},
        decimal="." if layout.separator == "," else decimal,
        na_values=MISSING_WORDS,
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
        chunksize=max(_CELLS_AT_ONCE // width, 1000),
    )
    stamps, numbers = [], []
    for chunk in chunks:
        if timed:
            stamps.append(_stamp(*(fields_of(chunk[str(column)].to_numpy()) for column in timed)))
        numbers.append({column: to_numbers(chunk[str(column)], decimal) for column in columns})
    if b'"' in lines and chunk.index.stop < lines.count(b"\n"):
        raise ValueError("a quoted cell has swallowed rows")
    return Body(
        Fields.joined(stamps) if timed else None,
        {column: np.concatenate([part[column][0] for part in numbers]) for column in columns},
        {column: np.concatenate([part[column][1] for part in numbers]) for column in columns},
    )


def _stamp(date: Fields, clock: Fields | None = None) -> Fields:
    if clock is None:
        return date
    return Fields(date.date, np.where(date.clock == NO_TIME, NO_TIME, clock.clock), clock.zone)


def _without_open_quotes(lines: bytes) -> bytes:
    """A quote that does not close on its line would swallow the rows after it."""
    characters = np.frombuffer(lines, np.uint8)
    ends = np.append(np.flatnonzero(characters == ord("\n")), len(lines))
    quotes = np.flatnonzero(characters == ord('"'))
    quotes_so_far = np.searchsorted(quotes, ends)
    last_quotes = quotes[quotes_so_far[np.diff(quotes_so_far, prepend=0) % 2 == 1] - 1]
    if not len(last_quotes):
        return lines
    mended = characters.copy()
    mended[last_quotes] = ord("?")  # and not a space: the number after it may have been cut short
    return mended.tobytes()
