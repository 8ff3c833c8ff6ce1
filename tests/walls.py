"""A wall of known U, in weather that owes nothing to the simulator that the field model was pretrained on."""

import numpy as np
import pandas as pd

from app.core.record import Record
from app.core.simulation.conduction import Conduction, slice_layers
from app.core.standards.layers import RSE, RSI, Layer

DAY = 144
BRICK = (Layer(0.015, 0.5, 1.3e6), Layer(0.22, 0.77, 1.45e6))
BRICK_U = 2.059


def brick_wall(days, outdoors=4.0, change=lambda hours: 0):
    """`change` is added to the outdoor temperature."""
    hours = np.arange(-5 * DAY, days * DAY) / 6
    t_in = 20 + np.tanh(3 * np.sin(2 * np.pi * hours / 24)) + 0.3 * np.sin(hours / 7)
    t_out = outdoors + 3 * np.sin(2 * np.pi * (hours - 3) / 24) + 2 * np.sin(hours / 19) + change(hours)
    q = Conduction(slice_layers(BRICK, RSI, RSE), 600, len(hours)).fluxes(t_in, t_out)[0]
    noise = np.random.default_rng(0).normal(0, [[0.01], [0.03], [0.3]], (3, len(hours)))
    return Record(pd.Timestamp("2026-01-05"), *(np.array([t_in, t_out, q]) + noise)[:, 5 * DAY :])
