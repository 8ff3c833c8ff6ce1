"""Above each plot, where it covers no data: the title, the values under the crosshair, and the legend."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsSceneResizeEvent

from app.ui.plots.chart import Chart, Curve, Mark, Zone
from app.ui.plots.colours import translucent
from app.ui.plots.drawing import BAND_OPACITY, FLAG_PX
from app.ui.plots.strokes import stroke
from app.ui.theme import Theme

Key = Curve | Zone | Mark
SAMPLE_PX, GAP_PX, SPACING_PX, ABOVE_PX = 18, 4, 12, 6
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def small_font() -> QFont:
    font = QFont()
    font.setPointSizeF(font.pointSizeF() * 0.9)
    return font


class Heading(pg.GraphicsWidget):
    def __init__(self, chart: Chart, theme: Theme) -> None:
        super().__init__()
        self._font = small_font()
        self._metrics = QFontMetricsF(self._font)
        self._row = round(self._metrics.height()) + 3
        self.readings: list[tuple[Curve, str]] = []
        self.show_chart(chart, theme)

    def show_chart(self, chart: Chart, theme: Theme) -> None:
        self._chart, self._theme = chart, theme
        self.legend: dict[str, list[Key]] = {}
        keys: tuple[Key, ...] = (*chart.curves, *chart.zones, *{mark.label: mark for mark in chart.marks}.values())
        for key in keys:
            self.legend.setdefault(key.label, []).append(key)
        self._arrange()

    def read_out(self, step: int | None) -> None:
        self.readings = [] if step is None else self._chart.read_out(step)
        self.update()

    def resizeEvent(self, event: QGraphicsSceneResizeEvent) -> None:
        self._arrange()

    def paint(self, painter: QPainter, *_: object) -> None:
        bold = QFont()
        bold.setWeight(QFont.Weight.DemiBold)
        line = QRectF(0, ABOVE_PX, self.rect().width(), self._row)
        painter.setFont(bold)
        painter.setPen(QColor(self._theme.text))
        painter.drawText(line, LEFT, self._chart.title)
        line.setLeft(QFontMetricsF(bold).horizontalAdvance(self._chart.title) + 2 * GAP_PX)
        painter.setFont(self._font)
        painter.setPen(QColor(self._theme.muted))
        painter.drawText(line, LEFT, self._chart.unit.symbol)

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        left = line.right() + SPACING_PX - sum(self._width(text) for _, text in self.readings)
        for curve, text in self.readings:
            self._paint_entry(painter, QPointF(left, ABOVE_PX), [curve], text, self._theme.text)
            left += self._width(text)
        for corner, (label, keys) in zip(self._corners, self.legend.items(), strict=True):
            self._paint_entry(painter, corner, keys, label, self._theme.muted)

    def _arrange(self) -> None:
        """The legend flows on to as many rows as it needs."""
        self._corners, left, top = [], 0.0, ABOVE_PX + self._row
        for label in self.legend:
            if left and left + self._width(label) - SPACING_PX > self.rect().width():
                left, top = 0, top + self._row
            self._corners.append(QPointF(left, top))
            left += self._width(label)
        self.setFixedHeight(top + (self._row if self.legend else 0) + 2)
        self.update()

    def _width(self, text: str) -> float:
        return SAMPLE_PX + GAP_PX + self._metrics.horizontalAdvance(text) + SPACING_PX

    def _paint_entry(self, painter: QPainter, corner: QPointF, keys: list[Key], text: str, colour: str) -> None:
        sample = QRectF(round(corner.x()), corner.y() + self._row // 2 - 5, SAMPLE_PX, 11)
        for key in keys:
            _paint_sample(painter, sample, key)
        painter.setPen(QColor(colour))
        painter.drawText(QRectF(sample.right() + GAP_PX, corner.y(), self._width(text), self._row), LEFT, text)


def _paint_sample(painter: QPainter, box: QRectF, key: Key) -> None:
    middle = box.center().y()
    if isinstance(key, Curve):
        if key.band:
            painter.fillRect(box, translucent(key.colour.name(), BAND_OPACITY))
        line = QPainterPath(QPointF(box.left(), middle))
        line.lineTo(box.right(), middle)
        stroke(painter, line, key.colour, key.width, key.dashes)
    elif isinstance(key, Zone):
        painter.fillRect(box if key.high > key.low else QRectF(box.left(), middle - 0.5, box.width(), 1), key.colour)
    else:
        if key.shade:
            painter.fillRect(box, key.shade)
        if key.flag:
            top = box.bottom() - FLAG_PX if key.flag_below else box.top()
            painter.fillRect(QRectF(box.left(), top, box.width(), FLAG_PX), key.flag)
