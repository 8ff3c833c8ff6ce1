"""Readings that no building could give: a unit was taken for another."""

import numpy as np

from app.core.quality.edits import Channel
from app.core.quality.faults import READINGS, Finding
from app.core.quality.response import MAX_FILM_W_M2K, Rows
from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Record

# The surface films alone hold U below 6 W/(m²·K), or about 10 in a gale. Between its surfaces, 60 mm of concrete
# conducts 40.
MAX_RATIO = {"air": 12, "surface": 40}
# Stored heat keeps a flux going however small ΔT is.
SMALLEST_DIVISOR_K = 5
MIN_FLUX_STEPS = 3 * STEPS_PER_HOUR
SUSPECT_RATIO = 2
MAX_RESPONSE_W_M2K = 6 * MAX_FILM_W_M2K
# Even plasterboard on insulation takes 2 W/m² or more from a room that has just warmed by 1 K.
MIN_RESPONSE_W_M2K = 0.8
CLEAR_STORAGE = 2  # by what factor stored heat must shrink the misfit, for so small a response to be believed
MICROVOLTS, MILLIVOLTS = (
    f"The logger probably wrote {unit}: import the file again with that unit and the plate's sensitivity."
    for unit in ("µV", "mV")
)
MAX_USUAL_C = 48
KELVIN_RANGE = (200, 350)
MAX_FAHRENHEIT = 130


def find_wrong_temperature_unit(values: Floats, channel: Channel) -> list[Finding]:
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        return []
    # The lower quartile: a roof or a loft is this hot on a summer afternoon, but not by night.
    low, usual = np.sort(values[known])[[len(known) // 4, len(known) // 2]]
    if usual >= -60 and low <= MAX_USUAL_C:
        return []
    if KELVIN_RANGE[0] < usual < KELVIN_RANGE[1]:
        advice = "It looks like kelvin: import the file again with this column's unit set to K."
    elif 0 < usual < MAX_FAHRENHEIT:
        advice = "It looks like Fahrenheit: import the file again with the temperatures' unit set to °F."
    else:
        advice = "Check the probe, and the column and unit that were chosen for it."
    message = f"The {READINGS[channel]} is typically {usual:.4g} °C, which is not plausible. {advice}"
    return [_wrong_unit(channel, known, message)]


def find_wrong_flux_unit(record: Record) -> list[Finding]:
    known = np.flatnonzero(record.measured)
    if len(known) < MIN_FLUX_STEPS:
        return []
    flux, gradient = np.median(np.abs(record.q[known])), np.median(np.abs(record.delta_t[known]))
    if flux <= MAX_RATIO[record.temperatures] * max(gradient, SMALLEST_DIVISOR_K):
        return []
    message = (
        f"A flux of typically {flux:.4g} W/m² across {gradient:.1f} K is more than any building element lets through. "
    )
    return [_wrong_unit("q", known, message + MICROVOLTS)]


def find_impossible_response(rows: Rows, record: Record) -> list[Finding]:
    """In µV, an insulated wall has the U of single glazing. But it answers the room more than air could make it."""
    if record.temperatures != "air" or len(rows) < STEPS_PER_DAY:
        return []
    if np.abs(rows.q).mean() < SUSPECT_RATIO * max(np.abs(rows.delta_t).mean(), SMALLEST_DIVISOR_K):
        return []
    response = rows.hourly().immediate_response()
    if response < MAX_RESPONSE_W_M2K:
        return []
    message = f"The flux moves by {response:.0f} W/m² for each kelvin that the room does, far more than air can carry. "
    return [_wrong_unit("q", rows.steps, message + MICROVOLTS)]


def find_faint_response(rows: Rows) -> list[Finding]:
    """In mV, a solid wall has the U of an insulated one. But it answers the room less than any surface does."""
    if len(rows) < STEPS_PER_DAY or np.abs(rows.q).mean() > MIN_RESPONSE_W_M2K * np.abs(rows.delta_t).mean():
        return []
    hours = rows.hourly()
    if (response := hours.immediate_response()) >= MIN_RESPONSE_W_M2K:
        return []
    # In a steady room, or with a poor probe, the fit finds no stored heat however much there is.
    if hours.without_storage().fit_either_sign()[1] <= CLEAR_STORAGE * hours.fit_either_sign()[1]:
        return []
    message = f"The flux moves by only {response:.2f} W/m² for each kelvin that the room does, too little for a wall. "
    return [_wrong_unit("q", rows.steps, message + MILLIVOLTS)]


def _wrong_unit(channel: Channel, known: np.ndarray, message: str) -> Finding:
    title = f"Wrong unit for the {READINGS[channel]}"
    return Finding("wrong_unit", channel, int(known[0]), int(known[-1]) + 1, title, message, hard=True, cut=False)
