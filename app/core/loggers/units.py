"""Units as loggers spell them, and their conversion to SI."""

import re
import unicodedata

from app.core.record import Floats

TEMPERATURE_UNITS = ("°C", "°F", "K")
_WATTS_PER_M2 = {"W/m²": 1.0, "Btu/(h·ft²)": 3.154591, "mW/m²": 1e-3, "kW/m²": 1e3, "W/cm²": 1e4}
MICROVOLTS = {"µV": 1.0, "mV": 1e3, "V": 1e6}
FLUX_UNITS = (*_WATTS_PER_M2, *MICROVOLTS)

_PER_M2 = r"(?:\s*[/·*._]?\s*m\s*(?:\^?\s*[-−]?2|\ufffd)|/m\W?$|/sq\.? ?m)"
_DEGREES = r"(?:[°˚*\ufffd]|(?<![a-z])o|deg(?:rees?)?[ ._]?|grad )\s?"


def _lone(letter: str) -> str:
    """A single letter is a unit only where one is expected: "Probe C" and "Type K" state none."""
    return rf"^{letter}$|[(\[]\s*{letter}\s*[)\]]|(?:[_,/]\s*|(?:temp\w*|in|out|door|side) ){letter}$"


_SPELLINGS = {
    unit: re.compile(pattern)
    for unit, pattern in {
        "W/(m²·K)": r"w\s*/?\s*\(?m\^?-?2\s*[·*./]?\s*k\b",
        "mW/m²": rf"(?<![a-z])mw{_PER_M2}",
        "kW/m²": rf"(?<![a-z])kw{_PER_M2}",
        "W/cm²": r"(?<![a-z])w\s*/\s*cm\^?2",
        "W/m²": rf"(?<![a-z])w(?:atts?)?{_PER_M2}",
        "Btu/(h·ft²)": r"(?<![a-z])btu",
        "°C": rf"{_DEGREES}c(?![a-z])|celsius|centigrade|{_lone('c')}",
        "°F": rf"{_DEGREES}f(?![a-z])|fahrenheit|{_lone('f')}",
        "K": rf"{_DEGREES}k(?![a-z])|kelvin|{_lone('k')}",
        "µV": r"(?<![a-z])[μu\ufffd]v(?![a-z])|microvolt",
        "mV": r"(?<![a-z])mv(?![a-z])|millivolt",
        "V": rf"\bvolts?\b|{_lone('v')}|^vdc$|\(vdc\)|, v \(",
        "%": r"%",
    }.items()
}


def unit_in(text: str) -> str | None:
    """The unit that a heading, a cell or a sentence states, in this program's spelling."""
    plain = unicodedata.normalize("NFKC", text).lower().strip()
    return next((unit for unit, spelling in _SPELLINGS.items() if spelling.search(plain)), None)


def to_celsius(values: Floats, unit: str) -> Floats:
    return to_kelvin_difference(values - {"°C": 0.0, "°F": 32.0, "K": 273.15}[unit], unit)


def to_kelvin_difference(values: Floats, unit: str) -> Floats:
    return values / 1.8 if unit == "°F" else values


def to_watts_per_m2(values: Floats, unit: str, sensitivity: float | None) -> Floats:
    """A voltage needs the plate's sensitivity, in µV per W/m²."""
    if unit in MICROVOLTS:
        assert sensitivity
        return values * (MICROVOLTS[unit] / sensitivity)
    return values * _WATTS_PER_M2[unit]
