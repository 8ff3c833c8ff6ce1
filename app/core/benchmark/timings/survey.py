"""A survey of 30 positions × 30 days at 1 min: with a logger for each position, and with one for them all."""

import tempfile
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pandas as pd

from app.core.benchmark.timings.inputs import ROWS_PER_DAY, walls_log
from app.core.benchmark.timings.timing import Timing, median_seconds
from app.core.loggers.sources import NOT_HERE, Source
from app.core.loggers.table import forget_tables
from app.core.survey import editing
from app.core.survey.file import SurveyFile
from app.core.survey.model import Survey
from app.core.survey.overview import overview
from app.core.survey.results import analyse_survey, stale_positions, store_of

POSITIONS, DAYS = 30, 30


def simulated_survey(per_logger: int = 1) -> tuple[Survey, Source]:
    """With the first logger's last day still to come, and the download that brings it."""
    survey, downloads = Survey(title="Simulated", simulated=True), []
    for first in range(0, POSITIONS, per_logger):
        numbers = range(first, first + per_logger)
        download = Source(f"logger-{first}.csv", walls_log(numbers, DAYS))
        downloads.append(download)
        if first == 0:
            download = replace(download, content=b"".join(download.content.splitlines(True)[:-ROWS_PER_DAY]))
        for number in numbers:
            source = download.choosing(q=f"q{number}", t_in=f"in{number}", t_out=f"out{number}", delta_t=NOT_HERE)
            survey = editing.add_position(survey, editing.NewPosition(sources=[source]))
    return survey, downloads[0]


def measure() -> list[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        apart = _timings(Path(folder, "apart.fluxhop"), 1, "a logger each")
        return [*apart, *_timings(Path(folder, "together.fluxhop"), POSITIONS, "all on one logger")]


def _timings(path: Path, per_logger: int, loggers: str) -> list[Timing]:
    survey, download = simulated_survey(per_logger)
    results, file = analyse_survey(survey), SurveyFile(path)
    store = store_of(results)
    file.save(survey, results)

    def open_it() -> None:
        contents = SurveyFile(path).load()
        stale_positions(contents.survey, contents.results)
        overview(contents.survey, contents.results)

    def take_download() -> None:
        forget_tables()
        analyse_survey(editing.take_download(survey, download), results, store)

    def save_an_edit() -> None:
        file.save(replace(survey, notes=str(pd.Timestamp.now())), results)

    tracemalloc.start()
    open_it()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    what = f"{POSITIONS} positions × {DAYS} days at 1 min, {loggers}"
    return [
        Timing(f"Open a survey of {what}", median_seconds(open_it, 3)),
        Timing(f"Peak memory allocated to open {what}", peak / 1e6, "MB"),
        Timing(f"Take in and analyse a new download, {what}", median_seconds(take_download, 3)),
        Timing(f"Save an edit, {what}", median_seconds(save_an_edit, 3)),
        Timing(f"File size, {what}", path.stat().st_size / 1e6, "MB"),
    ]
