"""Simulated measurements on layered elements of known U."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from app.core.record import SIMULATED_NOTE, STEP_S, STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Record, Temperatures
from app.core.simulation.conduction import Conduction, slice_layers
from app.core.simulation.elements import draw_element
from app.core.simulation.instruments import read_plate, read_probe
from app.core.simulation.rooms import Room, draw_room
from app.core.simulation.signals import lagged, log_uniform, wander
from app.core.simulation.weather import Weather, draw_weather
from app.core.standards.layers import RSE, RSI, Layer

HOUR = STEPS_PER_HOUR
RUN_IN_DAYS = 8


@dataclass(frozen=True, eq=False)
class Case:
    record: Record
    kind: str
    layers: tuple[Layer, ...]
    u: float  # air to air, with the films that this element has
    steady_ratio: float  # q/ΔT under a held ΔT: `u` for air temperatures, the conductance for surface ones
    stored: Floats  # W/m²: the part of the record's flux that goes into the element's mass, or comes out of it


def simulate_case(
    seed: int, days: float, kind: str | None = None, perfect_sensors: bool = False, temperatures: Temperatures = "air"
) -> Case:
    """With `perfect_sensors`, the probes read exactly the temperatures that drive the element."""
    rng = np.random.default_rng(seed)
    kind, layers = draw_element(rng, kind)
    start_hour, run_in = int(rng.integers(8, 19)), RUN_IN_DAYS * STEPS_PER_DAY
    hours = start_hour + np.arange(-run_in, round(days * STEPS_PER_DAY)) / HOUR
    weather = draw_weather(rng, hours)
    room = draw_room(rng, weather)
    rsi, rse = RSI * np.exp(rng.normal(0.08, 0.22)), RSE * np.exp(rng.normal(0.2, 0.35))
    chain = slice_layers(layers, rsi, rse)
    conduction = Conduction(chain, STEP_S, len(hours))

    # Sites are tidy or messy as a whole: drawn one by one, some nuisance would be large nearly everywhere.
    mess = log_uniform(rng, 0.15, 1.8)
    inside, outside = _room_side(rng, room, weather, mess), _far_side(rng, weather, kind, rse)
    q, q_outer = conduction.fluxes(inside, outside)
    if not perfect_sensors:
        draught = _draught(rng, room, q, mess)
        steady_inside, steady_outside = inside, outside
        for _ in range(2):
            # A film that conducts more acts as a larger temperature difference across the usual film.
            inside, outside = steady_inside + draught * q * rsi, steady_outside - weather.wind * q_outer * rse
            q, q_outer = conduction.fluxes(inside, outside)

    t_si, t_se = inside - q * rsi, outside + q_outer * rse
    t_in, t_out = (t_si, t_se) if temperatures == "surface" else (inside, outside)
    stored = q - chain.u * (inside - outside)
    if not perfect_sensors:
        sideways = _sideways(rng, conduction, chain.u, inside) * (kind != "glazing")
        q, stored = q + sideways, stored + sideways
        if temperatures == "air":
            t_in, t_out = _indoor_probe(rng, room, t_si, mess), _outdoor_probe(rng, weather, t_se)
        grade = min(rng.random() * (0.6 + 0.5 * mess), 1)
        t_in, t_out = read_probe(rng, t_in, grade), read_probe(rng, t_out, grade)
        q = read_plate(rng, _disturbed(rng, q, weather, kind, mess), np.abs(room.power), mess)

    start = pd.Timestamp(2026, 1, 12, start_hour)
    record = Record(start, t_in[run_in:], t_out[run_in:], q[run_in:], temperatures, (SIMULATED_NOTE,))
    steady_ratio = chain.u if temperatures == "air" else 1 / sum(layer.resistance for layer in layers)
    return Case(record, kind, layers, chain.u, steady_ratio, stored[run_in:])


def _room_side(rng: np.random.Generator, room: Room, weather: Weather, mess: float) -> Floats:
    length = len(room.air)
    unseen = log_uniform(rng, 0.003, 0.12) * wander(rng, length, log_uniform(rng, 0.5, 6) * HOUR)
    unseen += log_uniform(rng, 0.003, 0.15) * wander(rng, length, log_uniform(rng, 10, 100) * HOUR)
    if rng.random() < 0.25:
        # Sun through a window, or a radiator, in the wall's sight.
        unseen += log_uniform(rng, 0.1, 2) * weather.sun_on_a_face(rng) * (rng.random() < 0.7)
        unseen += log_uniform(rng, 0.05, 1) * (room.power - room.power.mean()) * (rng.random() < 0.5)
    # The air by the wall, and the surfaces in its sight, follow the room at their own pace.
    behind = rng.uniform(0, 0.6) ** 2 * (lagged(room.air, log_uniform(rng, 1, 50) * HOUR) - room.air)
    return room.air + rng.uniform(0.1, 0.65) * (room.radiant - room.air) + behind + mess * unseen


def _far_side(rng: np.random.Generator, weather: Weather, kind: str, rse: float) -> Floats:
    """The sol-air temperature. Most surveyors pick a shaded face, and glazing is measured only in shade."""
    sunny = kind != "glazing" and rng.random() < (0.7 if kind == "roof" else 0.4)
    absorbed = rng.uniform(50, 400) if sunny else rng.uniform(0, 50)
    to_the_sky = rng.uniform(0, 60 if kind == "roof" else 25)
    return weather.air + min(rse, 0.06) * (absorbed * weather.sun_on_a_face(rng) - to_the_sky * weather.clear)


def _draught(rng: np.random.Generator, room: Room, q: Floats, mess: float) -> Floats:
    """The inner film's departure from its mean conductance, as a share."""
    buoyancy = (np.abs(q) + 1) ** 0.3
    change = rng.uniform(0, 0.5) * (buoyancy / buoyancy.mean() - 1)
    change += rng.uniform(0, 0.7) ** 2 * (np.abs(room.power) - np.abs(room.power).mean())
    change += log_uniform(rng, 0.01, 0.12) * wander(rng, len(q), log_uniform(rng, 1, 30) * HOUR)
    return np.clip(mess * change, -0.5, 0.5)


def _sideways(rng: np.random.Generator, conduction: Conduction, u: float, inside: Floats) -> Floats:
    """Floors, partitions, studs and moisture add to, or take from, the heat that the plate's spot stores slowly."""
    stored = conduction.fluxes(inside, np.zeros(len(inside)))[0] - u * inside
    return rng.normal(0.12, 0.22) * lagged(stored, log_uniform(rng, 3, 60) * HOUR)


def _disturbed(rng: np.random.Generator, q: Floats, weather: Weather, kind: str, mess: float) -> Floats:
    """What conduction leaves out: moisture, wind in the insulation, and daylight on a plate fixed to glass."""
    change = log_uniform(rng, 0.001, 0.03) * wander(rng, len(q), log_uniform(rng, 10, 100) * HOUR)
    change += rng.uniform(0, 0.25) * (rng.random() < 0.15) * lagged(weather.wind, 2 * HOUR)
    daylight = log_uniform(rng, 0.5, 40) * weather.sun_on_a_face(rng) if kind == "glazing" else 0
    return q + mess * change * lagged(q, 12 * HOUR) - daylight


def _indoor_probe(rng: np.random.Generator, room: Room, t_si: Floats, mess: float) -> Floats:
    """It feels the radiant field, its own mount and the wall's boundary layer, and may hang in warmer air."""
    reading = room.air + rng.uniform(0, 0.6) * (room.radiant - room.air)
    reading += rng.uniform(0, 0.6) ** 2 * (lagged(reading, log_uniform(rng, 0.5, 20) * HOUR) - reading)
    reading += rng.uniform(0, 0.7) ** 2 * (t_si - reading) * (rng.random() < 0.4)
    reading += rng.normal(0, mess * log_uniform(rng, 0.03, 0.4))
    return reading + rng.normal(0, mess * log_uniform(rng, 0.03, 0.8)) * lagged(room.power, rng.uniform(0.5, 4))


def _outdoor_probe(rng: np.random.Generator, weather: Weather, t_se: Floats) -> Floats:
    """It may hang against the wall, at a weather station some way off, or in the sun."""
    reading = weather.air + rng.uniform(0, 0.7) ** 2 * (t_se - weather.air)
    reading += log_uniform(rng, 0.02, 0.7) * wander(rng, len(reading), log_uniform(rng, 0.5, 12) * HOUR)
    return reading + log_uniform(rng, 0.1, 7) * (rng.random() < 0.6) * weather.sun_on_a_face(rng)
