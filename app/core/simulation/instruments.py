"""What probes and plates make of the truth."""

import numpy as np

from app.core.record import STEPS_PER_HOUR, Floats
from app.core.simulation.signals import lagged, log_uniform, wander

HOUR = STEPS_PER_HOUR


def read_probe(rng: np.random.Generator, true: Floats, grade: float) -> Floats:
    """`grade` runs from 0, a fine thermocouple logged often, to 1, a boxed logger sampled once a step."""
    reading = lagged(true, 0.15 + grade * log_uniform(rng, 0.2, 4)) + rng.normal(0, 0.04 + 0.12 * grade)
    reading += rng.normal(0, 0.002 * 20**grade * rng.uniform(0.5, 1.5), len(true))
    resolution = rng.choice([0.02, 0.0625, 0.1, 0.25, 0.5], p=[0.25, 0.3, 0.35, 0.05, 0.05])
    return np.round(reading / resolution) * resolution if grade > 0.7 else reading


def read_plate(rng: np.random.Generator, true: Floats, stirred: Floats, mess: float) -> Floats:
    """`stirred` is 0 to 1: how much the heater moves the air over the plate. `mess` scales the noise."""
    length = len(true)
    reading = lagged(true, log_uniform(rng, 0.1, 1.2)) + rng.normal(0, 0.03)
    gusts = np.exp(rng.uniform(0, 0.8) * wander(rng, length, 6 * HOUR)) * (1 + rng.uniform(0, 2) * stirred)
    size = log_uniform(rng, 0.01, 0.25) + log_uniform(rng, 0.001, 0.025) * np.abs(true)
    reading += mess * size * gusts * wander(rng, length, log_uniform(rng, 0.2, 2))
    if rng.random() < 0.25 * mess:
        # People, lamps and patches of sun.
        touches = (rng.random(length) < log_uniform(rng, 5e-4, 1e-2)) * rng.normal(0.5, 1, length)
        reading += log_uniform(rng, 1, 10) * lagged(touches, rng.uniform(0.3, 3))
    return reading
