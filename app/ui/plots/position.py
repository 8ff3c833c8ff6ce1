"""ΔT, heat flux and running U of one position, on one time axis."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QAction, QHelpEvent, QKeySequence
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolBar, QToolTip, QVBoxLayout, QWidget

from app.core.analysis import Analysis
from app.core.quality.faults import Fault
from app.core.record import STEP_S, Span
from app.core.units import Units
from app.ui.plots.chart import Mark
from app.ui.plots.content import Content
from app.ui.plots.export import save_image
from app.ui.plots.panel import BLANK, Panel, style_axis
from app.ui.plots.time_axis import HOUR_S, TimeAxis, clock_seconds
from app.ui.theme import Theme, system_theme
from app.ui.widgets import tip

NARROWEST_S = 2 * HOUR_S
HEIGHTS = (3, 5, 4)


class PositionPlots(QWidget):
    exclusion_requested = Signal(Span)
    fault_clicked = Signal(Fault)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._analysis: Analysis | None = None
        self._theme = system_theme()
        self._units: Units = "si"
        self._origin, self._steps = 0.0, 0
        self._pointer: QPointF | None = None

        self.canvas = pg.GraphicsLayoutWidget()
        self.canvas.setObjectName("canvas")
        self.canvas.setAccessibleName("Plots of ΔT, heat flux and running U")
        self.panels = (Panel(), Panel(), Panel())
        self._time_axis = TimeAxis()
        self._stack_panels()
        self.canvas.scene().sigMouseMoved.connect(self._point_at)
        self.canvas.scene().sigMouseClicked.connect(self._click)
        self.canvas.viewport().installEventFilter(self)

        self.time_label = QLabel(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.time_label.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.time_label.setContentsMargins(0, 0, 10, 0)
        self._toolbar = QToolBar()
        self._add_actions()
        self._toolbar.addWidget(self.time_label)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._toolbar)
        layout.addWidget(self.canvas)
        self.setMinimumSize(420, 380)
        self._redraw()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._redraw()

    def set_units(self, units: Units) -> None:
        self._units = units
        self._redraw()

    def show_analysis(self, analysis: Analysis | None, keep_view: bool = False) -> None:
        """With `keep_view`, a view of all the flux grows with the record, and one of its end moves along with it."""
        (left, right), end = self.view_range, self._extent[1]
        self._analysis = analysis
        self._origin, self._steps = (clock_seconds(analysis.record.start), len(analysis.record)) if analysis else (0, 0)
        new_first, new_end = self._extent
        for panel in self.panels:
            panel.setLimits(xMin=new_first, xMax=new_end, minXRange=NARROWEST_S)
        self._redraw()
        at_end = right >= end - STEP_S / 2
        opening = new_first + STEP_S * (analysis.first_plotted if analysis else 0)
        if not keep_view:
            self._look_at(opening, new_end)
            self.exclude_action.setChecked(False)
        elif at_end and left <= opening + STEP_S / 2:
            self._look_at(max(left, new_first), new_end)
        else:
            growth = new_end - end if at_end else 0
            self._look_at(left + growth, right + growth)

    def show_all(self) -> None:
        self._look_at(*self._extent)

    def focus_on(self, span: Span) -> None:
        """With enough on either side to see what is usual."""
        if self._analysis:
            start = self._analysis.record.start
            left, right = (self._origin + (time - start).total_seconds() for time in (span.start, span.end))
            margin = max((right - left) / 2, 6 * HOUR_S)
            self._look_at(left - margin, right + margin)

    def export_image(self, path: Path | str) -> None:
        """The plots as they are in view, as PNG or SVG by the file's suffix."""
        self._point_at(None)
        save_image(self.canvas, Path(path))

    @property
    def view_range(self) -> tuple[float, float]:
        """In the clock's seconds."""
        left, right = self.panels[0].viewRange()[0]
        return left, right

    @property
    def span_in_view(self) -> Span:
        assert self._analysis
        return self._analysis.record.span(*map(self._nearest_edge, self.view_range))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
        elif isinstance(event, QHelpEvent):
            marks = self._marks_at(self.canvas.mapToScene(event.pos()))
            QToolTip.showText(event.globalPos(), tip(*(mark.explanation for mark in marks[:3])), self.canvas)
            return True
        return False

    @property
    def _extent(self) -> tuple[float, float]:
        return self._origin, self._origin + max(self._steps * STEP_S, NARROWEST_S)

    def _stack_panels(self) -> None:
        grid = self.canvas.ci
        grid.setContentsMargins(2, 0, 12, 2)
        grid.setSpacing(0)
        for number, (panel, height) in enumerate(zip(self.panels, HEIGHTS, strict=True)):
            grid.addItem(panel.heading, 2 * number, 1)
            grid.addItem(panel.axis, 2 * number + 1, 0)
            grid.addItem(panel, 2 * number + 1, 1)
            grid.layout.setRowStretchFactor(2 * number + 1, height)
            panel.sigXRangeChanged.connect(self._link)
            panel.dragged.connect(self._select)
        grid.addItem(self._time_axis, 2 * len(self.panels), 1)
        self._time_axis.linkToView(self.panels[-1])

    def _add_actions(self) -> None:
        def add(text: str, hint: str, keys: list[str], act: Callable[[], None]) -> QAction:
            action = QAction(text, self, toolTip=f"{hint} ({keys[0]})")
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            action.triggered.connect(lambda: act())
            self.addAction(action)
            return action

        add("Earlier", "Look earlier", ["Left"], lambda: self._move(shift=-0.2))
        add("Later", "Look later", ["Right"], lambda: self._move(shift=0.2))
        self._toolbar.addAction(add("Show all", "Show the whole record", ["Home"], self.show_all))
        zoom_out = add("Zoom out", "Zoom out. The wheel zooms too; drag to pan", ["-"], lambda: self._move(scale=2))
        zoom_in = add("Zoom in", "Zoom in. The wheel zooms too; drag to pan", ["+", "="], lambda: self._move(scale=0.5))
        for action, sign in ((zoom_out, " − "), (zoom_in, " + ")):
            action.setIconText(sign)
            self._toolbar.addAction(action)
        self._toolbar.addSeparator()
        self.sides_action = add("Indoor and outdoor", "Show both temperatures beside ΔT", ["T"], lambda: None)
        self.exclude_action = add("Exclude a period", "Drag over a plot; Shift does the same", ["X"], lambda: None)
        for action, changed in ((self.sides_action, self._redraw), (self.exclude_action, self._set_selecting)):
            action.setCheckable(True)
            action.toggled.connect(changed)
            self._toolbar.addAction(action)
        self._cancel = add("Cancel", "Stop excluding", ["Esc"], lambda: self.exclude_action.setChecked(False))
        self._cancel.setEnabled(False)

    def _redraw(self) -> None:
        charts = (BLANK, BLANK, BLANK)
        if self._analysis:
            content = Content(self._analysis, self._theme, self._units)
            charts = (content.temperatures(self.sides_action.isChecked()), content.flux(), content.running_u())
        for panel, chart in zip(self.panels, charts, strict=True):
            panel.show_chart(chart, self._origin, self._theme)
        self.canvas.setBackground(self._theme.surface)
        self.canvas.ci.setVisible(self._analysis is not None)
        self._toolbar.setEnabled(self._analysis is not None)
        style_axis(self._time_axis, self._theme)
        self._point_at(self._pointer)

    def _look_at(self, left: float, right: float) -> None:
        self.panels[0].setXRange(left, right, padding=0)

    def _move(self, shift: float = 0, scale: float = 1) -> None:
        left, right = self.view_range
        middle, half = (left + right) / 2 + shift * (right - left), scale * (right - left) / 2
        self._look_at(middle - half, middle + half)

    def _link(self, moved: Panel, seconds: tuple[float, float]) -> None:
        # pyqtgraph's own link goes by screen positions, which are wrong until the widget has been laid out.
        for panel in self.panels:
            if panel is not moved:
                panel.setXRange(*seconds, padding=0)

    def _set_selecting(self, selecting: bool) -> None:
        for panel in self.panels:
            panel.selecting = selecting
        self._cancel.setEnabled(selecting)
        if selecting:
            self.canvas.setFocus()
        self._point_at(None)

    def _nearest_edge(self, seconds: float) -> int:
        return min(max(round((seconds - self._origin) / STEP_S), 0), self._steps)

    def _select(self, left: float, right: float, finished: bool) -> None:
        first, stop = self._nearest_edge(left), self._nearest_edge(right)
        for panel in self.panels:
            panel.selection.setRegion((self._origin + first * STEP_S, self._origin + stop * STEP_S))
            panel.selection.setVisible(not finished)
        if finished and self._analysis and first < stop:
            self.exclude_action.setChecked(False)
            self.exclusion_requested.emit(self._analysis.record.span(first, stop))

    def _point_at(self, point: QPointF | None) -> None:
        self._pointer = point
        step = None if point is None else self._step_at(point)
        for panel in self.panels:
            panel.heading.read_out(step)
            panel.crosshair.setVisible(step is not None and bool(panel.drawing.chart.curves))
            panel.crosshair.setPos(self._origin + ((step or 0) + 0.5) * STEP_S)
        selecting = self.exclude_action.isChecked()
        if self._analysis and step is not None:
            self.time_label.setText(f"{self._analysis.record.time_at(step):%a %d %b %Y, %H:%M}")
        else:
            self.time_label.setText("Drag over a plot" if selecting else "")
        cursor = Qt.CursorShape.PointingHandCursor if point and self._fault_at(point) else Qt.CursorShape.ArrowCursor
        self.canvas.viewport().setCursor(Qt.CursorShape.SplitHCursor if selecting else cursor)

    def _step_at(self, point: QPointF) -> int | None:
        for panel in self.panels:
            if panel.sceneBoundingRect().contains(point):
                step = math.floor((panel.mapSceneToView(point).x() - self._origin) / STEP_S)
                return step if 0 <= step < self._steps else None
        return None

    def _marks_at(self, point: QPointF) -> list[Mark]:
        return [mark for panel in self.panels for mark in panel.drawing.marks_at(panel.drawing.mapFromScene(point))]

    def _fault_at(self, point: QPointF) -> Fault | None:
        return next((mark.fault for mark in self._marks_at(point) if mark.fault), None)

    def _click(self, click: Any) -> None:
        if click.button() != Qt.MouseButton.LeftButton:
            return
        if fault := self._fault_at(click.scenePos()):
            self.fault_clicked.emit(fault)
        elif click.double():
            self.show_all()
