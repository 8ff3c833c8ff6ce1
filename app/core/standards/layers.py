"""An element's layers: their resistance by ISO 6946, and the heat they store."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Flow = Literal["horizontal", "upward", "downward"]

RSI = 0.13  # m²·K/W, horizontal flow
RSE = 0.04
RSI_BY_FLOW: dict[Flow, float] = {"horizontal": RSI, "upward": 0.10, "downward": 0.17}


@dataclass(frozen=True)
class Layer:
    thickness: float  # m
    conductivity: float  # W/(m·K)
    heat_capacity: float  # ρ·cp, J/(m³·K)
    name: str = ""

    @property
    def resistance(self) -> float:
        return self.thickness / self.conductivity

    @property
    def capacity(self) -> float:
        """J/(m²·K)"""
        return self.thickness * self.heat_capacity


@dataclass(frozen=True)
class MassFactors:
    """The extra heat that passes the plate per kelvin of warming indoors (Fi) and outdoors (Fe), J/(m²·K)."""

    inner: float
    outer: float
    estimated: bool = False  # from the response fitted to the record, not from the layers

    @property
    def origin(self) -> str:
        return "estimated from the record" if self.estimated else "from the layers"


def mass_factors(layers: Sequence[Layer], rsi: float, rse: float) -> MassFactors:
    """ISO 9869-1's thermal mass factors, for layers listed from the room outward."""
    total = rsi + sum(layer.resistance for layer in layers) + rse
    inner = outer = 0.0
    before = rsi / total
    for layer in layers:
        within = layer.resistance / total
        after = 1 - before - within
        inner += layer.capacity * (after + within**2 / 3 - before * after)
        outer += layer.capacity * (within * (1 / 6 + (before + after) / 3) + before * after)
        before += within
    return MassFactors(inner, outer)
