"""Sun or a radiator on a sensor. These are flagged and not cut: a cut at the same hour daily biases an average too."""

import numpy as np

from app.core.quality.edits import Channel
from app.core.quality.fallen import DEAD
from app.core.quality.faults import READINGS, SENSORS, Finding, duration
from app.core.quality.response import Rows
from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Mask, Record, runs

HOUR = STEPS_PER_HOUR
DUSK_H, DAWN_H = 20, 6
MIN_DARK_STEPS = 4 * HOUR
# A plate absorbs most of the light on it, and even weak direct sun brings 100 W/m².
SUN_W_M2 = 20
TIMES_THE_NIGHT_ERROR = 8
SHORTEST_STEPS = 4
PASSING_CLOUD_STEPS = 3 * HOUR
DISTORTS_BEYOND = 0.1  # of the flux sum
# Air does not warm by this much and cool again within five hours.
HUMP_K, LONE_HUMP_K, HUMP_HALF_WIDTH = 6, 10, 15


def dark_by_the_clock(record: Record) -> Mask:
    hour = (record.start.hour + record.start.minute / 60 + np.arange(len(record)) / HOUR) % 24
    return (hour >= DUSK_H) | (hour < DAWN_H)


def find_sun_on_plate(rows: Rows, dark: Mask, night_method: bool) -> list[Finding]:
    """Daytime flux far from what the element's response by night predicts."""
    by_night = dark[rows.steps]
    if by_night.sum() < MIN_DARK_STEPS or np.ptp(rows.q) < SUN_W_M2:
        return []
    expected = rows.columns @ rows[by_night].fit_either_sign()[0]
    excess = rows.q - expected
    limit = max(SUN_W_M2, TIMES_THE_NIGHT_ERROR * excess[by_night].std(), 0.75 * np.abs(rows.q[by_night]).mean())
    lit = np.zeros(len(dark), dtype=bool)
    lit[rows.steps] = ~by_night & (np.abs(excess) > limit) & (np.abs(rows.q - np.median(rows.q[by_night])) > limit)
    if lit.sum() < SHORTEST_STEPS:
        return []
    # What the temperatures explain when the day is fitted too is the heating at work.
    if np.sum(np.abs(rows.q - rows.columns @ rows.fit_either_sign()[0])[lit[rows.steps]] > limit / 2) < SHORTEST_STEPS:
        return []
    # A plate that falls by day also parts day from night. Then its flux is gone, or only its first hours stand out.
    episodes, is_lit = _episodes(lit), lit[rows.steps]
    gone = np.median(np.abs(rows.q[is_lit]) - DEAD * np.abs(expected[is_lit])) < 0
    if gone or (len(episodes) == 1 and is_lit.argmax() < MIN_DARK_STEPS and rows.q[is_lit] @ rows.delta_t[is_lit] > 0):
        return []

    shift = abs(excess[is_lit].sum()) / max(abs(expected.sum()), 1e-9)
    advice = (
        "The night method leaves these hours out."
        if night_method
        else "For glazing or another light element, use the night method; on a wall, shade the plate."
    )
    findings = []
    for first, stop in episodes:
        peak = np.abs(excess[slice(*np.searchsorted(rows.steps, (first, stop)))]).max()
        message = (
            f"For {duration(stop - first)} of daytime the flux is up to {peak:.0f} W/m² from what the temperatures "
            f"explain: sun or a radiator is heating the plate. {advice}"
        )
        distorts = bool(shift > DISTORTS_BEYOND) and not night_method
        findings.append(
            Finding("sun_on_plate", "q", first, stop, "Sun on the plate", message, cut=False, distorts=distorts)
        )
    return findings


def find_heat_on_probe(values: Floats, channel: Channel) -> list[Finding]:
    """Humps that come back at the same hour on another day, or are too high to need to."""
    width = HUMP_HALF_WIDTH
    height = np.zeros(len(values))
    before, now, after = values[: -2 * width], values[width:-width], values[2 * width :]
    # A front moves the temperature one way only.
    height[width:-width] = np.where(now - np.maximum(before, after) > HUMP_K / 2, now - (before + after) / 2, 0)
    humps = _episodes(height > HUMP_K)
    cause = "sun" if channel == "t_out" else "sun or a radiator"
    findings = []
    for first, stop in humps:
        peak = np.nanmax(height[first:stop])
        if peak > LONE_HUMP_K or sum(_same_hour(first, other) for other, _ in humps) > 1:
            message = (
                f"The {READINGS[channel]} rises by {peak:.0f} K and falls again within hours: "
                f"{cause} is probably heating the probe. Shield it or move it."
            )
            title = f"{cause.capitalize()} on the {SENSORS[channel]}"
            findings.append(Finding("heat_on_probe", channel, first, stop, title, message, cut=False))
    return findings


def _same_hour(step: int, other: int) -> bool:
    return min((step - other) % STEPS_PER_DAY, (other - step) % STEPS_PER_DAY) <= 2 * HOUR


def _episodes(heated: Mask) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, stop in runs(heated):
        began = joined.pop()[0] if joined and first - joined[-1][1] <= PASSING_CLOUD_STEPS else first
        joined.append((began, stop))
    return [(first, stop) for first, stop in joined if stop - first >= SHORTEST_STEPS]
