"""The words for a result, shared by the window, the terminal and the report."""

from datetime import datetime

from app.core.analysis import Analysis, Headline
from app.core.calibration import Calibration
from app.core.checks import Check, Status
from app.core.continuation import Comparison, ModelRun
from app.core.quality.faults import Fault
from app.core.record import Span
from app.core.sensors.catalogue import MODELS
from app.core.sensors.interface import Estimate
from app.core.standards.results import MethodResult
from app.core.units import Units, format_number, format_value
from app.core.verdict import Verdict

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


def model_figures(analysis: Analysis, model: str, units: Units = "si") -> list[tuple[str, str, str]]:
    """What the model gives, each a name, a figure and a remark; or why it gives nothing yet."""
    if model in analysis.untrained:
        return [("Not calibrated yet", "", "It can take minutes, and you can work meanwhile.")]
    if not (run := analysis.runs.get(model)):
        return [("Not calibrated yet", "", "It waits for the calibration's hours to pass.")]
    if not run.calibrated.finished:
        return [("Still training", "", "The plots show how far it has got.")]

    def row(name: str, u: Estimate | None, why_not: str) -> tuple[str, str, str]:
        if u is None or not analysis.verdict.allows_u:
            return name, "–", why_not or "The verdict allows no U-value."
        return (
            name,
            format_value(u.value, "u", units),
            "" if u.low is None else f"Model alone, 90 %: {interval(u, units)}",
        )

    rows = [row("The element's U", run.u, "" if run.u else "These hours give none.")]
    if continuation := run.continuation:
        rows.append(row(f"U over {continuation.hours:.0f} virtual hours", continuation.u, continuation.reason))
    if run.comparison:
        heading, errors = comparison_line(run.comparison, units).split(": ")
        rows.append((heading, "", errors))
    return rows


def advice(verdict: Verdict, has_plate: bool) -> tuple[str, str]:
    """The verdict's title and next step, which read differently once the plate has left."""
    if not has_plate and verdict.name == "move":
        return "The plate has moved on", "Leave the temperature probes up: they continue the flux."
    if not has_plate and verdict.name == "wait":
        return "Not sure enough yet", "Bring a plate back, and calibrate on that visit too."
    if not has_plate and verdict.name == "complete":
        return verdict.title, "Take the probes down, and write the report."
    return verdict.title, verdict.next_step


def iso_outcome(analysis: Analysis) -> str:
    basis = analysis.iso.basis
    if basis and analysis.verdict.allows_u:
        return f"Met, by the {basis.title.lower()}."
    return "Not met. The plate can move all the same." if analysis.verdict.name == "move" else "Not met."


def calibration_outcome(calibration: Calibration) -> str:
    answer = "yes" if calibration.verdict.name == "move" else "not yet" if calibration.verdict.allows_u else "no"
    return f"From the {calibration.hours:.0f} h of calibration alone: {answer}."


def method_standing(method: MethodResult, checks: tuple[Check, ...]) -> str:
    if method.u is None:
        return method.reason
    if method.name == "best_window" and method.span:
        return f"{period(method.span)}. Searched for, so it never completes a measurement."
    unmet = "; ".join(check.title[0].lower() + check.title[1:] for check in checks if not check.passed)
    return f"On {method.hours:.0f} h. " + (f"Checks not met: {unmet}." if unmet else "Meets its own checks.")


def fault_standing(fault: Fault) -> str:
    outcome = "needs your answer" if fault.hard or fault.distorts else "cut" if fault.cut else "not cut"
    return f"{moment(fault.span.start)} · {outcome}"


def time_left(seconds: float, done: float, to_do: float) -> str:
    """Of a job that took `seconds` for the share `done`."""
    if seconds < 2 or done <= 0:
        return "Estimating the time left…"
    left = seconds * to_do / done
    return f"About {left / 60:.0f} min left" if left > 90 else f"About {5 * (left // 5 + 1):.0f} s left"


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
    if run and verdict.allows_u:
        sections[f"{MODELS[run.name].title} (virtual flux)"] = model_lines(run, units)
        if run.continued:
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
