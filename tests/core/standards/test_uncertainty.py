import math

import pytest
from scipy import stats

from app.core.standards.element import Element, SensorErrors
from app.core.standards.uncertainty import combined_interval, instrument_uncertainty, standard_budget, student_t


def test_the_standards_budget():
    assert (round(standard_budget("air").relative, 2), round(standard_budget("air").worst_case, 2)) == (0.14, 0.28)


def test_the_sensors_budget(by_day):
    assert instrument_uncertainty(by_day([1]), Element()).relative == pytest.approx(0.05 * math.sqrt(3))
    assert instrument_uncertainty(by_day([1], delta_t=2), Element()) is None
    # Half of this element's resistance is in films that are not measured.
    half_measured = by_day([1 / 0.17], temperatures="surface")
    assert instrument_uncertainty(half_measured, Element(errors=SensorErrors(4, 0))).relative == pytest.approx(0.02)


def test_each_side_of_a_models_interval_is_widened(by_day):
    budget = instrument_uncertainty(by_day([1]), Element(errors=SensorErrors(12, 0)))
    assert combined_interval(1, 0.95, 1.09, budget) == pytest.approx((0.87, 1.15))


@pytest.mark.parametrize("freedom", [*range(1, 40), 4000])
def test_student_t(freedom):
    assert student_t(freedom) == pytest.approx(stats.t.ppf(0.95, freedom), abs=0.003)
