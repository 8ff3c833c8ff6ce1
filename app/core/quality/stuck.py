"""A sensor that repeats one value for longer than its resolution explains."""

import numpy as np

from app.core.quality.edits import Channel
from app.core.quality.faults import READINGS, SENSORS, Finding, duration
from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, runs

MIN_STEPS = 4 * STEPS_PER_HOUR
SAME = 1e-9  # means of equal readings differ by rounding
COARSE_K = 0.05
COARSE_REPEATS = 0.1


def find_stuck(values: Floats, channel: Channel) -> list[Finding]:
    known = np.flatnonzero(np.isfinite(values))
    readings = values[known]
    changes = np.abs(np.diff(readings))
    repeated = changes < SAME
    if repeated.sum() < MIN_STEPS - 1:
        return []
    holds = [(first, stop + 1) for first, stop in runs(repeated)]
    long_holds = [(first, stop) for first, stop in holds if stop - first >= MIN_STEPS]
    findings = []
    for first, stop in long_holds:
        # The coarser the logger, the more often it repeats itself while it works, and the longer it may.
        same_value = sum(b - a - 1 for a, b in holds if (a, b) == (first, stop) or b - a >= 3 * MIN_STEPS)
        repeats = (repeated.sum() - same_value) / max(len(repeated) - same_value, 1)
        if (stop - first) * (1 - repeats) ** 1.5 < MIN_STEPS:
            continue
        coarse = repeats > COARSE_REPEATS or changes[~repeated].min(initial=np.inf) > COARSE_K
        if channel == "t_in" and _thermostat(readings, first, stop, holds, coarse):
            continue
        message = (
            f"The {READINGS[channel]} stays at exactly {readings[first]:.4g} for {duration(stop - first)}, which a "
            f"working sensor does not. Check the {SENSORS[channel]}, its lead and the logger's battery."
        )
        hard = stop - first > len(readings) / 2 or (channel == "q" and stop == len(readings))
        title = f"Stuck {SENSORS[channel]}"
        findings.append(Finding("stuck", channel, int(known[first]), int(known[stop - 1]) + 1, title, message, hard))
    return findings


def _thermostat(readings: Floats, first: int, stop: int, holds: list[tuple[int, int]], coarse: bool) -> bool:
    """A thermostat comes back to its value, and holds one end of the room's range. A probe sticks anywhere."""
    value = readings[first]
    if sum(b - a - 1 for a, b in holds if a != first and abs(readings[a] - value) < SAME) >= STEPS_PER_HOUR:
        return True
    day_before = readings[max(first - STEPS_PER_DAY, 0) : first]
    if len(day_before) < STEPS_PER_DAY / 2:
        return coarse
    margin = np.ptp(day_before) / 5
    return coarse and not day_before.min() + margin < value < day_before.max() - margin
