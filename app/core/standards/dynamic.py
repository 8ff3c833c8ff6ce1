"""The dynamic method of ISO 9869-1, Annex B, and how far its fit is trusted."""

import math
from dataclasses import replace

from app.core.checks import Check
from app.core.record import STEP_S, STEPS_PER_HOUR, Record
from app.core.standards.average import MIN_HOURS
from app.core.standards.element import Element
from app.core.standards.layers import MassFactors
from app.core.standards.response import (
    HISTORY_STEPS,
    TIME_CONSTANT_RATIO,
    TIME_CONSTANTS,
    Fit,
    fit_response,
    fittable_steps,
)
from app.core.standards.results import TOLERANCE_PERCENT, Detail, MethodResult, within_tolerance
from app.core.standards.sums import percent_off, steep_enough, why_no_ratio
from app.core.standards.uncertainty import jackknife, student_t

MIN_FITTED_HOURS = 36
NEGLIGIBLE_MASS = 500.0  # J/(m²·K): a fitted factor this little below zero is zero
GIVE_LAYERS = "Give the element's layers, or measure for longer."


def annex_b_fit(record: Record) -> Fit | str:
    """The default fit, or the reason why there is none."""
    if record.measured.sum() < MIN_HOURS * STEPS_PER_HOUR:
        return f"The fit needs {MIN_HOURS:g} h of measured flux."
    steps = fittable_steps(record)
    if len(steps) < MIN_FITTED_HOURS * STEPS_PER_HOUR:
        return "Too few readings have a day of temperatures before them for a fit."
    if not steep_enough(record.delta_t[steps].mean()):
        return why_no_ratio(record, steps)
    fit = fit_response(record, steps)
    return fit if fit.response.steady > 0 else "The fitted response is not positive."


def dynamic_method(record: Record, element: Element, fit: Fit | str) -> MethodResult:
    if isinstance(fit, str):
        return MethodResult("dynamic", reason=fit)
    steady, equations = fit.response.steady, len(fit.steps)
    freedom = equations - 2 * TIME_CONSTANTS - 4
    statistic = student_t(freedom - 1) * math.sqrt(fit.residual_sum * fit.y11 / freedom)
    scatter = jackknife(fit.partial_steady)
    checks = (
        Check.of("duration", "Fitted, after a day of history", equations / STEPS_PER_HOUR, MIN_HOURS, "h", True),
        replace(
            within_tolerance("fit_statistic", "Annex B's fit statistic", 100 * statistic / steady, ""),
            reason="It ignores correlated residuals, so it is not the uncertainty of the result.",
        ),
        _time_constant_check(fit),
        within_tolerance("stability", "Scatter between parts of the record", 100 * scatter / steady, ""),
    )
    factors = fit.response.mass_factors
    details = (
        Detail("Equation", "q = L·ΔT + K1·Ti' − K2·Te' + Σ (Pn·Hn[Ti] + Qn·Hn[Te])"),
        Detail("Equations solved", equations),
        Detail("History", f"{HISTORY_STEPS / STEPS_PER_HOUR:g} h"),
        Detail("Time constants", ", ".join(f"{seconds / 3600:.3g} h" for seconds in fit.time_constants_s)),
        Detail("Ratio of time constants", f"{TIME_CONSTANT_RATIO:g}"),
        Detail("Residual, root mean square", math.sqrt(fit.residual_sum / equations), "q"),
        Detail("Fitted Fi", factors.inner, "capacity"),
        Detail("Fitted Fe", factors.outer, "capacity"),
    )
    return MethodResult.of("dynamic", record, element, fit.steps, steady, scatter, checks, details)


def _time_constant_check(fit: Fit) -> Check:
    hours, limit = float(fit.time_constants_s[0]) / 3600, HISTORY_STEPS * STEP_S / 2 / 3600
    check = Check("time_constant", "Longest time constant", hours, limit, "h", "passed")
    if fit.at_upper_limit:
        return replace(
            check, status="failed", reason="It is at the end of the search: the element is slower than that."
        )
    return check


def estimated_factors(fit: Fit | str) -> MassFactors | str:
    """Fi and Fe of the fitted response, or the reason why there are none."""
    if isinstance(fit, str):
        return f"The thermal mass is unknown without the element's layers or a fit. {fit}"
    factors = fit.response.mass_factors
    if min(factors.inner, factors.outer) < -NEGLIGIBLE_MASS:
        return f"The fit gives a negative thermal mass. {GIVE_LAYERS}"
    return factors


def vouched_for(stored_heat: Check, average: MethodResult, dynamic: MethodResult) -> Check:
    """A stored-heat check on estimated factors, with its tick withdrawn where the fit cannot vouch for it."""
    if not (stored_heat.passed and stored_heat.value is not None and average.r and dynamic.r):
        return stored_heat
    apart = percent_off(average.r, dynamic.r) or 0.0
    steady_fit = all(check.passed for check in dynamic.checks if check.name in ("time_constant", "stability"))
    if apart > TOLERANCE_PERCENT:
        doubt = f"the fit's own R is {apart:.1f} % from the average"
    elif not steady_fit and stored_heat.value > TOLERANCE_PERCENT / 2:
        # In simulation, such fits find about half the true factors.
        doubt = "the fit may have missed half the thermal mass"
    else:
        return stored_heat
    reason = f"Estimated at {stored_heat.value:.1f} %, but {doubt}. {GIVE_LAYERS}"
    return replace(stored_heat, value=None, status="not_assessable", reason=reason)
