"""A table of the positions that shows when the flux of each was measured, and when it was virtual."""

from collections.abc import Sequence

import pandas as pd
from PySide6.QtCore import QLineF, QModelIndex, QPersistentModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidgetItem

from app.core.record import Span
from app.core.report import wording
from app.core.survey.model import clock_time
from app.core.survey.overview import Overview, PositionRow
from app.core.units import Units, format_number
from app.ui.plots.colours import plot_colours, translucent
from app.ui.plots.heading import small_font
from app.ui.plots.table import Table
from app.ui.plots.time_axis import clock_seconds, time_ticks
from app.ui.positions import SHORT_STANDINGS
from app.ui.theme import LIGHT, Theme
from app.ui.widgets import tip

VERDICT, U, BASIS, TIMELINE = 1, 2, 3, 4
BAR_PX, MARGIN_PX = 12, 8


def paint_measured(painter: QPainter, bar: QRectF, theme: Theme) -> None:
    painter.fillRect(bar, QColor(plot_colours(theme).measured))


def paint_virtual(painter: QPainter, bar: QRectF, theme: Theme) -> None:
    colour = plot_colours(theme).virtual
    painter.fillRect(bar, translucent(colour, 0.22))
    painter.fillRect(bar, QBrush(QColor(colour), Qt.BrushStyle.BDiagPattern))


def paint_forecast(painter: QPainter, bar: QRectF, theme: Theme) -> None:
    painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DotLine))
    painter.drawLine(QLineF(bar.left(), bar.center().y(), bar.right(), bar.center().y()))
    painter.fillRect(QRectF(bar.right() - 2, bar.top(), 2, bar.height()), QColor(theme.muted))


class Timeline(Table):
    position_chosen = Signal(object)  # its id

    def __init__(self) -> None:
        super().__init__("Positions")
        self.theme = LIGHT
        self.rows: Sequence[PositionRow] = ()
        self.span: Span | None = None
        self.setHeader(_Dates(self))
        self.set_headings(("Position", "Verdict", "U", "Basis", ""))
        self.setItemDelegateForColumn(TIMELINE, _Bars(self))
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def show_overview(self, overview: Overview, theme: Theme, units: Units) -> None:
        self.rows, self.theme, self.span = overview.positions, theme, overview.span
        if self.span:
            # Room for the forecasts, though not so much that one far off squeezes the readings.
            forecasts = [time for row in self.rows if (time := _free_at(row))]
            end = min(max([self.span.end, *forecasts]), self.span.end + (self.span.end - self.span.start))
            self.span = Span(self.span.start, end)
        items = self.show_cells([_cells(row, units) for row in self.rows])
        bold = self.font()
        bold.setBold(True)
        for row, item in zip(self.rows, items, strict=True):
            item.setForeground(VERDICT, QColor(theme.verdict(row.verdict.name) if row.verdict else theme.muted))
            item.setForeground(U, QColor(theme.muted if row.standing == "provisional" else theme.text))
            item.setForeground(BASIS, QColor(theme.muted))
            for column in (VERDICT, U):
                item.setFont(column, bold)
            for column in range(self.columnCount()):
                item.setToolTip(column, _explained(row, units))
        self.fit()
        self.header().viewport().update()

    def x_of(self, seconds: float, cell: QRect) -> float:
        assert self.span
        share = (seconds - clock_seconds(self.span.start)) / (self.span.hours * 3600)
        return cell.left() + MARGIN_PX + min(share, 1) * (cell.width() - 2 * MARGIN_PX)

    def ticks(self, cell: QRect) -> list[tuple[float, str]]:
        if not self.span:
            return []
        ticks = time_ticks(clock_seconds(self.span.start), clock_seconds(self.span.end), cell.width() - 2 * MARGIN_PX)
        return [(self.x_of(seconds, cell), label) for seconds, label in ticks]

    def _choose(self, item: QTreeWidgetItem) -> None:
        self.clearSelection()
        self.position_chosen.emit(self.rows[self.indexOfTopLevelItem(item)].position.id)


class _Dates(QHeaderView):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__(Qt.Orientation.Horizontal, timeline)
        self._timeline = timeline

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        painter.save()
        super().paintSection(painter, rect, logicalIndex)
        painter.restore()
        if logicalIndex == TIMELINE:
            painter.setFont(small_font())
            painter.setPen(QColor(self._timeline.theme.muted))
            for x, label in self._timeline.ticks(rect):
                width = painter.fontMetrics().horizontalAdvance(label) + 2
                box = QRectF(x - width / 2, rect.top(), width, rect.height())
                if rect.left() <= box.left() and box.right() <= rect.right():
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, label)


class _Bars(QStyledItemDelegate):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._timeline = timeline

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        timeline, cell = self._timeline, option.rect
        row, theme, middle = timeline.rows[index.row()], timeline.theme, cell.top() + cell.height() // 2

        painter.save()
        painter.setPen(QColor(theme.tint(theme.border, 0.6)))
        painter.drawLines([QLineF(tick, cell.top(), tick, cell.bottom()) for tick, _ in timeline.ticks(cell)])
        forecast = [Span(row.measured[-1].end, free_at)] if (free_at := _free_at(row)) and row.measured else []
        for paint, spans in ((paint_forecast, forecast), (paint_virtual, row.virtual), (paint_measured, row.measured)):
            for span in spans:
                left, right = (timeline.x_of(clock_seconds(time), cell) for time in (span.start, span.end))
                paint(painter, QRectF(left, middle - BAR_PX / 2, max(right - left, 1), BAR_PX), theme)
        painter.restore()


def _free_at(row: PositionRow) -> pd.Timestamp | None:
    return clock_time(row.verdict.free_at) if row.plate and row.verdict and row.verdict.free_at else None


def _cells(row: PositionRow, units: Units) -> tuple[str, ...]:
    u = format_number(row.headline.u.value if row.headline else None, "u", units)
    basis = SHORT_STANDINGS[row.standing] if row.standing else ""
    return row.position.name, row.verdict.name if row.verdict else "–", u, basis, ""


def _explained(row: PositionRow, units: Units) -> str:
    return tip(
        f"{row.position.name} ({row.element.name})",
        f"{row.verdict.title}. {row.verdict.reasons[0]}" if row.verdict else row.problem,
        f"U {wording.u_with_interval(row.headline.u, units)}. {wording.standing(row.headline)}."
        if row.headline
        else "",
        f"{row.measured_hours:.0f} h measured, {row.virtual_hours:.0f} h virtual." if row.verdict else "",
    )
