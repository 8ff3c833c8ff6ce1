"""Common building materials. The values are typical ones, and were not checked against their sources' text."""

import csv
from dataclasses import dataclass
from functools import cache

import numpy as np

from app.core.paths import RESOURCES
from app.core.standards.layers import Flow, Layer

AIR_GAP = "Air gap, unventilated"
AIR_HEAT_CAPACITY = 1.23 * 1008
# ISO 6946 (recalled): the resistance of an air layer between ordinary surfaces, by its thickness in mm.
_AIR_GAP_MM = (0, 5, 7, 10, 15, 25, 50, 100, 300)
_AIR_GAP_R: dict[Flow, tuple[float, ...]] = {
    "upward": (0, 0.11, 0.13, 0.15, 0.16, 0.16, 0.16, 0.16, 0.16),
    "horizontal": (0, 0.11, 0.13, 0.15, 0.17, 0.18, 0.18, 0.18, 0.18),
    "downward": (0, 0.11, 0.13, 0.15, 0.17, 0.19, 0.21, 0.22, 0.23),
}


@dataclass(frozen=True)
class Material:
    name: str
    conductivity: float | None  # None for an air gap, whose resistance is not in proportion to its thickness
    heat_capacity: float
    source: str

    def layer(self, thickness: float, flow: Flow) -> Layer:
        conductivity = self.conductivity or thickness / float(np.interp(1e3 * thickness, _AIR_GAP_MM, _AIR_GAP_R[flow]))
        return Layer(thickness, conductivity, self.heat_capacity, self.name)


@cache
def materials() -> tuple[Material, ...]:
    rows = csv.DictReader((RESOURCES / "materials.csv").read_text(encoding="utf-8").splitlines())
    solids = [
        Material(
            row["name"], float(row["conductivity"]), float(row["density"]) * float(row["specific_heat"]), row["source"]
        )
        for row in rows
    ]
    return (*solids, Material(AIR_GAP, None, AIR_HEAT_CAPACITY, "ISO 6946 (recalled)"))


def find_material(name: str) -> Material | None:
    wanted = " ".join(name.casefold().split())
    return next((material for material in materials() if material.name.casefold() == wanted), None)
