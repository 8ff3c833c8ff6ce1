"""Display in SI or imperial units. Everything inside is SI."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from app.core.record import Floats

Units = Literal["si", "imperial"]
Quantity = Literal["u", "r", "q", "temperature", "delta_t", "thickness", "conductivity", "heat_capacity", "capacity"]
Value = TypeVar("Value", float, Floats)

BTU_J = 1055.05585262  # International Table
FOOT_M = 0.3048
INCH_M = 0.0254
FAHRENHEIT_K = 5 / 9
_BTU_FLUX = BTU_J / 3600 / FOOT_M**2
_BTU_U = _BTU_FLUX / FAHRENHEIT_K


@dataclass(frozen=True)
class Unit:
    symbol: str
    decimals: int
    size: float = 1.0  # in SI
    zero: float = 0.0  # what it reads at the SI zero


_UNITS: dict[Quantity, tuple[Unit, Unit]] = {
    "u": (Unit("W/(m²·K)", 2), Unit("Btu/(h·ft²·°F)", 3, _BTU_U)),
    "r": (Unit("m²·K/W", 3), Unit("h·ft²·°F/Btu", 2, 1 / _BTU_U)),
    "q": (Unit("W/m²", 1), Unit("Btu/(h·ft²)", 2, _BTU_FLUX)),
    "temperature": (Unit("°C", 1), Unit("°F", 1, FAHRENHEIT_K, 32)),
    "delta_t": (Unit("K", 1), Unit("°F", 1, FAHRENHEIT_K)),
    "thickness": (Unit("mm", 1, 1e-3), Unit("in", 2, INCH_M)),
    "conductivity": (Unit("W/(m·K)", 3), Unit("Btu·in/(h·ft²·°F)", 3, _BTU_U * INCH_M)),
    "heat_capacity": (Unit("kJ/(m³·K)", 1, 1e3), Unit("Btu/(ft³·°F)", 3, BTU_J / FOOT_M**3 / FAHRENHEIT_K)),
    "capacity": (Unit("kJ/(m²·K)", 1, 1e3), Unit("Btu/(ft²·°F)", 2, BTU_J / FOOT_M**2 / FAHRENHEIT_K)),
}


def unit_of(quantity: Quantity, units: Units = "si") -> Unit:
    si, imperial = _UNITS[quantity]
    return si if units == "si" else imperial


def from_si(value: Value, quantity: Quantity, units: Units = "si") -> Value:
    unit = unit_of(quantity, units)
    return value / unit.size + unit.zero


def to_si(value: Value, quantity: Quantity, units: Units = "si") -> Value:
    unit = unit_of(quantity, units)
    return (value - unit.zero) * unit.size


def format_number(value: float | None, quantity: Quantity, units: Units = "si") -> str:
    """Rounded for display, without the unit; a dash where there is no value."""
    if value is None:
        return "–"
    return f"{from_si(value, quantity, units):z.{unit_of(quantity, units).decimals}f}".replace("-", "−")


def format_value(value: float | None, quantity: Quantity, units: Units = "si") -> str:
    number = format_number(value, quantity, units)
    return number if value is None else f"{number} {unit_of(quantity, units).symbol}"
