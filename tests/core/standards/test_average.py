from dataclasses import replace

import numpy as np
import pytest

from app.core.standards.average import average_method, running_u
from app.core.standards.element import Element
from app.core.standards.layers import Layer
from app.core.standards.nights import NightHours

HEAVY, LIGHT = Element(), Element(mass="light", night=NightHours("21:00", "05:00"))


def values(result):
    return {check.name: check.value for check in result.checks}


def without(record, first, stop):
    steps = np.arange(len(record))
    return record.with_flux_only((steps < first) | (steps >= stop))


def test_ratio_of_sums_and_checks_on_r(by_day):
    result = average_method(by_day([1, 1, 2], delta_t=[10, 10, 20]), HEAVY)
    assert (result.u, result.r, result.conductance) == pytest.approx((1.5, 1 / 1.5, 1 / (1 / 1.5 - 0.17)))
    assert values(result) == pytest.approx({"duration": 72, "last_day": 100 / 3, "two_thirds": 200 / 3})
    assert not result.accepted


def test_surface_temperatures(by_day):
    result = average_method(by_day([2] * 3, temperatures="surface"), HEAVY)
    assert (result.u, result.r, result.conductance) == pytest.approx((1 / 0.67, 0.5, 2))


def test_leftover_hours_are_dropped_from_the_start_of_the_flux(by_day):
    record = by_day([np.nan, 9, 1, 1, 1, np.nan])
    result = average_method(without(record, 144, 200), HEAVY)
    assert (result.u, result.span, result.accepted) == (1, record.span(288, 720), True)


def test_heat_may_flow_inward(by_day):
    assert average_method(by_day([1] * 3, delta_t=-8), HEAVY).u == 1


@pytest.mark.parametrize(
    ("ratios", "delta_t", "steps", "cause"),
    [
        ([1] * 4, 2.99, None, "2.9 K"),
        ([1] * 4, [9, -9, 9, -9], None, "0.0 K"),
        ([-0.1] * 4, 10, None, "no heat flowed"),
        ([1], 10, 143, "whole day"),
    ],
)
def test_a_reason_in_place_of_a_number(by_day, ratios, delta_t, steps, cause):
    result = average_method(by_day(ratios, delta_t)[:steps], HEAVY)
    assert result.u is None and cause in result.reason
    assert all(check.status == "not_assessable" and check.reason for check in result.checks[1:])


def test_gaps_do_not_count_toward_the_duration(by_day):
    result = average_method(without(by_day([1] * 3), 200, 236), HEAVY)
    assert (result.u, values(result)["duration"], result.accepted) == (1, 66, False)


def test_a_gap_does_not_thin_out_the_last_day(by_day):
    record = without(by_day([1, 1, 1, 2, 2]), 4 * 144, 5 * 144 - 1)
    assert values(average_method(record, HEAVY))["last_day"] > 19


def test_a_return_visit_adds_its_whole_days_only(by_day):
    record = by_day([1, 1, 1, np.nan, np.nan, 1.2])
    assert average_method(record, HEAVY).u == pytest.approx(1.05)
    assert average_method(record[:-1], HEAVY).u == 1


def test_running_u_waits_for_a_gradient(by_day):
    curve = running_u(by_day([2, 1], delta_t=[1, 9]), HEAVY)
    assert np.isnan(curve[:191]).all() and np.isfinite(curve[191:]).all()
    assert curve[-1] == pytest.approx(1.1)


def sunlit(record):
    return replace(record, q=np.where(LIGHT.night_steps(record), record.q, -200))


def test_light_elements_never_use_daytime_flux(by_day):
    record = sunlit(by_day([1.0, 1.2, 1.2, 1.26]))
    result = average_method(record, LIGHT)
    assert result.u == pytest.approx(1.165) and result.accepted
    assert values(result) == pytest.approx({"nights": 4, "three_nights": 3.226}, abs=1e-3)
    assert np.nanmin(running_u(record, LIGHT)) == 1

    unknown_nights = Element(mass="light")
    assert "night hours" in average_method(record, unknown_nights).reason
    assert np.isnan(running_u(record, unknown_nights)).all()


def test_nights_must_be_whole_cold_and_in_a_row(by_day):
    assert not average_method(by_day([1] * 5, delta_t=[9, 9, 2, 9, 9]), LIGHT).accepted
    assert values(average_method(by_day([1] * 3)[:-60], LIGHT))["nights"] == 2


def test_a_panel_that_cools_alike_every_night_is_not_accepted(conducted):
    panel = Element(layers=(Layer(0.0125, 0.25, 9e5), Layer(0.15, 0.025, 3e4)), night=NightHours("18:00", "00:00"))
    result = average_method(conducted(panel.layers, 4, swing=1.5), panel)
    assert result.u < 0.9 * panel.design_u
    assert {check.name: check.passed for check in result.checks}["stored_heat"] is False
