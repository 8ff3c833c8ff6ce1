from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from app.core.survey.demo import demo_survey
from app.core.survey.model import Survey
from app.core.survey.results import analyse_survey
from app.ui.overview import Overview
from app.ui.plots.colours import plot_colours
from app.ui.plots.time_axis import clock_seconds
from app.ui.plots.timeline import TIMELINE, VERDICT, U
from app.ui.theme import LIGHT


@pytest.fixture(scope="module")
def demo():
    survey = demo_survey()
    return survey, analyse_survey(survey)


@pytest.fixture
def page(qtbot, demo):
    widget = Overview()
    qtbot.addWidget(widget)
    widget.set_theme(LIGHT)
    widget.resize(1000, 700)
    widget.show_survey(*demo)
    with qtbot.waitExposed(widget):
        widget.show()
    return widget


def test_each_position_shows_its_verdict_and_u_in_the_chosen_units(page, demo):
    survey, results = demo
    page.set_units("imperial")
    for number, position in enumerate(survey.positions):
        item, analysis = page.timeline.topLevelItem(number), results[position.id].analysis
        u = f"{analysis.headline.u.value / 5.678263:.3f}" if analysis.headline else "–"
        assert [item.text(column) for column in (0, VERDICT, U)] == [position.name, analysis.verdict.name, u]
    assert "Simulated" in page.as_of.text()


def test_measured_hours_are_solid_and_virtual_ones_hatched(page):
    timeline = page.timeline
    number, row = next((number, row) for number, row in enumerate(timeline.rows) if row.virtual_hours > 48)
    cell, image = timeline.visualRect(timeline.model().index(number, TIMELINE)), timeline.viewport().grab().toImage()

    def colours(spans):
        span = max(spans, key=lambda span: span.hours)
        left, right = (int(timeline.x_of(clock_seconds(time), cell)) for time in (span.start, span.end))
        return {image.pixelColor(x, cell.center().y()).name() for x in range(left + 2, right - 2)}

    assert colours(row.measured) == {plot_colours(LIGHT).measured}
    assert {plot_colours(LIGHT).virtual} < colours(row.virtual)


def test_a_position_is_chosen_by_mouse_by_keyboard_or_from_its_task(qtbot, page, demo):
    timeline, chosen = page.timeline, []
    page.position_chosen.connect(chosen.append)
    second = timeline.visualItemRect(timeline.topLevelItem(1)).center()
    qtbot.mouseClick(timeline.viewport(), Qt.MouseButton.LeftButton, pos=second)
    qtbot.keyClick(timeline, Qt.Key.Key_Down)
    qtbot.keyClick(timeline, Qt.Key.Key_Return)
    page.tasks.shown[0].button.click()
    to_fix = next(id for id, result in demo[1].items() if result.analysis.verdict.name == "fix")
    assert chosen == [demo[0].positions[1].id, demo[0].positions[2].id, to_fix]


def test_thirty_positions_with_odd_names_then_none(page, demo):
    first = demo[0].positions[0]
    positions = tuple(replace(first, id=f"position-{number}", name="<b>Łódź</b> & =1+1") for number in range(1, 31))
    page.show_survey(replace(demo[0], positions=positions), {})
    last = page.timeline.topLevelItem(29)
    assert page.timeline.visualItemRect(last).bottom() < page.timeline.viewport().height()
    assert last.text(0) == "<b>Łódź</b> & =1+1" and "<b>" not in last.toolTip(0)
    assert len(page.tasks.shown) == 5
    page.all_tasks.click()
    assert len(page.tasks.shown) > 20 and not page.grab().isNull()
    page.show_survey(Survey(), {})
    assert page.timeline.topLevelItemCount() == 0 and page.no_tasks.isVisible()


def test_spare_height_goes_below_the_tables_and_not_into_the_heading(page):
    before = page.as_of.y()
    page.resize(1000, 2000)
    assert page.as_of.y() == before < 3 * page.fontMetrics().height()
