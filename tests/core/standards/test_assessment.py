import json
from dataclasses import replace

import numpy as np
import pytest

from app.core.simulation.cases import simulate_case
from app.core.standards.assessment import as_json, assess
from app.core.standards.element import Element
from app.core.standards.layers import Layer
from app.core.standards.nights import NightHours, Site

BRICK = Element(layers=(Layer(0.015, 0.5, 1.3e6), Layer(0.22, 0.77, 1.45e6)))
INSULATED = Element(layers=(Layer(0.18, 1.8, 2.2e6), Layer(0.12, 0.035, 3e4), Layer(0.01, 0.8, 1.5e6)))


def statuses(iso):
    return {check.name: check.status for check in iso.checks}


@pytest.mark.parametrize("element", [BRICK, Element()])
def test_settled_wall_completes_on_the_average(conducted, element):
    iso = assess(conducted(BRICK.layers, 5), element)
    assert statuses(iso) == dict.fromkeys(["duration", "last_day", "two_thirds", "stored_heat"], "passed")
    assert iso.basis.name == "average" and not iso.disagreement
    assert [method.u for method in iso.methods] == pytest.approx([2.059] * 3, rel=0.01)
    assert ("estimated" in iso.checks[-1].reason) == (not element.layers)


def test_a_warming_room_fools_the_usual_checks_but_not_the_correction(conducted):
    record = conducted(INSULATED.layers, 8, warming_in=0.15, swing=0.1)
    iso = assess(record, INSULATED)
    assert iso.average.accepted and iso.average.u > 1.12 * 0.269
    assert statuses(iso)["stored_heat"] == "failed"
    assert iso.basis.name == "storage" and iso.basis.u == pytest.approx(0.269, rel=0.03)
    assert np.isnan(iso.storage.running[:143]).all() and iso.storage.running[-1] == pytest.approx(iso.storage.u)
    assert not assess(record[: 3 * 144], INSULATED).passed


def test_stored_heat_by_hand(by_day):
    record = by_day([1] * 3, delta_t=[10, 10, 7])
    stored, passed = 69.8e3 * 3, 27 * 86400
    assert assess(record, BRICK).checks[-1].value == pytest.approx(100 * stored / passed, rel=1e-3)


def test_an_accepted_fit_stands_in_for_the_stored_heat_check(conducted):
    wall = Element(layers=(Layer(0.08, 0.8, 1.5e6), Layer(0.12, 0.035, 3e4)))
    iso = assess(conducted(wall.layers, 6, warming_in=0.3, swing=0.2), Element())
    assert statuses(iso)["stored_heat"] == "failed" and not iso.storage.accepted
    assert iso.basis.name == "dynamic" and iso.basis.u == pytest.approx(wall.design_u, rel=0.02)


def test_a_negative_fitted_mass_is_never_a_tick(conducted):
    record = conducted(BRICK.layers, 3)
    record = replace(record, q=record.delta_t - 30 * np.diff(record.t_in, prepend=record.t_in[0]))
    check = assess(record, Element()).checks[-1]
    assert check.status == "not_assessable" and "negative" in check.reason


def test_the_same_hours_missing_every_day_never_complete_an_average(conducted):
    record = conducted(BRICK.layers, 8)
    iso = assess(record.with_flux_only((record.times.hour + 20) % 24 < 16), BRICK)
    assert iso.average.accepted and abs(iso.average.u / 2.059 - 1) > 0.03
    assert statuses(iso)["stored_heat"] == "not_assessable" and iso.basis is not iso.average


def test_methods_that_disagree_are_named(conducted):
    wrong_layers = replace(INSULATED, layers=(Layer(0.1, 0.035, 3e5),))
    iso = assess(conducted((Layer(0.08, 0.8, 1.5e6), Layer(0.12, 0.035, 3e4)), 6, 0.6, swing=0.2), wrong_layers)
    assert "average method and the dynamic method differ" in iso.disagreement


def test_the_best_window_is_disclosed_and_completes_nothing(by_day):
    record = by_day([3, 1, 1, 1, 0.2])
    assert assess(record, BRICK).best_window is None
    iso = assess(record, BRICK, best_window=True)
    assert (iso.best_window.u, iso.best_window.span) == (1, record.span(144, 576))
    assert iso.best_window.uncertainty > abs(iso.average.u - 1) * 0.8
    assert not iso.passed and not iso.best_window.accepted
    assert "searched" in iso.best_window.title and any("searched" in note for note in iso.notes)


def test_far_from_the_design_value_is_a_note(by_day):
    iso = assess(by_day([1] * 3), Element(typed_design_u=0.5))
    assert iso.passed and any("100 % above the design value" in note for note in iso.notes)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(60))
def test_any_record_gives_numbers_or_reasons(seed):
    rng = np.random.default_rng(seed)
    case = simulate_case(seed, 8)
    record = case.record[: rng.choice([0, 1, 150, 300, 432, 700, 1152, 1152])]
    for values in (record.q, record.t_in, record.t_out):
        for _ in range(rng.integers(3)):
            values[rng.integers(len(record) + 1) :][: int(10 ** rng.uniform(0, 3.2))] = np.nan
    mild = replace(record, t_out=record.t_in - 2.9)
    broken = [record, mild, replace(record, q=-record.q), replace(record, q=0 * record.q)]
    elements = [Element(), Element(layers=case.layers, night=NightHours()), Element(mass="light", site=Site(60, 10))]
    for variant in broken:
        iso = assess(variant, elements[seed % 3], best_window=True)
        assert json.loads(json.dumps(as_json(iso), allow_nan=False))["passed"] == iso.passed
        for method in iso.methods:
            assert bool(method.reason) == (method.u is None)
            assert method.u is None or (variant is not mild and method.u > 0 and method.hours * 6 <= len(record))
        assert all(check.reason for check in iso.checks if check.status == "not_assessable")
