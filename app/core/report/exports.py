"""Exports of a survey's stored results. CSV and JSON are always in SI units.

The libraries behind xlsx and the plots are imported when they are needed, as each takes a noticeable time.
"""

import csv
import io
import json
from pathlib import Path
from typing import Any, Literal

from app.core.analysis import Analysis
from app.core.errors import InputError
from app.core.progress import SILENT, Progress
from app.core.report import wording
from app.core.report.output import file_stem, require_current, write_output
from app.core.report.result_json import as_json, trace_csv
from app.core.report.tables import position_rows
from app.core.survey.model import Survey
from app.core.survey.overview import overview
from app.core.survey.results import Results
from app.core.units import Units

FileKind = Literal["csv", "png", "svg"]


def survey_json(survey: Survey, results: Results) -> dict[str, Any]:
    """Each of `positions` is just what `fluxhop analyse --json` gives, so their names are listed beside them."""
    require_current(survey, results)
    held = [results[position.id] for position in survey.positions]
    return {
        "positions": [as_json(r.analysis) if r.analysis else {"verdict": None, "reasons": [r.problem]} for r in held],
        "names": [{"position": p.name, "element": survey.element(p.element).name} for p in survey.positions],
        "simulated": survey.simulated,
    }


def write_json(survey: Survey, results: Results, path: Path) -> None:
    write_output(survey, path, f"{json.dumps(survey_json(survey, results), indent=2, allow_nan=False)}\n".encode())


def write_csv(survey: Survey, results: Results, path: Path) -> None:
    """One row a position."""
    require_current(survey, results)
    rows, text = position_rows(survey, overview(survey, results), results), io.StringIO()
    # Every text is quoted, or a spreadsheet that splits at semicolons could find a formula inside one.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(column.key for column in rows[0])
    writer.writerows([_csv_cell(value) for value in row.values()] for row in rows)
    # Without the byte order mark, Excel garbles every letter beyond ASCII.
    write_output(survey, path, text.getvalue().encode("utf-8-sig", errors="replace"))


def write_xlsx(survey: Survey, results: Results, path: Path, units: Units = "si", progress: Progress = SILENT) -> None:
    from app.core.report.workbook import workbook

    require_current(survey, results)
    write_output(survey, path, workbook(survey, results, units, progress))


def write_trace(survey: Survey, results: Results, position: str, path: Path) -> None:
    """As `fluxhop analyse --trace` writes it."""
    write_output(survey, path, trace_csv(_analysis(survey, results, position)).encode())


def write_plot(survey: Survey, results: Results, position: str, path: Path, units: Units = "si") -> None:
    """The report's plots of one position, as PNG or SVG according to the path's ending."""
    from app.core.report.pictures import FORMATS, position_picture

    if (render := FORMATS.get(path.suffix.lower())) is None:
        raise InputError(f"{path}: plots are written as PNG or SVG. End the name with .png or .svg.")
    analysis = _analysis(survey, results, position)
    headline = analysis.headline
    lines = [
        survey.position(position).name,
        f"U = {wording.u_with_interval(headline.u, units)}. {wording.standing(headline)}."
        if headline
        else f"No U-value. {analysis.verdict.title}.",
        *([wording.SIMULATED] if survey.simulated else []),
    ]
    write_output(survey, path, render(position_picture(analysis, lines, units)))


def write_each(survey: Survey, results: Results, folder: Path, kind: FileKind, units: Units = "si") -> list[Path]:
    """The trace (csv) or the plots (png, svg) of every position that has readings, each in a file named after it."""
    require_current(survey, results)
    folder.mkdir(exist_ok=True)
    paths = {
        position.id: folder / f"{file_stem(survey, position.id)}{'-simulated' * survey.simulated}.{kind}"
        for position in survey.positions
        if results[position.id].analysis
    }
    for position, path in paths.items():
        if kind == "csv":
            write_trace(survey, results, position, path)
        else:
            write_plot(survey, results, position, path, units)
    return list(paths.values())


def _analysis(survey: Survey, results: Results, position: str) -> Analysis:
    require_current(survey, results, [position])
    if (analysis := results[position].analysis) is None:
        raise InputError(results[position].problem)
    return analysis


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        # A leading apostrophe keeps a spreadsheet from running the text as a formula.
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return value if value is None else round(float(value), 5)
