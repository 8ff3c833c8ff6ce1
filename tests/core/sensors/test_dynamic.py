from dataclasses import replace

import numpy as np
import pytest

from app.core.progress import SILENT
from app.core.sensors import dynamic, ratio
from app.core.simulation.cases import simulate_case


def continued(model, record, hours):
    return model.predict(model.calibrate(record[: 6 * hours], 0, SILENT), record.without_flux()).q


@pytest.mark.parametrize("hours", [24, 48, 72])
def test_it_continues_walls_better_than_the_ratio(hours):
    records = [simulate_case(seed, 6, "solid masonry").record for seed in range(5)]
    own, plain = (
        [np.std((continued(model, record, hours) - record.q)[6 * hours :]) for record in records]
        for model in (dynamic, ratio)
    )
    assert np.median(np.divide(own, plain)) < 0.7


def test_later_temperatures_leave_earlier_flux_alone():
    record = simulate_case(1, 5).record
    record.t_out[480:490] = np.nan
    changed = replace(record, t_out=record.t_out + 5 * (np.arange(len(record)) >= 490))
    np.testing.assert_array_equal(continued(dynamic, record, 48)[:490], continued(dynamic, changed, 48)[:490])


@pytest.mark.parametrize("measured", [slice(0, 20), slice(0, 144, 2), slice(100, 144)])
def test_a_gappy_calibration_still_gives_every_step(measured):
    record = simulate_case(2, 3).record
    keep = np.zeros(len(record), dtype=bool)
    keep[measured] = True
    assert np.isfinite(continued(dynamic, record.with_flux_only(keep), 24)).all()
