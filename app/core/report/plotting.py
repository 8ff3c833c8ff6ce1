"""Panels stacked on one time axis, as vector shapes. It knows nothing of what is plotted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from reportlab.graphics import shapes
from reportlab.lib.colors import Color
from reportlab.pdfbase.pdfmetrics import stringWidth

from app.core.record import STEP, Floats, Mask, Record, runs
from app.core.report.style import BOLD, INK, MUTED, REGULAR, RULE

LEFT, RIGHT = 64, 36  # margins for the labels, in points like every length here
HEADING, GAP, BAR, TIME_LABELS = 16, 8, 11, 22
TYPE_SIZE = 7
# The lowest and the highest value of each column this wide are kept, so that no peak is lost.
COLUMN = 0.75
TICK_HOURS = (1, 2, 3, 6, 12, 24, 48, 96, 168, 336, 672, 1344, 2688, 8736)


@dataclass(frozen=True)
class Pen:
    colour: Color
    width: float = 0.7
    dashes: tuple[float, ...] = ()

    @property
    def stroke(self) -> dict[str, Any]:
        return {"strokeColor": self.colour, "strokeWidth": self.width, "strokeDashArray": list(self.dashes) or None}


@dataclass(frozen=True)
class Curve:
    label: str
    values: Floats  # one a step, NaN in the gaps
    pen: Pen


@dataclass(frozen=True)
class Band:
    label: str
    low: Floats
    high: Floats
    colour: Color


@dataclass(frozen=True)
class Panel:
    title: str
    height: int
    in_view: Floats  # the values that the scale must hold; a curve that goes beyond it ends at the edge
    curves: Sequence[Curve]  # the first is drawn on top
    bands: Sequence[Band] = ()


@dataclass(frozen=True)
class Bar:
    """A row of the timeline."""

    label: str
    steps: Mask
    total: str
    fill: Color
    outline: Pen | None = None


class Chart:
    """Filled from the top down: the bars, the panels, then the time labels. It shows the steps from `first` on."""

    def __init__(self, record: Record, first: int, width: int, bars: Sequence[Bar], panels: Sequence[Panel]) -> None:
        record, self._first = record[first:], first
        height = BAR * len(bars) + sum(GAP + HEADING + panel.height for panel in panels) + TIME_LABELS
        self.drawing = shapes.Drawing(width, height, initialFontName=REGULAR)
        self._right, self._top = width - RIGHT, height
        self._step_width = (self._right - LEFT) / len(record)
        self._x = self._x_of(np.arange(len(record)) + 0.5)
        self._ticks = [(self._x_of((time - record.start) / STEP), time) for time in time_ticks(record)]
        for bar in bars:
            self._bar(bar)
        for panel in panels:
            self._panel(panel)
        self._time_labels()

    def _x_of(self, steps: Any) -> Any:
        return LEFT + steps * self._step_width

    def _bar(self, bar: Bar) -> None:
        self._top -= BAR
        middle = self._top + BAR / 2
        self.drawing.add(shapes.Line(LEFT, middle, self._right, middle, **Pen(RULE, 0.3).stroke))
        stroke = bar.outline.stroke if bar.outline else {"strokeColor": None}
        for first, stop in runs(bar.steps[self._first :]):
            width = max((stop - first) * self._step_width, 0.6)
            self.drawing.add(shapes.Rect(self._x_of(first), middle - 3, width, 6, fillColor=bar.fill, **stroke))
        self._text(LEFT - 5, self._top + 3, bar.label, "end", INK)
        self._text(self.drawing.width, self._top + 3, bar.total, "end", INK)

    def _panel(self, panel: Panel) -> None:
        self._top -= GAP + HEADING
        self._heading(panel)
        top, bottom = self._top, self._top - panel.height
        levels = value_ticks(panel.in_view, panel.height // 18)

        def y(values: Floats) -> Floats:
            return bottom + panel.height * np.clip((values - levels[0]) / (levels[-1] - levels[0]), 0, 1)

        for band in panel.bands:
            self._band(y(band.low[self._first :]), y(band.high[self._first :]), band.colour)
        grid = Pen(RULE, 0.25).stroke
        for level, height, label in zip(levels, y(levels), value_labels(levels), strict=True):
            self.drawing.add(
                shapes.Line(LEFT, height, self._right, height, **(grid if level else Pen(MUTED, 0.4).stroke))
            )
            self._text(LEFT - 5, height - 2.5, label, "end")
        for x, _ in self._ticks:
            self.drawing.add(shapes.Line(x, bottom, x, top, **grid))
        frame = Pen(RULE, 0.5).stroke
        self.drawing.add(shapes.Rect(LEFT, bottom, self._right - LEFT, panel.height, fillColor=None, **frame))
        for curve in reversed(panel.curves):
            values = curve.values[self._first :]
            inside = np.pad((values >= levels[0]) & (values <= levels[-1]), 1)
            self._curve(np.where(inside[:-2] | inside[1:-1] | inside[2:], y(values), np.nan), curve.pen)
        self._top = bottom

    def _heading(self, panel: Panel) -> None:
        """The title, and a legend of what is drawn."""
        baseline, x = self._top + 7, self.drawing.width
        self._text(0, baseline, panel.title, colour=INK, font=BOLD)
        entries: list[Curve | Band] = [curve for curve in panel.curves if np.isfinite(curve.values).any()]
        entries += [band for band in panel.bands if np.isfinite(band.low).any()]
        for entry in reversed({entry.label: entry for entry in entries}.values()):
            x -= stringWidth(entry.label, REGULAR, TYPE_SIZE)
            self._text(x, baseline, entry.label)
            pen = entry.pen if isinstance(entry, Curve) else Pen(entry.colour, 6)
            self.drawing.add(shapes.Line(x - 16, baseline + 2.5, x - 3, baseline + 2.5, **pen.stroke))
            x -= 23

    def _curve(self, y: Floats, pen: Pen) -> None:
        for first, stop in runs(np.isfinite(y)):
            kept = first + extremes(y[first:stop], int(COLUMN / self._step_width))
            if len(kept) == 1:
                self.drawing.add(shapes.Circle(self._x[first], y[first], 0.8, fillColor=pen.colour, strokeColor=None))
            else:
                self.drawing.add(shapes.PolyLine(_points(self._x[kept], y[kept]), strokeLineJoin=1, **pen.stroke))

    def _band(self, low: Floats, high: Floats, colour: Color) -> None:
        for first, stop in runs(np.isfinite(low + high)):
            starts = np.arange(0, stop - first, max(int(COLUMN / self._step_width), 1))
            x = np.append(self._x_of(first + starts), self._x_of(stop))
            lows, highs = np.minimum.reduceat(low[first:stop], starts), np.maximum.reduceat(high[first:stop], starts)
            outline = _points(x, np.append(lows, lows[-1])) + _points(x[::-1], np.append(highs, highs[-1])[::-1])
            self.drawing.add(shapes.Polygon(outline, fillColor=colour, strokeColor=None))

    def _time_labels(self) -> None:
        year = None
        for x, time in self._ticks:
            midnight = time == time.normalize()
            self._text(x, self._top - 10, f"{time.day} {time:%b}" if midnight else f"{time:%H:%M}", "middle")
            if midnight and time.year != year:
                year = time.year
                self._text(x, self._top - 19, str(year), "middle")

    def _text(
        self, x: float, y: float, text: str, anchor: str = "start", colour: Color = MUTED, font: str = REGULAR
    ) -> None:
        # The SVG renderer misplaces text whose height is not a whole or a half point.
        label = shapes.String(x, round(2 * y) / 2, text, fontName=font, fontSize=TYPE_SIZE, fillColor=colour)
        label.textAnchor = anchor
        self.drawing.add(label)


def extremes(values: Floats, per_column: int) -> np.ndarray:
    """In order, the indices of both ends and of the lowest and the highest of every `per_column` values."""
    if per_column <= 2:
        return np.arange(len(values))
    columns = np.pad(values, (0, -len(values) % per_column), mode="edge").reshape(-1, per_column)
    starts = np.arange(0, len(values), per_column)
    return np.unique([0, *(starts + columns.argmin(axis=1)), *(starts + columns.argmax(axis=1)), len(values) - 1])


def value_ticks(values: Floats, intervals: int) -> Floats:
    """Round levels that enclose the values, in about so many intervals."""
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    if high - low <= 1e-6 * max(abs(high), 1):
        low, high = low - max(abs(low) / 10, 1), high + max(abs(high) / 10, 1)
    rough = (high - low) / (intervals + 1)
    decade = 10 ** math.floor(math.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
    return step * np.arange(math.floor(low / step), math.ceil(high / step) + 1, dtype=float)


def value_labels(levels: Floats) -> list[str]:
    decimals = max(-math.floor(math.log10(levels[1] - levels[0]) + 1e-9), 0)
    form = f"z.{decimals}f" if np.abs(levels).max() < 1e7 else ".3g"
    return [format(level, form).replace("-", "−") for level in levels]


def time_ticks(record: Record) -> list[pd.Timestamp]:
    """At most ten, on round hours or midnights of the record's clock."""
    whole = record.span(0, len(record))
    hours = next((hours for hours in TICK_HOURS if whole.hours / hours < 10), TICK_HOURS[-1])
    return list(pd.date_range(whole.start.ceil(f"{min(hours, 24)}h"), whole.end, freq=f"{hours}h"))


def _points(x: Floats, y: Floats) -> list[float]:
    return np.column_stack([x, y]).round(2).ravel().tolist()
