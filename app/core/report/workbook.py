"""A survey as an xlsx workbook: the results, the elements, and each position's trace."""

import io
import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from app.core.progress import Progress
from app.core.report import wording
from app.core.report.output import file_stem
from app.core.report.tables import TRACE, Column, Row, element_rows, position_rows, trace_rows
from app.core.survey.model import Survey
from app.core.survey.overview import overview
from app.core.survey.results import Results
from app.core.units import Units, unit_of

SHEET_NAME_LENGTH = 31
HEADING = {"bold": True, "text_wrap": True, "valign": "bottom", "bottom": 1, "bg_color": "#F1F3F6"}
MODELLED = {"italic": True, "font_color": "#9A4E00", "bg_color": "#FDF1E2"}


def workbook(survey: Survey, results: Results, units: Units, progress: Progress) -> bytes:
    content, seen = io.BytesIO(), overview(survey, results)
    book = Workbook(content, {"in_memory": True})

    def add(name: str, title: Sequence[str], columns: Sequence[Column], rows: Sequence[Sequence[Any]]) -> None:
        label = " · ".join(part for part in (survey.simulated * wording.SIMULATED, *title) if part)
        _fill(book, book.add_worksheet(name), label, columns, rows, units)

    def add_rows(name: str, rows: list[Row]) -> None:
        add(name, (survey.title, name), list(rows[0]), [list(row.values()) for row in rows])

    add_rows("Positions", position_rows(survey, seen, results))
    add_rows("Elements", element_rows(seen))
    for number, position in enumerate(survey.positions):
        progress.report(number / len(survey.positions), f"Writing {position.name}")
        if analysis := results[position.id].analysis:
            title = (position.name, f"{position.temperatures} temperatures", analysis.verdict.title)
            add(file_stem(survey, position.id)[:SHEET_NAME_LENGTH], title, TRACE, trace_rows(analysis))
    book.close()
    return content.getvalue()


def _fill(
    book: Workbook, sheet: Worksheet, title: str, columns: Sequence[Column], rows: Sequence[Sequence[Any]], units: Units
) -> None:
    _write_text(sheet, 0, 0, title, book.add_format({"bold": True, "font_size": 12}))
    sheet.freeze_panes(2, 1)
    sheet.set_row(1, 48)
    for index, (column, values) in enumerate(zip(columns, zip(*rows, strict=True), strict=True)):
        look = MODELLED if column.modelled else {}
        decimals = unit_of(column.quantity, units).decimals if column.quantity else 1
        dated = isinstance(values[0], datetime)
        style = book.add_format(look | {"num_format": "yyyy-mm-dd hh:mm" if dated else f"0.{'0' * decimals}"})
        longest = max((len(value) for value in values if isinstance(value, str)), default=0)
        sheet.set_column(index, index, 18 if dated else min(max(longest + 2, 15), 56))
        sheet.write_string(1, index, column.heading(units), book.add_format(HEADING | look))
        for row, value in enumerate(values, start=2):
            if isinstance(value, str):
                _write_text(sheet, row, index, value)
            elif dated:
                sheet.write_datetime(row, index, value, style)
            elif value is not None and math.isfinite(value):
                sheet.write_number(row, index, column.shown(value, units), style)


def _write_text(sheet: Worksheet, row: int, column: int, text: str, style: Any = None) -> None:
    """Never a formula or a link. xlsxwriter takes text from <r> to </r> as its own XML, which a space prevents."""
    sheet.write_string(row, column, f"{text} " if text.startswith("<r>") else text, style)
