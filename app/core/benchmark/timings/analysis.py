"""From a logger file's bytes to its verdict, in the core. Some walls take a long search for their calibration."""

import statistics
from functools import partial

from app.core.analysis import analyse
from app.core.benchmark.timings.inputs import SIZES_IN_DAYS, walls_log
from app.core.benchmark.timings.timing import Timing, median_seconds
from app.core.loggers.merging import build_record
from app.core.loggers.sources import Source
from app.core.loggers.table import forget_tables

WALLS = 12


def measure() -> list[Timing]:
    timings = []
    for days in SIZES_IN_DAYS:
        seconds = [median_seconds(partial(_verdict, walls_log([seed], days)), 1) for seed in range(WALLS)]
        what = f"File to verdict, {days} days at 1 min"
        timings += [
            Timing(f"{what}, median of {WALLS} walls", statistics.median(seconds)),
            Timing(f"{what}, slowest", max(seconds)),
        ]
    return timings


def _verdict(content: bytes) -> None:
    forget_tables()
    analyse(build_record([Source("log.csv", content)]))
