"""One role's readings from every file, as one series: repeats are merged, and conflicts shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from app.core.errors import InputError
from app.core.loggers.clock import Event
from app.core.loggers.resampling import STEP_MS
from app.core.loggers.sources import ROLES, Role, option_for
from app.core.loggers.stamps import HOUR, Times, written
from app.core.record import Floats

_ROUNDING = 0.06  # two exports of one reading can differ by this much
_ANOTHER_SENSOR = 0.5  # K or W/m²


@dataclass(frozen=True, eq=False)
class Series:
    """Readings in order of time, with no NaN."""

    file: str
    times: Times
    values: Floats
    chosen: bool = False  # by the user, and not merely suggested


def joined(role: Role, parts: Sequence[Series]) -> tuple[Series, list[str], list[Event]]:
    """The series with no time repeated, its notes and its conflicts. Where two values conflict, neither is used."""
    parts = [rest for part in parts if len((rest := _beyond_chosen(part, parts)).times)]
    for pair in combinations(parts, 2):
        _refuse_two_sensors(role, *pair)
    files = ", ".join(dict.fromkeys(part.file for part in parts))
    times, values = np.concatenate([part.times for part in parts]), np.concatenate([part.values for part in parts])
    if (np.diff(times) > 0).all():
        return Series(files, times, values), [], []
    order = np.argsort(times, kind="stable")
    times, values = times[order], values[order]
    firsts = np.flatnonzero(np.diff(times, prepend=times[0] - 1))
    low, high = np.minimum.reduceat(values, firsts), np.maximum.reduceat(values, firsts)
    agree = high - low <= _ROUNDING
    notes, events = [], []
    if repeats := int((np.diff(firsts, append=len(times))[agree] - 1).sum()):
        notes.append(f"{files}: repeated readings of {ROLES[role]} were merged ({repeats}).")
    conflicts = times[firsts][~agree]
    if len(conflicts):
        notes.append(
            f"{files}: readings of {ROLES[role]} that share a time and differ were left out ({len(conflicts)} "
            f"from {written(conflicts[0])} to {written(conflicts[-1])}, by up to {(high - low).max():.3g})."
        )
        events = [
            Event(int(run[0]), int(run[-1]) + 1, f"Conflicting readings of {ROLES[role]} were left out")
            for run in np.split(conflicts, np.flatnonzero(np.diff(conflicts) > HOUR) + 1)
        ]
    return Series(files, times[firsts][agree], ((low + high) / 2)[agree]), notes, events


def _beyond_chosen(part: Series, parts: Sequence[Series]) -> Series:
    """A suggested column serves only for the period that no chosen one covers."""
    for other in parts:
        if other.chosen and not part.chosen:
            outside = (part.times < other.times[0]) | (part.times > other.times[-1])
            part = Series(part.file, part.times[outside], part.values[outside])
    return part


def _refuse_two_sensors(role: Role, one: Series, other: Series) -> None:
    """Files that disagree over most of a common period are two sensors or two clocks; their mean is neither."""
    one, other = sorted((one, other), key=lambda part: part.times[-1] - part.times[0])
    common = (one.times >= other.times[0]) & (one.times <= other.times[-1])
    if common.mean() <= 0.5 or np.ptp(one.times[common]) < 6 * STEP_MS:
        return
    apart = one.values[common] - np.interp(one.times[common], other.times, other.values)
    same_stamps = np.isin(one.times[common][:1000], other.times).mean() > 0.9
    if (same_stamps and np.median(np.abs(apart)) > _ROUNDING) or abs(np.median(apart)) > _ANOTHER_SENSOR:
        raise InputError(
            f"{one.file} and {other.file} both give the {ROLES[role]} from {written(one.times[common][0])}, and they "
            f"conflict, typically by {np.median(np.abs(apart)):.2g}. Leave one out, correct its clock, "
            "or choose which column to use.",
            usage=f"The options are --offset and {option_for(role)} FILE:COLUMN.",
        )
