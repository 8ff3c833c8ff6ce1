"""The report and the exports of a survey of 30 positions × 30 days at 1 min, from its stored results."""

import tempfile
from pathlib import Path

from app.core.benchmark.timings.survey import DAYS, POSITIONS, simulated_survey
from app.core.benchmark.timings.timing import Timing, median_seconds
from app.core.report import exports
from app.core.report.pdf import write_pdf
from app.core.survey.results import analyse_survey


def measure() -> list[Timing]:
    survey, _ = simulated_survey()
    results, what = analyse_survey(survey), f"{POSITIONS} positions × {DAYS} days"
    with tempfile.TemporaryDirectory() as folder:
        pdf, xlsx, png = (Path(folder, f"survey.{ending}") for ending in ("pdf", "xlsx", "png"))
        jobs = {
            f"Write the PDF report of {what}": lambda: write_pdf(survey, results, pdf),
            f"Write the workbook of {what}": lambda: exports.write_xlsx(survey, results, xlsx),
            "Write one position's plots as PNG": lambda: exports.write_plot(survey, results, next(iter(results)), png),
        }
        timings = [Timing(name, median_seconds(job, 3)) for name, job in jobs.items()]
        return [*timings, Timing(f"Size of the PDF report of {what}", pdf.stat().st_size / 1e6, "MB")]
