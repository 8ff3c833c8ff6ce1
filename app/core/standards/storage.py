"""Heat stored in the element: the check on it, and the correction for it."""

from dataclasses import replace

import numpy as np

from app.core.checks import Check
from app.core.record import STEP_S, STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Record, bridged, runs
from app.core.standards.average import NO_WHOLE_DAY
from app.core.standards.element import Element
from app.core.standards.layers import MassFactors
from app.core.standards.results import Detail, MethodResult, within_tolerance
from app.core.standards.sums import (
    measured_in,
    percent_off,
    ratio_of_sums,
    ratio_over,
    running_totals,
    whole_days,
    why_no_ratio,
)

MIN_HOURS = 96.0
# Gaps of over an hour hide part of the daily cycle, and with it heat that went into store or came back.
LONG_GAP_STEPS = STEPS_PER_HOUR
MAX_GAP_SHARE = 0.1


def stored_heat_check(record: Record, factors: MassFactors | str) -> Check:
    """The change in stored heat as a share of the heat that passed. `factors` may be the reason why there are none."""
    name, title = "stored_heat", "Change in stored heat"
    visits = whole_days(record)
    if isinstance(factors, str):
        return within_tolerance(name, title, None, factors)
    steps = measured_in(record, visits)
    if np.isnan(ratio_over(record, steps)):
        return within_tolerance(name, title, None, why_no_ratio(record, steps) if visits else NO_WHOLE_DAY)
    # A visit of one day is compared with the day before it, when the probes were already there.
    compared = [record[max(min(first, stop - 2 * STEPS_PER_DAY), 0) : stop] for first, stop in visits]
    if why_not := _why_unknown(record, visits, compared):
        return within_tolerance(name, title, None, why_not)
    stored = sum(_stored(days, factors)[-1] for days in compared)
    check = within_tolerance(name, title, 100 * abs(stored / record.q[steps].sum()), "")
    return replace(check, reason=f"Thermal mass {factors.origin}.")


def storage_method(record: Record, element: Element, factors: MassFactors | str) -> MethodResult:
    """The average method over the longest visit, with the change in stored heat taken off Σq."""
    if isinstance(factors, str):
        return MethodResult("storage", reason=factors)
    first, stop = max(whole_days(record), key=lambda visit: (visit[1] - visit[0], visit), default=(0, 0))
    days, steps = record[first:stop], measured_in(record, [(first, stop)])
    if why_not := _why_unknown(record, [(first, stop)], [days]):
        return MethodResult("storage", reason=why_not)
    ratios = _corrected_ratios(days, factors)
    ratio = float(ratios[-1])
    others = {
        "day_before": ("Change over the last 24 h", ratios[-1 - STEPS_PER_DAY]),
        "two_days_before": ("Change over the last 48 h", ratios[max(len(days) - 1 - 2 * STEPS_PER_DAY, 0)]),
        "later_start": ("Change without the first 12 h", _corrected_ratios(days[STEPS_PER_DAY // 2 :], factors)[-1]),
    }
    checks = [Check.of("duration", "Duration, in whole days", len(steps) / STEPS_PER_HOUR, MIN_HOURS, "h", True)]
    checks += [
        within_tolerance(name, title, percent_off(ratio, float(other)), "There is no corrected U to compare with.")
        for name, (title, other) in others.items()
    ]
    if factors.estimated:
        # In simulation, one in eight corrections that met the criteria with estimated factors was over 10 % wrong.
        why_not = "The thermal mass is only estimated. Give the element's layers for the correction to count."
        checks.append(Check.of("layers", "Layers given", None, 1, "", at_least=True, reason=why_not))
    # The first and last days' means stand for the whole element's state, so half the correction is in doubt.
    correction = abs(ratio - record.q[steps].sum() / record.delta_t[steps].sum()) if np.isfinite(ratio) else 0.0
    scatter = max([correction / 2, *(abs(ratio - other) for _, other in others.values() if np.isfinite(other))])
    result = MethodResult.of("storage", record, element, steps, ratio, float(scatter), checks, _details(days, factors))
    running = np.full(len(record), np.nan)
    running[first:stop] = np.where(days.measured, element.air_to_air(ratios, record.temperatures), np.nan)
    return replace(result, running=running)


def _why_unknown(record: Record, visits: list[tuple[int, int]], compared: list[Record]) -> str:
    if any(len(days) < 2 * STEPS_PER_DAY for days in compared):
        return "It needs two whole days of measured flux."
    if any(np.isfinite(days.delta_t[:STEPS_PER_DAY]).mean() < 0.5 for days in compared):
        return "Most temperatures of the first day are missing."
    gaps = [end - start for first, stop in visits for start, end in runs(~record.measured[first:stop])]
    missing = sum(gap for gap in gaps if gap > LONG_GAP_STEPS)
    if missing > MAX_GAP_SHARE * sum(stop - first for first, stop in visits):
        return f"Gaps hide {missing / STEPS_PER_HOUR:.0f} h of the heat that passed, over a tenth of the test."
    return ""


def _day_means(temperature: Floats) -> Floats:
    """The mean over the 24 h up to each step, from the end of the first day on."""
    totals = np.cumsum(np.append(0, bridged(temperature)))
    return (totals[STEPS_PER_DAY:] - totals[:-STEPS_PER_DAY]) / STEPS_PER_DAY


def _stored(days: Record, factors: MassFactors) -> Floats:
    """Heat stored since the first day, in the unit of Σq; NaN until that day is over."""
    stored = factors.inner * _day_means(days.t_in) + factors.outer * _day_means(days.t_out)
    return np.append(np.full(STEPS_PER_DAY - 1, np.nan), (stored - stored[0]) / STEP_S)


def _corrected_ratios(days: Record, factors: MassFactors) -> Floats:
    q_sum, delta_t_sum, count = running_totals(days)[:, 1:]
    return ratio_of_sums(q_sum - _stored(days, factors), delta_t_sum, count)


def _details(days: Record, factors: MassFactors) -> list[Detail]:
    details = [
        Detail(f"Fi, {factors.origin}", factors.inner, "capacity"),
        Detail(f"Fe, {factors.origin}", factors.outer, "capacity"),
    ]
    for side, temperature in (("Indoor", days.t_in), ("Outdoor", days.t_out)):
        means = _day_means(temperature)
        details.append(Detail(f"{side} mean, first day", float(means[0]), "temperature"))
        details.append(Detail(f"{side} mean, last day", float(means[-1]), "temperature"))
    return details
