"""One file in the import dialog: its channels with their roles, its first rows, and its clock."""

from dataclasses import replace

from PySide6.QtCore import QDateTime, QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QPushButton,
    QSplitter,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from app.core.loggers.conversion import units_for
from app.core.loggers.preview import FilePreview
from app.core.loggers.sources import ROLES, Source
from app.core.loggers.stamps import moment
from app.core.loggers.table import Table
from app.core.loggers.units import MICROVOLTS
from app.core.record import Floats, runs
from app.ui.dialogs.import_question import sensitivity_box, time_box, time_text

_PREVIEW_ROWS = 50
_NAME, _PLOT, _MEAN, _ROLE, _UNIT = range(5)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Sparkline(QWidget):
    def __init__(self, outline: Floats) -> None:
        super().__init__()
        self._outline, self.used = outline, False

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.rect().adjusted(6, 4, -6, -4)
        step = area.width() / len(self._outline)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().text().color())
            painter.setOpacity(1 if self.used else 0.35)
            for first, stop in runs(self._outline >= 0):
                heights = enumerate(self._outline[first:stop].tolist(), first)
                points = [QPointF(area.left() + at * step, area.bottom() - y * area.height()) for at, y in heights]
                painter.drawPolyline(QPolygonF(points))


class _Choice(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the list of channels must not change their roles


class FilePage(QWidget):
    changed = Signal(object)  # the Source with its new choices

    def __init__(self) -> None:
        super().__init__()
        self._file = FilePreview(Source("", b""))
        self._plots: list[_Sparkline] = []
        self.roles: dict[str, QComboBox] = {}
        self.units: dict[str, QComboBox] = {}
        self._summary = QLabel()
        self._channels, self._rows = _table("Channels"), _table("First rows")
        self._channels.setColumnCount(5)
        self._channels.setHorizontalHeaderLabels(["Channel", "Readings", "Mean", "Role", "Unit"])
        self._channels.horizontalHeader().setSectionResizeMode(_PLOT, QHeaderView.ResizeMode.Stretch)
        self._channels.verticalHeader().setDefaultSectionSize(34)
        self._channels.verticalHeader().hide()
        for column, width in ((_NAME, 220), (_MEAN, 100), (_ROLE, 190), (_UNIT, 110)):
            self._channels.setColumnWidth(column, width)
        self._rows.verticalHeader().setDefaultSectionSize(22)
        self._rows.verticalHeader().setToolTip("The line in the file")
        tables = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        tables.addWidget(self._channels)
        tables.addWidget(self._rows)
        tables.setSizes([240, 120])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.addWidget(self._summary)
        layout.addWidget(tables, 1)
        layout.addLayout(self._corrections())

    def _corrections(self) -> QHBoxLayout:
        self.offset = QDoubleSpinBox(minimum=-9999, maximum=9999, suffix=" h")
        self.offset.setKeyboardTracking(False)
        self.offset.valueChanged.connect(lambda hours: self._choose(offset=hours))
        self._set_start, self._start = QCheckBox("First reading &was at"), time_box()
        self._set_start.clicked.connect(self._choose_start)
        self._start.editingFinished.connect(self._choose_start)
        self._sensitivity = sensitivity_box()
        self._sensitivity.valueChanged.connect(lambda value: self._choose(sensitivity=value or None))
        offset_label, self._sensitivity_label = QLabel("Add to its c&lock"), QLabel("Se&nsitivity")
        offset_label.setBuddy(self.offset)
        self._sensitivity_label.setBuddy(self._sensitivity)
        forget = QPushButton("&Reset answers", autoDefault=False)
        forget.clicked.connect(lambda: self._change(Source(self._file.source.name, self._file.source.content)))
        row = QHBoxLayout()
        for pair in (
            (offset_label, self.offset),
            (self._set_start, self._start),
            (self._sensitivity_label, self._sensitivity),
        ):
            for widget in pair:
                row.addWidget(widget)
            row.addSpacing(12)
        row.addStretch()
        row.addWidget(forget)
        return row

    def show_file(self, file: FilePreview) -> None:
        refill, self._file = file.table is not self._file.table, file
        self._summary.setText(file.summary)
        if refill:  # otherwise the boxes stay, and with them the keyboard's focus
            self._fill_channels(file)
            self._fill_rows(file.table)
        roles = {column: role for role, column in file.columns.items()}
        for plot, column in zip(self._plots, self.roles, strict=True):
            role, units = roles.get(column), self.units[column]
            self.roles[column].setCurrentIndex(self.roles[column].findData(role or ""))
            units.clear()
            units.setEnabled(bool(role))
            if role:
                units.addItems(units_for(role))
                units.setCurrentIndex(units.findText(file.units.get(role, "")))
            plot.used = bool(role)
            plot.update()
        self._show_corrections(file)

    def _show_corrections(self, file: FilePreview) -> None:
        choices = file.source.choices
        for box, value in ((self.offset, choices.offset), (self._sensitivity, choices.sensitivity or 0)):
            box.blockSignals(True)
            box.setValue(value)
            box.blockSignals(False)
        for widget in (self._sensitivity, self._sensitivity_label):
            widget.setVisible(file.units.get("q") in MICROVOLTS)
        self._set_start.setChecked(bool(choices.start))
        self._start.setEnabled(bool(choices.start))
        if start := choices.start or (file.table and moment(file.table.times[0]).isoformat()):
            self._start.setDateTime(QDateTime.fromString(start[:19] + "Z", Qt.DateFormat.ISODate))

    def _fill_channels(self, file: FilePreview) -> None:
        channels = file.table.channels if file.table else ()
        self._plots, self.roles, self.units = [_Sparkline(outline) for outline in file.outlines], {}, {}
        self._channels.setRowCount(0)
        self._channels.setRowCount(len(channels))
        for row, channel in enumerate(channels):
            name = channel.name
            roles = self.roles[name] = _Choice(f"Role of {name}")
            units = self.units[name] = _Choice(f"Unit of {name}")
            for role, title in [("", "not used"), *ROLES.items()]:
                roles.addItem(title.capitalize(), role)
            roles.activated.connect(lambda _, name=name: self._choose_role(name))
            units.activated.connect(lambda _, name=name: self._choose_unit(name))
            mean = "empty" if channel.mean is None else f"{channel.mean:.4g} {channel.unit or ''}".strip()
            self._channels.setItem(row, _NAME, QTableWidgetItem(name))
            self._channels.setItem(row, _MEAN, _number_item(mean))
            for column, widget in ((_PLOT, self._plots[row]), (_ROLE, roles), (_UNIT, units)):
                self._channels.setCellWidget(row, column, widget)

    def _fill_rows(self, table: Table | None) -> None:
        self._rows.setColumnCount(0)
        self._rows.setRowCount(0)
        if table is None:
            return
        times = table.times[:_PREVIEW_ROWS]
        self._rows.setColumnCount(len(table.channels) + 1)
        self._rows.setRowCount(len(times))
        self._rows.setHorizontalHeaderLabels(["Time", *(name[:24] for name in table.signature)])
        self._rows.setVerticalHeaderLabels([str(line) for line in table.lines[:_PREVIEW_ROWS]])
        for row, time in enumerate(times):
            self._rows.setItem(row, 0, QTableWidgetItem(f"{moment(time):%d %b %Y %H:%M:%S}"))
            for column, channel in enumerate(table.channels, 1):
                self._rows.setItem(row, column, _number_item(f"{channel.values[row]:.6g}".replace("nan", "")))
        self._rows.resizeColumnsToContents()

    def _change(self, source: Source) -> None:
        self._file = replace(self._file, source=source)  # a second change may come before the first is shown
        self.changed.emit(source)

    def _choose(self, **answers: object) -> None:
        self._change(self._file.source.choosing(**answers))

    def _choose_start(self) -> None:
        self._choose(start=time_text(self._start) if self._set_start.isChecked() else None)

    def _choose_role(self, column: str) -> None:
        self._change(self._file.with_role(column, self.roles[column].currentData() or None))

    def _choose_unit(self, column: str) -> None:
        self._choose(**{f"{self.roles[column].currentData()}_unit": self.units[column].currentText()})


def _table(name: str) -> QTableWidget:
    table = QTableWidget()
    table.setAccessibleName(name)
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    return table


def _number_item(text: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setTextAlignment(_RIGHT)
    return item
