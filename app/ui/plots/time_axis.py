"""Time as the logger's clock showed it. It is plotted as seconds since 1970 on that clock, so no zone ever applies."""

import math
from datetime import datetime, timedelta

import pandas as pd
import pyqtgraph as pg

HOUR_S, DAY_S = 3600, 86400
_EPOCH = datetime(1970, 1, 1)
_MONDAY_S = 4 * DAY_S
_SPACINGS_S = (600, 1800, *(hours * HOUR_S for hours in (1, 2, 3, 6, 12)), *(days * DAY_S for days in (1, 2, 4)))
_WEEK_S = 7 * DAY_S
_LABEL_PX = 72


def clock_seconds(time: pd.Timestamp) -> float:
    return (time.tz_localize(None) - _EPOCH).total_seconds()


def time_ticks(left: float, right: float, pixels: float) -> list[tuple[float, str]]:
    """Round times far enough apart for their labels: the date at midnight, else the time of day."""
    least = (right - left) * _LABEL_PX / max(pixels, 1)
    spacing = next((each for each in _SPACINGS_S if each >= least), _WEEK_S * math.ceil(least / _WEEK_S))
    first = _MONDAY_S + math.ceil((left - _MONDAY_S) / spacing) * spacing
    ticks = range(first, math.floor(right) + 1, spacing)
    # With no midnight in view, one label must still name the day.
    dated = None if any(tick % DAY_S == 0 for tick in ticks) else first + len(ticks) // 2 * spacing
    return [(tick, _label(tick, tick == dated)) for tick in ticks]


def _label(seconds: int, with_date: bool) -> str:
    time = _EPOCH + timedelta(seconds=seconds)
    if seconds % DAY_S == 0:
        return f"{time:%a} {time.day} {time:%b}"
    return f"{time.day} {time:%b %H:%M}" if with_date else f"{time:%H:%M}"


class TimeAxis(pg.AxisItem):
    def __init__(self) -> None:
        super().__init__("bottom")
        self._labels: dict[float, str] = {}

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        self._labels = dict(time_ticks(minVal, maxVal, size))
        return [(1, list(self._labels))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._labels[value] for value in values]
