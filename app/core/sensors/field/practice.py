"""Batches of simulated calibrations, with the gaps and dirt that real ones have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from app.core.progress import SILENT, Progress
from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Mask, bridged
from app.core.simulation.cases import simulate_case
from app.core.simulation.signals import log_uniform

HOUR, DAY = STEPS_PER_HOUR, STEPS_PER_DAY
CASE_DAYS = 18
SURFACE_EVERY = 10
# A little under the gate's 3 K, so that the network has seen both sides of that limit.
MIN_GRADIENT_K = 2.0


@dataclass(frozen=True)
class Batch:
    t_in: Tensor  # (case, step)
    t_out: Tensor
    q: Tensor
    measured: Tensor  # (case, calibration step): 1 where the flux may be used
    surface: Tensor  # (case,)
    steady_ratio: Tensor  # (case,), the truth
    settled_ratio: Tensor  # (case,): Σq/ΣΔT without the stored heat, which a long test with these sensors would give

    @property
    def end(self) -> int:
        return self.measured.shape[1]


class Practice:
    """A store of simulated records to cut calibrations from."""

    def __init__(self, readings: Floats, steady_ratio: Floats, surface: Mask) -> None:
        self.readings, self.steady_ratio, self.surface = readings, steady_ratio, surface

    @classmethod
    def simulated(cls, seeds: Sequence[int], progress: Progress = SILENT) -> "Practice":
        readings = np.empty((len(seeds), 4, CASE_DAYS * DAY), dtype=np.float32)
        steady_ratio, surface = np.empty(len(seeds)), np.array(seeds) % SURFACE_EVERY == 0
        for row, seed in enumerate(seeds):
            progress.report(row / len(seeds), "Simulating")
            case = simulate_case(seed, CASE_DAYS, temperatures="surface" if surface[row] else "air")
            readings[row] = case.record.t_in, case.record.t_out, case.record.q, case.stored
            steady_ratio[row] = case.steady_ratio
        return cls(readings, steady_ratio, surface)

    def batch(self, rng: np.random.Generator, cases: int, longest_days: float = 6) -> Batch:
        """All cases of a batch share their lengths."""
        hours = rng.choice([48, 72, log_uniform(rng, 22, 120), log_uniform(rng, 72, 340)], p=[0.38, 0.3, 0.22, 0.1])
        end = int(hours * HOUR)
        steps = min(end + int(rng.uniform(1.5, longest_days) * DAY), CASE_DAYS * DAY)
        rows: list[tuple] = []
        while len(rows) < cases:
            index = rng.integers(len(self.readings))
            first = 0 if rng.random() < 0.3 else rng.integers(CASE_DAYS * DAY - steps + 1)
            t_in, t_out, q, stored = readings = self.readings[index, :, first : first + steps].copy()
            if abs((t_in - t_out)[:end].mean()) < MIN_GRADIENT_K:
                continue
            ratios = self.steady_ratio[index], _settled_ratio(q - stored, t_in - t_out)
            measured = _measured_steps(rng, end)
            _soil(rng, readings, measured)
            # Plates sit on thermal bridges and foil, and are calibrated wrongly; the ratio they see is the target.
            gain = np.exp(rng.normal(0, 0.12))
            rows.append((t_in, t_out, gain * q, measured, self.surface[index], *(gain * ratio for ratio in ratios)))
        return Batch(*(torch.tensor(np.array(part), dtype=torch.float32) for part in zip(*rows, strict=True)))


def _settled_ratio(passed: Floats, delta_t: Floats) -> float:
    """Days count by their gradient, so that a spell with none cannot make the ratio meaningless."""
    passed, delta_t = (x[: len(x) // DAY * DAY].reshape(-1, DAY).mean(1) for x in (passed, delta_t))
    return float(passed @ delta_t / (delta_t @ delta_t))


def _measured_steps(rng: np.random.Generator, end: int) -> Mask:
    measured, luck = np.ones(end, dtype=bool), rng.random()
    if luck < 0.04:
        measured = (np.arange(end) + rng.integers(DAY)) % DAY < rng.uniform(7, 15) * HOUR  # nights only
    elif luck < 0.16:
        for start in rng.integers(end, size=rng.integers(1, 4)):
            measured[start : start + int(log_uniform(rng, 1, end / 5))] = False
    elif luck < 0.45 and end > 3.2 * DAY:
        # The probes were up before the plate, or the plate left and came back.
        away = int(rng.integers(end - 2 * DAY))
        leaves = 0 if luck < 0.3 else int(rng.integers(DAY, end - away))
        measured[leaves : leaves + min(away, 3 * DAY if leaves == 0 else end)] = False
    return measured


def _soil(rng: np.random.Generator, readings: Floats, measured: Mask) -> None:
    """Add, in place, sensors still warm from the hand, clocks minutes apart, and a gap in the temperatures."""
    since_start = np.arange(readings.shape[1])
    if rng.random() < 0.2:
        readings[2] += rng.normal(0, log_uniform(rng, 1, 30)) * np.exp(-since_start / rng.uniform(0.3, 3))
    if rng.random() < 0.12:
        fading = np.exp(-since_start / rng.uniform(0.3, 3))
        readings[1] += rng.uniform(0, 0.8) ** 2 * (readings[0, 0] - readings[1, 0]) * fading
        readings[0] += rng.normal(0.3, 0.7) * fading
    if rng.random() < 0.1:
        readings[2] = np.interp(since_start + rng.normal(0, 0.6), since_start, readings[2])
    if rng.random() < 0.05:
        start = rng.integers(1, len(measured))
        gap = slice(start, min(start + int(log_uniform(rng, 2, 8 * HOUR)), len(measured)))
        readings[:2, gap], measured[gap] = np.nan, False
        readings[:2] = bridged(readings[0]), bridged(readings[1])
