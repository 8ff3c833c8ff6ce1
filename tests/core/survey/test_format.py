import json

import pytest

from app.core.survey.file import FORMAT_VERSION, SurveyFile
from app.core.survey.results import analyse_survey, stale_positions
from tests.core.survey.make_sample import CURRENT, SAMPLES, figures, shape


def test_no_stored_dataclass_changes_shape_unnoticed():
    stored = CURRENT.with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    assert shape() == stored, "Users' files hold these. See “Changing the format” in docs/survey-format.md."


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_format_opens_with_its_figures_and_can_be_analysed_again(version):
    path = SAMPLES / f"format-{version}.fluxhop"
    opened = SurveyFile(path).load()
    assert figures(opened) == json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    assert stale_positions(opened.survey, opened.results) == []
    again = analyse_survey(opened.survey, opened.results, again=True)
    assert [result.analysis and result.analysis.verdict.name for result in again.values()] == [
        "fix",
        "wait",
        None,
        "move",
    ]
