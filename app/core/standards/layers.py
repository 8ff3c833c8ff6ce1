"""An element's layers, and its resistance by ISO 6946."""

from dataclasses import dataclass

RSI = 0.13  # m²·K/W, horizontal flow
RSE = 0.04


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
