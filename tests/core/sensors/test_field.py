from dataclasses import replace

import numpy as np
import pytest
import torch

from app.core import paths
from app.core.errors import Cancelled
from app.core.progress import SILENT, Progress
from app.core.sensors.field import columns, pretraining
from app.core.sensors.field.model import FIELD, FieldModel
from app.core.sensors.field.posterior import contrasts, solve
from app.core.simulation.cases import simulate_case
from tests.walls import BRICK_U, DAY, brick_wall


def continued(record, steps):
    return FIELD.predict(FIELD.calibrate(record[:steps], 0, SILENT), record.without_flux())


def test_the_posterior_is_that_of_dense_least_squares():
    rng = np.random.default_rng(0)
    steps, variances = 21, np.array([0.5, 0.2, 1.5])
    table, precision = rng.normal(size=(steps, 4)), rng.uniform(0.5, 3, steps) * (rng.random(steps) > 0.3)
    mean, root = rng.normal(size=3), rng.normal(size=(5, 3))
    levels = contrasts(*(torch.tensor(x)[None] for x in (table, precision, variances)))
    posterior = solve(levels, torch.tensor(mean)[None], torch.tensor(root)[None])

    kept = np.flatnonzero(precision)
    noise = np.diag(1 / precision[kept])
    for level, variance in enumerate(variances, start=1):
        noise += variance * (kept[:, None] >> level == kept >> level)
    x, y, prior = table[kept, :3], table[kept, 3], np.linalg.inv(root.T @ root)
    covariance = np.linalg.inv(prior + x.T @ np.linalg.solve(noise, x))
    assert posterior.mean[0].numpy() == pytest.approx(covariance @ (prior @ mean + x.T @ np.linalg.solve(noise, y)))
    assert (posterior.root.mT @ posterior.root)[0].numpy() == pytest.approx(covariance)


def test_the_lags_are_first_order_lags():
    t_in = (torch.arange(500) >= 200).double()[None]
    indoor = columns.physical_columns(t_in, 0 * t_in)[0, :, columns.INDOOR].numpy()
    since = np.arange(1, 301)[:, None]
    assert indoor[:200] == pytest.approx(0)
    assert indoor[200:] == pytest.approx(np.exp(-since / 6 / np.array(columns.INDOOR_LAGS_H)), abs=1e-9)


@pytest.mark.parametrize("hours", [24, 48, 72, 336])
@pytest.mark.parametrize("outdoors", [4.0, 33.0])
def test_it_finds_a_known_wall_in_winter_and_summer(hours, outdoors):
    record, end = brick_wall(hours // 24 + 5, outdoors), hours * 6
    prediction = continued(record, end)
    assert prediction.steady_ratio.holds(BRICK_U)
    assert prediction.steady_ratio.value == pytest.approx(BRICK_U, rel=0.15 if hours == 24 else 0.07)
    assert np.std((prediction.q - record.q)[end:]) < (0.35 if hours == 24 else 0.2) * np.std(record.q[end:])


def test_it_does_not_drift_in_60_days():
    record = brick_wall(63)
    last_week = slice(-7 * DAY, None)
    assert continued(record, 3 * DAY).q[last_week].mean() == pytest.approx(record.q[last_week].mean(), rel=0.03)


def test_a_dirty_first_hour_and_a_gap_change_little():
    record = brick_wall(7)
    dirty = record.q + 40 * np.exp(-np.arange(len(record)) / 2)
    dirty[100:130] = np.nan
    later = continued(replace(record, q=dirty), 2 * DAY).q[2 * DAY :]
    assert later.mean() == pytest.approx(continued(record, 2 * DAY).q[2 * DAY :].mean(), rel=0.02)


def test_a_return_visit_narrows_the_interval():
    record = brick_wall(14)
    step = np.arange(len(record))
    once = continued(record, DAY).steady_ratio
    twice = continued(record.with_flux_only((step < DAY) | (step >= 10 * DAY)), 12 * DAY).steady_ratio
    assert twice.holds(BRICK_U)
    assert twice.high - twice.low < once.high - once.low


def test_intervals_widen_when_the_weather_leaves_the_calibrated_range():
    usual, cold = (brick_wall(8, change=lambda hours, k=k: -k * (hours > 72)) for k in (0, 15))
    usual, cold = (continued(record, 2 * DAY) for record in (usual, cold))
    late = np.arange(8 * DAY) > 5 * DAY
    assert cold.half_width[late].mean() > 1.5 * usual.half_width[late].mean()
    assert cold.mean_half_width(late) > 1.5 * usual.mean_half_width(late)


def test_the_interval_holds_the_truth_on_most_simulated_elements():
    cases = [simulate_case(seed, 2) for seed in range(700_000, 700_080)]
    held = [continued(c.record, 2 * DAY).steady_ratio.holds(c.u) for c in cases if abs(c.record.delta_t.mean()) > 3]
    assert 0.8 <= np.mean(held) < 1


def test_the_bundle_is_small():
    assert (paths.MODELS / "field.safetensors").stat().st_size < 10e6


def test_interrupted_pretraining_resumes_to_the_same_weights(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(pretraining, "CHECKPOINT_EVERY", 2)
    recipe = pretraining.Recipe(cases=4, steps=4, interval_cases=4, interval_steps=2, batch=2)
    whole = pretraining.pretrain(1, tmp_path_factory.mktemp("whole"), recipe=recipe)
    with pytest.raises(Cancelled):
        pretraining.pretrain(1, tmp_path, Progress(cancelled=lambda: any(tmp_path.iterdir())), recipe)
    assert pretraining.pretrain(1, tmp_path, recipe=recipe).read_bytes() == whole.read_bytes()
    assert np.isfinite(FieldModel(tmp_path).calibrate(brick_wall(2), 0, SILENT)["steady_ratio"]).all()
