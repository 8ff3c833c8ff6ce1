"""A read-only table that is as tall as its rows, for a page that scrolls as a whole."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QTreeWidget, QTreeWidgetItem

from app.ui.widgets import tip

WIDEST_PX = 200  # a long name is shortened rather than push the other columns out


class Table(QTreeWidget):
    def __init__(self, title: str, headings: Sequence[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setRootIsDecorated(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("QTreeView::item { padding-left: 3px; }")  # in line with the headings
        self.set_headings(headings)

    def set_headings(self, headings: Sequence[str]) -> None:
        self.setHeaderLabels(list(headings))
        self.header().setStretchLastSection(True)
        self.header().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def show_cells(self, rows: Sequence[Sequence[str]]) -> list[QTreeWidgetItem]:
        """Rows are used again, so that a refresh keeps the keyboard's place."""
        while self.topLevelItemCount() > len(rows):
            self.takeTopLevelItem(len(rows))
        items = [self.topLevelItem(number) or QTreeWidgetItem(self) for number in range(len(rows))]
        for item, cells in zip(items, rows, strict=True):
            item.setSizeHint(self.columnCount() - 1, QSize(0, self._row_height))
            for column, text in enumerate(cells):
                item.setText(column, text)
                item.setToolTip(column, tip(text))
        self.fit()
        return items

    def fit(self) -> None:
        for column in range(self.columnCount() - 1):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, min(self.columnWidth(column) + 10, WIDEST_PX))
        self.setFixedHeight(self.header().sizeHint().height() + self.topLevelItemCount() * self._row_height + 2)
        self.viewport().update()

    @property
    def _row_height(self) -> int:
        return self.fontMetrics().height() + 10
