"""Ranges of building materials for the simulators, wide enough to cover old and new stock."""

from collections.abc import Sequence

import numpy as np

from app.core.standards.layers import Layer

# Conductivity in W/(m·K), then ρ·cp in MJ/(m³·K).
RANGES = {
    "plaster": ((0.4, 0.9), (1.0, 1.7)),
    "plasterboard": ((0.19, 0.27), (0.7, 1.0)),
    "render": ((0.6, 1.1), (1.3, 1.8)),
    "brick": ((0.5, 1.0), (1.2, 1.7)),
    "hollow block": ((0.14, 0.55), (0.6, 1.2)),
    "aerated block": ((0.10, 0.22), (0.35, 0.75)),
    "concrete": ((1.2, 2.4), (1.9, 2.5)),
    "stone": ((0.9, 2.3), (1.6, 2.4)),
    "timber": ((0.11, 0.16), (0.65, 1.0)),
    "insulation": ((0.023, 0.045), (0.015, 0.06)),
    "wood fibre": ((0.038, 0.06), (0.1, 0.35)),
    "cavity": ((0.2, 0.35), (0.0012, 0.0013)),
    "glass": ((0.95, 1.05), (1.8, 2.0)),
    "gas": ((0.02, 0.09), (0.0012, 0.0013)),
}

# Material, then the least and the greatest thickness in mm; from the room outward.
Stack = Sequence[tuple[str, float, float]]


def draw_layers(rng: np.random.Generator, stack: Stack) -> tuple[Layer, ...]:
    return tuple(
        Layer(rng.uniform(thin, thick) / 1e3, rng.uniform(*RANGES[name][0]), rng.uniform(*RANGES[name][1]) * 1e6, name)
        for name, thin, thick in stack
    )
