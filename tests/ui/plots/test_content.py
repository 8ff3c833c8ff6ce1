from dataclasses import replace

import numpy as np
import pytest

from app.core.analysis import analyse
from app.core.quality.edits import Edits
from app.core.settings import Settings
from app.core.standards.element import Element
from app.core.standards.nights import NightHours
from app.core.verdict import Verdict
from app.ui.plots.content import Content
from app.ui.theme import DARK, LIGHT


def by_label(items):
    return {item.label: item for item in items}


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_measured_and_virtual_differ_in_colour_and_in_line(analysis, theme):
    content = Content(analysis, theme, "si")
    flux, u = by_label(content.flux().curves), by_label(content.running_u().curves)
    for curves, virtual in ((flux, "Virtual, 90 % band"), (flux, "Ratio"), (u, "Continued (virtual)")):
        assert not curves["Measured"].dashes and curves[virtual].dashes
        assert curves["Measured"].colour != curves[virtual].colour


def test_a_cut_spike_is_drawn_but_does_not_stretch_the_axis(analysis):
    chart = Content(analysis, LIGHT, "si").flux()
    assert by_label(chart.curves)["Cut"].values[200] == 300
    assert chart.value_range(0, 1008)[1] < 100


def test_cut_readings_are_turned_like_the_rest(record):
    reversed_plate = analyse(replace(record, q=-record.q), Settings(hours=72, edits=Edits(reverse_flux=True)))
    assert by_label(Content(reversed_plate, LIGHT, "si").flux().curves)["Cut"].values[200] == 300


@pytest.mark.parametrize("name", ["fix", "defer"])
def test_a_verdict_without_u_greys_the_virtual_flux_and_draws_no_u(analysis, name):
    content = Content(replace(analysis, verdict=Verdict(name, ("The reason.",), "")), LIGHT, "si")
    assert {curve.colour.name() for curve in content.flux().curves if curve.dashes} == {LIGHT.disabled}
    chart = content.running_u()
    assert (chart.curves, chart.zones, chart.message) == ((), (), "No U-value. The reason.")


def test_the_u_axis_ignores_the_first_hours_and_holds_the_design_bands(analysis):
    running = np.full(len(analysis.record), 1.6)
    running[:60] = 40
    chart = Content(replace(analysis, running_u=running), LIGHT, "si").running_u()
    ends = np.array([(zone.low, zone.high) for zone in chart.zones])
    assert ends == pytest.approx(np.array([(1.52, 1.68), (1.35, 1.65), (1.2, 1.8), (1.5, 1.5)]))
    assert 1 < chart.limits[0] < 1.2 and 1.8 < chart.limits[1] < 2.2


def test_imperial_units_convert_temperatures_and_differences_each_their_way(analysis, record):
    chart = Content(analysis, LIGHT, "imperial").temperatures(each_side=True)
    curves = by_label(chart.curves)
    assert curves["ΔT"].values[50] == pytest.approx(1.8 * record.delta_t[50])
    assert curves["Indoor, °F"].values[50] == pytest.approx(1.8 * record.t_in[50] + 32)
    assert chart.zones[0].high == pytest.approx(5.4)


def test_a_night_only_u_is_held_through_the_day_so_that_it_never_looks_dashed(record):
    glazing = analyse(record[:190], Settings(element=Element("light", night=NightHours("21:00", "05:00"))))
    measured = Content(glazing, LIGHT, "si").running_u().curves[0].values
    hour = np.asarray(glazing.record.times.hour)
    night = (hour >= 21) | (hour < 5)
    dawn = int(np.flatnonzero(night[:-1] & ~night[1:])[0]) + 1
    first_night = np.flatnonzero(night[:dawn])
    assert measured[dawn : dawn + 60] == pytest.approx(record.q[first_night].sum() / record.delta_t[first_night].sum())
