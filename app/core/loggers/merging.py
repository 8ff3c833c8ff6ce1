"""Several logger files make one record."""

import io
from collections.abc import Sequence

import pandas as pd

from app.core.loggers.sources import Source
from app.core.record import STEP, Record, Temperatures


def build_record(sources: Sequence[Source], temperatures: Temperatures = "air") -> Record:
    frames = []
    for source in sources:
        frame = pd.read_csv(io.BytesIO(source.content), index_col=0, parse_dates=True)
        frames.append(frame.rename(columns={source.choices.column(role): role for role in ("q", "t_in", "t_out")}))
    grid = pd.concat(frames)[["t_in", "t_out", "q"]].resample(STEP).mean()
    return Record(grid.index[0], *(grid[role].to_numpy(copy=True) for role in grid), temperatures)
