"""One of the stacked plots: its heading, value axis, drawing, crosshair and selection."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from app.core.units import unit_of
from app.ui.plots.chart import Chart
from app.ui.plots.colours import translucent
from app.ui.plots.drawing import Drawing
from app.ui.plots.heading import Heading, small_font
from app.ui.theme import LIGHT, Theme

BLANK = Chart("", unit_of("q"))
AXIS_PX, TICK_SPACING_PX = 44, 22


def style_axis(axis: pg.AxisItem, theme: Theme) -> None:
    axis.setPen(theme.surface)
    axis.setTextPen(theme.muted)
    axis.setStyle(tickFont=small_font(), tickLength=0, hideOverlappingLabels=False)


class ValueAxis(pg.AxisItem):
    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__("left", linkView=view)
        self.setWidth(AXIS_PX)

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        least = (maxVal - minVal) * TICK_SPACING_PX / max(size, 1)
        decade = 10.0 ** math.floor(math.log10(least))
        return [(next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [text.replace("-", "−") for text in super().tickStrings(values, scale, spacing)]


class Panel(pg.ViewBox):
    """Dragging pans, or selects a period while `selecting` is set or Shift is held."""

    dragged = Signal(float, float, bool)  # from and to, in the clock's seconds, and whether the button is up again

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setMouseEnabled(x=True, y=False)
        self.disableAutoRange()
        self.selecting = self._drag_selects = False
        self.axis = ValueAxis(self)
        self.heading = Heading(BLANK, LIGHT)
        self.drawing = Drawing(self, self.axis, BLANK, LIGHT)
        self.crosshair = pg.InfiniteLine()
        self.selection = pg.LinearRegionItem(movable=False)
        for item in (self.crosshair, self.selection):
            item.hide()
            self.addItem(item, ignoreBounds=True)
        self.sigXRangeChanged.connect(self._fit_values)

    def show_chart(self, chart: Chart, origin: float, theme: Theme) -> None:
        self.drawing.chart, self.drawing.origin, self.drawing.theme = chart, origin, theme
        self.heading.show_chart(chart, theme)
        style_axis(self.axis, theme)
        self.axis.setStyle(showValues=bool(chart.curves))
        self.crosshair.setPen(theme.muted)
        self.selection.setBrush(translucent(theme.accent, 0.2))
        for edge in self.selection.lines:
            edge.setPen(theme.accent)
        self._fit_values()

    def mouseDragEvent(self, ev: Any, axis: int | None = None) -> None:
        if ev.isStart():
            wanted = self.selecting or bool(ev.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._drag_selects = wanted and ev.button() == Qt.MouseButton.LeftButton
        if not self._drag_selects:
            super().mouseDragEvent(ev, axis)
            return
        ev.accept()
        ends = (self.mapSceneToView(point).x() for point in (ev.buttonDownScenePos(), ev.scenePos()))
        self.dragged.emit(*sorted(ends), ev.isFinish())

    def _fit_values(self) -> None:
        left, right = self.drawing.steps_in_view()
        if limits := self.drawing.chart.value_range(max(math.floor(left), 0), max(math.ceil(right), 0)):
            self.setYRange(*limits, padding=0.08)
        self.drawing.update()
