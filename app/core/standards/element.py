"""What the surveyor knows about the element and the sensors on it."""

from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from app.core.record import STEP, Floats, Mask, Record, Temperatures
from app.core.standards.layers import RSE, RSI_BY_FLOW, Flow, Layer, MassFactors, mass_factors
from app.core.standards.limits import LAYER_LIMITS, require_within
from app.core.standards.nights import NightHours, Site

Mass = Literal["heavy", "light"]
Ratio = TypeVar("Ratio", float, Floats)

LIGHT_UP_TO = 20e3  # J/(m²·K), ISO 9869-1
# Gumbarević et al., Energies 15(14) 5029: this close to the design value, a result is very good, or good.
DESIGN_BANDS = (0.10, 0.20)
DESIGN_U_RANGE = (0.01, 10.0)


@dataclass(frozen=True)
class SensorErrors:
    """As the data sheets state them. The defaults are those of Historic Scotland's Technical Paper 10."""

    flux_percent: float = 5.0
    temperature_k: float = 0.5  # each probe

    def __post_init__(self) -> None:
        require_within("The plate's error", self.flux_percent, 0, 50, "%")
        require_within("A probe's error", self.temperature_k, 0, 5, "K")


@dataclass(frozen=True)
class Element:
    mass: Mass | None = None  # None takes it from the layers, and is heavy without them
    flow: Flow = "horizontal"
    partition: bool = False  # indoors on both faces
    layers: tuple[Layer, ...] = ()  # from the room outward
    night: NightHours | None = None  # wins over the site's position
    site: Site | None = None
    typed_design_u: float | None = None  # wins over the layers
    errors: SensorErrors = SensorErrors()

    def __post_init__(self) -> None:
        for number, layer in enumerate(self.layers, 1):
            for name in ("thickness", "conductivity", "heat_capacity"):
                what = f"The {name.replace('_', ' ')} of layer {number}"
                require_within(what, getattr(layer, name), *LAYER_LIMITS[name])
        if self.typed_design_u is not None:
            require_within("The design U-value", self.typed_design_u, *DESIGN_U_RANGE, "W/(m²·K)")

    @property
    def capacity(self) -> float:
        """J/(m²·K)"""
        return sum(layer.capacity for layer in self.layers)

    @property
    def is_light(self) -> bool:
        if self.mass is None:
            return bool(self.layers) and self.capacity <= LIGHT_UP_TO
        return self.mass == "light"

    @property
    def films(self) -> tuple[float, float]:
        """The surface resistances of ISO 6946, inside and outside."""
        rsi = RSI_BY_FLOW[self.flow]
        return rsi, rsi if self.partition else RSE

    @property
    def design_u(self) -> float | None:
        if self.typed_design_u is None and self.layers:
            return 1 / (sum(self.films) + sum(layer.resistance for layer in self.layers))
        return self.typed_design_u

    def mass_factors(self, temperatures: Temperatures) -> MassFactors | None:
        """Fi and Fe between the two probes, or None without layers."""
        if not self.layers:
            return None
        return mass_factors(self.layers, *(self.films if temperatures == "air" else (0, 0)))

    def unmeasured_films(self, temperatures: Temperatures) -> float:
        """The resistance that lies outside the two probes."""
        return sum(self.films) if temperatures == "surface" else 0.0

    def air_to_air(self, ratio: Ratio, temperatures: Temperatures) -> Ratio:
        return ratio / (1 + ratio * self.unmeasured_films(temperatures))

    def u_from_ratio(self, ratio: float, temperatures: Temperatures) -> float | None:
        """The air-to-air U-value for a Σq/ΣΔT, or None where that is not a positive number."""
        return float(self.air_to_air(ratio, temperatures)) if 0 < ratio < np.inf else None

    def nights(self, record: Record) -> list[tuple[int, int]] | None:
        """The first step and the stop of each night, also where they lie outside the record."""
        clock = self.night or self.site
        if clock is None:
            return None
        # Rounded inward, so that no step holds any daylight.
        nights = [
            (-((record.start - night.start) // STEP), (night.end - record.start) // STEP)
            for night in clock.nights(record)
        ]
        return [(first, stop) for first, stop in nights if max(first, 0) < min(stop, len(record))]

    def night_steps(self, record: Record) -> Mask | None:
        """None where neither night hours nor the site's position were given."""
        nights = self.nights(record)
        return None if nights is None else record.within(record.span(*night) for night in nights)

    def usable_steps(self, record: Record) -> Mask:
        """The measured steps that may enter a U-value: for a light element, only those known to be at night."""
        if not self.is_light:
            return record.measured
        at_night = self.night_steps(record)
        return np.zeros(len(record), dtype=bool) if at_night is None else record.measured & at_night
