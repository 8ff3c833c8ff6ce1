"""Gaps and clock trouble. Nothing is left to cut here: they are marked and explained."""

import numpy as np

from app.core.quality.edits import Channel
from app.core.quality.faults import READINGS, Fault, duration
from app.core.record import STEPS_PER_DAY, Record, runs

SHORTEST_GAP_STEPS = 3
PLATE_ELSEWHERE_STEPS = STEPS_PER_DAY  # so long a break in the flux alone is the time before a return visit


def gap_faults(record: Record, swap_probes: bool) -> list[Fault]:
    t_in, t_out = (record.t_out, record.t_in) if swap_probes else (record.t_in, record.t_out)
    missing: dict[Channel, np.ndarray] = {"q": np.isnan(record.q), "t_in": np.isnan(t_in), "t_out": np.isnan(t_out)}
    missing["all"] = missing["q"] & missing["t_in"] & missing["t_out"]
    faults = []
    for channel, mask in missing.items():
        for first, stop in runs(mask):
            length = stop - first
            if first == 0 or length < SHORTEST_GAP_STEPS or (channel != "all" and missing["all"][first:stop].all()):
                continue
            if channel == "q" and (stop == len(record) or length >= PLATE_ELSEWHERE_STEPS):
                continue
            what = "Every reading" if channel == "all" else f"The {READINGS[channel]}"
            message = f"{what} is missing for {duration(length)}. These steps are left out of both sums, flux and ΔT."
            faults.append(Fault("gap", "Gap", record.span(first, stop), channel, message))
    return faults


def clock_faults(record: Record) -> list[Fault]:
    whole = record.span(0, len(record))
    return [
        Fault("clock", "Logger clock", span, "all", message)
        for span, message in record.clock_events
        if span.end >= whole.start and span.start < whole.end
    ]
