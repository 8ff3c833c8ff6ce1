"""The survey's positions, each with its verdict, its U-value and its plate."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal, Slot
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.core.report import wording
from app.core.survey.overview import STANDINGS, PositionRow
from app.core.units import Units, format_number
from app.core.verdict import VerdictName
from app.ui.theme import LIGHT, Theme
from app.ui.widgets import tip

Index = QModelIndex | QPersistentModelIndex
PADDING = 8
SHORT_STANDINGS = {"measured": "measured", "model_assisted": "model", "provisional": "provisional"}


@dataclass(frozen=True)
class Entry:
    id: str | None  # None is the overview
    name: str
    detail: str
    verdict: VerdictName | None = None
    u: str = ""
    standing: str = ""


class PositionList(QListWidget):
    chosen = Signal(object)  # a position's id, or None for the overview

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Positions")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.entries: list[Entry] = []
        self.theme: Theme = LIGHT
        self.setItemDelegate(_Painter(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.currentRowChanged.connect(self._choose)

    def show_rows(self, rows: Sequence[PositionRow], selected: str | None, units: Units) -> None:
        self.entries = [Entry(None, "Overview", "What to do today"), *(_entry(row, units) for row in rows)]
        self.blockSignals(True)
        if self.count() != len(self.entries):
            self.clear()
            self.addItems([""] * len(self.entries))
        for number, entry in enumerate(self.entries):
            # Read aloud by screen readers, and found by typing.
            self.item(number).setText(", ".join(filter(None, (entry.name, entry.verdict, entry.u, entry.detail))))
        for number, row in enumerate(rows, start=1):
            u = f"{wording.u_with_interval(row.headline.u, units)}, " if row.headline else ""
            said = u + STANDINGS[row.standing] if row.standing else row.problem
            self.item(number).setToolTip(tip(f"{row.position.name} ({row.element.name})", said))
        self.setCurrentRow([entry.id for entry in self.entries].index(selected))
        self.blockSignals(False)
        self.viewport().update()

    @Slot(int)
    def _choose(self, row: int) -> None:
        if row >= 0:
            self.chosen.emit(self.entries[row].id)


def _entry(row: PositionRow, units: Units) -> Entry:
    return Entry(
        row.position.id,
        row.position.name,
        row.plate.name if row.plate else "No plate",
        row.verdict.name if row.verdict else None,
        f"U {format_number(row.headline.u.value, 'u', units)}" if row.headline else "",
        SHORT_STANDINGS[row.standing] if row.standing else "",
    )


class _Painter(QStyledItemDelegate):
    def __init__(self, owner: PositionList) -> None:
        super().__init__(owner)
        self._owner = owner

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * (option.fontMetrics.height() + 3 + PADDING))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, theme = self._owner.entries[index.row()], self._owner.theme
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(
                QColor(theme.accent) if option.state & QStyle.StateFlag.State_HasFocus else Qt.PenStyle.NoPen
            )
            painter.setBrush(QColor(theme.tint(theme.accent, 0.13)))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(4.5, 1.5, -4.5, -1.5), 5, 5)
        inside = option.rect.adjusted(PADDING + 4, PADDING - 1, -PADDING - 4, 1 - PADDING)
        upper = inside.adjusted(0, 0, 0, -inside.height() // 2 - 1)
        lower = inside.adjusted(0, inside.height() // 2 + 1, 0, 0)
        bold, small = QFont(option.font), QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        small.setPointSizeF(0.9 * small.pointSizeF())

        _write(
            painter, upper, entry.u, bold, theme.muted if entry.standing == "provisional" else theme.text, right=True
        )
        _write(painter, upper, entry.name, bold if entry.id is None else option.font, theme.text)
        _write(painter, lower, entry.standing, small, theme.muted, right=True)
        if entry.verdict:
            chip = QRect(lower)
            chip.setWidth(QFontMetrics(small).horizontalAdvance(entry.verdict) + PADDING + 4)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.verdict(entry.verdict)))
            painter.drawRoundedRect(chip, chip.height() / 2, chip.height() / 2)
            painter.setPen(QColor(theme.on_accent))
            painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, entry.verdict)
            lower.setLeft(chip.right() + PADDING)
        _write(painter, lower, entry.detail, small, theme.muted)
        painter.restore()


def _write(painter: QPainter, room: QRect, text: str, font: QFont, colour: str, right: bool = False) -> None:
    """Text written at the right is taken off `room`."""
    metrics, side = QFontMetrics(font), Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shortened = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.drawText(room, side | Qt.AlignmentFlag.AlignVCenter, shortened)
    if right and text:
        room.setRight(room.right() - metrics.horizontalAdvance(text) - PADDING)
