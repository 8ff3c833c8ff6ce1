"""What every continuation model offers: calibrate on a record, then continue one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from app.core.progress import Progress
from app.core.record import Floats, Mask, Record

# All that a calibration learnt, as plain arrays, so that it can be stored without pickle.
State = dict[str, np.ndarray]


@dataclass(frozen=True)
class Estimate:
    """A value, with its 90 % interval where the model gives one."""

    value: float
    low: float | None = None
    high: float | None = None

    def holds(self, value: float) -> bool:
        return self.low is not None and self.high is not None and self.low <= value <= self.high


@dataclass(frozen=True, eq=False)
class Prediction:
    q: Floats  # one value a step; the caller blanks steps that lack temperatures
    half_width: Floats | None = None  # of the 90 % band round q
    mean_half_width: Callable[[Mask], float] | None = None  # of the 90 % interval for the mean of q over some steps
    steady_ratio: Estimate | None = None  # q/ΔT under a held ΔT, from models that know it


class Model(Protocol):
    """An object or a module with these two functions."""

    def calibrate(self, record: Record, seed: int, progress: Progress) -> State:
        """`record` ends where the calibration does, and holds no flux from outside it."""

    def predict(self, state: State, record: Record) -> Prediction:
        """`record` starts where the calibrated one did, runs on past it, and holds no flux at all."""
