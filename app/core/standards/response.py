"""The response of ISO 9869-1, Annex B: flux from the temperatures and their recent changes, by least squares.

    q = L·ΔT + K1·Ti' − K2·Te' + Σ (Pn·Hn[Ti] + Qn·Hn[Te])

Hn weights the earlier rates of change of a temperature with the n-th time constant.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from app.core.record import STEP_S, STEPS_PER_DAY, Floats, Record, bridged
from app.core.standards.layers import MassFactors
from app.core.standards.sums import Steps

HISTORY_STEPS = STEPS_PER_DAY
TIME_CONSTANTS = 2
TIME_CONSTANT_RATIO = 5.0
CANDIDATES = 48  # for the longest time constant, evenly spaced in its logarithm
KNOWN_HISTORY_SHARE = 0.9  # straight lines stand in for the rest
PARTS = 8  # left out one at a time to see how far L moves
# Keeps the equations solvable when a temperature never changes, and is too small to matter otherwise.
RIDGE = 1e-12


@dataclass(frozen=True, eq=False)
class Response:
    """All that is needed to give the flux for any temperatures."""

    steady: float  # L, W/(m²·K) between the probes
    kernels: Floats  # W/m² per kelvin of rise in a step, indoors and outdoors, by how many steps ago it was

    def flux(self, record: Record) -> Floats:
        """Causal. The temperatures are taken as steady before the record; NaN where either is missing."""
        if np.isnan(record.delta_t).all():
            return record.delta_t
        stored = sum(np.convolve(rise, kernel) for rise, kernel in zip(_rises(record), self.kernels, strict=True))
        return self.steady * record.delta_t + np.asarray(stored)[: len(record)]

    @property
    def mass_factors(self) -> MassFactors:
        inner, outer = self.kernels.sum(axis=1) * STEP_S
        return MassFactors(float(inner), float(outer), estimated=True)

    def arrays(self) -> dict[str, Floats]:
        return {"steady": np.array([self.steady]), "kernels": self.kernels}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Floats]) -> Self:
        return cls(float(arrays["steady"][0]), arrays["kernels"])


@dataclass(frozen=True, eq=False)
class Fit:
    response: Response
    steps: Steps  # one equation each
    time_constants_s: Floats
    at_upper_limit: bool
    residual_sum: float  # S², (W/m²)²
    y11: float  # L's element of (XᵀX)⁻¹
    partial_steady: Floats  # L with each part of the steps left out


def fittable_steps(record: Record, history: int = HISTORY_STEPS) -> Steps:
    """The measured steps with enough temperatures behind them."""
    known = np.isfinite(record.delta_t)
    steps = np.flatnonzero(record.measured)
    steps = steps[steps > known.argmax() + history] if len(steps) else steps
    known_so_far = known.cumsum()
    return steps[known_so_far[steps] - known_so_far[steps - history] >= KNOWN_HISTORY_SHARE * history]


def fit_response(record: Record, steps: Steps, history: int = HISTORY_STEPS, count: int = TIME_CONSTANTS) -> Fit:
    """Fit the flux at `steps` with `count` time constants, searching for the longest."""
    longest = np.geomspace(0.1, history / 2, CANDIDATES)
    time_constants = longest[:, None] / TIME_CONSTANT_RATIO ** np.arange(count)
    shapes = _shapes(time_constants.ravel(), history)
    lagged = sliding_window_view(np.pad(_rises(record), ((0, 0), (history, 0))), history + 1, axis=1)
    columns = np.column_stack([record.delta_t[steps], *(lagged[:, steps] @ shapes[:, ::-1].T)])
    scales = np.linalg.norm(columns, axis=0)
    scales[scales == 0] = 1
    columns /= scales

    # Each candidate takes ΔT, then for each temperature its present rise and its own time constants' columns.
    own = np.column_stack([np.zeros(CANDIDATES, dtype=int), 1 + np.arange(time_constants.size).reshape(-1, count)])
    chosen = np.column_stack([np.zeros(CANDIDATES, dtype=int), 1 + own, 1 + len(shapes) + own])
    q = record.q[steps]
    best, partial_steady = _search(columns, q, chosen)

    design = columns[:, chosen[best]]
    inverse = np.linalg.pinv(design, rcond=1e-9)
    scaled = inverse @ q
    coefficients = scaled / scales[chosen[best]]
    return Fit(
        Response(float(coefficients[0]), coefficients[1:].reshape(2, -1) @ shapes[own[best]]),
        steps,
        time_constants[best] * STEP_S,
        at_upper_limit=best == CANDIDATES - 1,
        residual_sum=float(np.sum((q - design @ scaled) ** 2)),
        y11=float(inverse[0] @ inverse[0] / scales[0] ** 2),
        partial_steady=partial_steady / scales[0],
    )


def _rises(record: Record) -> Floats:
    temperatures = np.stack([bridged(record.t_in), bridged(record.t_out)])
    return np.diff(temperatures, prepend=temperatures[:, :1])


def _shapes(time_constants: Floats, history: int) -> Floats:
    """Weights by lag: first the present step alone, then the fading history of each time constant (in steps)."""
    beta = np.exp(-1 / time_constants)[:, None]
    # Cut off long before the powers become denormal, which would slow every product.
    fading = np.exp(-np.minimum(np.arange(1, history + 1) / time_constants[:, None], 200))
    return np.vstack([np.eye(1, history + 1), np.pad((1 - beta) * fading, ((0, 0), (1, 0)))])


def _search(columns: Floats, q: Floats, chosen: Steps) -> tuple[int, Floats]:
    """The candidate that fits best, and the first coefficient of the best one with each part left out.

    One product of all columns serves every candidate and every part.
    """
    parts = np.stack([part.T @ part for part in np.array_split(np.column_stack([columns, q]), PARTS)])
    whole = parts.sum(axis=0)
    products = np.concatenate([whole[None], whole - parts])
    normal = products[:, chosen[:, :, None], chosen[:, None, :]] + RIDGE * np.eye(chosen.shape[1])
    moments = products[:, chosen, -1]
    solutions = np.linalg.solve(normal, moments[..., None])[..., 0]
    best = (solutions * moments).sum(axis=-1).argmax(axis=1)
    return int(best[0]), solutions[np.arange(1, PARTS + 1), best[1:], 0]
