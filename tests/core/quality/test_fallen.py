from dataclasses import replace

import numpy as np
import pytest

from app.core.quality.edits import Edits
from app.core.quality.screening import screen


def off_the_wall(record, first, stop=None):
    q = record.q.copy()
    q[first:stop] = np.random.default_rng(0).normal(0, 0.1, len(q[first:stop]))
    return replace(record, q=q)


@pytest.mark.parametrize("u", [0.15, 1.0, 3.0])
@pytest.mark.parametrize("step", [14, 182, 260])
def test_a_fall_is_found_to_the_step_and_cut(wall, u, step):
    record = off_the_wall(wall(48, u), step)
    screened = screen(record)
    [fault] = screened.hard_faults
    assert (fault.kind, fault.span) == ("fallen_plate", record.span(step, 288))
    assert np.array_equal(screened.record.measured, np.arange(288) < step)
    assert screened.polarity is None


def test_a_plate_that_was_never_on_the_wall(wall):
    screened = screen(off_the_wall(wall(), 0))
    assert [fault.kind for fault in screened.hard_faults] == ["fallen_plate"]
    assert not screened.record.measured.any()


def test_each_spell_off_the_wall_is_cut_and_the_rest_kept(wall):
    record = off_the_wall(off_the_wall(wall(240), 200, 300), 1200)
    assert [fault.span for fault in screen(record).faults] == [record.span(200, 300), record.span(1200, 1440)]


@pytest.mark.parametrize(("first", "stop", "kind"), [(0, 30, "set_up"), (424, 432, "removal")])
def test_a_plate_fixed_late_or_just_taken_off_is_cut_without_a_question(wall, first, stop, kind):
    record = off_the_wall(wall(), first, stop)
    [fault] = screen(record).faults
    assert (fault.kind, fault.span, fault.cut, fault.hard) == (kind, record.span(first, stop), True, False)


@pytest.mark.parametrize("u", [0.15, 0.3, 0.6])
def test_flux_that_collapses_because_the_heating_stopped_is_no_fall(wall, u):
    record = wall(48, u, heating_stops=30)
    assert record.q[186:].mean() < 0.5 * record.q[:180].mean()
    assert screen(record).faults == ()


def test_an_accepted_cut_follows_the_growing_file_and_can_be_taken_back(wall):
    record = off_the_wall(wall(96), 180)
    cut = screen(record[:288]).hard_faults[0].remedies[0]
    assert cut.label == "Cut from here"
    edits = cut.apply(Edits())
    grown = screen(record, edits)
    assert not grown.hard_faults
    assert grown.record.measured.sum() == 180
    assert screen(record[:183], edits).record.measured.sum() == 180

    kept = screen(record, grown.faults[0].remedies[-1].apply(edits))
    assert kept.record.measured.all()
    assert kept.faults[0].status == "dismissed"
    assert "kept, as asked" in kept.record.notes[0]


def test_a_fall_on_sunlit_glazing_is_found_by_night(measured):
    record = off_the_wall(measured("twin_exp2_living_south_window.csv")[:576], 300)
    screened = screen(record, night=np.asarray((record.times.hour >= 21) | (record.times.hour < 5)))
    assert [fault.kind for fault in screened.hard_faults] == ["fallen_plate"]
    assert not screened.record.measured[300:].any()
