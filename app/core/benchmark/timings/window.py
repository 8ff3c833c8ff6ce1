"""The window, off screen and in a process of its own: its start, a dropped file, its stalls and its memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from app.core.benchmark.timings.reading import simulated_log
from app.core.benchmark.timings.timing import Timing, median_seconds
from app.core.survey.demo import demo_survey
from app.core.survey.file import SurveyFile
from app.core.survey.results import analyse_survey

DAYS, STEP_S = 14, 60
PATIENCE_S = 300


def measure() -> list[Timing]:
    imports = [sys.executable, "-c", "import pandas, pyqtgraph, PySide6.QtWidgets"]
    yardstick = Timing("T: import pandas, pyqtgraph and PySide6", median_seconds(lambda: subprocess.run(imports), 3))
    with tempfile.TemporaryDirectory() as folder:
        log, lines, rows = (
            Path(folder, "log.csv"),
            simulated_log(DAYS + 1, STEP_S).splitlines(True),
            DAYS * 86400 // STEP_S,
        )
        log.write_bytes(b"".join(lines[: 1 + rows]))
        log.with_suffix(".later").write_bytes(b"".join(lines[1 + rows :]))
        survey = SurveyFile(Path(folder, "demo.fluxhop")).save(demo_survey(), analyse_survey(demo_survey()))
        command = [sys.executable, "-m", "app.ui.stopwatch", str(time.time()), str(log), str(survey)]
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
        printed = subprocess.run(
            command, env=environment, stdout=subprocess.PIPE, check=True, timeout=PATIENCE_S
        ).stdout
    return [yardstick, *(Timing(*figure) for figure in json.loads(printed))]
