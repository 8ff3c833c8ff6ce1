import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    what: str
    value: float
    unit: str = "s"


def median_seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """Wall time, after one run that is not counted."""
    job()
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def resident_megabytes(peak: bool = False) -> float:
    """Of this process. NaN outside Linux."""
    if sys.platform != "linux":
        return math.nan
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM" if peak else "VmRSS"].split()[0]) * 1024 / 1e6
