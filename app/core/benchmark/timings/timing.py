import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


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
