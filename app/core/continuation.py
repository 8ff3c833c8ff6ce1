"""What one calibrated model makes of a record: the virtual flux, its U-values, and its errors where they are known."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from app.core.calibration import Calibration, night_only
from app.core.quality.gradient import low_gradient_reason
from app.core.record import STEPS_PER_HOUR, Floats, Mask, Record
from app.core.sensors.catalogue import load_model
from app.core.sensors.interface import Estimate, Prediction
from app.core.sensors.store import Calibrated
from app.core.standards.average import average_method, running_u
from app.core.standards.element import Element
from app.core.standards.results import MethodResult

RANGE_MARGIN_K = 2.0


@dataclass(frozen=True)
class Continuation:
    hours: float
    u: Estimate | None  # Σq_virtual/ΣΔT
    reason: str = ""  # why there is no U


@dataclass(frozen=True)
class Comparison:
    """Virtual against measured flux, outside the calibration."""

    hours: float
    rmse: float  # W/m²
    r2: float | None
    u_error_percent: float | None  # signed, on Σq; None where the measured flux gives no U


@dataclass(frozen=True, eq=False)
class ModelRun:
    calibrated: Calibrated
    u: Estimate | None  # the element's; the interval is the model's own, without the instruments'
    q: Floats  # virtual flux, one value a step: NaN in the calibration and where temperatures are missing
    q_low: Floats  # all NaN from a model without intervals
    q_high: Floats
    continuation: Continuation | None
    comparison: Comparison | None
    # Both are of the calibration's measured flux followed by the virtual flux. They never give `complete`.
    continued: MethodResult | None
    running_u: Floats

    @property
    def name(self) -> str:
        return self.calibrated.model


def run_model(
    calibrated: Calibrated, calibration: Calibration, temperatures: Record, measured: Record, element: Element
) -> ModelRun:
    """`temperatures` holds no flux and is all that the model is given. `measured` serves the comparison only."""
    prediction = load_model(calibrated.model).predict(calibrated.state, temperatures)
    virtual = virtual_steps(temperatures, calibration)
    q = np.where(virtual, prediction.q, np.nan)
    half_width = np.nan if prediction.half_width is None else prediction.half_width
    night = night_only(temperatures, element)
    counted = virtual if night is None else virtual & night

    seen = np.pad(calibration.record.q, (0, len(q) - len(calibration.record)), constant_values=np.nan)
    joined = replace(temperatures, q=np.where(virtual, q, seen))
    allowed = calibration.verdict.allows_u
    ratio = prediction.steady_ratio or _ratio(joined, joined.measured if night is None else joined.measured & night)
    return ModelRun(
        calibrated,
        _as_u(ratio, joined, element) if allowed else None,
        q,
        q - half_width,
        q + half_width,
        _continuation(joined, counted, prediction, element, allowed) if counted.any() else None,
        _compare(q, measured, counted & measured.measured, allowed),
        average_method(joined, element) if allowed and virtual.any() else None,
        np.where(virtual & allowed, running_u(joined, element), np.nan),
    )


def virtual_steps(temperatures: Record, calibration: Calibration) -> Mask:
    later = np.asarray(temperatures.times >= calibration.spans[0].end)
    return later & ~temperatures.within(calibration.spans) & np.isfinite(temperatures.delta_t)


def outside_calibrated_range(temperatures: Record, calibration: Calibration) -> Mask:
    """The virtual steps whose last six hours were clearly warmer or colder, on either side, than any calibrated."""
    seen = calibration.record
    outside = np.zeros(len(temperatures), dtype=bool)
    if seen.measured.any():
        for now, then in ((temperatures.t_in, seen.t_in), (temperatures.t_out, seen.t_out)):
            recent = pd.Series(now).rolling(6 * STEPS_PER_HOUR, min_periods=1).mean().to_numpy()
            known = then[seen.measured]
            outside |= (recent < known.min() - RANGE_MARGIN_K) | (recent > known.max() + RANGE_MARGIN_K)
    return outside & virtual_steps(temperatures, calibration)


def _continuation(joined: Record, steps: Mask, prediction: Prediction, element: Element, allowed: bool) -> Continuation:
    hours = int(steps.sum()) / STEPS_PER_HOUR
    if not allowed:
        return Continuation(hours, None, "The calibration allows no U-value, so the continuation has none.")
    if reason := low_gradient_reason(joined.delta_t[steps]):
        return Continuation(hours, None, f"The continuation is too mild for a U-value. {reason}")
    ratio = _ratio(joined, steps)
    if ratio and prediction.mean_half_width:
        half_width = prediction.mean_half_width(steps) / abs(joined.delta_t[steps].mean())
        ratio = Estimate(ratio.value, ratio.value - half_width, ratio.value + half_width)
    u = _as_u(ratio, joined, element)
    return Continuation(hours, u, "" if u else "Stored heat outweighs the heat that passed in the continuation.")


def _ratio(record: Record, steps: Mask) -> Estimate | None:
    if not steps.any() or low_gradient_reason(record.delta_t[steps]):
        return None
    return Estimate(float(record.q[steps].sum() / record.delta_t[steps].sum()))


def _as_u(ratio: Estimate | None, record: Record, element: Element) -> Estimate | None:
    if ratio is None or (u := element.u_from_ratio(ratio.value, record.temperatures)) is None:
        return None
    ends = (ratio.low, ratio.high)
    return Estimate(u, *(x if x is None else float(element.air_to_air(max(x, 0), record.temperatures)) for x in ends))


def _compare(q: Floats, measured: Record, steps: Mask, allowed: bool) -> Comparison | None:
    if not steps.any():
        return None
    virtual, real = q[steps], measured.q[steps]
    mean_square, ratio = float(np.mean((virtual - real) ** 2)), _ratio(measured, steps)
    return Comparison(
        len(real) / STEPS_PER_HOUR,
        mean_square**0.5,
        1 - mean_square / float(real.var()) if real.var() > 0 else None,
        100 * float(virtual.sum() / real.sum() - 1) if allowed and ratio and ratio.value > 0 else None,
    )
