"""What the far side of an element meets: the open air, a climate chamber or an unheated space."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from app.core.record import STEPS_PER_HOUR, Floats
from app.core.simulation.signals import daylight, lagged, log_uniform, wander

HOUR = STEPS_PER_HOUR


@dataclass(frozen=True, eq=False)
class Weather:
    hours: Floats  # solar time
    air: Floats  # °C
    clear: Floats  # 0 overcast to 1 cloudless; 0 throughout where there is no sky
    day_length_h: float
    wind: Floats  # the outer film's departure from its mean conductance, as a share

    def sun_on_a_face(self, rng: np.random.Generator) -> Floats:
        """From 0 to about 1, on a face of random orientation with a random horizon."""
        facing = daylight(self.hours - rng.uniform(-4, 4), rng.uniform(3, 14))
        height = daylight(self.hours, self.day_length_h)
        return self.clear * facing * np.sqrt(height) + 0.12 * height


def draw_weather(rng: np.random.Generator, hours: Floats) -> Weather:
    hot = rng.random() < 0.13
    base = rng.uniform(26, 36) if hot else rng.triangular(-12, 7, 18)
    if rng.random() < 0.13:
        return _chamber(rng, hours, base)
    length = len(hours)
    day_length_h = rng.uniform(12, 15) if hot else float(np.clip(rng.normal(9 + base / 4, 1.2), 6, 15))
    cloud = wander(rng, length, log_uniform(rng, 10, 50) * HOUR)
    clear = expit(rng.normal(0, 1) + 2 * cloud + rng.uniform(0.2, 1) * wander(rng, length, rng.uniform(1, 6)))
    warming = daylight(hours, day_length_h) * (0.2 + 0.8 * clear)
    warming -= daylight(hours, day_length_h).mean() * (0.2 + 0.8 * clear)
    air = base + rng.uniform(5, 27) * lagged(warming, rng.uniform(0.7, 4.5) * HOUR)
    air += rng.uniform(1.2, 4.5) * lagged(wander(rng, length, log_uniform(rng, 30, 160) * HOUR), 4 * HOUR)
    air += rng.uniform(0.1, 0.8) * lagged(wander(rng, length, 3 * HOUR), 2)
    air += log_uniform(rng, 0.03, 0.4) * (0.5 + 2 * clear * daylight(hours, day_length_h)) * wander(rng, length, 1.5)
    fronts = (rng.random(length) < 1 / (120 * HOUR)) * rng.normal(0, 4, length)
    air += lagged(np.cumsum(fronts) - lagged(np.cumsum(fronts), 60 * HOUR), rng.uniform(0.5, 4) * HOUR)
    if rng.random() < 0.07:
        sheltered = rng.uniform(0.5, 0.9) * (lagged(air, log_uniform(rng, 2, 30) * HOUR) - 20) + 20
        return Weather(hours, sheltered, np.zeros(length), 0.01, np.zeros(length))
    wind = rng.uniform(0.1, 0.5) * np.tanh(wander(rng, length, log_uniform(rng, 3, 30) * HOUR))
    return Weather(hours, air, clear, day_length_h, wind)


def _chamber(rng: np.random.Generator, hours: Floats, base: float) -> Weather:
    """A programmed cycle, often not quite a day long, switched on shortly before the record starts."""
    length = len(hours)
    period = 24 if rng.random() < 0.4 else rng.uniform(16, 32)
    wave = np.sin(2 * np.pi * (hours / period + rng.random()))
    shape = [wave, np.arcsin(wave) * 2 / np.pi, np.tanh(4 * wave), 0 * wave][rng.choice(4, p=[0.35, 0.35, 0.15, 0.15])]
    air = base + rng.uniform(2, 8) * shape + log_uniform(rng, 0.05, 1) * wander(rng, length, 30 * HOUR)
    air = lagged(np.where(hours < rng.uniform(-72, 12), 21, air), rng.uniform(1, 8))
    air += log_uniform(rng, 0.03, 0.7) * wander(rng, length, rng.uniform(0.5, 4))
    return Weather(hours, air, np.zeros(length), 0.01, np.zeros(length))
