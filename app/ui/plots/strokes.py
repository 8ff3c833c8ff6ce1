"""Long noisy curves, drawn fast enough to pan."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen

from app.core.record import Floats, runs
from app.ui.plots.chart import SOLID, Dashes


def envelope(low: Floats, high: Floats, first: int, stop: int, size: int) -> tuple[Floats, Floats, Floats]:
    """The middle (in steps), lowest and highest value of each group of `size` steps; NaN where a group is all gap.

    Groups are counted from the record's start, so that a curve does not shimmer as it is panned.
    """
    starts = np.arange(first - first % size, stop, size)
    middles = (starts + np.minimum(starts + size, stop)) / 2
    return middles, np.fmin.reduceat(low[:stop], starts), np.fmax.reduceat(high[:stop], starts)


def thinned(values: Floats, first: int, stop: int, size: int) -> tuple[Floats, Floats]:
    """At most two points for every `size` steps, which keep each peak and each gap that is wide enough to see."""
    if size <= 2:
        return np.arange(first, stop) + 0.5, values[first:stop]
    middles, low, high = envelope(values, values, first, stop, size)
    falling = np.gradient(low + high) < 0 if len(low) > 1 else False
    pairs = np.where(falling, (high, low), (low, high))
    return np.add.outer(middles, (-size / 4, size / 4)).ravel(), pairs.T.ravel()


def draw_curve(painter: QPainter, x: Floats, y: Floats, colour: QColor, width: float, dashes: Dashes) -> None:
    known = np.pad(np.isfinite(y), 1)
    if not known.any():
        return
    stroke(painter, pg.arrayToQPath(x, y, connect="finite"), colour, width, dashes)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    for alone in np.flatnonzero(known[1:-1] & ~known[:-2] & ~known[2:]):
        painter.drawEllipse(QPointF(x[alone], y[alone]), 1.5, 1.5)


def fill_band(painter: QPainter, x: Floats, low: Floats, high: Floats, colour: QColor) -> None:
    for first, stop in runs(np.isfinite(low + high)):
        along = x[first:stop]
        outline = pg.arrayToQPath(np.r_[along, along[::-1]], np.r_[low[first:stop], high[first:stop][::-1]])
        painter.fillPath(outline, colour)


def stroke(painter: QPainter, path: QPainterPath, colour: QColor, width: float, dashes: Dashes = SOLID) -> None:
    """On screen a wide smooth line is made of hairlines side by side: Qt draws those many times faster."""
    if painter.paintEngine().type() != QPaintEngine.Type.Raster:
        pen = QPen(colour, width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        if dashes:
            pen.setDashPattern([length / width for length in dashes])
        painter.strokePath(path, pen)
        return
    scale = painter.deviceTransform().m11()
    pen = QPen(colour, 0, c=Qt.PenCapStyle.FlatCap)
    if dashes:
        pen.setDashPattern([length * scale for length in dashes])
    radius = max(width * scale - 1, 0) / 2 / scale
    count = math.ceil(width * scale) + 1 if radius else 1
    for angle in np.arange(count) * math.tau / count:
        painter.strokePath(path.translated(radius * math.sin(angle), radius * math.cos(angle)), pen)
