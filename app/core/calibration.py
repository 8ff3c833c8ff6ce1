"""Which measured hours the models are calibrated on, and what the surveyor would have been told then."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from app.core.checks import Check
from app.core.progress import SILENT, Progress
from app.core.quality.gradient import low_gradient_reason
from app.core.quality.screening import screen
from app.core.quality.sun import DAWN_H, DUSK_H, dark_by_the_clock
from app.core.record import STEP, STEPS_PER_DAY, STEPS_PER_HOUR, Mask, Record, Span
from app.core.sensors.catalogue import DEFAULT_MODEL
from app.core.sensors.field import gate
from app.core.sensors.store import CalibrationStore
from app.core.settings import HOURS_RANGE, Settings
from app.core.standards.element import Element
from app.core.verdict import Verdict, gate_verdict, obstacle

HOUR, DAY = STEPS_PER_HOUR, STEPS_PER_DAY
LEAST, MOST = (hours * HOUR for hours in HOURS_RANGE)
MIN_FITTED_STEPS = 6 * HOUR
# Twice a day at first, when a plate is most likely to come free, then daily.
LENGTHS = [*range(gate.MIN_HOURS * HOUR, 4 * DAY, DAY // 2), *range(4 * DAY, MOST + 1, DAY)]
ASSUMED_NIGHTS = f"No night hours or site were given, so the model uses {DUSK_H}:00 to {DAWN_H:02}:00 only."


@dataclass(frozen=True, eq=False)
class Calibration:
    spans: tuple[Span, ...]  # the first window, as far as the record has got, then any return visits
    record: Record  # up to the calibration's end, with its usable flux only: all that a model may see
    hours_in: bool  # whether the hours asked for have passed, and hold enough flux to fit
    checks: tuple[Check, ...]  # the reliability gate
    verdict: Verdict

    @property
    def start(self) -> pd.Timestamp:
        return self.spans[0].start

    @property
    def hours(self) -> float:
        return sum(span.hours for span in self.spans)

    @property
    def can_fit(self) -> bool:
        return _can_fit(self.record, self.hours)


def night_only(record: Record, element: Element) -> Mask | None:
    """The steps to which a light element's results are confined. None for a heavy one."""
    if not element.is_light:
        return None
    known = element.night_steps(record)
    return dark_by_the_clock(record) if known is None else known


def find_calibration(record: Record, settings: Settings, store: CalibrationStore, progress: Progress) -> Calibration:
    """`record` is as read. Only the times at which it holds flux guide the choice, never later flux itself."""
    with_flux = np.flatnonzero(record.with_flux_only(~_excluded(record, settings)).measured)
    limit = _first_visit_stop(record, with_flux, settings)
    with_flux = with_flux[with_flux < limit]
    first, stop = (int(with_flux[0]), int(with_flux[-1]) + 1) if len(with_flux) else (len(record), len(record))
    if settings.hours is not None:
        read = np.flatnonzero(np.isfinite(record.q))
        first = int(read[0]) if len(read) else first
        return _calibrate(record, first, min(first + round(settings.hours * HOUR), limit), settings, store)

    chosen = None
    for window in _windows(record[:limit], with_flux):
        progress.report((window[1] - first) / (stop - first + DAY), "Finding the calibration")
        if (tried := _calibrate(record, *window, replace(settings, return_visits=()), store)).verdict.name == "move":
            chosen = window
            if not settings.return_visits:
                return tried
            break
    return _calibrate(record, *(chosen or (max(first, stop - MOST), stop)), settings, store)


def _first_visit_stop(record: Record, with_flux: np.ndarray, settings: Settings) -> int:
    """The step at which a plate came back, if it had measured anything before; else one that is never reached."""
    if settings.returned_at is not None and len(with_flux):
        step = (settings.returned_at.tz_localize(None) - record.start.tz_localize(None)) // STEP
        if with_flux[0] < step < len(record):
            return step
    return len(record) + MOST


def _excluded(record: Record, settings: Settings) -> Mask:
    return record.within(exclusion.span for exclusion in settings.edits.exclusions)


def _windows(record: Record, with_flux: np.ndarray) -> Iterator[tuple[int, int]]:
    """Candidates in the order in which they end: from the first flux, and from the end of each useless spell."""
    if not len(with_flux):
        return
    first, last = int(with_flux[0]), int(with_flux[-1])
    starts = [first]
    # Where the whole record is too mild, its one cold spell must not yield a U-value behind a `defer`.
    if not low_gradient_reason(record.delta_t[with_flux]):
        days = [with_flux[(with_flux >= day) & (with_flux < day + DAY)] for day in range(first, last + 1, DAY)]
        useful = [len(day) >= DAY / 2 and not low_gradient_reason(record.delta_t[day]) for day in days]
        for number, day in enumerate(days[1:], start=1):
            if useful[number] and (not useful[number - 1] or day[0] - starts[-1] >= MOST // 2):
                starts.append(int(day[0]))
    windows = sorted((start + length, start) for start in starts for length in LENGTHS)
    has_flux = np.isin(np.arange(len(record)), with_flux)
    for end, start in windows:
        newest = max(later for later in starts if later + LENGTHS[0] <= end)
        if start in (first, newest) and end <= len(record) and has_flux[end - DAY // 2 : end].any():
            yield start, end


def _calibrate(record: Record, first: int, stop: int, settings: Settings, store: CalibrationStore) -> Calibration:
    if stop <= len(record) and len(read := np.flatnonzero(np.isfinite(record.q[first:stop]))):
        # Hours after the plate has left are virtual, whatever length was asked for.
        stop = min(stop, first + max(int(read[-1]) + 1, LENGTHS[0]))
    window = record.span(first, min(stop, len(record)))
    visits = [Span(max(v.start, window.end), min(v.end, record.time_at(len(record)))) for v in settings.return_visits]
    spans = (window, *(visit for visit in visits if visit.hours > 0))
    inside, hours = record.within(spans), sum(span.hours for span in spans)
    # A slow logger's last steps in a span lean on its first reading after it.
    own = record.within(Span(span.start, span.end - record.flux_reach * STEP) for span in spans)
    seen = record.with_flux_only(own)[: int(np.flatnonzero(inside)[-1]) + 1 if inside.any() else len(record)]

    night = night_only(seen, settings.element)
    screened = screen(seen, settings.edits, night)
    usable = screened.record if night is None else screened.record.with_flux_only(night)
    can_fit = _can_fit(usable, hours)
    state = store.calibrate(DEFAULT_MODEL, usable, settings.seed, SILENT).state if can_fit else None
    checks = gate.gate_checks(usable, hours, state, nights_only=night is not None)

    still_to_come = (stop - len(record)) / HOUR
    if still_to_come > 0:
        asked = replace(checks[0], limit=max(checks[0].limit, settings.hours or 0), status="failed")
        checks = (asked, *checks[1:])
    wait = gate.hours_to_wait(checks)
    free_at = None if wait is None else spans[-1].end + pd.Timedelta(hours=wait)
    if free_at is not None and free_at < record.time_at(len(record)):
        free_at = None
    verdict = obstacle(replace(screened, record=usable)) or gate_verdict(checks, hours, free_at)
    return Calibration(spans, usable, can_fit and still_to_come <= 0, checks, verdict)


def _can_fit(record: Record, hours: float) -> bool:
    return hours * HOUR >= LEAST and int(record.measured.sum()) >= MIN_FITTED_STEPS
