"""What the surveyor would have been told when the calibration ended, and how that turned out."""

import numpy as np

from app.core.analysis import analyse
from app.core.record import STEPS_PER_HOUR, Record
from app.core.settings import Settings


def gate_record(record: Record, steps: int) -> dict[str, object]:
    """From the window's own pipeline, fault finding included, which sees no flux after the first `steps`."""
    settings = Settings(hours=steps / STEPS_PER_HOUR)
    analysis = analyse(record.with_flux_only(np.arange(len(record)) < steps), settings)
    calibration, run = analysis.calibration, analysis.run
    row: dict[str, object] = {
        "verdict": calibration.verdict.name,
        "failed_checks": ", ".join(check.name for check in calibration.checks if not check.passed),
    }
    if run is None or not (scored := np.isfinite(run.q) & record.measured).any():
        return row
    q = record.q[scored]
    row["band_held_percent"] = 100 * float(np.mean((run.q_low[scored] <= q) & (q <= run.q_high[scored])))
    if run.continuation and (u := run.continuation.u):
        measured = settings.element.air_to_air(float(q.sum() / record.delta_t[scored].sum()), record.temperatures)
        row |= {"u_hfm": measured, "u_model": u.value, "u_low": u.low, "u_high": u.high, "u_held": u.holds(measured)}
        row["u_error_percent"] = 100 * abs(u.value / measured - 1) if measured else None
    return row
