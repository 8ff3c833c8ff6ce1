"""Simulated logger files for the timings."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from app.core.simulation.cases import simulate_case

ROWS_PER_DAY = 1440
SIZES_IN_DAYS = (3, 14, 140)  # small, usual, and ten times that


def walls_log(seeds: Iterable[int], days: int) -> bytes:
    """A row a minute, with three columns for each seed's wall."""
    minutes, columns = np.arange(days * ROWS_PER_DAY), {}
    for seed in seeds:
        record, rng = simulate_case(seed, days).record, np.random.default_rng(seed)
        for name, values in (("q", record.q), ("in", record.t_in), ("out", record.t_out)):
            each_minute = np.interp(minutes / 10, np.arange(len(values)), values)
            columns[f"{name}{seed}"] = (each_minute + rng.normal(0, 0.02, len(minutes))).round(3)
    times = pd.date_range("2026-01-12", periods=len(minutes), freq="min", name="time")
    return pd.DataFrame(columns, times).to_csv().encode()
