"""A plate that is off the wall: its flux collapses while the temperatures go on asking for one.

Flux also collapses when the heating stops, so a small flux proves little. A suspect period counts only if the element's
response fits much better once that period is taken as off the wall.
"""

from dataclasses import dataclass

import numpy as np

from app.core.quality.faults import Finding, duration
from app.core.quality.response import MAX_FILM_W_M2K, Rows
from app.core.record import MIN_GRADIENT_K, STEPS_PER_HOUR, Floats, runs

HOUR = STEPS_PER_HOUR
MIN_HOURS = 6
CONTEXT_H = 48  # a model of a real wall holds for days, not weeks
MOST_PERIODS = 3
LEFT_OVER = 0.2  # the share of its flux that a suspect period is first supposed to keep
COLLAPSED, DEAD = 0.5, 0.15  # as shares of the flux around it
PASSING_H = 5
LASTING_H = 12  # longer than a night's setback
SMALLEST_DROP_W_M2 = 0.7
# By what factor the misfit must shrink, for a period that shows none, one or two signs of a fall by itself.
EVIDENCE_NEEDED = (8, 3.5, 1.3)
# The best insulated walls pass 0.1 W/(m²·K), and stored heat does not cancel that hour after hour for a day.
NO_FLUX_W_M2K, NO_FLUX_H = 0.03, 24
HANDLING_STEPS = 2 * HOUR


@dataclass(frozen=True)
class _Period:
    first: int  # rows
    stop: int
    evidence: float = np.inf


def find_fallen_plate(rows: Rows, flux_stop: int) -> list[Finding]:
    """`flux_stop` is the step after the last flux, which may come later than the last row that is judged."""
    findings: list[Finding] = []
    while len(findings) < MOST_PERIODS and (period := _off_the_wall(rows)):
        findings.append(_finding(rows, period, flux_stop))
        if period.stop == len(rows):
            flux_stop = findings[-1].first
        rows = rows[(rows.steps < findings[-1].first) | (rows.steps >= findings[-1].stop)]
    return findings


def _off_the_wall(rows: Rows) -> _Period | None:
    hours = rows.hourly()
    if len(hours) < MIN_HOURS:
        return None
    proven = [period for first, stop in sorted(_suspects(hours)) if (period := _proven(rows, hours, first, stop))]
    period = max(proven, key=lambda period: period.evidence, default=None) or _without_flux(hours)
    if period is None:
        return None
    # The plate is back on the wall only if its flux is.
    rest = hours.q[-(-period.stop // HOUR) :]
    if not len(rest) or _rms(rest) < 2 * _rms(hours.q[period.first // HOUR : period.stop // HOUR + 1]):
        return _Period(period.first, len(rows))
    return period


def _suspects(hours: Rows) -> set[tuple[int, int]]:
    """Periods, in hours, whose flux is nearer to nothing than to what the other hours predict."""
    count, falls = len(hours), _quietens_at(hours.q)
    # A flux that was already low when the plate fell quietens twice.
    suspects = {
        (falls, count),
        (falls + _quietens_at(hours.q[falls:]), count),
        (0, count - _quietens_at(hours.q[::-1])),
    }
    for trusted in (hours, hours[:falls]):
        expected = hours.columns @ trusted.fit_either_sign()[0]
        nearer = np.cumsum(np.append(0, (hours.q - expected) ** 2 - (hours.q - LEFT_OVER * expected) ** 2))
        stop = int(np.argmax(nearer - np.minimum.accumulate(nearer)))
        suspects.add((int(np.argmin(nearer[: stop + 1])), stop))
    return {(first, stop) for first, stop in suspects if 0 < stop - first < count}


def _quietens_at(q: Floats) -> int:
    """The likeliest start of a smaller flux that lasts to the end."""
    if len(q) < 2:
        return 0
    power, before = q**2 + 1e-4, np.arange(1, len(q))
    early, late = np.cumsum(power)[:-1] / before, (np.cumsum(power[::-1])[:-1] / before)[::-1]
    surprise = before * np.log(early) + (len(q) - before) * np.log(late)
    return int(np.where(late < early, surprise, np.inf).argmin()) + 1


def _proven(rows: Rows, hours: Rows, first: int, stop: int) -> _Period | None:
    """The suspect hours as a period of rows, if the evidence holds."""
    edge = first or stop  # the fall, or the fixing of a plate that began off the wall
    near = slice(max(edge - CONTEXT_H, 0), edge + CONTEXT_H)
    is_off = ((np.arange(len(hours)) >= first) & (np.arange(len(hours)) < stop))[near]
    on, off = hours[near][~is_off], hours[near][is_off]
    size = _rms(off.q) / _rms(on.q)
    lasting = len(off) >= LASTING_H and abs(off.delta_t.mean()) >= MIN_GRADIENT_K
    # On the floor or the sill, a plate still feels the room warm and cool, but its mean flux is gone.
    mean_gone = lasting and abs(off.q.mean()) < DEAD * abs(on.q.mean())
    if (size > COLLAPSED and not mean_gone) or (size > DEAD and not first):
        return None

    weights, on_misfit = on.fit_either_sign()
    expected = off.columns @ weights
    share = np.clip(off.q @ expected / (expected @ expected + 1e-9), 0, COLLAPSED)
    off_misfit = float(np.var(off.q - share * expected)) * len(off)
    if mean_gone:
        off_misfit = min(off_misfit, off.storage_only().fit_either_sign()[1])
    elif _rms(off.q) > COLLAPSED * _rms(expected):
        return None
    evidence = hours[near].fit_either_sign()[1] / (on_misfit + off_misfit)

    period = _Period(
        _sharpened(rows, weights, first * HOUR, falling=True) if first else 0,
        _sharpened(rows, weights, stop * HOUR, falling=False) if stop < len(hours) else len(rows),
        evidence,
    )
    edges = [row for row in (period.first, period.stop) if 0 < row < len(rows)]
    # A gleam of sun or an open door also comes and goes abruptly, but is soon over.
    long_enough = len(off) >= (2 if len(edges) == 1 else PASSING_H)
    abrupt = long_enough and all(_abrupt(rows, row, _rms(off.q)) for row in edges)
    if not first:
        # What the wall held before the record began is unknown, so a start needs every sign at once.
        return period if abrupt and evidence > EVIDENCE_NEEDED[1] else None
    dead = len(edges) == 1 and size < DEAD and _rms(off.q) < NO_FLUX_W_M2K * _rms(off.delta_t)
    signs = 2 if abrupt else int(dead) + int(lasting and size < COLLAPSED)
    return period if evidence > EVIDENCE_NEEDED[signs] else None


def _sharpened(rows: Rows, weights: Floats, row: int, falling: bool) -> int:
    """The row, within an hour of this one, that best parts the flux on the wall from the flux off it."""
    first = max(row - HOUR, 1)
    near = rows[first : row + HOUR]
    expected = near.columns @ weights
    nearer_off = np.cumsum(np.append(0, (near.q - expected) ** 2 - (near.q - LEFT_OVER * expected) ** 2))
    return first + int(nearer_off.argmin() if falling else nearer_off.argmax())


def _abrupt(rows: Rows, row: int, left_over: float) -> bool:
    """Whether the flux jumps here by more than is left of it, than it usually does, and than the room explains."""
    near = rows[max(row - 2, 0) : row + 2]
    if np.ptp(near.steps) >= len(near):
        return False
    jump = abs(near.q[0] - near.q[-1])
    around = rows.q[max(row - 24 * HOUR, 0) : row + 24 * HOUR]
    usual = max(_rms(np.diff(side)) for side in np.split(around, [min(row, 24 * HOUR)]))
    return bool(jump > max(SMALLEST_DROP_W_M2, 2 * left_over, 3 * usual, MAX_FILM_W_M2K * np.ptp(near.room_change)))


def _without_flux(hours: Rows) -> _Period | None:
    """A day, or all there is from half a day up, with next to no flux under a usable gradient."""
    length = min(NO_FLUX_H, len(hours))
    if length < LASTING_H:
        return None
    day = np.full(length, 1 / length)
    flux, gradient = np.sqrt(np.convolve(hours.q**2, day, "valid")), np.abs(np.convolve(hours.delta_t, day, "valid"))
    limit = NO_FLUX_W_M2K * length / NO_FLUX_H
    for first, stop in runs((gradient >= MIN_GRADIENT_K) & (flux < limit * gradient)):
        # The hours before it count too, back to the last one with a flux that a wall could give.
        live = np.flatnonzero(np.abs(hours.q[:first]) > 3 * limit * gradient[first])
        return _Period(int(live[-1]) * HOUR if len(live) else 0, (stop - 1 + length) * HOUR)
    return None


def _finding(rows: Rows, period: _Period, flux_stop: int) -> Finding:
    to_the_end = period.stop >= len(rows)
    # Between two judged rows the plate may have been on or off, so those steps go too.
    first = int(rows.steps[period.first - 1]) + 1 if period.first else int(rows.steps[0])
    stop = flux_stop if to_the_end else int(rows.steps[period.stop])
    length, off = duration(stop - first), rows[period.first : period.stop]
    if not period.first and to_the_end:
        message = (
            f"The flux averages {off.q.mean():.2g} W/m² across {abs(off.delta_t.mean()):.1f} K, less than any wall "
            "lets through. Check that the plate is on the wall and connected, and that the logger did not write mV."
        )
        return Finding("fallen_plate", "q", first, stop, "No flux through the plate", message, hard=True)
    if not period.first:
        message = f"For the first {length} the plate read next to nothing: it was not yet on the wall."
        return Finding("set_up", "q", first, stop, "Plate not yet fixed", message)
    if to_the_end and stop - first <= HANDLING_STEPS:
        message = f"The flux collapses in its last {length}: the plate was taken off, or has just fallen."
        return Finding("removal", "q", first, stop, "Plate taken off", message)
    before = rows[max(period.first - 24 * HOUR, 0) : period.first]
    message = (
        f"The flux collapses from a mean of {before.q.mean():.1f} to {off.q.mean():.1f} W/m² for {length}, which the "
        "temperatures do not explain. The plate has probably come off the wall. "
        + ("Fix it again, or cut the flux from here if it was taken off." if to_the_end else "Cut this period.")
    )
    return Finding("fallen_plate", "q", first, stop, "Plate fell off", message, hard=True)


def _rms(values: Floats) -> float:
    return float(np.sqrt(values @ values / max(len(values), 1))) + 1e-9
