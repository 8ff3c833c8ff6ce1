"""Readings that leap away for up to half an hour and come straight back."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from app.core.quality.edits import Channel
from app.core.quality.faults import READINGS, Finding, duration
from app.core.quality.response import MAX_FILM_W_M2K
from app.core.record import Floats, Record, runs

LONGEST = 3  # steps
TEMPERATURE_LEAP_K = 5
POSSIBLE_C = (-70, 84)  # common digital probes report 85 and −127 when they fail
FLUX_LEAP_W_M2 = 8
TIMES_THE_USUAL_CHANGE = 6
# An aired room or a heated wall recovers gradually. A spike ends within this share of where it began.
COMES_BACK_WITHIN = 0.2


def find_temperature_spikes(values: Floats, channel: Channel) -> list[Finding]:
    impossible = (values < POSSIBLE_C[0]) | (values > POSSIBLE_C[1])
    findings = [
        _spike(channel, first, stop, f"reads {values[first]:.4g} °C", "which is a probe's error and no temperature")
        for first, stop in runs(impossible)
    ]
    return findings + [
        _spike(channel, first, stop, f"leaps by {height:.3g} K", "faster than air warms or cools")
        for first, stop, height in _leaps(np.where(impossible, np.nan, values), TEMPERATURE_LEAP_K)
    ]


def find_flux_spikes(record: Record) -> list[Finding]:
    findings = []
    for first, stop, height in _leaps(record.q, FLUX_LEAP_W_M2):
        room = record.t_in[max(first - 2, 0) : stop + 2]
        room = room[np.isfinite(room)]
        if height > FLUX_LEAP_W_M2 + (MAX_FILM_W_M2K * np.ptp(room) if len(room) else 0):
            why = "with no change in the room to drive it: a touch, or a loose lead"
            findings.append(_spike("q", first, stop, f"leaps by {height:.3g} W/m²", why))
    return findings


def _leaps(values: Floats, least: float) -> list[tuple[int, int, float]]:
    """The first step, the stop and the height of each."""
    known = np.flatnonzero(np.isfinite(values))
    readings = values[known]
    if len(readings) <= 2 * LONGEST or (changes := np.abs(np.diff(readings))).max() < least:
        return []
    least = max(least, TIMES_THE_USUAL_CHANGE * np.sort(changes)[int(0.9 * len(changes))])
    windows = sliding_window_view(np.pad(readings, LONGEST, mode="reflect"), 2 * LONGEST + 1)
    heights = np.abs(readings - np.sort(windows)[:, LONGEST])
    leaps = []
    for first, stop in runs(heights > least / 2):
        height = heights[first:stop].max()
        sides = readings[[step for step in (first - 1, stop) if 0 <= step < len(readings)]]
        if height > least and len(sides) and np.ptp(sides) < COMES_BACK_WITHIN * height:
            leaps.append((int(known[first]), int(known[stop - 1]) + 1, float(height)))
    return leaps


def _spike(channel: Channel, first: int, stop: int, what: str, why: str) -> Finding:
    message = f"The {READINGS[channel]} {what} for {duration(stop - first)}, {why}."
    return Finding("spike", channel, first, stop, f"Spike in the {READINGS[channel]}", message)
