from dataclasses import replace

import numpy as np
import pytest

from app.core.analysis import analyse
from app.core.errors import Cancelled
from app.core.loggers.merging import build_record
from app.core.progress import Progress
from app.core.report.result_json import as_json
from app.core.sensors.published import site
from app.core.settings import Settings
from app.core.survey import editing
from app.core.survey.records import position_record, return_visits
from app.core.survey.results import analyse_position, analyse_survey, changes, replay, stale_positions, store_of
from tests.core.survey.logs import at, log, readings

FIRST, PLATE = "position-1", "instrument-1"


def test_only_positions_whose_inputs_changed_are_analysed_again(demo):
    survey, results = demo
    reworded = editing.update(replace(survey, client="New"), replace(survey.positions[0], name="New", notes="New"))
    assert stale_positions(reworded, results) == []
    north = survey.elements[0]
    rebuilt = editing.update(survey, replace(north, physics=replace(north.physics, typed_design_u=2.0)))
    assert stale_positions(rebuilt, results) == ["position-1", "position-2"]
    again = analyse_survey(rebuilt, results)
    assert [id for id in again if again[id] is not results[id]] == ["position-1", "position-2"]
    assert again[FIRST].analysis.run.calibrated is results[FIRST].analysis.run.calibrated


def test_a_position_that_cannot_be_analysed_holds_the_message():
    survey = editing.add_position(editing.Survey(), editing.NewPosition())
    results = analyse_survey(editing.add_position(survey, editing.NewPosition(sources=[log(readings(30))])))
    assert "no temperatures" in results[FIRST].problem
    assert results["position-2"].analysis.verdict.name == "wait"


def test_a_slow_loggers_flux_is_not_interpolated_across_a_move():
    hourly = readings(60, lambda h: np.where(h < 50, 1.0, 3.0))[::6]
    survey = editing.move_plate(editing.survey_from_sources([log(hourly)]), PLATE, at(50), None)
    record = position_record(survey, FIRST)
    assert np.nanmax(record.q / record.delta_t) < 1.01
    assert record.flux_reach == 5


def test_it_can_be_cancelled(demo):
    with pytest.raises(Cancelled):
        analyse_survey(demo[0], progress=Progress(cancelled=lambda: True))


@pytest.mark.parametrize("hours", [None, 72])
@pytest.mark.parametrize("left_at", [30, 50])
def test_a_returning_plate_checks_and_calibrates_only_when_asked(left_at, hours):
    def with_return(u_later):
        sources = [log(readings(96, lambda h: np.where(h < 60, 1.0, u_later)))]
        survey = editing.survey_from_sources(sources, settings=Settings(hours=hours))
        return editing.move_plate(editing.move_plate(survey, PLATE, at(left_at), None), PLATE, at(60), FIRST)

    survey = with_return(1.2)
    same, higher = (analyse_position(each, FIRST).analysis for each in (with_return(1.0), survey))
    assert higher.calibration.spans[-1].end <= at(60)
    assert higher.run.calibrated.key == same.run.calibrated.key
    assert higher.run.comparison.u_error_percent == pytest.approx(100 * (1 / 1.2 - 1), abs=3)

    visits = return_visits(survey, FIRST, position_record(survey, FIRST))
    asked = editing.set_settings(survey, FIRST, Settings(hours, visits))
    assert analyse_position(asked, FIRST).analysis.calibration.spans[-1].end == at(96)


def test_a_slow_model_is_trained_only_when_asked_and_then_kept(monkeypatch):
    monkeypatch.setattr(site, "PRETRAINED", site.PublishedTcn(True, epochs=2))
    survey = editing.survey_from_sources([log(readings(60))], settings=Settings(hours=48, model="tcn"))
    results = analyse_survey(survey)
    assert results[FIRST].analysis.run is None
    trained = analyse_survey(survey, results, train=["tcn"])
    again = analyse_survey(survey, trained, again=True)
    assert again[FIRST].analysis.run.calibrated is trained[FIRST].analysis.run.calibrated


def test_calibrations_from_other_weights_are_not_used_again(demo):
    result = demo[1][FIRST]
    older = replace(result, versions=replace(result.versions, weights={"field": "0"}))
    wanted = ("field", result.analysis.calibration.record, result.analysis.settings.seed)
    assert store_of({FIRST: result}).find(*wanted)
    assert store_of({FIRST: older}).find(*wanted) is None


def test_replay_gives_what_a_download_at_that_hour_would_have():
    table = readings(90)
    result = analyse_position(editing.survey_from_sources([log(table)]), FIRST)
    for hours in (1, 30, 50):
        then, replayed = as_json(analyse(build_record([log(table, stop=hours)]))), as_json(replay(result, at(hours)))
        assert replayed | {"model": None} == then | {"model": None}
    assert replay(result, at(0)) is None
    assert replay(result, at(500)) is result.analysis


def test_changes_are_put_in_words():
    early, late = (analyse_position(editing.survey_from_sources([log(readings(h))]), FIRST) for h in (30, 96))
    assert changes(late, late) == []
    assert changes(early, late)[0] == "Verdict: was “Leave the plate”, now “Measurement complete”."
    assert changes(early, late)[-1] == "The readings or the settings have changed."
