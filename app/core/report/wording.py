"""The words for a result, shared by the window, the terminal and the report."""

from datetime import datetime

from app.core.analysis import Analysis, Headline
from app.core.checks import Check, Status
from app.core.continuation import Comparison, ModelRun
from app.core.record import Span
from app.core.sensors.catalogue import MODELS
from app.core.sensors.interface import Estimate
from app.core.standards.results import MethodResult
from app.core.units import Units, format_number, format_value

STATUS: dict[Status, str] = {"passed": "passed", "failed": "failed", "not_assessable": "not assessable"}
SIMULATED = "Simulated data: nothing here was measured on a real building."
ISO_HEADING = "ISO 9869-1, on measured flux"
GATE_HEADING = "Can the plate move?"
CONTINUED_HEADING = "The same checks on measured + virtual flux"
CONTINUED_CAVEAT = "A continuation converges by construction, so these never make a measurement complete."


def moment(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M}"


def period(span: Span) -> str:
    return f"{moment(span.start)} to {moment(span.end)}"


def interval(u: Estimate, units: Units = "si") -> str:
    """Empty where the model gives none."""
    return "" if u.low is None else f"{format_number(u.low, 'u', units)} to {format_number(u.high, 'u', units)}"


def u_with_interval(u: Estimate, units: Units = "si") -> str:
    value = format_value(u.value, "u", units)
    return value if u.low is None else f"{value} (90 %: {interval(u, units)})"


def standing(headline: Headline) -> str:
    """What kind of number the headline is."""
    if headline.model_assisted:
        return f"{'Provisional, m' if headline.provisional else 'M'}odel-assisted: not an ISO 9869-1 measurement"
    return f"{'Provisional' if headline.provisional else 'Measured to ISO 9869-1'}: {headline.method.lower()}"


def uncertainty_lines(headline: Headline, units: Units = "si") -> list[str]:
    """What the headline's interval is made of, and what it leaves out."""
    own = "the model's uncertainty" if headline.model_assisted else "the method's scatter"
    return [
        *([f"Model alone, 90 %: {interval(headline.model_u, units)}."] if headline.model_u else []),
        *([f"Sensors' stated errors: ±{100 * headline.sensors.relative:.0f} %."] if headline.sensors else []),
        f"The interval combines {own} with the sensors' errors. "
        "It does not cover the plate's contact, or how typical the spot is.",
    ]


def check_value(check: Check) -> str:
    if check.value is None:
        return "–"
    # A value just past its limit must not be rounded onto it.
    telling = (n for n in range(1, 4) if check.passed or round(check.value, n) != check.limit)
    return f"{check.value:.{0 if check.value % 1 == 0 else next(telling, 4)}f} {check.unit}".strip()


def check_limit(check: Check) -> str:
    return f"{'≥' if check.at_least else '≤'} {check.limit:g} {check.unit}".strip()


def method_result(method: MethodResult, units: Units = "si") -> str:
    if method.u is None:
        return method.reason
    return f"{format_number(method.u, 'u', units)} ± {format_value(method.uncertainty, 'u', units)}"


def comparison_line(comparison: Comparison, units: Units = "si") -> str:
    parts = [f"RMSE {format_value(comparison.rmse, 'q', units)}"]
    if comparison.r2 is not None:
        parts.append(f"R² {comparison.r2:.2f}")
    if comparison.u_error_percent is not None:
        parts.append(f"U error {comparison.u_error_percent:+.1f} %")
    return f"Against {comparison.hours:.0f} h measured later: {', '.join(parts)}".replace("-", "−")


def model_lines(run: ModelRun, units: Units = "si") -> list[str]:
    lines = [f"Element's U: {u_with_interval(run.u, units)}"] if run.u else []
    if continuation := run.continuation:
        outcome = f"U {u_with_interval(continuation.u, units)}" if continuation.u else continuation.reason
        lines.append(f"Continuation, {continuation.hours:.0f} h: {outcome}")
    return [*lines, comparison_line(run.comparison, units)] if run.comparison else lines


def summary(analysis: Analysis, units: Units = "si") -> str:
    """The whole result, for a terminal."""
    verdict, headline, calibration, run = analysis.verdict, analysis.headline, analysis.calibration, analysis.run
    iso = analysis.iso
    sections = {f"{verdict.name.upper()}: {verdict.title}": [*verdict.reasons, f"Next: {verdict.next_step}"]}
    if headline:
        sections[f"U = {u_with_interval(headline.u, units)}"] = [
            standing(headline),
            *uncertainty_lines(headline, units),
        ]
    sections[ISO_HEADING] = _check_rows(iso.checks)
    if verdict.allows_u:
        sections[ISO_HEADING] += [f"{method.title}: {method_result(method, units)}" for method in iso.methods]
        sections[ISO_HEADING] += [f"R as measured: {format_value(iso.average.r, 'r', units)}"] if iso.average.r else []
    title = (
        f"Calibration, {calibration.hours:.0f} h from {calibration.start:%Y-%m-%d %H:%M}: {calibration.verdict.name}"
    )
    sections[title] = _check_rows(calibration.checks)
    if run:
        sections[f"{MODELS[run.name].title} (virtual flux)"] = model_lines(run, units)
    if run and run.continued:
        sections[CONTINUED_HEADING] = [*_check_rows(run.continued.checks), CONTINUED_CAVEAT]
    sections["Faults"] = [fault.message for fault in analysis.faults if fault.message not in verdict.reasons]
    sections["Notes"] = list(analysis.notes)
    return "\n\n".join("\n  ".join([heading, *lines]) for heading, lines in sections.items() if lines)


def _check_rows(checks: tuple[Check, ...]) -> list[str]:
    return [
        f"{check.title:34}{check_value(check):>9}  {check_limit(check):9}{STATUS[check.status]}"
        + (f": {check.reason}" if check.value is None else "")
        for check in checks
    ]
