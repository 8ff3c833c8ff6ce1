"""The table of an element's layers, from the room outward."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QTableWidget,
    QVBoxLayout,
    QWidget,
)

from app.core.standards.layers import Flow, Layer
from app.core.standards.limits import LAYER_LIMITS
from app.core.standards.materials import find_material, materials
from app.core.units import Quantity, Units, from_si, to_si, unit_of

PROPERTIES: dict[Quantity, str] = {
    "thickness": "Thickness",
    "conductivity": "Conductivity λ",
    "heat_capacity": "Heat capacity ρ·c",
}
NEW_THICKNESS = 0.1


class NumberBox(QDoubleSpinBox):
    def __init__(self, decimals: int, low: float, high: float, value: float = 0.0, suffix: str = "") -> None:
        super().__init__(decimals=decimals, suffix=suffix)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setRange(low, high)
        self.setValue(value)


class QuantityBox(NumberBox):
    """Shows an SI value in the chosen units, and gives it back unrounded unless it was edited."""

    def __init__(self, quantity: Quantity, units: Units, low: float, high: float, value: float) -> None:
        super().__init__(
            max(unit_of(quantity, units).decimals, 2), from_si(low, quantity, units), from_si(high, quantity, units)
        )
        self._quantity, self._units, self._low, self._high = quantity, units, low, high
        self.show_si(value)

    def show_si(self, value: float) -> None:
        with QSignalBlocker(self):
            self.setValue(from_si(value, self._quantity, self._units))
        self._given, self._shown = min(max(value, self._low), self._high), self.value()

    @property
    def si(self) -> float:
        if self.value() == self._shown:
            return self._given
        return min(max(to_si(self.value(), self._quantity, self._units), self._low), self._high)


class _Row:
    def __init__(self, layer: Layer, units: Units) -> None:
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=16)
        self.name.setAccessibleName("Material")
        for index, material in enumerate(materials()):
            self.name.addItem(material.name)
            self.name.setItemData(index, f"Typical values: {material.source}", Qt.ItemDataRole.ToolTipRole)
        self.name.setCurrentIndex(self.name.findText(layer.name))
        self.name.setEditText(layer.name)
        self.boxes = [QuantityBox(name, units, *LAYER_LIMITS[name][:2], getattr(layer, name)) for name in PROPERTIES]
        for box, title in zip(self.boxes, PROPERTIES.values(), strict=True):
            box.setAccessibleName(title)

    @property
    def layer(self) -> Layer:
        thickness, conductivity, heat_capacity = (box.si for box in self.boxes)
        return Layer(thickness, conductivity, heat_capacity, self.name.currentText())


class LayerEditor(QWidget):
    changed = Signal()

    def __init__(self, layers: tuple[Layer, ...], flow: Flow, units: Units) -> None:
        super().__init__()
        self._flow, self._units = flow, units
        self.rows: list[_Row] = []
        self._typical: list[Layer | None] = []  # what the table of materials last gave each row
        self.table = QTableWidget(0, 1 + len(PROPERTIES))
        self.table.setTabKeyNavigation(False)
        # The row's number shows which is current. Its usual highlight would only leak round the boxes.
        self.table.setStyleSheet("QTableView::item:selected { background: palette(base); }")
        self.table.setAccessibleName("Layers, from the room outward")
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setHorizontalHeaderLabels(
            ["Material", *(f"{title}\n{unit_of(name, units).symbol}" for name, title in PROPERTIES.items())]
        )
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.currentCellChanged.connect(self._enable_buttons)

        buttons = QHBoxLayout()
        self.add, self.remove, self.inward, self.outward = (
            QPushButton(text, autoDefault=False) for text in ("&Add layer", "&Remove", "Move &inward", "Move o&utward")
        )
        self.add.clicked.connect(self._add)
        self.remove.clicked.connect(self._remove)
        self.inward.clicked.connect(lambda: self._move(-1))
        self.outward.clicked.connect(lambda: self._move(1))
        for button in (self.add, self.remove, self.inward, self.outward):
            buttons.addWidget(button)
        buttons.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.table)
        layout.addLayout(buttons)
        self._show(list(layers), 0)

    @property
    def layers(self) -> tuple[Layer, ...]:
        return tuple(row.layer for row in self.rows)

    def set_flow(self, flow: Flow) -> None:
        self._flow = flow
        self._follow_table()

    def _show(self, layers: list[Layer], current: int) -> None:
        self.table.setRowCount(0)
        self.table.setRowCount(len(layers))
        self.rows = [_Row(layer, self._units) for layer in layers]
        self._typical = [self._from_table(layer) for layer in layers]
        before: QWidget = self.table
        for index, row in enumerate(self.rows):
            row.name.currentTextChanged.connect(lambda _, index=index: self._take_material(index))
            for box in row.boxes:
                box.valueChanged.connect(self._follow_table)
            for column, widget in enumerate((row.name, *row.boxes)):
                self.table.setCellWidget(index, column, widget)
                QWidget.setTabOrder(before, widget)
                before = widget
        self.table.setCurrentCell(min(current, len(layers) - 1), 0)
        self._enable_buttons()
        self.changed.emit()

    def _from_table(self, layer: Layer) -> Layer | None:
        material = find_material(layer.name)
        return material.layer(layer.thickness, self._flow) if material else None

    def _take_material(self, index: int) -> None:
        row = self.rows[index]
        if typical := self._from_table(row.layer):
            row.boxes[1].show_si(typical.conductivity)
            row.boxes[2].show_si(typical.heat_capacity)
            self._typical[index] = typical
        self.changed.emit()

    def _follow_table(self) -> None:
        """An air gap's conductivity follows its thickness and the flow, unless the user has typed another."""
        for index, (row, typical) in enumerate(zip(self.rows, self._typical, strict=True)):
            if typical and replace(row.layer, thickness=typical.thickness) == typical:
                self._take_material(index)
        self.changed.emit()

    def _add(self) -> None:
        self._show([*self.layers, materials()[0].layer(NEW_THICKNESS, self._flow)], len(self.rows))
        self.rows[-1].name.setFocus()

    def _remove(self) -> None:
        current = self.table.currentRow()
        self._show([layer for index, layer in enumerate(self.layers) if index != current], current)

    def _move(self, by: int) -> None:
        layers, current = list(self.layers), self.table.currentRow()
        layers.insert(current + by, layers.pop(current))
        self._show(layers, current + by)

    def _enable_buttons(self) -> None:
        current = self.table.currentRow()
        self.remove.setEnabled(current >= 0)
        self.inward.setEnabled(current > 0)
        self.outward.setEnabled(0 <= current < len(self.rows) - 1)
