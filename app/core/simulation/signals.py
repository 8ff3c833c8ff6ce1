"""Building blocks for simulated weather, rooms and sensors."""

import numpy as np
from scipy.signal import lfilter

from app.core.record import Floats


def lagged(values: Floats, steps: float) -> Floats:
    """A first-order lag with a time constant of `steps`, settled at the first value."""
    keep = np.exp(-1 / steps)
    return values[0] + lfilter([1 - keep], [1, -keep], values - values[0])


def wander(rng: np.random.Generator, length: int, steps: float) -> Floats:
    """Stationary noise of unit variance that forgets itself over `steps`."""
    keep = np.exp(-1 / steps)
    return lfilter([np.sqrt(1 - keep**2)], [1, -keep], rng.standard_normal(length), zi=[keep * rng.normal()])[0]


def daily_wave(hours: Floats, peak_hour: float) -> Floats:
    return np.cos(2 * np.pi * (hours - peak_hour) / 24)


def daylight(hours: Floats, day_length_h: float) -> Floats:
    """The sun's arc: 1 at noon, 0 from sunset to sunrise."""
    horizon = np.cos(np.pi * day_length_h / 24)
    return np.maximum(daily_wave(hours, 12) - horizon, 0) / (1 - horizon)


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))
