"""The record: one position's readings on the 10 min grid, in SI units.

Glossary, used for arguments, columns and JSON alike:

t_in, t_out  indoor and outdoor temperature, °C
delta_t      t_in − t_out, K
q            heat flux, W/m², positive out of the room
u            thermal transmittance, air to air, W/(m²·K)
r            ΣΔT/Σq as measured, m²·K/W
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import numpy.typing as npt
import pandas as pd

Floats = npt.NDArray[np.floating]
Mask = npt.NDArray[np.bool_]
Temperatures = Literal["air", "surface"]

STEP_S = 600
STEP = pd.Timedelta(seconds=STEP_S)
STEPS_PER_HOUR = 3600 // STEP_S
STEPS_PER_DAY = 24 * STEPS_PER_HOUR
# The TCN paper's heuristic: below this mean gradient a ratio of sums is too unstable to be a U-value.
MIN_GRADIENT_K = 3.0
SIMULATED_NOTE = "Simulated data."


@dataclass(frozen=True)
class Span:
    """From `start` up to, and not including, `end`."""

    start: pd.Timestamp
    end: pd.Timestamp

    @property
    def hours(self) -> float:
        return (self.end - self.start) / pd.Timedelta(hours=1)

    def comparable_with(self, time: pd.Timestamp) -> "Span":
        """The same clock times, with a zone only if `time` has one. A record can gain or lose its zone with a file."""
        if (self.start.tz is None) == (time.tz is None):
            return self
        return Span(self.start.tz_localize(time.tz), self.end.tz_localize(time.tz))


@dataclass(frozen=True, eq=False)
class Record:
    """Means over consecutive steps from `start`, NaN where there is no reading."""

    start: pd.Timestamp
    t_in: Floats
    t_out: Floats
    q: Floats
    temperatures: Temperatures = "air"
    notes: tuple[str, ...] = ()
    clock_events: tuple[tuple[Span, str], ...] = ()  # clock jumps and conflicting readings, to mark on plots
    flux_reach: int = 0  # how many steps ahead a step's flux may have been interpolated from, on a slow logger

    def __len__(self) -> int:
        return len(self.q)

    def __getitem__(self, steps: slice) -> Self:
        first = steps.indices(len(self))[0]
        return replace(self, start=self.time_at(first), t_in=self.t_in[steps], t_out=self.t_out[steps], q=self.q[steps])

    @property
    def delta_t(self) -> Floats:
        return self.t_in - self.t_out

    @property
    def measured(self) -> Mask:
        """The steps that hold a flux and both temperatures: the only ones that enter a sum."""
        return np.isfinite(self.q) & np.isfinite(self.delta_t)

    @property
    def times(self) -> pd.DatetimeIndex:
        """The start of each step."""
        return pd.date_range(self.start, periods=len(self), freq=STEP)

    def time_at(self, step: int) -> pd.Timestamp:
        return self.start + step * STEP

    def span(self, first: int, stop: int) -> Span:
        return Span(self.time_at(first), self.time_at(stop))

    def within(self, spans: Iterable[Span]) -> Mask:
        """The steps that overlap any of the spans."""
        inside = np.zeros(len(self), dtype=bool)
        for span in (span.comparable_with(self.start) for span in spans):
            first, stop = (span.start - self.start) // STEP, -((self.start - span.end) // STEP)
            inside[max(first, 0) : max(stop, 0)] = True
        return inside

    def with_flux_only(self, keep: Mask) -> Self:
        return replace(self, q=np.where(keep, self.q, np.nan))

    def without_flux(self) -> Self:
        return replace(self, q=np.full(len(self), np.nan))


def bridged(values: Floats) -> Floats:
    """Straight lines across the gaps, for filters that need every step. Callers blank the gaps again."""
    known = np.flatnonzero(np.isfinite(values))
    return np.interp(np.arange(len(values)), known, values[known])


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The first step and the stop of each unbroken run of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
