"""What typed values can be."""

from app.core.errors import InputError

# From a foil to a castle wall, from a vacuum panel to copper, from air to water.
LAYER_LIMITS = {
    "thickness": (1e-5, 3.0, "m"),
    "conductivity": (0.002, 400.0, "W/(m·K)"),
    "density": (0.5, 12e3, "kg/m³"),
    "specific_heat": (100.0, 5e3, "J/(kg·K)"),
    "heat_capacity": (500.0, 5e6, "J/(m³·K)"),
}


def require_within(what: str, value: float, low: float, high: float, unit: str) -> None:
    """Refuse a typed value that cannot be right, NaN included."""
    if not low <= value <= high:
        raise InputError(f"{what} is {value:g} {unit}. Give a value from {low:g} to {high:g} {unit}.")
