from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app.core.analysis import analyse
from app.core.errors import Cancelled
from app.core.progress import SILENT, Progress
from app.core.record import Record
from app.core.sensors import lstm
from app.core.settings import Settings
from tests.walls import BRICK_U, brick_wall

BRIEF = replace(lstm.PILOT, epochs=2)


def lagging_wall():
    """U is 2, and the flux follows ΔT by three hours."""
    hours = np.arange(720) / 6
    delta_t, earlier = (15 + 5 * np.sin(2 * np.pi * (hours - lag) / 24) for lag in (0, 3))
    return Record(pd.Timestamp("2026-01-05"), np.full(720, 20.0), 20 - delta_t, 2 * earlier)


def test_it_learns_a_lag_that_a_ratio_cannot():
    wall, model = lagging_wall(), lstm.Lstm(units=16, batch_minutes=256, dropout=0.1, l2=0.005, epochs=25)
    gappy = wall[:288].with_flux_only(np.arange(288) % 50 > 5)
    q = model.predict(model.calibrate(gappy, 42, SILENT), wall.without_flux()).q
    assert np.std((q - wall.q)[288:]) < 0.3 * np.std(2 * wall.delta_t - wall.q)
    assert q[288:].sum() / wall.delta_t[288:].sum() == pytest.approx(2, rel=0.03)


def test_it_sees_only_the_past_of_delta_t():
    wall = lagging_wall()
    state = BRIEF.calibrate(wall[:288], 42, SILENT)
    shifted = replace(wall, t_in=wall.t_in + 7 + (np.arange(720) >= 500), t_out=wall.t_out + 7)
    q, other = (BRIEF.predict(state, record.without_flux()).q for record in (wall, shifted))
    assert q[:500] == pytest.approx(other[:500], abs=1e-4)
    assert q[500] != pytest.approx(other[500], abs=1e-4)


def test_batches_count_minutes():
    assert [replace(BRIEF, batch_minutes=rows).batch for rows in (128, 256, 512)] == [13, 26, 51]


def test_it_can_be_cancelled():
    with pytest.raises(Cancelled):
        lstm.PILOT.calibrate(lagging_wall(), 42, Progress(cancelled=lambda: True))


def test_the_pipeline_runs_it_by_name(monkeypatch):
    monkeypatch.setattr(lstm, "PILOT", BRIEF)
    run = analyse(brick_wall(4), Settings(hours=72, model="lstm")).run
    assert run.name == "lstm"
    assert run.u.value == pytest.approx(BRICK_U, rel=0.15)
