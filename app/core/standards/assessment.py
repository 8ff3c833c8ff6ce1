"""All methods of ISO 9869-1 on one record's measured flux, and whether the measurement is complete."""

import math
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from app.core.checks import Check
from app.core.record import STEPS_PER_HOUR, Record
from app.core.standards.average import average_method
from app.core.standards.best_window import DISCLOSURE, best_window_method
from app.core.standards.dynamic import annex_b_fit, dynamic_method, estimated_factors, vouched_for
from app.core.standards.element import DESIGN_BANDS, LIGHT_UP_TO, Element
from app.core.standards.results import UNCERTAINTY_COVERS, MethodResult
from app.core.standards.storage import storage_method, stored_heat_check
from app.core.standards.sums import measured_in, whole_days
from app.core.standards.uncertainty import Budget, instrument_uncertainty, standard_budget

NOT_FOR_LIGHT = "Not for light elements, whose daytime flux follows the sun."
NOT_FOR_HEAVY = "Only for light elements: a heavy one gives back the day's heat at night."


@dataclass(frozen=True)
class IsoAssessment:
    average: MethodResult  # for a light element this is `night`
    storage: MethodResult
    dynamic: MethodResult
    night: MethodResult
    best_window: MethodResult | None  # on request only
    checks: tuple[Check, ...]  # duration, last_day, two_thirds, stored_heat; if light, nights and three_nights
    basis: MethodResult | None  # what `complete` rests on
    design_u: float | None
    standard_budget: Budget
    sensor_budget: Budget | None
    disagreement: str  # empty where the methods agree
    notes: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return self.basis is not None

    @property
    def methods(self) -> tuple[MethodResult, ...]:
        """The rows of the side-by-side table: the methods that apply to this kind of element."""
        usual = (self.night,) if self.average is self.night else (self.average, self.storage, self.dynamic)
        return (*usual, self.best_window) if self.best_window else usual

    def checks_of(self, method: MethodResult) -> tuple[Check, ...]:
        """The average method answers for stored heat as well as for its own checks."""
        return self.checks if method is self.average else method.checks


def assess(record: Record, element: Element, best_window: bool = False) -> IsoAssessment:
    average = average_method(record, element)
    if element.is_light:
        night, checks, basis = average, average.checks, average if average.accepted else None
        storage, dynamic, searched = (
            MethodResult(name, reason=NOT_FOR_LIGHT) for name in ("storage", "dynamic", "best_window")
        )
    else:
        night, fit = MethodResult("night", reason=NOT_FOR_HEAVY), annex_b_fit(record)
        factors = element.mass_factors(record.temperatures) or estimated_factors(fit)
        stored_heat = stored_heat_check(record, factors)
        storage, dynamic = storage_method(record, element, factors), dynamic_method(record, element, fit)
        average = average.allowing_for(stored_heat)
        if not element.layers:
            stored_heat = vouched_for(stored_heat, average, dynamic)
        checks = (*average.checks, stored_heat)
        basis = _basis(average, stored_heat, storage, dynamic)
        searched = best_window_method(record, element) if best_window else night
    return IsoAssessment(
        average,
        storage,
        dynamic,
        night,
        searched if best_window else None,
        checks,
        basis,
        element.design_u,
        standard_budget(record.temperatures),
        instrument_uncertainty(record, element),
        _disagreement([average, storage, dynamic]),
        (*_notes(record, element, basis or average), *([DISCLOSURE] if best_window and searched.u else [])),
    )


def withheld(assessment: IsoAssessment, reason: str) -> IsoAssessment:
    """The same checks with no U-value, for a record whose faults or gradient allow none."""

    def blank(method: MethodResult) -> MethodResult:
        return method if method.u is None else MethodResult(method.name, checks=method.checks, reason=reason)

    average = blank(assessment.average)
    return replace(
        assessment,
        average=average,
        storage=blank(assessment.storage),
        dynamic=blank(assessment.dynamic),
        night=average if assessment.night is assessment.average else assessment.night,
        best_window=assessment.best_window and blank(assessment.best_window),
        basis=None,
        disagreement="",
        notes=(),
    )


def _basis(average: MethodResult, stored_heat: Check, *stand_ins: MethodResult) -> MethodResult | None:
    """The three usual checks are always needed. A method that allows for stored heat can replace the fourth."""
    if not average.accepted:
        return None
    return average if stored_heat.passed else next((method for method in stand_ins if method.accepted), None)


def _disagreement(methods: list[MethodResult]) -> str:
    """Sensor errors shift all methods alike, so only their own uncertainties can explain a difference."""
    results = [(m.title.lower(), m.u, m.own_uncertainty) for m in methods if m.u and m.own_uncertainty]
    apart = [
        (abs(u - other_u) / min(u, other_u), title, other_title)
        for (title, u, own), (other_title, other_u, other_own) in combinations(results, 2)
        if abs(u - other_u) > math.hypot(own, other_own)
    ]
    if not apart:
        return ""
    share, title, other_title = max(apart)
    return (
        f"The {title} and the {other_title} differ by {100 * share:.0f} %, more than their own uncertainties allow. "
        "Sensor errors cannot explain that; stored heat or sun can, and a longer test would settle it."
    )


def _notes(record: Record, element: Element, result: MethodResult) -> list[str]:
    notes = []
    if record.temperatures == "surface":
        rsi, rse = element.films
        notes.append(f"U includes surface resistances of {rsi:.2f} and {rse:.2f} m²·K/W ({element.flow} heat flow).")
    if element.mass and element.layers and element.is_light != (element.capacity <= LIGHT_UP_TO):
        held = f"{element.capacity / 1e3:.0f} kJ/(m²·K)"
        notes.append(f"The element is treated as {element.mass}, as set, although its layers hold {held}.")
    if element.night and not element.is_light:
        notes.append("The night hours are not used, because the element is heavy.")
    if element.is_light:
        if element.night:
            notes.append(f"Light element: only nights from {element.night.start} to {element.night.end} are used.")
        elif element.site:
            notes.append("Light element: only nights are used, from an hour after sunset to sunrise.")
    elif visits := whole_days(record):
        used = len(measured_in(record, visits))
        if left_out := int(record.measured.sum()) - used:
            notes.append(f"The average method takes whole days, leaving out {left_out / STEPS_PER_HOUR:.1f} h of flux.")
        if missing := visits[-1][1] - visits[0][0] - used:
            notes.append(f"{missing / STEPS_PER_HOUR:.1f} h within the test are in neither sum, nor in its duration.")
    if result.u and element.design_u and abs(off := result.u / element.design_u - 1) > DESIGN_BANDS[-1]:
        notes.append(
            f"The measured U is {100 * abs(off):.0f} % {'above' if off > 0 else 'below'} the design value. "
            "That is no failure, but calls for an explanation: moisture, voids, thermal bridges or other materials."
        )
    return notes


def as_json(assessment: IsoAssessment) -> dict[str, Any]:
    """The `iso` entry of `fluxhop analyse --json`."""
    further = (assessment.storage, assessment.dynamic, assessment.night, assessment.best_window)
    return {
        **_numbers(assessment.average),
        "passed": assessment.passed,
        "basis": assessment.basis.name if assessment.basis else None,
        "checks": [check.as_json() for check in assessment.checks],
        **{method.name: _method(method) for method in further if method},
        "design_u": assessment.design_u,
        "uncertainty_covers": UNCERTAINTY_COVERS,
        "standard_budget": _budget(assessment.standard_budget),
        "sensor_budget": _budget(assessment.sensor_budget) if assessment.sensor_budget else None,
        "disagreement": assessment.disagreement or None,
    }


def _numbers(method: MethodResult) -> dict[str, Any]:
    return {
        "u": method.u,
        "r": method.r,
        "conductance": method.conductance,
        "uncertainty": method.uncertainty,
        "start": method.span.start.isoformat() if method.span else None,
        "end": method.span.end.isoformat() if method.span else None,
        "hours": method.hours,
        "reason": method.reason or None,
        "details": {detail.label: detail.text() for detail in method.details},
    }


def _method(method: MethodResult) -> dict[str, Any]:
    return {**_numbers(method), "accepted": method.accepted, "checks": [check.as_json() for check in method.checks]}


def _budget(budget: Budget) -> dict[str, Any]:
    lines = [{"source": line.source, "relative": line.relative} for line in budget.lines]
    return {"relative": budget.relative, "worst_case": budget.worst_case, "lines": lines, "covers": budget.covers}
