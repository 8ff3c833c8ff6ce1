"""A channel in its role's SI unit, with what no sensor could read left out."""

import math
from collections.abc import Sequence

import numpy as np

from app.core.loggers.guards import line_list
from app.core.loggers.roles import Casting
from app.core.loggers.sources import ROLES, Question, Role
from app.core.loggers.table import Channel, Table
from app.core.loggers.units import (
    FLUX_UNITS,
    MICROVOLTS,
    TEMPERATURE_UNITS,
    to_celsius,
    to_kelvin_difference,
    to_watts_per_m2,
)
from app.core.record import Floats, Mask

_POSSIBLE_CELSIUS = (-80, 120)  # an open thermocouple reads −270 or over 1000
_HOTTEST_CELSIUS = 45  # as a median; above it, numbers with no unit may be °F
_COLDEST_KELVIN = 200


def units_for(role: Role) -> tuple[str, ...]:
    return FLUX_UNITS if role == "q" else TEMPERATURE_UNITS


def stated_unit(casting: Casting, role: Role) -> str | None:
    """The unit that the user or the file gives."""
    channel = casting.channels[role]
    thermocouple_type = channel.unit == "K" and role in ("t_in", "t_out") and (channel.mean or 0) < _COLDEST_KELVIN / 2
    return casting.source.choices.unit(role) or (None if thermocouple_type else channel.unit)


def unit_of(casting: Casting, role: Role, castings: Sequence[Casting]) -> str:
    """Asks where the unit is unstated and there is reason, in any of the files, to doubt the usual one."""
    channel, unit = casting.channels[role], stated_unit(casting, role)
    fahrenheit_about = any(stated_unit(other, role) == "°F" for other in castings for role in other.channels)
    if unit in units_for(role):
        return unit
    if unit is None:
        if role == "q":
            return "W/m²"
        typical = np.nanmedian(channel.values) if channel.mean is not None else 0
        if typical > _COLDEST_KELVIN:
            return "K"
        chosen = {casting.source.choices.unit(other) for other in casting.channels if other not in ("q", "delta_t")}
        if "°F" in chosen:  # a logger writes all its temperatures alike
            return "°F"
        if not fahrenheit_about and (typical <= _HOTTEST_CELSIUS or "°C" in chosen):
            return "K" if role == "delta_t" else "°C"
    reason = (
        f"{unit} is no unit of {ROLES[role]}."
        if unit
        else f"The file gives none, and its mean is {channel.mean or 0:.0f}."
    )
    options = [(option, option) for option in units_for(role)]
    raise Question(casting.source, f"What is the unit of “{channel.name}”? {reason}", f"{role}_unit", options)


def in_si(casting: Casting, role: Role, unit: str) -> tuple[Floats, list[str]]:
    """The values, and notes on them."""
    channel, sensitivity = casting.channels[role], casting.source.choices.sensitivity
    notes = [f"in “{channel.name}”, {note}" for note in channel.notes]
    if role == "q":
        if unit in MICROVOLTS:
            if not sensitivity or not 0 < sensitivity < math.inf:
                question = f"“{channel.name}” is in {unit}. What is the plate's sensitivity, in µV per W/m²?"
                raise Question(casting.source, f"{question} It is on the plate's certificate.", "sensitivity")
            notes.append(f"the plate's sensitivity was taken as {sensitivity:g} µV per W/m²")
        elif sensitivity and not stated_unit(casting, role):
            question = f"A sensitivity was given, but no unit for “{channel.name}”. What is it?"
            raise Question(casting.source, question, "q_unit", [(option, option) for option in FLUX_UNITS])
        return to_watts_per_m2(channel.values, unit, sensitivity), notes
    values = (to_kelvin_difference if role == "delta_t" else to_celsius)(channel.values, unit)
    if role != "delta_t":
        notes += [f"in “{channel.name}”, {note}" for note in impossible_notes(casting.table, channel, unit)]
    return np.where(_is_impossible(values), np.nan, values), notes


def impossible_notes(table: Table, channel: Channel, unit: str | None = None) -> list[str]:
    unit = unit or channel.unit
    if unit not in TEMPERATURE_UNITS or (unit == "K" and (channel.mean or 0) < _COLDEST_KELVIN):
        return []
    lines = table.lines[_is_impossible(to_celsius(channel.values, unit))]
    low, high = _POSSIBLE_CELSIUS
    return [f"values outside {low} to {high} °C never enter a record: {line_list(lines)}"] if len(lines) else []


def _is_impossible(celsius: Floats) -> Mask:
    return (celsius < _POSSIBLE_CELSIUS[0]) | (celsius > _POSSIBLE_CELSIUS[1])
