"""The window, in a process of its own: its start, dropped files, panning and its stalls."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from app.core.benchmark.timings.inputs import SIZES_IN_DAYS, walls_log
from app.core.benchmark.timings.timing import Timing
from app.core.survey.demo import demo_survey
from app.core.survey.file import SurveyFile
from app.core.survey.results import analyse_survey

PANNED_DAYS = 60


def measure() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        survey = SurveyFile(Path(folder, "demo.fluxhop")).save(demo_survey(), analyse_survey(demo_survey()))
        logs = {Path(folder, f"{days} days at 1 min.csv"): days for days in (*SIZES_IN_DAYS, PANNED_DAYS)}
        for log, days in logs.items():
            log.write_bytes(walls_log([1], days))
        return in_the_window("use", survey, *logs)


def in_the_window(script: str, *files: Path) -> list[Timing]:
    """Off screen, unless QT_QPA_PLATFORM says otherwise."""
    command = [sys.executable, "-m", "app.ui.stopwatch", str(time.time()), script, *map(str, files)]
    environment = {"QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "default.warning=false", **os.environ}
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return [Timing(*figure) for figure in json.loads(printed)]
