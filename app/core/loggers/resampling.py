"""Readings at any times as time-weighted means over the record's steps."""

import numpy as np

from app.core.loggers.stamps import HOUR, Times
from app.core.record import STEP_S, Floats

STEP_MS = STEP_S * 1000
SLOW = 1.1 * STEP_MS  # a logger slower than this cannot fill every step
LONGEST_INTERVAL = 3 * HOUR  # a logger slower than this leaves gaps
_LATE = 1.5  # an interval so many times the logger's own is a gap
_NEIGHBOURS = 8


def time_held(times: Times) -> Times:
    """How long each reading stands for: until the next, but for one logging interval only before a gap.

    The times must rise strictly.
    """
    steps = np.diff(times)
    if not len(steps):
        return np.full(len(times), STEP_MS)
    if steps.max() <= min(_LATE * steps.min(), LONGEST_INTERVAL):
        return np.append(steps, steps[-1])
    held = np.append(steps, 2**60)
    beside = np.minimum(np.roll(held, 1), np.roll(held, -1))
    doubtful = np.flatnonzero(held > _LATE * np.minimum(beside, np.median(steps)))
    # The logger's own interval is judged on each side apart, since it can change in mid-file.
    around = np.lib.stride_tricks.sliding_window_view(np.pad(steps, _NEIGHBOURS + 1, mode="reflect"), _NEIGHBOURS)
    before, after = (np.sort(around[doubtful + shift], axis=1)[:, 1] for shift in (1, _NEIGHBOURS + 2))
    usual = np.maximum(before, after)
    held[doubtful] = np.where(held[doubtful] > _LATE * usual, usual, held[doubtful])
    return np.where(held > LONGEST_INTERVAL, STEP_MS, held)


def steps_reached(times: Times, held: Times) -> tuple[int, int]:
    """The first step and the stop, counted from 1970, that the readings fill."""
    last = times[-1] + max(held[-1] - STEP_MS, 0) * (held[-1] > SLOW)
    return int(times[0] // STEP_MS), int(last // STEP_MS) + 1


def steps_interpolated(times: Times) -> int:
    """The most steps in a row that `on_grid` fills from a later reading."""
    longest = int(time_held(times).max())
    return -(-longest // STEP_MS) - 1 if longest > SLOW else 0


def on_grid(times: Times, values: Floats, held: Times, first: int, count: int) -> Floats:
    """A reading counts in the step that holds its stamp. Between a slower logger's readings lies a straight line."""
    starts = (first + np.arange(count)) * STEP_MS
    firsts = np.searchsorted(times, starts)
    readings = np.diff(firsts, append=len(times))
    firsts, empty = firsts[readings > 0], readings == 0
    weights = np.minimum(held, STEP_MS) / STEP_MS
    weighted = np.add.reduceat(weights * values, firsts) / np.add.reduceat(weights, firsts)
    means = np.full(count, np.nan)
    means[~empty] = np.where(readings[~empty] == 1, values[firsts], weighted)  # a lone reading, to its last digit

    before = (np.searchsorted(times, starts, side="right") - 1).clip(min=0)
    after = (before + 1).clip(max=len(times) - 1)
    since, interval = starts - times[before], times[after] - times[before]
    unbroken = (since >= 0) & (interval == held[before])
    slow = held[before] > SLOW
    between = unbroken & (slow | empty)
    means[between] = (values[before] + (values[after] - values[before]) * since / np.maximum(interval, 1))[between]
    lingering = ~unbroken & slow & empty & (since > 0) & (since <= held[before] - STEP_MS)
    means[lingering] = values[before][lingering]
    return means
