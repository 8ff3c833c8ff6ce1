"""The reliability gate: may the plate move? It reads the field model's calibration and nothing else."""

import math

from app.core.checks import Check
from app.core.record import MIN_GRADIENT_K, STEPS_PER_HOUR, Record
from app.core.sensors.interface import State

MIN_HOURS = 48
MAX_HOURS = 336
MIN_MEASURED_HOURS = 36
MIN_NIGHT_HOURS = 12
# Chosen on simulated cases: see docs/field-model.md.
MAX_LEFT_OUT_BIAS_PERCENT = 20.0
MAX_DAILY_MISMATCH_PERCENT = 5.0
MAX_HALF_WIDTH_PERCENT = 20.0
# On simulated cases the interval narrows as this power of the calibration's length.
NARROWING = 0.55


def gate_checks(record: Record, hours: float, state: State | None, nights_only: bool) -> tuple[Check, ...]:
    """`record` holds the calibration's flux alone; `state` is None where that was too little to fit."""
    steps = int(record.measured.sum())
    gradient = abs(float(record.delta_t[record.measured].mean())) if steps else None
    needed = MIN_NIGHT_HOURS if nights_only else MIN_MEASURED_HOURS
    bias = mismatch = half_width = None
    why_not = "It needs a day of measured flux."
    if state is not None:
        bias, mismatch = (100 * state[key].item() for key in ("left_out_bias", "daily_mismatch"))
        ratio = state["steady_ratio"].item()
        half_width = 100 * state["steady_half_width"].item() / ratio if ratio > 0 else None
        why_not = "Stored heat still hides the heat that passes through."

    def percent(name: str, title: str, value: float | None, limit: float, note: str = "") -> Check:
        size = None if value is None else abs(value)
        return Check.of(name, title, size, limit, "%", reason=why_not if value is None else note)

    sign = f"The model predicted that day's heat too {'high' if (bias or 0) > 0 else 'low'}."
    return (
        Check.of("hours", "Calibration length", hours, MIN_HOURS, "h", at_least=True),
        Check.of("measured_hours", "Usable flux", steps / STEPS_PER_HOUR, needed, "h", at_least=True),
        Check.of("excitation", "Mean ΔT", gradient, MIN_GRADIENT_K, "K", True, "" if steps else "It needs flux."),
        percent("left_out_bias", "Bias on a day left out", bias, MAX_LEFT_OUT_BIAS_PERCENT, sign),
        percent("daily_integrals", "Mismatch of daily heat", mismatch, MAX_DAILY_MISMATCH_PERCENT),
        percent("interval", "Half-width of the U interval", half_width, MAX_HALF_WIDTH_PERCENT),
    )


def hours_to_wait(checks: tuple[Check, ...]) -> float | None:
    """A forecast of how much longer the gate needs. None if only other weather, or over 14 days, would do."""
    by_name = {check.name: check for check in checks}
    hours = by_name["hours"].value or 0.0
    waits = [check.limit - (check.value or 0) for check in (by_name["hours"], by_name["measured_hours"])]
    interval = by_name["interval"]
    if hours >= MIN_HOURS and by_name["measured_hours"].passed:
        if interval.value is None:
            return None
        longer = hours * ((interval.value / interval.limit) ** (1 / NARROWING) - 1)
        waits.append(12 * math.ceil(max(longer, 12) / 12))
        if not by_name["left_out_bias"].passed:
            waits.append(24)  # by then another day is the one left out
    return max(waits) if hours + max(waits) <= MAX_HOURS else None
