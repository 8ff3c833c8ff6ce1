"""The ratio of sums under every method, and the whole days that it is taken over."""

import numpy as np
import numpy.typing as npt

from app.core.record import MIN_GRADIENT_K, STEPS_PER_DAY, Floats, Record

Steps = npt.NDArray[np.intp]


def ratio_of_sums(q_sum: npt.ArrayLike, delta_t_sum: npt.ArrayLike, count: npt.ArrayLike) -> Floats:
    """Σq/ΣΔT; NaN where the gradient is too low for a U-value, or the heat ran against it."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.divide(q_sum, delta_t_sum)
        return np.where(steep_enough(np.divide(delta_t_sum, count)) & (ratio > 0), ratio, np.nan)


def steep_enough(mean_delta_t: npt.ArrayLike) -> npt.NDArray[np.bool_]:
    return np.abs(mean_delta_t) >= MIN_GRADIENT_K


def ratio_over(record: Record, steps: Steps) -> float:
    return float(ratio_of_sums(record.q[steps].sum(), record.delta_t[steps].sum(), len(steps)))


def running_totals(record: Record) -> Floats:
    """Σq, ΣΔT and the count of measured steps before each step, as three rows one longer than the record."""
    terms = np.where(record.measured, [record.q, record.delta_t, np.ones(len(record))], 0)
    return np.pad(terms.cumsum(axis=1), ((0, 0), (1, 0)))


def why_no_ratio(record: Record, steps: Steps) -> str:
    if not len(steps):
        return "There is no measured flux."
    mean = record.delta_t[steps].mean()
    if not steep_enough(mean):
        return f"The mean temperature difference is {np.trunc(10 * abs(mean)) / 10:.1f} K, under {MIN_GRADIENT_K:g} K."
    return "On balance no heat flowed from warm to cold: stored heat or sun outweighs it, or a sensor is reversed."


def percent_off(value: float, reference: float) -> float | None:
    """How far apart two ratios are, as resistances: the standard states its tests on R."""
    off = 100 * abs(reference / value - 1)
    return off if np.isfinite(off) else None


def whole_days(record: Record) -> list[tuple[int, int]]:
    """The first step and the stop of each visit of the plate, cut to whole days by dropping hours from its start.

    A day or more without flux ends a visit.
    """
    measured = np.flatnonzero(record.measured)
    visits = np.split(measured, np.flatnonzero(np.diff(measured) > STEPS_PER_DAY) + 1) if len(measured) else []
    bounds = [(int(visit[0]), int(visit[-1]) + 1) for visit in visits]
    return [(first + (stop - first) % STEPS_PER_DAY, stop) for first, stop in bounds if stop - first >= STEPS_PER_DAY]


def measured_in(record: Record, stretches: list[tuple[int, int]]) -> Steps:
    return np.flatnonzero(record.measured & record.within(record.span(*stretch) for stretch in stretches))
