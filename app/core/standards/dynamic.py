"""The dynamic method of ISO 9869-1, Annex B, and when its result is accepted."""

import math

from app.core.checks import Check
from app.core.record import STEP_S, STEPS_PER_HOUR, Record
from app.core.standards.average import MIN_HOURS
from app.core.standards.element import Element
from app.core.standards.layers import MassFactors
from app.core.standards.response import HISTORY_STEPS, TIME_CONSTANTS, Fit, fit_response, fittable_steps
from app.core.standards.results import Detail, MethodResult, within_tolerance
from app.core.standards.sums import steep_enough, why_no_ratio
from app.core.standards.uncertainty import jackknife, student_t

MIN_FITTED_HOURS = 36


def annex_b_fit(record: Record) -> Fit | str:
    """The default fit, or the reason why there is none."""
    steps = fittable_steps(record)
    if record.measured.sum() < MIN_HOURS * STEPS_PER_HOUR:
        return f"The fit needs {MIN_HOURS:g} h of measured flux."
    if len(steps) < MIN_FITTED_HOURS * STEPS_PER_HOUR:
        return "Too few readings have a day of temperatures before them for a fit."
    if not steep_enough(record.delta_t[steps].mean()):
        return why_no_ratio(record, steps)
    fit = fit_response(record, steps)
    return fit if fit.response.steady > 0 else "The fitted response is not positive."


def estimated_factors(fit: Fit | str) -> MassFactors | str:
    """Fi and Fe of the fitted response, or the reason why there are none."""
    if isinstance(fit, str):
        return f"{fit} Give the element's layers instead."
    factors = fit.response.mass_factors
    if min(factors.inner, factors.outer) < -500:
        return "The fit gives a negative thermal mass. Give the element's layers instead."
    return factors


def dynamic_method(record: Record, element: Element, fit: Fit | str) -> MethodResult:
    if isinstance(fit, str):
        return MethodResult("dynamic", reason=fit)
    steady, equations = fit.response.steady, len(fit.steps)
    freedom = equations - 2 * TIME_CONSTANTS - 4
    statistic = student_t(freedom - 1) * math.sqrt(fit.residual_sum * fit.y11 / freedom)
    scatter = jackknife(fit.partial_steady)
    longest_h, limit_h = fit.time_constants_s[0] / 3600, HISTORY_STEPS * STEP_S / 2 / 3600
    checks = (
        within_tolerance("fit_statistic", "Annex B fit statistic", 100 * statistic / steady, ""),
        Check(
            "time_constant",
            "Longest time constant",
            longest_h,
            limit_h,
            "h",
            "failed" if fit.at_upper_limit else "passed",
        ),
        within_tolerance("stability", "Scatter", 100 * scatter / steady, ""),
    )
    details = [Detail("Equations", equations)]
    return MethodResult.of("dynamic", record, element, fit.steps, steady, scatter, checks, details)
