import numpy as np
import pandas as pd
import pytest

from app.core.record import STEP_S, STEPS_PER_DAY, Record
from app.core.simulation.conduction import Conduction, slice_layers
from app.core.standards.layers import RSE, RSI

START = pd.Timestamp("2026-01-12 12:00")


@pytest.fixture
def by_day():
    """A record with one steady U-value and gradient for each day."""

    def make(ratios, delta_t=10.0, temperatures="air"):
        ratios, delta_t = (np.repeat(v, STEPS_PER_DAY) for v in np.broadcast_arrays(np.array(ratios, float), delta_t))
        return Record(START, 20 + 0 * ratios, 20.0 - delta_t, ratios * delta_t, temperatures)

    return make


@pytest.fixture
def conducted():
    """Heat conduction through layers, under daily cycles and a steady warming (K a day) of either side."""

    def make(layers, days, warming_in=0.0, warming_out=0.0, swing=1.0):
        time = np.arange(-10 * STEPS_PER_DAY, days * STEPS_PER_DAY) / STEPS_PER_DAY
        t_in = 20 + warming_in * time + swing * (np.cos(2 * np.pi * time) + 0.3 * np.sin(17 * time))
        t_out = 5 + warming_out * time + swing * (3 * np.cos(2 * np.pi * time - 0.5) + 0.5 * np.sin(11 * time))
        q, _ = Conduction(slice_layers(layers, RSI, RSE), STEP_S, len(time)).fluxes(t_in, t_out)
        return Record(START, t_in[time >= 0], t_out[time >= 0], q[time >= 0])

    return make
