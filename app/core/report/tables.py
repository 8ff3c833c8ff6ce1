"""A survey's results as tables, for CSV files and spreadsheets. Measured and modelled values never share a column."""

from dataclasses import dataclass
from typing import Any

from app.core.analysis import Analysis
from app.core.report import wording
from app.core.report.result_json import trace_table
from app.core.survey.model import Survey
from app.core.survey.overview import STANDINGS, ElementRow, Overview, PositionRow, Standing
from app.core.survey.results import Results
from app.core.units import Quantity, Units, from_si, unit_of


@dataclass(frozen=True)
class Column:
    key: str  # its heading in a CSV file
    title: str  # and in a spreadsheet
    quantity: Quantity | None = None
    modelled: bool = False

    def heading(self, units: Units) -> str:
        return f"{self.title}, {unit_of(self.quantity, units).symbol}" if self.quantity else self.title

    def shown(self, value: Any, units: Units) -> Any:
        return from_si(value, self.quantity, units) if self.quantity and value is not None else value


Row = dict[Column, Any]  # in SI units; None where there is no value
TRACE = (
    Column("time", "Start of the step"),
    Column("t_in", "Indoor", "temperature"),
    Column("t_out", "Outdoor", "temperature"),
    Column("q_measured", "Measured flux", "q"),
    Column("q_virtual", "Virtual flux (model)", "q", modelled=True),
    Column("q_low", "Virtual, 90 % low", "q", modelled=True),
    Column("q_high", "Virtual, 90 % high", "q", modelled=True),
)


def position_rows(survey: Survey, seen: Overview, results: Results) -> list[Row]:
    return [_position(survey, row, results[row.position.id].analysis) for row in seen.positions]


def element_rows(seen: Overview) -> list[Row]:
    return [_element(row) for row in seen.elements]


def trace_rows(analysis: Analysis) -> list[tuple[Any, ...]]:
    """The values of TRACE, with times on the record's clock and NaN where there is no value."""
    table = trace_table(analysis)
    times = table["time"].dt.tz_localize(None).dt.to_pydatetime()
    return list(zip(times, *(table[column.key].tolist() for column in TRACE[1:]), strict=True))


def _position(survey: Survey, row: PositionRow, analysis: Analysis | None) -> Row:
    headline = row.headline
    return {
        Column("position", "Position"): row.position.name,
        Column("element", "Element"): row.element.name,
        Column("verdict", "Verdict"): row.verdict and row.verdict.name,
        Column("standing", "Standing"): headline and wording.standing(headline),
        **_by_standing("u", "U", headline.u.value if headline else None, row.standing),
        Column("u_low", "90 % low", "u"): headline and headline.u.low,
        Column("u_high", "90 % high", "u"): headline and headline.u.high,
        Column("design_u", "Design U", "u"): row.element.physics.design_u,
        Column("temperatures", "Temperatures"): row.position.temperatures,
        Column("measured_hours", "Measured hours"): row.measured_hours,
        Column("virtual_hours", "Virtual hours", modelled=True): row.virtual_hours,
        Column("data", "Data"): "simulated" if survey.simulated else "logged",
        Column("reasons", "Reasons"): " ".join(row.verdict.reasons) if row.verdict else row.problem,
        Column("notes", "Assumptions and exclusions"): analysis and " ".join(analysis.notes),
    }


def _element(row: ElementRow) -> Row:
    return {
        Column("element", "Element"): row.element.name,
        Column("basis", "The mean is of"): row.basis,
        **_by_standing("mean_u", "Mean U", row.mean, row.standing),
        Column("lowest_u", "Lowest", "u"): row.low,
        Column("highest_u", "Highest", "u"): row.high,
        Column("deviation", "Standard deviation", "u"): row.deviation,
        Column("design_u", "Design U", "u"): row.element.physics.design_u,
    }


def _by_standing(key: str, title: str, u: float | None, standing: Standing | None) -> Row:
    return {
        Column(f"{key}_{name}", f"{title}, {words}", "u", name == "model_assisted"): u if name == standing else None
        for name, words in STANDINGS.items()
    }
