"""Whole processes of the command line, beside the time to import the libraries that any such program needs."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from app.core.benchmark.timings.inputs import SIZES_IN_DAYS, walls_log
from app.core.benchmark.timings.timing import Timing, median_seconds


def measure() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder:

        def timing(what: str, *words: str, repeats: int = 3) -> Timing:
            run = partial(subprocess.run, [sys.executable, *words], cwd=folder, capture_output=True, check=True)
            return Timing(what, median_seconds(run, repeats))

        timings = [
            timing("T: import pandas, pyqtgraph and PySide6", "-c", "import pandas, pyqtgraph, PySide6", repeats=5),
            timing("fluxhop --help", "-m", "app", "--help"),
        ]
        for days in SIZES_IN_DAYS:
            log, survey, size = f"{days}.csv", f"{days}.fluxhop", f"{days} days at 1 min"
            Path(folder, log).write_bytes(walls_log([1], days))
            timings += [
                timing(f"fluxhop inspect, {size}", "-m", "app", "inspect", log),
                timing(f"fluxhop analyse, {size}", "-m", "app", "analyse", log),
                timing(f"fluxhop analyse --save, {size}", "-m", "app", "analyse", log, "--save", survey, repeats=1),
                timing(f"fluxhop report, {size}", "-m", "app", "report", survey, repeats=1),
            ]
    return timings
