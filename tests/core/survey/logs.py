"""Small logs whose every reading is known: the flux on a wall is its U times ΔT, with no lag."""

import numpy as np
import pandas as pd

from app.core.loggers.sources import Source

START = pd.Timestamp("2026-02-02")


def at(hours):
    return START + pd.Timedelta(hours=hours)


def readings(hours=96, u=1.0, seed=0):
    """`u` is a number, or a function of the hours since START."""
    time = np.arange(hours * 6) / 6
    noise = np.random.default_rng(seed).normal(0, 0.02, (len(time), 3)).T
    t_in, t_out = 20 + np.sin(time / 2) + noise[0], 4 + 3 * np.sin(time * np.pi / 12) + np.sin(time / 9) + noise[1]
    q = (u(time) if callable(u) else u) * (t_in - t_out) + noise[2]
    index = pd.date_range(START, periods=len(time), freq="10min", name="time")
    return pd.DataFrame({"t_in": t_in, "t_out": t_out, "q": q}, index).round(3)


def log(table, name="log.csv", first=0, stop=None, preamble="", **choices):
    rows = table.iloc[round(first * 6) : stop and round(stop * 6)]
    return Source(name, (preamble + rows.to_csv(lineterminator="\n")).encode()).choosing(**choices)
