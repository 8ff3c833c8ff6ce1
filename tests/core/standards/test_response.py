from dataclasses import replace

import numpy as np
import pytest

from app.core.benchmark.timings.standards import plain_fit
from app.core.simulation.cases import simulate_case
from app.core.standards.layers import Layer
from app.core.standards.response import fit_response, fittable_steps


@pytest.mark.parametrize("seed", range(4))
def test_the_fast_search_finds_what_the_plain_one_does(seed):
    record = simulate_case(seed, 4).record
    assert fit_response(record, fittable_steps(record)).response.steady == pytest.approx(plain_fit(record), rel=1e-6)


def test_it_recovers_a_brick_wall(conducted):
    record = conducted((Layer(0.015, 0.5, 1.3e6), Layer(0.22, 0.77, 1.45e6)), 6, warming_in=0.5, warming_out=-1)
    response = fit_response(record, fittable_steps(record)).response
    assert response.steady == pytest.approx(2.059, rel=0.01)
    assert (response.mass_factors.inner, response.mass_factors.outer) == pytest.approx((64.0e3, 69.8e3), rel=0.25)
    assert response.flux(record)[145:] == pytest.approx(record.q[145:], abs=0.3)


def test_steps_after_a_long_gap_in_the_temperatures_are_left_out(by_day):
    record = by_day([1] * 5)
    record = replace(record, t_out=np.where(np.arange(720) // 144 == 2, np.nan, record.t_out))
    assert fittable_steps(record).tolist() == [*range(145, 288), *range(561, 720)]
