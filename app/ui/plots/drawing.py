"""The inside of one plot."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from app.core.record import STEP_S, Floats
from app.ui.plots.chart import Chart, Curve, Mark
from app.ui.plots.colours import translucent
from app.ui.plots.strokes import draw_curve, envelope, fill_band, thinned
from app.ui.plots.time_axis import time_ticks
from app.ui.theme import Theme

BAND_OPACITY = 0.22
FLAG_PX = 5
REACH_PX = 5  # how near the pointer must come to a mark


class Drawing(pg.GraphicsWidget):
    """Paints a chart over its view, in pixels: only what is in sight, and no finer than the screen shows."""

    def __init__(self, view: pg.ViewBox, value_axis: pg.AxisItem, chart: Chart, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._value_axis = view, value_axis
        self.chart, self.theme = chart, theme
        self.origin = 0.0  # the clock's seconds at step 0
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setZValue(-1)
        view.sigResized.connect(self._fill_view)

    def steps_in_view(self) -> tuple[float, float]:
        left, right = self._view.viewRange()[0]
        return (left - self.origin) / STEP_S, (right - self.origin) / STEP_S

    def marks_at(self, point: QPointF) -> list[Mark]:
        """Those with something to say, the shortest first."""
        near = [
            mark
            for mark in self.chart.marks
            if mark.explanation
            and (self._period(mark) if mark.shade else self._flag(mark))
            .adjusted(-REACH_PX, -REACH_PX, REACH_PX, REACH_PX)
            .contains(point)
        ]
        return sorted(near, key=lambda mark: mark.stop - mark.first)

    def paint(self, painter: QPainter, *_: object) -> None:
        frame = self.rect()
        if frame.isEmpty():
            return
        painter.setClipRect(frame, Qt.ClipOperation.IntersectClip)
        left, right = self.steps_in_view()
        marks = [mark for mark in self.chart.marks if mark.stop >= left and mark.first <= right]
        if self.chart.curves:
            self._paint_grid(painter)
        for zone in self.chart.zones:
            top, bottom = self._y(np.array([zone.high, zone.low]))
            painter.fillRect(QRectF(0, top, frame.width(), max(bottom - top, 1)), zone.colour)
        for mark in marks:
            if mark.shade:
                painter.fillRect(self._period(mark), mark.shade)
        self._paint_curves(painter)
        for mark in marks:
            if mark.flag:
                painter.fillRect(self._flag(mark), mark.flag)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QColor(self.theme.border))
        painter.drawRect(frame.adjusted(0.5, 0.5, -1, -1))
        painter.setPen(QColor(self.theme.muted))
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(frame.adjusted(40, 0, -40, 0), centred, self.chart.message)

    def _paint_grid(self, painter: QPainter) -> None:
        width, height = self.rect().width(), self.rect().height()
        (left, right), (low, high) = self._view.viewRange()
        times = np.array([tick for tick, _ in time_ticks(left, right, width)])
        values = np.array(self._value_axis.tickValues(low, high, height)[0][1])
        painter.setPen(QColor(self.theme.tint(self.theme.border, 0.45)))
        painter.drawLines([QLineF(x, 0, x, height) for x in self._x((times - self.origin) / STEP_S)])
        painter.drawLines([QLineF(0, y, width, y) for y in self._y(values)])

    def _paint_curves(self, painter: QPainter) -> None:
        left, right = self.steps_in_view()
        size = math.ceil((right - left) / self.rect().width())
        first = max(math.floor(left) - size, 0)

        def stop(curve: Curve) -> int:
            return min(math.ceil(right) + size, len(curve.values))

        curves = [curve for curve in reversed(self.chart.curves) if first < stop(curve)]
        for curve in curves:
            if curve.band:
                steps, low, high = envelope(*curve.band, first, stop(curve), size)
                shade = translucent(curve.colour.name(), BAND_OPACITY)
                fill_band(painter, self._x(steps), self._y(low), self._y(high), shade)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in curves:
            steps, values = thinned(curve.values, first, stop(curve), size)
            # A crowded curve is clearer, and quicker, in a fine line.
            width = curve.width if size <= 2 or self.chart.limits else 1
            draw_curve(painter, self._x(steps), self._y(values), curve.colour, width, curve.dashes)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _period(self, mark: Mark, least_px: float = 1) -> QRectF:
        left, right = self._x(np.array([mark.first, mark.stop]))
        spare = max(least_px - (right - left), 0) / 2
        return QRectF(QPointF(left - spare, 0), QPointF(right + spare, self.rect().height()))

    def _flag(self, mark: Mark) -> QRectF:
        period = self._period(mark, FLAG_PX)
        return QRectF(period.left(), period.bottom() - FLAG_PX - 1 if mark.flag_below else 1, period.width(), FLAG_PX)

    def _x(self, steps: Floats) -> Floats:
        left, right = self.steps_in_view()
        return (steps - left) * (self.rect().width() / (right - left))

    def _y(self, values: Floats) -> Floats:
        low, high = self._view.viewRange()[1]
        # Dashes are counted out along a line's whole length, also far off the plot.
        return np.clip((high - values) / (high - low), -5, 6) * self.rect().height()

    def _fill_view(self) -> None:
        self.resize(self._view.size())
