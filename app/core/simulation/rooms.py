"""The room: its heating, its occupants, and the radiant temperature that an air probe misses."""

import math
from dataclasses import dataclass

import numpy as np

from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats
from app.core.simulation.signals import lagged, log_uniform, wander
from app.core.simulation.weather import Weather

HOUR = STEPS_PER_HOUR
CONTROLS = {"thermostat": 0.28, "timer": 0.30, "by hand": 0.12, "none": 0.12, "shared": 0.18}


@dataclass(frozen=True, eq=False)
class Room:
    air: Floats  # °C
    radiant: Floats  # °C, of the other surfaces
    power: Floats  # the heater's output, 0 to 1


def draw_room(rng: np.random.Generator, weather: Weather) -> Room:
    length = len(weather.hours)
    control = rng.choice(list(CONTROLS), p=list(CONTROLS.values()))
    sun = log_uniform(rng, 0.1, 5) * weather.sun_on_a_face(rng)
    gains = sun + log_uniform(rng, 0.05, 1.5) * _occupied(rng, weather.hours) + _airings(rng, weather)
    gains += log_uniform(rng, 0.02, 0.4) * wander(rng, length, log_uniform(rng, 1, 15) * HOUR)
    air, mass, power = _heat(rng, weather.air, gains, _set_point(rng, weather.hours, control), control)
    air += log_uniform(rng, 0.003, 0.08) * wander(rng, length, rng.uniform(0.5, 5))
    radiant = mass + rng.uniform(0.1, 0.8) * lagged(air - mass, log_uniform(rng, 0.5, 12))
    radiant += rng.uniform(0, 0.5) * sun + rng.uniform(0, 0.8) ** 2 * (power - power.mean())
    return Room(air, radiant, power)


def _occupied(rng: np.random.Generator, hours: Floats) -> Floats:
    """1 during one or two daily spells, whose times slip from day to day."""
    day = ((hours - hours[0]) // 24).astype(int)
    days, slip = day[-1] + 1, rng.choice([0, 0.5, 2])
    spells = [(7, rng.uniform(8, 16))] if rng.random() < 0.6 else [(6, rng.uniform(1, 3)), (17, rng.uniform(3, 7))]
    on = np.zeros(len(hours), dtype=bool)
    for start, duration in spells:
        starts, durations = rng.normal([[start + rng.normal(0, 1.5)], [duration]], slip, (2, days))
        on |= (hours - starts[day]) % 24 < durations[day]
    return (on & (rng.random(days) > rng.choice([0, 0.1, 0.3]))[day]).astype(float)


def _airings(rng: np.random.Generator, weather: Weather) -> Floats:
    """Open windows and doors, as a pull on the air temperature in K."""
    length = len(weather.hours)
    pull = np.zeros(length)
    for start in rng.integers(length, size=rng.poisson(rng.choice([0, 0.2, 1]) * length / STEPS_PER_DAY)):
        pull[start : start + int(log_uniform(rng, 1, 24))] = log_uniform(rng, 0.02, 0.3)
    return pull * (weather.air - 21)


def _set_point(rng: np.random.Generator, hours: Floats, control: str) -> Floats:
    length = len(hours)
    target = np.full(length, rng.uniform(17, 24) if rng.random() < 0.88 else rng.uniform(24, 31))
    if control == "timer":
        target -= rng.uniform(1.5, 10) * (1 - _occupied(rng, hours))
    elif control == "by hand":
        target -= 12 * (wander(rng, length, log_uniform(rng, 3, 40) * HOUR) > rng.normal(0, 0.5))
    if rng.random() < 0.4:
        changes = [0, 0, rng.normal(0, 2), rng.normal(-2, 4), -20]
        # Holidays, new tenants, and heating turned up for the test itself.
        for start in [*rng.integers(length, size=1 + length // 2500), np.searchsorted(hours, rng.uniform(-72, 12))]:
            target[max(start - int(rng.uniform(24, 240) * HOUR), 0) : start] += rng.choice(changes)
    return np.maximum(target, 6)


def _heat(
    rng: np.random.Generator, outside: Floats, gains: Floats, target: Floats, control: str
) -> tuple[Floats, Floats, Floats]:
    """Two nodes: the air rides above the room's mass by what the heater and the gains put in."""
    emitter, mixing = (-math.expm1(-1 / log_uniform(rng, *steps)) for steps in ((1, 9), (0.5, 5)))
    charging = 1 / (log_uniform(rng, 3, 30) * HOUR)
    losing = charging * log_uniform(rng, 0.02, 0.25)
    neighbours = charging * log_uniform(rng, 0.02, 0.6)
    next_door = (
        np.percentile(target, 70) + rng.normal(-1, 1.5) + rng.uniform(0.3, 1.5) * wander(rng, len(gains), 100 * HOUR)
    )
    if control == "shared":
        # No heater of its own: the room floats with the building round it.
        neighbours, losing = charging * rng.uniform(0.3, 1), losing * rng.uniform(0, 0.4)
    load = losing / charging * abs(float(target.max() - outside.mean()))
    lift = 0.0 if control in ("none", "shared") else (load + 1) * rng.uniform(1.1, 3)
    lowest = -1.0 if outside.mean() > 22 else 0.0
    band = log_uniform(rng, 0.1, 2.5)
    on_off, exact = (style := rng.random()) < 0.25, style > 0.85

    mass = air = float(target[0] + next_door[0]) / 2
    rise = power = demand = 0.0
    steps: list[float] = []
    for t_out, gain, wanted, beside in zip(*(a.tolist() for a in (outside, gains, target, next_door)), strict=True):
        short = wanted - air
        if exact and lift:
            # A fan heater under tight control supplies just what holds the set point.
            demand, emitter = (rise + (wanted - mass - rise) / mixing - gain) / lift, 1.0
        elif not on_off:
            demand = 0.3 + short / (band + 0.25 * lift)
        elif abs(short) > band / 4:
            demand = 1.0 if short > 0 else lowest
        power += emitter * ((1.0 if demand > 1 else lowest if demand < lowest else demand) - power)
        rise += mixing * (lift * power + gain - rise)
        air = mass + rise
        steps += air, mass, power
        mass += charging * rise + losing * (t_out - mass) + neighbours * (beside - mass)
    airs, masses, powers = np.array(steps).reshape(-1, 3).T
    return airs, masses, powers * (lift > 0)
