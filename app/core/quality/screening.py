"""Apply the user's edits to a record, find its faults and blank the faulty steps."""

from dataclasses import dataclass

import numpy as np

from app.core.quality.edits import NO_EDITS, Channel, Edits
from app.core.quality.fallen import find_fallen_plate
from app.core.quality.faults import Fault
from app.core.quality.gaps import clock_faults, gap_faults
from app.core.quality.polarity import find_polarity
from app.core.quality.response import Response, Rows
from app.core.quality.review import Review
from app.core.quality.spikes import find_error_codes, find_flux_spikes, find_temperature_spikes
from app.core.quality.stuck import find_stuck
from app.core.quality.sun import dark_by_the_clock, find_heat_on_probe, find_sun_on_plate
from app.core.quality.transients import find_plate_transients, find_probe_transients
from app.core.quality.units import (
    find_faint_response,
    find_impossible_response,
    find_wrong_flux_unit,
    find_wrong_temperature_unit,
)
from app.core.record import Mask, Record

PROBES: tuple[Channel, ...] = ("t_in", "t_out")


@dataclass(frozen=True)
class Screened:
    record: Record  # edits applied, faulty steps NaN, each listed in the notes
    faults: tuple[Fault, ...] = ()  # everything to mark, in order of time, polarity included

    @property
    def hard_faults(self) -> tuple[Fault, ...]:
        """The unresolved faults that give `fix` even under a low gradient: all but polarity."""
        return tuple(fault for fault in self.faults if fault.hard and fault.kind != "reversed")

    @property
    def polarity(self) -> Fault | None:
        """An unresolved reversed plate or pair of swapped probes."""
        return next((fault for fault in self.faults if fault.hard and fault.kind == "reversed"), None)

    @property
    def distortion(self) -> Fault | None:
        """An unresolved fault that is left in the record and spoils its U-value: no answer should be released."""
        return next((fault for fault in self.faults if fault.distorts), None)


def screen(record: Record, edits: Edits = NO_EDITS, night: Mask | None = None) -> Screened:
    """With `night`, the steps that the night method uses, polarity and collapse are judged on those alone."""
    review = Review(record, edits)
    _review_probes(review)
    if not any(fault.kind == "wrong_unit" and fault.hard for fault in review.faults):
        _review_plate(review, night)
    faults = review.faults + gap_faults(record, edits.swap_probes) + clock_faults(record)
    return Screened(review.finished(), tuple(sorted(faults, key=lambda fault: fault.span.start)))


def screen_temperatures(record: Record, edits: Edits = NO_EDITS) -> Record:
    """The temperatures that `screen` gives. The flux has no say in them, and is edited but not screened."""
    review = Review(record, edits)
    _review_probes(review)
    return review.finished()


def _review_probes(review: Review) -> None:
    for probe in PROBES:
        if not review.add(find_wrong_temperature_unit(getattr(review.record, probe), probe)):
            review.add(find_error_codes(getattr(review.record, probe), probe))
            review.add(find_temperature_spikes(getattr(review.record, probe), probe))
    if not _steady_state(review.record):
        for probe in PROBES:
            review.add(find_stuck(getattr(review.record, probe), probe))
    review.add(find_probe_transients(review.record))
    for probe in PROBES:
        review.add(find_heat_on_probe(getattr(review.record, probe), probe))


def _review_plate(review: Review, night: Mask | None) -> None:
    if not review.record.measured.any() or review.add(find_wrong_flux_unit(review.record)):
        return
    response = Response.of(review.record)
    dark = dark_by_the_clock(review.record) if night is None else night
    flux_stop = int(np.flatnonzero(np.isfinite(review.record.q))[-1]) + 1

    def rows(by_night: bool = False, swapped: bool = False) -> Rows:
        return response.rows(review.record.q, review.record.measured & (dark if by_night else True), swapped)

    night_method = night is not None
    review.add(find_error_codes(review.record.q, "q"))
    review.add(find_flux_spikes(review.record))
    # Sun can pass for a fall, and a fall for sun. The nights say whether the plate fell; the days help to say when.
    sunlit = find_sun_on_plate(rows(), dark, night_method)
    if falls := find_fallen_plate(rows(night_method or bool(sunlit)), flux_stop):
        review.add((sunlit and not night_method and find_fallen_plate(rows(), flux_stop)) or falls)
        sunlit = find_sun_on_plate(rows(), dark, night_method)
    by_night = review.add(sunlit) or night_method
    if review.add(find_impossible_response(rows(by_night), review.record)):
        return
    if not _steady_state(review.record):
        review.add(find_stuck(review.record.q, "q"))
    review.add(find_plate_transients(rows()))
    # A flux that answers the other probe answers the room faintly too.
    review.add(find_polarity(rows(by_night), rows(by_night, swapped=True)) or find_faint_response(rows(by_night)))


def _steady_state(record: Record) -> bool:
    """Both temperatures constant throughout, as in a worked example: then nothing is expected to move."""
    known = np.isfinite(record.delta_t)
    return bool(known.any()) and np.ptp(record.t_in[known]) == np.ptp(record.t_out[known]) == 0
