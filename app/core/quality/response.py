"""The flux that a passive element could give under the logged temperatures.

    q = Σ uⱼ·(t_in − t_out delayed by τⱼ) + Σ aᵢ·(t_in − t_in lagged by τᵢ) + the fading starting state

No uⱼ or aᵢ may be negative: heat flows from warm to cold, and a warming room charges the wall. That leaves the
model free to follow any real element, and unable to follow a plate that is reversed or no longer on the wall.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Mask, Record, bridged

DELAYS_H = (1, 3, 8, 20)
STORAGE_H = (0.5, 2, 8, 30)
STARTING_STATE_H = (4, 20)
# A starting flux costs as much as missing the measured flux by that amount for this long. Were it free, it could
# stand in for the mean flux of a short record, of either sign.
STARTING_STATE_COST_H = 0.5
PLAINLY_RIGHT = 0.1  # a fit that leaves this share of the flux's square needs no second try
# The most flux that 1 K of change in the room can drive at once, with a radiator's share on top of the film's.
MAX_FILM_W_M2K = 15
_STORAGE = 1 + len(DELAYS_H)
_FREE = len(STARTING_STATE_H)
_RUN_UP = np.exp(np.arange(-STEPS_PER_DAY, 0) / (6 * STEPS_PER_HOUR))
_PADDING = round(5 * max(STORAGE_H) * STEPS_PER_HOUR)


@dataclass(frozen=True, eq=False)
class Rows:
    """Flux beside the model's columns, one row for each step or each hour that is judged."""

    steps: np.ndarray  # where in the record each row begins
    q: Floats
    columns: Floats
    hours_each: float = 1 / STEPS_PER_HOUR

    def __len__(self) -> int:
        return len(self.q)

    def __getitem__(self, rows: Mask | slice) -> Self:
        return type(self)(self.steps[rows], self.q[rows], self.columns[rows], self.hours_each)

    @property
    def delta_t(self) -> Floats:
        return self.columns[:, 0]

    @property
    def room_change(self) -> Floats:
        """How far the room has just warmed, in K."""
        return self.columns[:, _STORAGE]

    def immediate_response(self) -> float:
        """The flux that a sudden 1 K in the room drives, in W/(m²·K)."""
        return float(np.abs(self.fit_either_sign()[0][:-_FREE]).sum())

    def storage_only(self) -> Self:
        """For something that stands in the room, with no way out for the heat."""
        return type(self)(self.steps, self.q, self.columns[:, _STORAGE:], self.hours_each)

    def without_storage(self) -> Self:
        return type(self)(self.steps, self.q, np.delete(self.columns, np.s_[_STORAGE:-_FREE], axis=1), self.hours_each)

    def hourly(self) -> Self:
        """Means of an hour's worth of rows, which leave out the draughts that no temperature explains."""
        hours = len(self) // STEPS_PER_HOUR
        whole = self[: hours * STEPS_PER_HOUR]
        mean = np.full(STEPS_PER_HOUR, 1 / STEPS_PER_HOUR)
        return type(self)(
            whole.steps[::STEPS_PER_HOUR],
            whole.q.reshape(hours, STEPS_PER_HOUR) @ mean,
            mean @ whole.columns.reshape(hours, STEPS_PER_HOUR, self.columns.shape[1]),
            hours_each=1,
        )

    def fit(self, sign: float = 1) -> tuple[Floats, float]:
        """The columns' best weights for `sign` times the flux, and the sum of squares that they leave."""
        gram, target = self.columns.T @ self.columns, sign * self.q @ self.columns
        penalty = np.full(len(target), 1e-3)
        penalty[-_FREE:] = STARTING_STATE_COST_H
        weights = _solve_non_negative(gram + np.diag(penalty / self.hours_each), target)
        return weights, max(float(self.q @ self.q - weights @ target), 1e-12)

    def fit_either_sign(self) -> tuple[Floats, float]:
        """The same for whichever way round the plate fits better."""
        weights, misfit = self.fit()
        if misfit < PLAINLY_RIGHT * (self.q @ self.q):
            return weights, misfit
        backward, backward_misfit = self.fit(-1)
        return (weights, misfit) if misfit <= backward_misfit else (-backward, backward_misfit)


@dataclass(frozen=True, eq=False)
class Response:
    """The model's columns at every step of a record that holds at least one measured step."""

    columns: Floats
    swapped: Floats  # with the probes exchanged

    @classmethod
    def of(cls, record: Record) -> Self:
        t_in, t_out = bridged(record.t_in), bridged(record.t_out)
        (in_delayed, in_lagged), (out_delayed, out_lagged) = _filtered(t_in), _filtered(t_out)
        age_h = np.maximum(np.arange(len(record)) - record.measured.argmax(), 0) / STEPS_PER_HOUR
        start = np.exp(-np.minimum(age_h / np.array(STARTING_STATE_H)[:, None], 30))
        return cls(
            np.vstack([t_in - t_out, t_in - out_delayed, t_in - in_lagged, start]).T,
            np.vstack([t_out - t_in, t_out - in_delayed, t_out - out_lagged, start]).T,
        )

    def rows(self, q: Floats, judged: Mask, swapped: bool = False) -> Rows:
        steps = np.flatnonzero(judged)
        return Rows(steps, q[steps], (self.swapped if swapped else self.columns)[steps])


def _filtered(temperature: Floats) -> tuple[Floats, Floats]:
    """The delayed and the lagged temperatures, as if the first reading had grown out of the first day's mean."""
    usual = temperature[:STEPS_PER_DAY].mean()
    padded = np.zeros(-(-(len(temperature) + _PADDING) // 512) * 512)
    padded[: len(temperature)] = temperature - usual
    padded[-len(_RUN_UP) :] = padded[0] * _RUN_UP  # the transform is circular: the end comes just before the start
    filtered = np.fft.irfft(np.fft.rfft(padded) * _filters(len(padded)))[:, : len(temperature)] + usual
    return filtered[: len(DELAYS_H)], filtered[len(DELAYS_H) :]


@cache
def _filters(size: int) -> np.ndarray:
    one_step_back = np.exp(-2j * np.pi * np.fft.rfftfreq(size))

    def lag(hours: float) -> np.ndarray:
        kept = np.exp(-1 / (hours * STEPS_PER_HOUR))
        return (1 - kept) / (1 - kept * one_step_back)

    return np.array([lag(hours / 2) ** 2 for hours in DELAYS_H] + [lag(hours) for hours in STORAGE_H])


def _solve_non_negative(gram: Floats, target: Floats) -> Floats:
    """Least squares with all weights but the starting state's at zero or above, by principal pivoting.

    scipy's `nnls` would put scipy.optimize on the start-up path.
    """
    size = len(target)
    bounded, used = np.arange(size) < size - _FREE, np.ones(size, dtype=bool)
    identity, tolerance = np.eye(size), 1e-9 * np.abs(target).max()
    for attempt in range(10 * size):
        weights = np.linalg.solve(np.where(used & used[:, None], gram, identity), target * used)
        wrong = np.flatnonzero(bounded & np.where(used, weights < 0, target - gram @ weights > tolerance))
        if not len(wrong):
            break
        # Exchanging all the wrong columns is quick but can cycle; exchanging one at a time cannot.
        used[wrong if attempt < size else wrong[-1]] ^= True
    return weights
