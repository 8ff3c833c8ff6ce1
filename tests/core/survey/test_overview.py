from dataclasses import replace

import pandas as pd
import pytest

from app.core.record import Span
from app.core.survey import editing
from app.core.survey.demo import DEMO_SPAN, demo_survey
from app.core.survey.model import Survey
from app.core.survey.overview import overview
from app.core.survey.results import analyse_survey
from tests.core.survey.logs import at, log, readings

PLATE = "instrument-1"


def seen(survey):
    return overview(survey, analyse_survey(survey))


def test_stretches_and_plate_days_follow_the_placements():
    survey = editing.move_plate(editing.survey_from_sources([log(readings(120))]), PLATE, at(50), None)
    survey = editing.move_plate(survey, PLATE, at(110), "position-1")
    whole = seen(survey)
    (row,) = whole.positions
    assert row.measured == (Span(at(0), at(50)), Span(at(110), at(120)))
    assert row.virtual == (Span(at(50), at(110)),)
    assert whole.plate_days_saved == 2.5
    assert whole.span == Span(at(0), at(120))


@pytest.mark.parametrize(("left_at", "saved", "task"), [(48, 12, "report"), (30, 0, "place")])
def test_days_are_saved_only_by_a_sure_result_and_within_a_fortnight(left_at, saved, task):
    whole = seen(editing.move_plate(editing.survey_from_sources([log(readings(400))]), PLATE, at(left_at), None))
    assert whole.plate_days_saved == saved
    assert [each.kind for each in whole.tasks] == [task]


def test_an_elements_mean_leaves_out_provisional_results_unless_it_has_no_others():
    survey = editing.add_element(editing.add_element(Survey()))
    for seed, (element, hours, u) in enumerate([(1, 96, 1.0), (1, 50, 2.0), (1, 30, 4.0), (2, 30, 3.0)]):
        sources = [log(readings(hours, u, seed), f"{seed}.csv")]
        survey = editing.add_position(survey, editing.NewPosition("", f"element-{element}", sources))
    mixed, early = seen(survey).elements
    low, high, _ = (row.headline.u.value for row in mixed.positions)
    assert [mixed.low, mixed.high] == [low, high] == pytest.approx([1, 2], rel=0.1)
    assert [mixed.mean, mixed.deviation] == pytest.approx([(low + high) / 2, (high - low) / 2**0.5])
    assert (mixed.standing, mixed.basis) == ("model_assisted", "1 measured to ISO 9869-1, 1 model-assisted")
    assert (early.standing, early.deviation) == ("provisional", None)


def test_today_puts_faults_first_and_says_when_a_plate_comes_free(demo):
    whole = overview(*demo)
    assert [(task.kind, task.position) for task in whole.tasks] == [
        ("fix", "position-6"),
        ("defer", "position-5"),
        ("wait", "position-7"),
    ]
    assert whole.plates[0].free_at == DEMO_SPAN.start + pd.Timedelta(hours=190 + 48)
    assert not any(row.virtual for row in whole.positions if not row.verdict.allows_u)


def test_free_plates_are_sent_to_the_positions_that_wait_for_one():
    tasks = seen(demo_survey(DEMO_SPAN.start + pd.Timedelta(hours=54))).tasks
    assert [task.kind for task in tasks] == ["move", "move", "wait", "wait", "wait"]
    assert tasks[0].text == "Plate A is free to leave Living room, left. Move it to Living room, right."


def test_it_needs_no_results(demo):
    assert overview(replace(demo[0], placements=()), {}).span is None
    assert overview(Survey(), {}).tasks == ()
