from app.core.errors import InputError


def require_within(what: str, value: float, low: float, high: float, unit: str) -> None:
    """Refuse a typed value that cannot be right, NaN included."""
    if not low <= value <= high:
        raise InputError(f"{what} is {value:g} {unit}. Give a value from {low:g} to {high:g} {unit}.")
