import pytest

from app.core.survey.demo import demo_survey
from app.core.survey.results import analyse_survey


@pytest.fixture(scope="session")
def demo():
    survey = demo_survey()
    return survey, analyse_survey(survey)
