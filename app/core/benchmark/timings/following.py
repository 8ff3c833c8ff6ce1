"""The window's memory while it follows a file that gains one row at a time."""

import tempfile
from pathlib import Path

from app.core.benchmark.timings.inputs import ROWS_PER_DAY, walls_log
from app.core.benchmark.timings.timing import Timing
from app.core.benchmark.timings.window import in_the_window

UPDATES = 10_000
ROWS_AT_FIRST = 3 * ROWS_PER_DAY


def measure() -> list[Timing]:
    lines = walls_log([1], (ROWS_AT_FIRST + UPDATES) // ROWS_PER_DAY + 1).splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        log, later = Path(folder, "log.csv"), Path(folder, "later.csv")
        log.write_bytes(b"".join(lines[:ROWS_AT_FIRST]))
        later.write_bytes(b"".join(lines[ROWS_AT_FIRST:][:UPDATES]))
        return in_the_window("follow", log, later)
