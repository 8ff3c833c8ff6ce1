import numpy as np
import pandas as pd
import pytest

from app.core.benchmark.corpus import Site
from app.core.benchmark.corpus_file import read_corpus
from app.core.benchmark.metrics import best_window, continuation_errors, grade
from app.core.record import Record


def record_of(delta_t, q):
    return Record(pd.Timestamp("2026-01-01"), np.array(delta_t, float), np.zeros(len(q)), np.array(q, float))


def test_errors_worked_by_hand():
    # The first step is the calibration and the third a gap. Heat flows into the room.
    record = record_of([9, -10, -10, -10, -20], [99, -10, np.nan, -20, -30])
    errors = continuation_errors(record, np.array([0, -13, 0, -20, -36.0]), 1)
    assert errors == pytest.approx(
        {
            "rmse": 15**0.5,
            "r2": 1 - 45 / 200,
            "pearson_r": 230 / (200 * 278) ** 0.5,
            "u_hfm": 1.5,
            "u_model": 1.725,
            "u_error_percent": 15,
            "absolute_error_wh": 1.5,
            "net_error_wh": -1.5,
        }
    )


def test_what_cannot_be_formed_is_missing():
    errors = continuation_errors(record_of([1, 1, -1], [2, 2, 2]), np.full(3, 3.0), 1)
    assert errors["rmse"] == 1
    assert np.isnan([errors[name] for name in ("r2", "u_hfm", "u_error_percent")]).all()


@pytest.mark.parametrize(("hours", "eligible"), [(56, False), (59.9, False), (60, True)])
def test_a_calibration_needs_twelve_hours_after_it(hours, eligible):
    steps = int(hours * 6)
    assert (not Site("a", record_of([10] * steps, [5] * steps)).why_ineligible(288)) == eligible


def test_grades():
    assert [grade(percent) for percent in (-10, 10.1, -20, 20.1)] == ["very good", "good", "good", "poor"]


def test_the_best_window_is_found_under_a_low_gradient_too():
    q = np.concatenate([np.linspace(9, 3, 288), np.full(432, 2.0), np.linspace(3, 9, 144)])
    steps, converged = best_window(record := record_of(np.ones(len(q)), q), record.q)
    assert converged and np.flatnonzero(steps)[[0, -1]].tolist() == [288, 719]


def test_on_measured_records_against_figures_from_elsewhere(shared):
    sites = read_corpus(shared / "records").sites
    for name, paper in (("zg_lab_s1_winter", 4.06), ("zg_lab_s2_winter", 0.17), ("zg_lab_s3_summer", 0.20)):
        record = sites[name].record
        steps, _ = best_window(record, record.q)
        assert record.q[steps].sum() / record.delta_t[steps].sum() == pytest.approx(paper, abs=0.01)
    record = sites["zg_gskin_d123"].record
    errors = continuation_errors(record, record.delta_t * record.q[:288].sum() / record.delta_t[:288].sum(), 288)
    assert (errors["rmse"], errors["u_error_percent"]) == pytest.approx((5.783, 33.007), abs=0.001)
