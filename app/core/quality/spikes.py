"""Readings that leap away and come straight back, and a logger's error codes."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from app.core.quality.edits import Channel
from app.core.quality.faults import READINGS, Finding, duration
from app.core.quality.response import MAX_FILM_W_M2K
from app.core.quality.transients import NEW_STRETCH_STEPS, plate_settling
from app.core.record import STEPS_PER_HOUR, Floats, Record, runs

# Common digital probes report 85 and −127 when they fail, and loggers −999 or more.
POSSIBLE_C = (-70, 84)
POSSIBLE_W_M2 = (-990, 990)
SPIKE_STEPS, BURST_STEPS = 3, 4 * STEPS_PER_HOUR
SPIKE_K, SPIKE_W_M2, BURST_W_M2 = 5, 8, 40
TIMES_THE_USUAL_CHANGE = 6
# An aired room or a heated wall recovers gradually. A spike ends within this share of where it began.
COMES_BACK_WITHIN = 0.2


def find_error_codes(values: Floats, channel: Channel) -> list[Finding]:
    low, high = POSSIBLE_W_M2 if channel == "q" else POSSIBLE_C
    return [
        _spike(channel, first, stop, f"reads {values[first]:.4g}", "which is an error code or an overload")
        for first, stop in runs((values < low) | (values > high))
    ]


def find_temperature_spikes(values: Floats, channel: Channel) -> list[Finding]:
    return [
        _spike(channel, first, stop, f"leaps by {height:.3g} K", "faster than air warms or cools")
        for first, stop, height in _leaps(values, SPIKE_K, SPIKE_STEPS)
    ]


def find_flux_spikes(record: Record) -> list[Finding]:
    findings: list[Finding] = []
    for least, longest in ((BURST_W_M2, BURST_STEPS), (SPIKE_W_M2, SPIKE_STEPS)):
        for first, stop, height in _leaps(record.q, least, longest):
            room = record.t_in[max(first - 2, 0) : stop + 2]
            room = room[np.isfinite(room)]
            driven = MAX_FILM_W_M2K * np.ptp(room) if len(room) else 0
            if height <= least + driven or any(first < other.stop and other.first < stop for other in findings):
                continue
            if np.isnan(record.q[max(first - NEW_STRETCH_STEPS, 0) : first]).all():
                findings.append(plate_settling(first, min(stop + 1, len(record))))  # with the decay's tail
            else:
                why = "with no change in the room to drive it: a touch, or a loose lead"
                findings.append(_spike("q", first, stop, f"leaps by {height:.3g} W/m²", why))
    return findings


def _leaps(values: Floats, least: float, longest: int) -> list[tuple[int, int, float]]:
    """The first step, the stop and the height of each."""
    known = np.flatnonzero(np.isfinite(values))
    readings = values[known]
    if len(readings) <= 2 * longest or (changes := np.abs(np.diff(readings))).max() < least / 2:
        return []
    least = max(least, TIMES_THE_USUAL_CHANGE * np.sort(changes)[int(0.9 * len(changes))])
    windows = sliding_window_view(np.pad(readings, longest, mode="reflect"), 2 * longest + 1)
    heights = np.abs(readings - np.sort(windows)[:, longest])
    leaps = []
    for first, stop in runs(heights > least / 2):
        height = heights[first:stop].max()
        sides = readings[[step for step in (first - 1, stop) if 0 <= step < len(readings)]]
        # Sun takes longer than two steps to come.
        sudden = changes[max(first - 1, 0) : stop].max() >= height / 2
        if height > least and sudden and len(sides) and np.ptp(sides) < COMES_BACK_WITHIN * height:
            leaps.append((int(known[first]), int(known[stop - 1]) + 1, float(height)))
    return leaps


def _spike(channel: Channel, first: int, stop: int, what: str, why: str) -> Finding:
    message = f"The {READINGS[channel]} {what} for {duration(stop - first)}, {why}."
    return Finding("spike", channel, first, stop, f"Spike in the {READINGS[channel]}", message)
