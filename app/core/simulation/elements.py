"""Layered elements of every common kind."""

import numpy as np

from app.core.simulation.materials import Stack, draw_layers
from app.core.standards.layers import Layer

_PLASTER, _BOARD, _RENDER = ("plaster", 8, 30), ("plasterboard", 9, 25), ("render", 5, 30)
_PANE = ("glass", 3, 8)

# Each kind has one or more build-ups.
KINDS: dict[str, list[Stack]] = {
    "solid masonry": [
        [_PLASTER, ("brick", 110, 600), _RENDER],
        [_PLASTER, ("brick", 200, 400)],
        [_PLASTER, ("stone", 300, 800)],
        [_BOARD, ("cavity", 20, 50), ("stone", 300, 700)],
        [("concrete", 90, 300)],
    ],
    "cavity wall": [
        [_PLASTER, ("brick", 100, 200), ("cavity", 40, 70), ("brick", 100, 120)],
        [_PLASTER, ("brick", 100, 200), ("insulation", 30, 150), ("brick", 100, 120)],
        [_BOARD, ("cavity", 10, 30), ("aerated block", 100, 150), ("insulation", 40, 150), ("brick", 100, 120)],
    ],
    "insulated outside": [
        [_PLASTER, ("hollow block", 190, 400), ("insulation", 40, 240), _RENDER],
        [_PLASTER, ("brick", 150, 480), ("insulation", 40, 200), _RENDER],
        [("concrete", 110, 250), ("insulation", 50, 250), _RENDER],
    ],
    "insulated inside": [
        [_BOARD, ("insulation", 20, 180), ("brick", 120, 450), _RENDER],
        [_PLASTER, ("wood fibre", 40, 120), ("stone", 250, 600)],
        [("insulation", 40, 180), ("concrete", 110, 250)],
    ],
    "timber frame": [
        [_BOARD, ("insulation", 60, 280), ("timber", 12, 30)],
        [_BOARD, ("timber", 9, 18), ("wood fibre", 100, 300), _RENDER],
        [_BOARD, ("insulation", 80, 200), ("cavity", 40, 60), ("brick", 100, 120)],
        [("timber", 80, 200), ("wood fibre", 5, 200)],
    ],
    "light block": [
        [_PLASTER, ("aerated block", 150, 400), _RENDER],
        [_PLASTER, ("hollow block", 120, 450), _RENDER],
    ],
    "roof": [
        [_BOARD, ("insulation", 20, 300), ("timber", 15, 25)],
        [_PLASTER, ("concrete", 120, 220), ("insulation", 20, 220), ("render", 5, 60)],
        [_PLASTER, ("timber", 18, 30), ("cavity", 40, 60), ("timber", 18, 30)],
    ],
    "glazing": [
        [_PANE],
        [_PANE, ("gas", 12, 18), _PANE],
        [_PANE, ("gas", 12, 18), _PANE],
        [_PANE, ("gas", 10, 16), _PANE, ("gas", 10, 16), _PANE],
    ],
}
SHARES = np.array([0.22, 0.12, 0.20, 0.12, 0.09, 0.09, 0.07, 0.09])


def draw_element(rng: np.random.Generator, kind: str | None = None) -> tuple[str, tuple[Layer, ...]]:
    kind = kind or str(rng.choice(list(KINDS), p=SHARES))
    return kind, draw_layers(rng, KINDS[kind][rng.integers(len(KINDS[kind]))])
