from dataclasses import replace

import numpy as np
import pytest
from reportlab.graphics.shapes import PolyLine

from app.core.analysis import analyse
from app.core.quality.edits import Edits, Exclusion
from app.core.report.charts import left_out_readings, position_chart
from app.core.report.plotting import extremes, value_labels, value_ticks
from app.core.report.style import MEASURED, VIRTUAL
from app.core.settings import Settings
from tests.walls import brick_wall


def test_virtual_curves_differ_from_measured_ones_without_colour(survey, results):
    drawing = position_chart(results[survey.positions[1].id].analysis)
    curves = [shape for shape in drawing.contents if isinstance(shape, PolyLine)]
    assert {bool(curve.strokeDashArray) for curve in curves if curve.strokeColor == VIRTUAL} == {True}
    assert {bool(curve.strokeDashArray) for curve in curves if curve.strokeColor == MEASURED} == {False}
    measured, virtual = (np.dot(colour.rgb(), (0.3, 0.59, 0.11)) for colour in (MEASURED, VIRTUAL))
    assert virtual - measured > 0.3


def test_left_out_readings_are_turned_like_the_kept_ones():
    wall = brick_wall(3)
    edits = Edits((Exclusion(wall.span(100, 120)),), reverse_flux=True)
    left_out = left_out_readings(analyse(replace(wall, q=-wall.q), Settings(edits=edits)))
    assert np.flatnonzero(np.isfinite(left_out.q)).tolist() == list(range(100, 120))
    assert left_out.q[100:120] == pytest.approx(wall.q[100:120])
    assert np.isnan(left_out.delta_t).all()


@pytest.mark.parametrize("steps", [1, 2, 40])
@pytest.mark.parametrize("flux", [np.nan, 0.0, 1e9])
def test_any_record_can_be_drawn(steps, flux):
    record = replace(brick_wall(1)[:steps], q=np.full(steps, flux))
    drawing = position_chart(analyse(record))
    left, bottom, right, top = drawing.getBounds()
    assert min(left, bottom) >= -1 and right <= drawing.width + 1 and top <= drawing.height + 1


def test_thinning_keeps_every_peak():
    rng = np.random.default_rng(0)
    for _ in range(50):
        values, per_column = rng.normal(size=rng.integers(1, 500)), int(rng.integers(0, 20))
        kept = extremes(values, per_column)
        assert {0, values.argmin(), values.argmax(), len(values) - 1} <= set(kept)
        assert (np.diff(kept) > 0).all()


def test_the_scale_encloses_the_values_and_its_labels_are_exact():
    rng = np.random.default_rng(0)
    for _ in range(200):
        values = rng.normal(rng.normal(0, 30), 10 ** rng.uniform(-3, 4), rng.integers(1, 9))
        levels = value_ticks(values, 4)
        assert levels[0] <= values.min() and values.max() <= levels[-1] and 2 <= len(levels) <= 7
        assert [float(label.replace("−", "-")) for label in value_labels(levels)] == pytest.approx(levels, abs=1e-9)
