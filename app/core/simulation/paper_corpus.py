"""The TCN paper's synthetic corpus (its section 2.4). It names no archetypes or weather profiles; these are ours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from app.core.record import STEP, Floats, Record
from app.core.simulation.conduction import Chain, Conduction
from app.core.simulation.materials import Stack, draw_layers
from app.core.simulation.signals import daily_wave, daylight, log_uniform, wander
from app.core.standards.layers import RSE, RSI, Layer

SERIES = 1200
SEED = 42
U_RANGE = (0.123, 2.436)
RUN_IN_H = 96

ARCHETYPES: dict[str, Stack] = {
    "solid brick": [("plaster", 10, 25), ("brick", 150, 450), ("render", 10, 30)],
    "stone": [("plaster", 15, 35), ("stone", 300, 600), ("render", 15, 35)],
    "cavity": [("plaster", 10, 20), ("hollow block", 90, 150), ("cavity", 40, 60), ("brick", 100, 120)],
    "insulated outside": [("plaster", 10, 20), ("concrete", 140, 250), ("insulation", 40, 220), ("render", 5, 15)],
    "insulated inside": [("plasterboard", 10, 25), ("insulation", 25, 120), ("brick", 200, 380), ("render", 10, 25)],
    "timber frame": [
        ("plasterboard", 10, 25),
        ("timber", 9, 18),
        ("insulation", 80, 260),
        ("cavity", 25, 50),
        ("timber", 18, 25),
    ],
}


@dataclass(frozen=True)
class WeatherProfile:
    base: tuple[float, float]  # °C
    daily_swing: tuple[float, float]  # K
    fronts: float  # K, standard deviation
    solar: tuple[float, float]  # W/m²


WEATHER = {
    "cold and steady": WeatherProfile((-10, 2), (1, 4), 1.5, (0, 120)),
    "overcast winter": WeatherProfile((0, 9), (0.5, 3), 2.0, (0, 60)),
    "passing fronts": WeatherProfile((-4, 12), (1.5, 5), 4.0, (20, 180)),
    "clear spring": WeatherProfile((4, 15), (4, 8), 2.0, (120, 280)),
    "mild": WeatherProfile((13, 22), (2, 7), 1.5, (60, 280)),
}


@dataclass(frozen=True, eq=False)
class Series:
    archetype: str
    weather: str
    u: float
    readings: pd.DataFrame  # t_in, t_out and q by time, at 5, 10 or 15 min

    def on_grid(self) -> Record:
        grid = self.readings.resample("5min").interpolate().resample(STEP).mean()
        return Record(grid.index[0], *(grid[name].to_numpy() for name in ("t_in", "t_out", "q")))


def two_nodes(layers: Sequence[Layer]) -> Chain:
    """Each half of the heat capacity, lumped at its own centre."""
    resistance = RSI + np.cumsum([0, *(layer.resistance for layer in layers)])
    capacity = np.cumsum([0, *(layer.capacity for layer in layers)])
    centres = np.interp(np.array([0.25, 0.75]) * capacity[-1], capacity, resistance)
    return Chain(np.diff([0, *centres, resistance[-1] + RSE]), np.full(2, capacity[-1] / 2))


def simulate_series(identifier: int, seed: int = SEED) -> Series:
    rng = np.random.default_rng([seed, identifier])
    archetype, weather = str(rng.choice(list(ARCHETYPES))), str(rng.choice(list(WEATHER)))
    while not U_RANGE[0] <= (chain := two_nodes(draw_layers(rng, ARCHETYPES[archetype]))).u <= U_RANGE[1]:
        pass
    minutes = int(rng.choice([5, 10, 15]))
    per_hour = 60 // minutes
    kept = int(rng.integers(144, 289)) * per_hour
    start_hour = int(rng.integers(24))
    hours = start_hour + np.arange(-RUN_IN_H * per_hour, kept) / per_hour
    t_in, t_out, solar = _conditions(rng, WEATHER[weather], hours, per_hour)
    sol_air = t_out + rng.uniform(0.3, 0.8) * solar * RSE
    q = Conduction(chain, minutes * 60, len(hours)).fluxes(t_in, sol_air)[0][-kept:]

    # Drawn on a log scale, or noise and drift would bury the few W/m² of most insulated walls.
    drift = rng.choice([-1, 1]) * log_uniform(rng, 0.0005, 0.035) * np.arange(kept) / per_hour
    q = q + rng.normal(0, log_uniform(rng, 0.03, 2.8), kept) + rng.uniform(-0.5, 0.5) + drift
    noise_in, noise_out = rng.normal(0, rng.uniform(0.02, 0.20), (2, kept))
    times = pd.date_range(pd.Timestamp(2026, 1, 1, start_hour), periods=kept, freq=f"{minutes}min", name="time")
    readings = pd.DataFrame({"t_in": t_in[-kept:] + noise_in, "t_out": t_out[-kept:] + noise_out, "q": q}, times)
    return Series(archetype, weather, chain.u, readings)


def _conditions(
    rng: np.random.Generator, profile: WeatherProfile, hours: Floats, per_hour: int
) -> tuple[Floats, Floats, Floats]:
    length = len(hours)
    t_in = rng.uniform(17, 24) + rng.uniform(0.1, 1.5) * daily_wave(hours, rng.uniform(14, 21))
    t_in += rng.uniform(0.1, 0.6) * wander(rng, length, 12 * per_hour)
    t_out = rng.uniform(*profile.base) + rng.uniform(*profile.daily_swing) * daily_wave(hours, 15)
    t_out += profile.fronts * wander(rng, length, 48 * per_hour)
    clear = np.clip(0.7 + 0.3 * wander(rng, length, 10 * per_hour), 0, 1)
    return t_in, t_out, rng.uniform(*profile.solar) * daylight(hours, rng.uniform(8, 14)) * clear
