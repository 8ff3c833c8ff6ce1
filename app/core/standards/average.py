"""The average method of ISO 9869-1 and its three usual checks."""

import numpy as np

from app.core.checks import Check
from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Record
from app.core.standards.element import Element
from app.core.standards.night import night_method
from app.core.standards.results import Detail, MethodResult, within_tolerance
from app.core.standards.sums import (
    Steps,
    measured_in,
    percent_off,
    ratio_of_sums,
    ratio_over,
    running_totals,
    whole_days,
    why_no_ratio,
)
from app.core.standards.uncertainty import scatter_between

MIN_HOURS = 72.0
MIN_STEPS = STEPS_PER_DAY * 3 // 4  # a day, less its gaps
NO_WHOLE_DAY = "It needs a whole day of measured flux."


def average_method(record: Record, element: Element) -> MethodResult:
    """Σq/ΣΔT over the last whole days with the three usual checks; for a light element, over the nights."""
    if element.is_light:
        return night_method(record, element)
    visits = whole_days(record)
    steps, days = measured_in(record, visits), sum(stop - first for first, stop in visits) // STEPS_PER_DAY
    checks = _usual_checks(record, steps, days)
    if len(steps) < MIN_STEPS:
        return MethodResult("average", checks=checks, reason=NO_WHOLE_DAY)
    details = (
        Detail("Whole days", days),
        Detail("Mean heat flux", float(record.q[steps].mean()), "q"),
        Detail("Mean temperature difference", float(record.delta_t[steps].mean()), "delta_t"),
    )
    ratio = ratio_over(record, steps)
    duration, *changes = checks
    scatter = ratio * max(check.value or 0 for check in changes) / 100
    if np.isfinite(ratio) and (not duration.passed or any(check.value is None for check in changes)):
        scatter = max(scatter, scatter_between(record, np.array_split(steps, max(days, 3))))
    return MethodResult.of("average", record, element, steps, ratio, scatter, checks, details)


def running_u(record: Record, element: Element) -> Floats:
    """U from the first usable step to the end of each one; NaN on other steps, and where no U may be formed."""
    usable = element.usable_steps(record)
    ratios = ratio_of_sums(*running_totals(record.with_flux_only(usable))[:, 1:])
    return np.where(usable, element.air_to_air(ratios, record.temperatures), np.nan)


def _usual_checks(record: Record, steps: Steps, days: int) -> tuple[Check, ...]:
    # The parts are cut by measured steps, not by the clock: a gap must not shrink what is compared.
    two_thirds = len(steps) * (2 * days // 3) // max(days, 1)
    hours = len(steps) / STEPS_PER_HOUR
    return (
        Check.of("duration", "Duration, in whole days", hours, MIN_HOURS, "h", at_least=True),
        _agreement("last_day", "Change over the last day", record, steps, steps[:-STEPS_PER_DAY]),
        _agreement(
            "two_thirds", "First against last two thirds", record, steps[:two_thirds], steps[len(steps) - two_thirds :]
        ),
    )


def _agreement(name: str, title: str, record: Record, steps: Steps, reference: Steps) -> Check:
    for part in (steps, reference):
        if len(part) < MIN_STEPS:
            return within_tolerance(name, title, None, "It needs two whole days of measured flux.")
        if np.isnan(ratio_over(record, part)):
            return within_tolerance(name, title, None, f"A part to compare has no U. {why_no_ratio(record, part)}")
    return within_tolerance(name, title, percent_off(ratio_over(record, steps), ratio_over(record, reference)), "")
