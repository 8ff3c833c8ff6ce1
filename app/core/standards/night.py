"""The average method for light elements, whose daytime flux follows the sun: nights only."""

import numpy as np

from app.core.checks import Check
from app.core.record import STEP_S, STEPS_PER_HOUR, Record
from app.core.standards.element import Element
from app.core.standards.layers import MassFactors
from app.core.standards.results import Detail, MethodResult, within_tolerance
from app.core.standards.sums import Steps, ratio_over, steep_enough, why_no_ratio
from app.core.standards.uncertainty import scatter_between

NIGHTS_IN_A_ROW = 3
MEASURED_SHARE = 0.9  # of a night, for it to count
NO_NIGHTS_KNOWN = "A light element is judged by night. Give the night hours or the site's position."


def night_method(record: Record, element: Element) -> MethodResult:
    nights = element.nights(record)
    usable = _usable(record, nights or [])
    ratios = {number: ratio_over(record, steps) for number, steps in usable.items()}
    why_not = NO_NIGHTS_KNOWN if nights is None else "It needs three usable nights in a row."
    checks = [
        Check.of("nights", "Usable nights", len(usable), NIGHTS_IN_A_ROW, "nights", at_least=True),
        within_tolerance("three_nights", "Three nights in a row agree", _closest_three(ratios), why_not),
    ]
    if not usable:
        return MethodResult("night", checks=tuple(checks), reason=_why_none(record, element))
    if backward := int(np.isnan(list(ratios.values())).sum()):
        # They enter U, and any three other nights can still agree.
        why = "Check that the plate was not turned over, and exclude those nights."
        checks.append(Check.of("backward_nights", "Nights with the flux against ΔT", backward, 0, "nights", reason=why))
    steps = np.concatenate(list(usable.values()))
    details = [
        Detail(f"Night from {record.time_at(int(usable[number][0])):%Y-%m-%d %H:%M}", u, "u")
        for number, ratio in ratios.items()
        if (u := element.u_from_ratio(ratio, record.temperatures))
    ]
    ratio, scatter = ratio_over(record, steps), 0.0
    if np.isfinite(ratio):
        scatter = scatter_between(record, np.array_split(steps, max(len(usable), 3)))
        if factors := element.mass_factors(record.temperatures):
            percent = _stored_percent(record, list(usable.values()), factors)
            checks.append(within_tolerance("stored_heat", "Heat stored or given back by night", percent, ""))
            scatter = max(scatter, ratio * percent / 100)
    return MethodResult.of("night", record, element, steps, ratio, scatter, checks, details)


def _stored_percent(record: Record, nights: list[Steps], factors: MassFactors) -> float:
    """A well-insulated panel cools alike every night, so its nights can agree and all be wrong."""
    held = factors.inner * record.t_in + factors.outer * record.t_out
    stored = sum(held[steps[-1]] - held[steps[0]] for steps in nights)
    return 100 * abs(float(stored / STEP_S / record.q[np.concatenate(nights)].sum()))


def _usable(record: Record, nights: list[tuple[int, int]]) -> dict[int, Steps]:
    """The measured steps of each night that is nearly whole and cold enough, by the night's number."""
    measured, delta_t = np.flatnonzero(record.measured), record.delta_t
    usable = {}
    for number, (first, stop) in enumerate(nights):
        steps = measured[slice(*np.searchsorted(measured, [first, stop]))]
        if len(steps) >= max(MEASURED_SHARE * (stop - first), STEPS_PER_HOUR) and steep_enough(delta_t[steps].mean()):
            usable[number] = steps
    return usable


def _closest_three(ratios: dict[int, float]) -> float | None:
    """The standard stops at the first three that agree, so any three in a row will do."""
    rows = [1 / np.array([ratios.get(first + n, np.nan) for n in range(NIGHTS_IN_A_ROW)]) for first in ratios]
    spreads = [100 * float(np.abs(row / row.mean() - 1).max()) for row in rows if np.isfinite(row).all()]
    return min(spreads, default=None)


def _why_none(record: Record, element: Element) -> str:
    if element.night is None and element.site is None:
        return NO_NIGHTS_KNOWN
    steps = np.flatnonzero(element.usable_steps(record))
    if len(steps) and not steep_enough(record.delta_t[steps].mean()):
        return why_no_ratio(record, steps)
    return "No whole night with enough of a temperature difference has been measured yet."
