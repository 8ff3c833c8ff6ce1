import numpy as np
import pandas as pd
import pytest

from app.core.record import Record


def _wall(hours=72, u=1.0, outdoors=4.0, heating_stops=None, seed=0):
    """One mass between two resistances, stepped by hand so that it owes nothing to the code under test."""
    rng = np.random.default_rng(seed)
    hour = np.arange(-240 * 6, hours * 6) / 6
    t_out = outdoors + 3 * np.sin(2 * np.pi * (hour - 9) / 24) + 1.5 * np.sin(2 * np.pi * hour / 100)
    t_in = 20 + 0.6 * np.sin(2 * np.pi * (hour - 13) / 24)
    if heating_stops is not None:
        t_in -= 4 * (1 - np.exp(-np.maximum(hour - heating_stops, 0) / 25))
        t_in -= 0.6 * (hour >= heating_stops)
    inner, capacity = 0.2, 2e5
    mass, q = 19.0, np.empty(len(hour))
    for step in range(len(hour)):
        q[step] = (t_in[step] - mass) / inner
        mass += 600 / capacity * (q[step] - (mass - t_out[step]) / (1 / u - inner))
    channels = (values[hour >= 0] + rng.normal(0, 0.02, hours * 6) for values in (t_in, t_out, q))
    return Record(pd.Timestamp("2026-01-12"), *channels)


@pytest.fixture
def wall():
    return _wall


@pytest.fixture
def measured(shared):
    def read(name):
        frame = pd.read_csv(shared / "records" / name, index_col="time", parse_dates=True).resample("10min").mean()
        return Record(frame.index[0], *(frame[name].to_numpy() for name in ("t_in", "t_out", "q")))

    return read
