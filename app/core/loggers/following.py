"""Follows a logger file that is still being written."""

import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from app.core.errors import InputError
from app.core.loggers.sources import Question, Source, load_source
from app.core.loggers.stamps import moment
from app.core.loggers.table import Table, forget_table, read_table
from app.core.loggers.text import is_workbook, sheets_of

# Some drives keep the time of a change to 2 s only, so a file this fresh may change again and look the same.
_COARSEST_FILE_TIME_S = 2


class Follower:
    """Call `poll` every few seconds, from one thread at a time. It polls, since watchers miss network drives."""

    def __init__(self, path: Path | str, source: Source) -> None:
        self.path = Path(path)
        self.source = source  # every reading seen so far; set it anew when its choices change
        self.waiting = False  # the file is missing or locked
        self.problem: str | None = None  # why what the file now holds cannot be taken in
        self.last_reading: pd.Timestamp | None = None  # on the logger's clock
        self.last_arrival: datetime | None = None  # on this computer's: when the file last gained a reading
        self._looked_at: tuple[int, int, int] | None = None

    def poll(self) -> Source | None:
        """The source with its new readings, or None if there are none. Never raises for the state of the file."""
        try:
            status = self.path.stat()
            state = (status.st_size, status.st_mtime_ns, status.st_ino)
            on_disk = None if state == self._looked_at else load_source(self.path).content
        except OSError:
            self.waiting, self._looked_at = True, None
            return None
        except InputError as error:
            self.waiting, self.problem = True, str(error)
            return None
        self.waiting = False
        if on_disk is None:
            return None
        self._looked_at = state if abs(time.time() - status.st_mtime) > _COARSEST_FILE_TIME_S else None
        try:
            grown = self._with(on_disk)
            table = _table_or_none(grown)
        except InputError as error:
            self.problem = str(error)
            return None
        self.problem = None
        latest = self.last_reading if table is None else moment(table.times.max())
        if latest != self.last_reading:
            self.last_reading, self.last_arrival = latest, datetime.fromtimestamp(status.st_mtime)
        if grown.content == self.source.content:
            return None
        forget_table(self.source)
        self.source = grown
        return grown

    def _with(self, on_disk: bytes) -> Source:
        seen, new = self.source, replace(self.source, content=_whole_lines(on_disk))
        if on_disk == seen.content:  # a finished file need not end its last line
            return seen
        if on_disk.startswith(seen.content):
            return new
        if seen.content.startswith(new.content):
            return seen
        old_table = read_table(seen)
        try:
            new_table = read_table(new)
        except InputError:  # too short to read by itself, which it need not be once joined to what went before
            return _joined(seen, old_table, new)
        if _holds_all(new_table, old_table):
            return new
        joined = _joined(seen, old_table, new)
        if new_table.times.max() > old_table.times.max() and len(read_table(joined).times) <= len(old_table.times):
            raise InputError(f"{seen.name} now has other columns or another format. Add it as a new file.")
        return joined


def _holds_all(table: Table, earlier: Table) -> bool:
    again = np.isin(table.times, earlier.times)
    return table.signature == earlier.signature and all(
        np.array_equal(new.values[again], old.values, equal_nan=True)
        for new, old in zip(table.channels, earlier.channels, strict=True)
    )


def _table_or_none(source: Source) -> Table | None:
    """A question is for the user to answer when the record is built; the readings are kept meanwhile."""
    try:
        return read_table(source)
    except Question:
        return None


def _whole_lines(content: bytes) -> bytes:
    """A number cut short still parses, so a last line is held back until it ends."""
    if is_workbook(content):
        return content
    end = max(content.rfind(b"\n"), content.rfind(b"\r")) + 1
    if content.startswith(b"\xff\xfe") and end:  # in this UTF-16 a line end has a second byte
        return content[: end + 1] if end < len(content) else _whole_lines(content[: end - 1])
    return content[:end]


def _joined(seen: Source, table: Table, new: Source) -> Source:
    """The file was replaced or cut. What was seen stays, and what the new file adds goes below it."""
    old_lines = next(text for sheet, text in sheets_of(seen).items() if sheet == table.sheet).split("\n")
    old_lines = old_lines[: table.lines[-1]]
    sheets = sheets_of(new)
    new_lines = (sheets.get(table.sheet) or max(sheets.values(), key=len)).splitlines()
    if old_lines[-1] in new_lines:
        new_lines = new_lines[new_lines.index(old_lines[-1]) + 1 :]
    if set(new_lines) <= set(old_lines):
        return seen
    return replace(seen, content="\n".join([*old_lines, *new_lines, ""]).encode())
