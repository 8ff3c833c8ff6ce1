import os

import pytest

from app.core.survey import library
from app.core.survey.file import SurveyFile
from app.core.survey.model import Survey


def test_surveys_are_listed_latest_first_and_searched(tmp_path):
    own = SurveyFile(library.default_path("Mill")).save(Survey("Mill", site="Łódź", client="Weavers"), {})
    os.utime(own, (1e9, 1e9))
    elsewhere = SurveyFile(tmp_path / "barn.fluxhop").save(Survey(), {})
    for path in (elsewhere, elsewhere, own, tmp_path / "unplugged.fluxhop"):
        library.remember(path)
    assert [survey.title for survey in library.past_surveys()] == ["barn", "Mill"]
    assert [survey.path for survey in library.past_surveys("weav ŁÓDŹ")] == [own]
    assert library.past_surveys("mill barn") == []


def test_a_damaged_survey_is_listed_with_its_problem():
    library.default_path().write_bytes(b"not a survey" * 100)
    assert "not a fluxhop survey" in library.past_surveys()[0].problem


@pytest.mark.parametrize("title", ["", "../../up", "NUL", '<b>Łódź</b> & =1+1 :*?"|\\\0', "𝔘" * 500])
def test_any_title_gives_a_harmless_new_file_name(title):
    path = SurveyFile(library.default_path(title)).save(Survey(title), {})
    assert path.parent == library.default_path().parent
    assert not set(path.name) & set('<>:*?"|\\/&=')
    assert library.default_path(title) != path
    assert library.past_surveys()[0].summary.title == title
