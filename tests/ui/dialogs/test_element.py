import pytest
from PySide6.QtCore import QTime
from PySide6.QtWidgets import QDialogButtonBox

from app.core.standards.element import Element, SensorErrors
from app.core.standards.layers import Layer
from app.core.standards.materials import AIR_GAP
from app.core.standards.nights import NightHours, Site
from app.ui.dialogs.element import ElementDialog

LAYERS = (Layer(0.015, 0.5, 1.3e6, "<b>plaster</b>"), Layer(0.22, 0.77, 1.45e6, "Brick, outer leaf"))


@pytest.fixture
def open_dialog(qtbot):
    def make(element, temperatures="air", units="si"):
        dialog = ElementDialog(element, temperatures, units=units)
        qtbot.addWidget(dialog)
        with qtbot.waitActive(dialog):
            dialog.show()
        return dialog

    return make


@pytest.mark.parametrize("units", ["si", "imperial"])
@pytest.mark.parametrize(
    "element",
    [
        Element(),
        Element("light", "upward", True, LAYERS, NightHours("22:30", "04:00"), None, 0.3456, SensorErrors(3, 0.15)),
        Element(site=Site(-33.87, 151.21, 9.5)),
    ],
)
def test_what_is_not_edited_comes_back_unchanged(open_dialog, element, units):
    dialog = open_dialog(element, "surface", units)
    assert (dialog.element, dialog.temperatures) == (element, "surface")
    assert dialog.width() <= 1366 and dialog.height() <= 700


def test_figures_follow_the_layers(open_dialog):
    dialog = open_dialog(Element(layers=LAYERS))
    assert [label.text().split()[0] for label in dialog.figures.values()] == ["2.06", "338.5", "heavy", "64.0", "69.8"]
    dialog.layers.rows[1].boxes[0].setFocus()
    dialog.layers.inward.click()
    assert dialog.element.layers == LAYERS[::-1]
    dialog.layers.remove.click()
    assert dialog.element.layers == LAYERS[:1]
    assert dialog.figures["That makes it"].text() == "light" and "night" in dialog.problem.text()


def test_a_typed_material_brings_its_values(open_dialog, qtbot):
    dialog = open_dialog(Element())
    dialog.layers.add.click()
    row = dialog.layers.rows[0]
    row.name.clearEditText()
    qtbot.keyClicks(row.name, "xps")
    assert dialog.element.layers[0].conductivity == 0.035

    row.name.setCurrentText(AIR_GAP)
    row.boxes[0].setValue(10)
    assert dialog.element.layers[0].resistance == pytest.approx(0.15)
    row.boxes[1].setValue(0.02)
    row.boxes[0].setValue(16)
    assert dialog.element.layers[0].resistance == pytest.approx(0.8)


def test_impossible_nights_cannot_be_accepted(open_dialog):
    dialog = open_dialog(Element(night=NightHours()))
    ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    dialog.dusk.setTime(QTime(9, 0))
    assert not ok.isEnabled() and "noon" in dialog.problem.text()
    dialog.nights.setCurrentIndex(2)
    assert not ok.isEnabled() and "latitude" in dialog.problem.text()
    dialog.site[0].setValue(46.4)
    assert ok.isEnabled()
