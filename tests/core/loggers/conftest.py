import numpy as np
import pandas as pd
import pytest

from app.core.loggers.sources import Choices, Source


@pytest.fixture
def log():
    """Makes a simulated log of a wall whose U is 1.5, with values to three decimals."""

    def make(start="2024-02-05 12:00", hours=48, step="10min", seed=0):
        times = pd.date_range(start, pd.Timestamp(start) + pd.Timedelta(hours=hours), freq=step, inclusive="left")
        day = ((times - times[0]) / pd.Timedelta(days=1)).to_numpy() * 2 * np.pi
        noise = np.random.default_rng(seed).normal(0, 0.05, (3, len(times)))
        t_in, t_out = 20 + np.sin(day) + noise[0], 4 + 4 * np.cos(day) + noise[1]
        columns = {"t_in": t_in, "t_out": t_out, "q": 1.5 * (t_in - t_out) + noise[2]}
        return pd.DataFrame(columns, times.rename("time")).round(3)

    return make


@pytest.fixture
def saved():
    """Makes a source from a frame, text or bytes."""

    def make(content, name="log.csv", **choices):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv()
        return Source(name, content.encode() if isinstance(content, str) else content, Choices(**choices))

    return make


@pytest.fixture
def assert_holds():
    def check(record, frame, atol=1e-9):
        assert (record.start, len(record)) == (frame.index[0], len(frame))
        for role in ("t_in", "t_out", "q"):
            np.testing.assert_allclose(getattr(record, role), frame[role], atol=atol, rtol=0, err_msg=role)

    return check
