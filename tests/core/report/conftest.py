import pytest

from app.core.survey.results import analyse_survey
from tests.reports import brick_survey


@pytest.fixture(scope="session")
def survey():
    return brick_survey()


@pytest.fixture(scope="session")
def results(survey):
    return analyse_survey(survey)
