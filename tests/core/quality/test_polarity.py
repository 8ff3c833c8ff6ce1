from dataclasses import replace

import numpy as np
import pytest

from app.core.quality.edits import Edits
from app.core.quality.screening import screen


@pytest.mark.parametrize("outdoors", [4, 32])
@pytest.mark.parametrize("u", [0.15, 2.0])
@pytest.mark.parametrize("remedy", ["Correct for a reversed plate", "Correct for swapped probes"])
def test_the_right_remedy_comes_first_and_restores_the_record(wall, outdoors, u, remedy):
    record = wall(48, u, outdoors)
    assert screen(record).faults == ()
    swapped = replace(record, t_in=record.t_out, t_out=record.t_in)
    spoilt = replace(record, q=-record.q) if "plate" in remedy else swapped
    screened = screen(spoilt)
    assert not screened.hard_faults
    assert screened.polarity.remedies[0].label == remedy
    mended = screen(spoilt, screened.polarity.remedies[0].apply(Edits()))
    assert mended.faults == ()
    assert np.array_equal([mended.record.q, mended.record.t_in], [record.q, record.t_in])


def test_the_sign_of_the_sums_does_not_decide(wall):
    record = wall(48, 0.15, heating_stops=2)
    assert record.q.sum() / record.delta_t.sum() < 0
    assert screen(record).polarity is None
    assert screen(replace(record, q=-record.q)).polarity


def test_a_strong_backflow_is_questioned_within_hours(wall):
    record = wall(4, 1.5)
    assert screen(replace(record, q=-record.q)).polarity


def test_the_wrong_remedy_leaves_a_hint_that_leads_to_the_right_one(wall):
    record = wall()
    screened = screen(replace(record, q=-record.q), Edits(swap_probes=True))
    [hint] = screened.faults
    assert (hint.kind, hint.hard) == ("mirrored", False)
    assert hint.remedies[0].apply(Edits(swap_probes=True)) == Edits(reverse_flux=True)
