import pandas as pd
import pytest

from app.core.survey.demo import DEMO_SPAN, demo_survey, true_u
from app.core.survey.records import position_record


def test_it_shows_every_verdict_and_finds_the_simulated_u_values(demo):
    survey, results = demo
    analyses = {position.name: results[position.id].analysis for position in survey.positions}
    verdicts = [analysis.verdict.name for analysis in analyses.values()]
    assert verdicts == ["move", "move", "move", "complete", "defer", "fix", "wait"]
    for name, analysis in analyses.items():
        assert "Simulated data." in analysis.notes
        assert not analysis.verdict.allows_u or analysis.headline.u.value == pytest.approx(true_u()[name], rel=0.08)


def test_no_move_is_marginal(demo):
    for result in demo[1].values():
        if result.analysis.verdict.name == "move":
            assert all(c.value < 0.7 * c.limit for c in result.analysis.calibration.checks if not c.at_least)


def test_an_earlier_moment_knows_nothing_of_what_came_later():
    survey = demo_survey(DEMO_SPAN.start + pd.Timedelta(hours=60))
    assert [survey.current_placement(plate.id).position for plate in survey.plates] == ["position-2", "position-4"]
    assert len(survey.placements) == 3
    assert len(position_record(survey, "position-1")) == 60 * 6
    assert demo_survey(DEMO_SPAN.end) == demo_survey()
