"""The two papers' measures of a virtual flux."""

from dataclasses import replace

import numpy as np

from app.core.record import STEPS_PER_HOUR, Floats, Mask, Record
from app.core.standards.best_window import best_window_method
from app.core.standards.element import DESIGN_BANDS, Element

GRADES = ("very good", "good")


def continuation_steps(record: Record, calibration_steps: int) -> Mask:
    return record.measured & (np.arange(len(record)) >= calibration_steps)


@np.errstate(divide="ignore", invalid="ignore")
def continuation_errors(record: Record, virtual: Floats, calibration_steps: int) -> dict[str, float]:
    """The TCN paper's section 2.5. Its U-values are absolute ratios, formed whatever the gradient."""
    steps = continuation_steps(record, calibration_steps)
    q, virtual, delta_t = record.q[steps], virtual[steps], record.delta_t[steps]
    error = virtual - q
    u_hfm, u_model = abs(q.sum() / delta_t.sum()), abs(virtual.sum() / delta_t.sum())
    errors = {
        "rmse": np.sqrt(np.mean(error**2)),
        "r2": 1 - np.mean(error**2) / q.var(),
        "pearson_r": np.mean((q - q.mean()) * (virtual - virtual.mean())) / (q.std() * virtual.std()),
        "u_hfm": u_hfm,
        "u_model": u_model,
        "u_error_percent": 100 * abs(u_model - u_hfm) / u_hfm,
        "absolute_error_wh": np.abs(error).sum() / STEPS_PER_HOUR,
        "net_error_wh": error.sum() / STEPS_PER_HOUR,
    }
    return {name: float(value) if np.isfinite(value) else np.nan for name, value in errors.items()}


@np.errstate(divide="ignore", invalid="ignore")
def running_ratio(record: Record, q: Floats, steps: Mask) -> Floats:
    """Σq/ΣΔT over `steps` so far, whatever the gradient. NaN on other steps."""
    ratio = np.where(steps, q, 0).cumsum() / np.where(steps, record.delta_t, 0).cumsum()
    return np.where(steps & np.isfinite(ratio), ratio, np.nan)


def best_window(record: Record, q: Floats) -> tuple[Mask, bool]:
    """The measured steps of the period in which `q` converges best, and whether it meets the ISO criteria there."""
    # The LSTM paper has no least gradient. Scaling q and ΔT alike lifts ours, and leaves every ratio as it was.
    flux = np.where(record.measured, q, np.nan)
    scaled = replace(record, t_in=1e6 * record.t_in, t_out=1e6 * record.t_out, q=1e6 * flux)
    found = best_window_method(scaled, Element())
    criteria = [check for check in found.checks if check.name in ("duration", "last_day", "two_thirds")]
    steps = record.measured & record.within([found.span] if found.span else [])
    return steps, bool(steps.any()) and all(check.passed for check in criteria)


def grade(percent: float) -> str:
    """The LSTM paper's. Empty where there is no figure."""
    if np.isnan(percent):
        return ""
    return next((word for word, band in zip(GRADES, DESIGN_BANDS, strict=True) if abs(percent) <= 100 * band), "poor")
