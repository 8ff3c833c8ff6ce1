from dataclasses import replace
from datetime import date

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QImageIOHandler, QImageWriter

from app.core.loggers.sources import Source
from app.core.survey import editing
from app.core.survey.model import Photo, Placement
from app.ui.dialogs.details import PositionDetailsDialog, SurveyDetailsDialog
from app.ui.dialogs.instruments import InstrumentsDialog
from app.ui.dialogs.move_plate import DOWN, MovePlateDialog
from app.ui.dialogs.new_position import NewPositionDialog
from app.ui.dialogs.survey_dialog import ClockEdit

ODD = "<b>Łódź</b> & =1+1"
MOVED = pd.Timestamp("2026-01-14 10:00")
PLATE, FIRST, SECOND = "instrument-1", "position-1", "position-2"


@pytest.fixture(scope="module")
def survey():
    rows = "".join(f"2026-01-12 {hour:02}:00,{20 + hour},20,18,{hour / 4},55\n" for hour in range(24))
    header = "time,flux (W/m²),lounge (°C),hall (°C),garden (°C),RH (%)\n"
    source = Source("log.csv", (header + rows).encode())
    return editing.survey_from_sources([source.choosing(t_in="lounge (°C)", t_out="garden (°C)")])


@pytest.fixture(scope="module")
def moved(survey):
    return editing.move_plate(survey, PLATE, MOVED, editing.NewPosition("Hall"))


@pytest.fixture
def opened(qtbot):
    def open_dialog(dialog):
        qtbot.addWidget(dialog)
        dialog.show()
        return dialog

    return open_dialog


def pick(box, words):
    box.setCurrentIndex(next(row for row in range(box.count()) if words in box.itemText(row)))


def confirmed(dialog):
    dialog.ok.click()
    assert dialog.result() == dialog.DialogCode.Accepted, dialog.problem.text()
    return dialog.survey


def refusal(dialog):
    before = dialog.survey
    dialog.ok.click()
    assert dialog.isVisible() and dialog.problem.isVisible() and dialog.survey is before
    return dialog.problem.text()


def test_confirming_without_a_change_changes_nothing(opened, moved):
    for dialog in (SurveyDetailsDialog(moved), PositionDetailsDialog(moved, FIRST), InstrumentsDialog(moved)):
        assert confirmed(opened(dialog)) == moved


def test_a_plate_moves_to_a_new_position_with_its_columns(opened, survey):
    dialog = opened(MovePlateDialog(survey, {}, position=FIRST))
    indoor = dialog.new.probes.columns["t_in"]
    offered = [indoor.itemData(row).column for row in range(1, indoor.count())]
    assert offered == ["lounge (°C)", "hall (°C)", "garden (°C)"] and indoor.currentData() is None
    assert dialog.too_soon.isVisible()
    dialog.when.set_value(MOVED)
    dialog.new.name.setText(ODD)
    pick(indoor, "hall")
    edited = confirmed(dialog)
    assert edited.placements == (Placement(PLATE, FIRST, None, MOVED), Placement(PLATE, SECOND, MOVED))
    assert edited.position(SECOND).name == ODD and edited.position(FIRST).until is None
    assert {(c.role, c.column) for c in edited.position(SECOND).probes} == {
        ("t_in", "hall (°C)"),
        ("t_out", "garden (°C)"),
    }


def test_probes_that_move_with_the_plate_serve_one_position_at_a_time(opened, survey):
    dialog = opened(MovePlateDialog(survey, {}))
    dialog.when.set_value(MOVED)
    dialog.probes_too.click()
    edited = confirmed(dialog)
    assert edited.position(FIRST).until == edited.position(SECOND).since == MOVED


def test_a_plate_returns_but_not_before_it_left(opened, moved):
    dialog = opened(MovePlateDialog(moved, {}, position=FIRST))
    assert "return visit" in dialog.to.currentText() and not dialog.new.name.isVisible()
    dialog.when.set_value(pd.Timestamp("2026-01-13"))
    assert "later time" in refusal(dialog)
    dialog.when.set_value(back := pd.Timestamp("2026-01-17"))
    assert confirmed(dialog).current_placement(PLATE) == Placement(PLATE, FIRST, back)


def test_a_plate_is_taken_down(opened, survey):
    dialog = opened(MovePlateDialog(survey, {}))
    dialog.to.choose(DOWN)
    dialog.when.set_value(MOVED)
    assert confirmed(dialog).placements == (Placement(PLATE, FIRST, None, MOVED),)


def test_an_edit_applies_to_a_survey_that_changed_meanwhile(opened, survey, moved):
    dialog = opened(SurveyDetailsDialog(survey))
    dialog.fields["client"].setText(ODD)
    assert dialog.apply(moved) == replace(moved, client=ODD)


def test_a_new_position_needs_a_column_for_each_role(opened, survey):
    dialog = opened(NewPositionDialog(survey))
    dialog.fields.element.choose("element-1")
    pick(dialog.fields.probes.columns["t_in"], "garden")
    assert "column of its own" in refusal(dialog)
    pick(dialog.fields.probes.columns["t_in"], "hall")
    assert len(confirmed(dialog).positions_on("element-1")) == 2


def test_a_position_taken_to_a_new_element_keeps_its_physics(opened, survey):
    element = survey.elements[0]
    survey = editing.update(survey, replace(element, physics=replace(element.physics, mass="light")))
    survey = editing.add_instrument(survey, "probe")
    dialog = opened(PositionDetailsDialog(survey, FIRST))
    dialog.element.choose(None)
    dialog.element_name.clear()
    assert refusal(dialog) == "Give the element a name."
    dialog.element_name.setText(ODD)
    dialog.instruments.item(0).setCheckState(Qt.CheckState.Checked)
    edited = confirmed(dialog)
    new = edited.element(edited.position(FIRST).element)
    assert (new.id, new.name, new.physics.mass) == ("element-2", ODD, "light")
    assert edited.position(FIRST).instruments == ("instrument-2",)


def test_photos_are_kept_small_and_upright_and_a_bad_one_is_named(qtbot, opened, survey, tmp_path):
    sideways = QImage(3000, 1500, QImage.Format.Format_RGB32)
    sideways.fill(0x336699)
    writer = QImageWriter(str(tmp_path / "wall.jpeg"))
    writer.setTransformation(QImageIOHandler.Transformation.TransformationRotate90)
    assert writer.write(sideways)
    del writer
    (tmp_path / "broken.jpg").write_text("no picture")
    dialog = opened(SurveyDetailsDialog(replace(survey, photos=(Photo("old.jpg", b"damaged"),))))
    dialog.photos.remove_button.click()
    dialog.photos.add_files([tmp_path / "broken.jpg", tmp_path / "wall.jpeg"])
    assert "broken.jpg" in dialog.problem.text()
    qtbot.keyClicks(dialog.photos.caption, "North")
    (photo,) = confirmed(dialog).photos
    assert photo.caption == "North" and QImage.fromData(photo.content).size().toTuple() == (1000, 2000)


def test_a_plates_certificate_is_entered_with_a_decimal_comma(opened, survey):
    dialog = opened(InstrumentsDialog(survey))
    dialog.instruments.edit_button.click()
    editor = dialog.editor
    for typed, problem in (("sixty", "as a number"), ("-1", "above 0"), ("nan", "above 0")):
        editor.sensitivity.setText(typed)
        assert problem in refusal(editor)
    editor.sensitivity.setText("61,5")
    editor.serial.setText("007")
    editor.calibrated.unset.setChecked(False)
    editor.calibrated.edit.set_value(pd.Timestamp("2025-09-01"))
    confirmed(editor)
    expected = replace(survey.plates[0], sensitivity=61.5, serial="007", calibrated_on=date(2025, 9, 1))
    assert confirmed(dialog).instruments == (expected,)


def test_an_instrument_is_added_and_a_plate_in_use_is_not_removed(opened, survey):
    dialog = opened(InstrumentsDialog(survey))
    dialog.instruments.remove_button.click()
    assert "placements first" in dialog.problem.text()
    dialog.instruments.add_button.click()
    dialog.editor.kind.choose("logger")
    dialog.editor.name.setText(ODD)
    confirmed(dialog.editor)
    assert [(each.kind, each.name) for each in confirmed(dialog).instruments] == [("plate", "Plate 1"), ("logger", ODD)]


def test_correcting_a_move_corrects_both_placements_unless_cancelled(opened, moved):
    dialog, later = opened(InstrumentsDialog(moved)), MOVED + pd.Timedelta(hours=2)
    dialog.placements.edit_button.click()
    dialog.editor.end.edit.set_value(later)
    confirmed(dialog.editor)
    assert dialog.survey == moved
    assert [(each.start, each.end) for each in confirmed(dialog).placements_of(PLATE)] == [(None, later), (later, None)]


def test_an_hour_that_summer_time_skips_can_be_entered(opened):
    skipped = pd.Timestamp("2026-03-29 01:30")
    assert opened(ClockEdit(skipped)).value == skipped
