"""The parts of a position's pages that come from its analysis alone."""

from collections.abc import Iterable

from reportlab.platypus import Flowable

from app.core.analysis import Analysis
from app.core.checks import Check, Status
from app.core.continuation import ModelRun
from app.core.quality.faults import READINGS, Fault
from app.core.record import Span
from app.core.report import wording
from app.core.report.blocks import (
    CAPTION,
    HERO,
    PROSE,
    SMALL,
    STRONG,
    Cell,
    bullets,
    card,
    facts,
    section,
    subsection,
    table,
    text,
    unbroken,
)
from app.core.report.style import ALERT, INK, MUTED, VERDICT_COLOURS
from app.core.sensors.catalogue import MODELS
from app.core.standards.assessment import IsoAssessment
from app.core.standards.results import UNCERTAINTY_COVERS, MethodResult
from app.core.units import Units, format_number, format_value, unit_of

MARKS: dict[Status, str] = {"passed": "✓", "failed": "✗", "not_assessable": "–"}
# A daily fault on a long record would otherwise fill pages. The JSON export lists every one.
FAULTS_OF_A_KIND = 8
DETAIL_WIDTH = 150


def result_card(analysis: Analysis, has_plate: bool, units: Units) -> Flowable:
    verdict, headline = analysis.verdict, analysis.headline
    colour, (title, _) = VERDICT_COLOURS[verdict.name], wording.advice(verdict, has_plate)
    figure = [text("No U-value", HERO, MUTED)]
    if headline:
        interval = f"90 % interval: {wording.interval(headline.u, units)}."
        figure = [
            text(f"U = {format_value(headline.u.value, 'u', units)}", HERO, MUTED if headline.provisional else INK),
            text(f"{interval} {analysis.record.temperatures.capitalize()} temperatures.", PROSE),
            text(wording.standing(headline), STRONG),
        ]
    return card([figure, [text(title, STRONG, colour), text(" ".join(verdict.reasons), PROSE)]], colour)


def iso_section(analysis: Analysis, units: Units) -> list[Flowable]:
    iso, allowed = analysis.iso, analysis.verdict.allows_u
    if not allowed:
        status = "No method gives a U-value under this verdict."
    elif iso.basis:
        status = f"The result rests on the {iso.basis.title.lower()}."
    else:
        status = "The measured flux does not meet the criteria, so every figure here is provisional."
    body = [text(status, PROSE)]
    if allowed:
        standard = iso.standard_budget
        covers = (
            f"± covers, at {UNCERTAINTY_COVERS} For comparison, ISO 9869-1 expects {_percent(standard.relative)} "
            f"(in quadrature) to {_percent(standard.worst_case)} (summed) of any careful measurement."
        )
        body += [*_methods(iso, units), text(covers, CAPTION)]
    for method in iso.methods if allowed else (iso.average,):
        details = [(detail.label, detail.text(units)) for detail in method.details] if allowed else []
        period = [("Period", wording.period(method.span))] if method.span and allowed else []
        why_not = [text(method.reason, PROSE)] if method.reason else []
        body += subsection(method.title, [*why_not, *_checks(iso.checks_of(method)), *_details([*period, *details])])
    return section(f"Analysis: {wording.ISO_HEADING}", body, room=150 if allowed else 200)


def model_section(analysis: Analysis, units: Units) -> list[Flowable]:
    if not (analysis.runs and analysis.verdict.allows_u):
        return []
    calibration = analysis.calibration
    about = "Nothing in this section is an ISO 9869-1 measurement. Virtual flux is computed from the temperatures."
    periods = "\n".join(wording.period(span) for span in calibration.spans)
    body = [
        text(about, PROSE),
        *subsection(
            f"Calibration on {calibration.hours:.0f} h",
            [*facts([("Period", periods), ("Verdict then", calibration.verdict.title)]), *_checks(calibration.checks)],
        ),
        *(block for run in analysis.runs.values() for block in _model(run, units)),
    ]
    return section("Analysis: model-assisted, with virtual flux", body, room=230)


def uncertainty_section(analysis: Analysis, units: Units) -> list[Flowable]:
    headline, iso = analysis.headline, analysis.iso
    if not headline:
        return []
    unit = unit_of("u", units).symbol
    rows: list[tuple[Cell, str]] = []
    if headline.model_u:
        rows.append(("The model alone", f"{wording.interval(headline.model_u, units)} {unit}"))
    elif own := (iso.basis or iso.average).own_uncertainty:
        rows.append(("The method alone", f"±{format_value(own, 'u', units)}"))
    if sensors := headline.sensors:
        stated = text(" · ".join(line.source for line in sensors.lines), SMALL)
        rows.append(([text("The instruments alone"), stated], f"±{_percent(sensors.relative)}"))
    rows.append(("Both together, as reported", f"{wording.interval(headline.u, units)} {unit}"))
    listed = table(("Origin", "At 90 %"), rows, (2.4, 1), numbers=(1,))
    covers = text(wording.uncertainty_lines(headline, units)[-1], CAPTION)
    return unbroken("Uncertainty of the result", [*listed, covers])


def left_out_section(analysis: Analysis) -> list[Flowable]:
    exclusions = [each for each in analysis.settings.edits.exclusions if analysis.record.within([each.span]).any()]
    rows = [
        (wording.period(each.span), f"Excluded: {READINGS[each.channel]}", each.reason or "No reason was given.")
        for each in exclusions
    ]
    for kind in dict.fromkeys(fault.kind for fault in analysis.faults):
        alike = [fault for fault in analysis.faults if fault.kind == kind]
        rows += [(wording.period(fault.span), _action(fault), fault.message) for fault in alike[:FAULTS_OF_A_KIND]]
        if rest := alike[FAULTS_OF_A_KIND:]:
            period = wording.period(Span(rest[0].span.start, rest[-1].span.end))
            cut = sum(fault.cut for fault in rest)
            rows.append(
                (period, f"{cut} cut" if cut else "Noted", f"{len(rest)} more of this kind: {rest[0].title.lower()}.")
            )
    on_two_lines = [(period.replace(" to ", " to\n"), *rest) for period, *rest in rows]
    listed = table(("Period", "What was done", "Why"), on_two_lines, (2.2, 2, 5.8))
    return section("Exclusions and faults", listed or [text("Nothing was excluded, and no fault was found.", PROSE)])


def notes_section(analysis: Analysis) -> list[Flowable]:
    return unbroken("Assumptions and notes", bullets(analysis.notes))


def _methods(iso: IsoAssessment, units: Units) -> list[Flowable]:
    u, r = unit_of("u", units).symbol, unit_of("r", units).symbol
    rows = [
        (
            text(method.title, STRONG) if method is iso.basis else method.title,
            f"{format_number(method.u, 'u', units)} ± {format_number(method.uncertainty, 'u', units)}"
            if method.u
            else "–",
            format_number(method.r, "r", units),
            format_number(method.conductance, "u", units),
            f"{method.hours:.0f}" if method.u else "–",
            _outcome(method, iso),
        )
        for method in iso.methods
    ]
    headings = ("Method", f"U, air to air\n{u}", f"R, as measured\n{r}", f"Conductance\n{u}", "Hours", "Its criteria")
    return table(headings, rows, (2.6, 1.7, 1.6, 1.6, 0.8, 1.7), numbers=(1, 2, 3, 4, 5))


def _outcome(method: MethodResult, iso: IsoAssessment) -> str:
    if method.u is None:
        return "no result"
    if method is iso.best_window:
        return "do not count"
    return "met" if all(check.passed for check in iso.checks_of(method)) else "not met"


def _model(run: ModelRun, units: Units) -> list[Flowable]:
    lines = subsection(MODELS[run.name].title, bullets(wording.model_lines(run, units)))
    if not run.continued:
        return lines
    # The duration is left out: it would count virtual hours under the title of measured ones.
    checks = [check for check in run.continued.checks if not check.at_least]
    return [*lines, *_checks(checks, wording.CONTINUED_HEADING), text(wording.CONTINUED_CAVEAT, CAPTION)]


def _checks(checks: Iterable[Check], heading: str = "Check") -> list[Flowable]:
    rows = [
        (
            [text(check.title), *([text(check.reason, SMALL)] if check.reason else [])],
            wording.check_value(check),
            wording.check_limit(check),
            text(
                f"{MARKS[check.status]} {wording.STATUS[check.status]}",
                colour=ALERT if check.status == "failed" else None,
            ),
        )
        for check in checks
    ]
    return table((heading, "Value", "Limit", "Outcome"), rows, (5.7, 1.2, 1.3, 1.8), numbers=(1, 2))


def _details(pairs: list[tuple[str, str]]) -> list[Flowable]:
    """Short values go two to a row."""
    long = [(label, value) for label, value in pairs if len(value) > 21]
    return [*facts(long, 1, DETAIL_WIDTH), *facts([pair for pair in pairs if pair not in long], 2, DETAIL_WIDTH)]


def _percent(share: float) -> str:
    return f"{100 * share:.0f} %"


def _action(fault: Fault) -> str:
    if fault.cut:
        return f"Cut: {READINGS[fault.channel]}"
    return "Kept by the surveyor" if fault.status == "dismissed" else "Noted"
