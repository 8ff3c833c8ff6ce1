"""From a logger file's bytes to its record, beside pandas reading the same clean file with its format given."""

import io
import tracemalloc

import numpy as np
import pandas as pd

from app.core.benchmark.timings.timing import Timing, median_seconds
from app.core.loggers.merging import build_record
from app.core.loggers.sources import Source
from app.core.loggers.table import forget_tables


def simulated_log(days: int, step_s: int) -> bytes:
    seconds = np.arange(0, days * 86400, step_s)
    noise = np.random.default_rng(0).normal(0, 0.05, (3, len(seconds)))
    t_out = 5 + 4 * np.sin(seconds * 2 * np.pi / 86400) + noise[0]
    stamps = np.datetime_as_string(np.datetime64("2025-01-06T00:00:00") + seconds)
    rows = zip(*(column.tolist() for column in (stamps, 20 + noise[1], t_out, 20 - t_out + noise[2])), strict=True)
    return b"time,t_in,t_out,q\n" + "".join(map("%s,%.3f,%.3f,%.3f\n".__mod__, rows)).encode()


def measure() -> list[Timing]:
    return [*_timings(14, 60, "1 min"), *_timings(7, 1, "1 s"), *_timings(14, 1, "1 s")]


def _timings(days: int, step_s: int, step: str) -> list[Timing]:
    content = simulated_log(days, step_s)

    def fluxhop() -> None:
        forget_tables()
        build_record([Source("log.csv", content)])

    def plain() -> None:
        pd.read_csv(io.BytesIO(content), index_col="time", parse_dates=True, date_format="%Y-%m-%dT%H:%M:%S")

    seconds, plain_seconds = median_seconds(fluxhop, 3), median_seconds(plain, 3)
    tracemalloc.start()
    fluxhop()
    peak = tracemalloc.get_traced_memory()[1] + len(content)
    tracemalloc.stop()
    forget_tables()
    what = f"{days} days at {step}"
    return [
        Timing(f"Read {what} into a record", seconds),
        Timing(f"pandas.read_csv of {what}, format given", plain_seconds),
        Timing(f"Peak memory allocated to read {what}", peak / 1e6, "MB"),
    ]
