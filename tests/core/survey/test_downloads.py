import io

import numpy as np
import pandas as pd
import pytest

from app.core.errors import InputError
from app.core.loggers.sources import Source
from app.core.survey.downloads import held_source, matching_loggers
from app.core.survey.editing import (
    NewPosition,
    add_position,
    replace_source,
    set_sources,
    survey_from_sources,
    take_download,
)
from app.core.survey.records import position_record, position_sources
from tests.core.survey.logs import at, log, readings

ONE, OTHER = readings(48), readings(48, 2.0, seed=1)


def names(survey):
    return [[source.name for source in logger.downloads] for logger in survey.loggers]


def assert_flux(survey, position, table):
    np.testing.assert_array_equal(position_record(survey, position).q, table.q)


@pytest.mark.parametrize(
    ("later", "held"),
    [
        (log(ONE, "b.csv"), ["b.csv"]),
        (log(ONE, "b.csv", preamble="Read out on Wednesday\n"), ["b.csv"]),
        (log(ONE, "b.csv", 10), ["a.csv", "b.csv"]),
        (log(ONE, "b.csv", 24), ["a.csv", "b.csv"]),
    ],
    ids=["extends", "extends under another preamble", "overlaps", "follows on"],
)
def test_a_later_download_is_recognised_and_read_as_the_first_was(later, held):
    survey = take_download(survey_from_sources([log(ONE, "a.csv", 0, 24, offset=-1.0)]), later)
    assert names(survey) == [held]
    assert position_record(survey, "position-1").start == at(-1)
    assert_flux(survey, "position-1", ONE)


def test_downloads_in_any_order_lose_no_reading():
    rng = np.random.default_rng(0)
    for _ in range(8):
        survey, seen = survey_from_sources([log(ONE, "first.csv", 20, 28)]), np.zeros(288, dtype=bool)
        seen[120:168] = True
        for number in range(4):
            first, stop = sorted(rng.choice(49, 2, replace=False).tolist())
            survey = take_download(survey, log(ONE, f"{number}.csv", first, stop), "logger-1")
            seen[first * 6 : stop * 6] = True
        q = position_record(survey, "position-1").q
        np.testing.assert_array_equal(q[np.isfinite(q)], ONE.q[seen])


def test_a_download_that_adds_nothing_changes_nothing():
    survey = survey_from_sources([log(ONE)])
    assert take_download(survey, log(ONE, "again.csv")) == survey
    assert take_download(survey, log(ONE, "earlier.csv", 0, 10)) == survey


def test_a_clock_that_was_put_right_stays_right():
    survey = survey_from_sources([log(ONE, "a.csv", 0, 24, start="2026-03-01 08:00")])
    survey = take_download(survey, log(ONE, "b.csv", preamble="Read out on Wednesday\n"))
    record = position_record(survey, "position-1")
    assert (record.start, len(record)) == (pd.Timestamp("2026-03-01 08:00"), 288)


def test_loggers_of_one_make_are_told_apart_by_their_readings_or_else_not_guessed():
    survey = add_position(
        survey_from_sources([log(ONE, "a.csv", 0, 24)]), NewPosition(sources=[log(OTHER, "b.csv", 0, 24)])
    )
    assert names(take_download(survey, log(OTHER, "c.csv", 20))) == [["a.csv"], ["b.csv", "c.csv"]]
    assert names(take_download(survey, log(OTHER, "b.csv", 24))) == [["a.csv"], ["b.csv", "b.csv"]]
    with pytest.raises(InputError, match=r"could follow a\.csv or b\.csv"):
        take_download(survey, log(OTHER, "c.csv", 24))
    with pytest.raises(InputError, match="two loggers"):
        take_download(survey, log(OTHER, "c.csv"), "logger-1")


def test_a_logger_restarted_hours_later_may_be_on_another_wall_so_the_user_decides():
    survey, later = survey_from_sources([log(ONE, "a.csv", 0, 24)]), log(ONE, "b.csv", 26)
    assert matching_loggers(survey, later) == ()
    assert names(set_sources(survey, "position-1", [*position_sources(survey, "position-1"), later], "air")) == [
        ["a.csv", "b.csv"]
    ]
    assert names(add_position(survey, NewPosition(sources=[later]))) == [["a.csv"], ["b.csv"]]


def test_each_sheet_of_a_workbook_is_a_logger_and_a_later_workbook_serves_all():
    def workbook(rows):
        with pd.ExcelWriter(buffer := io.BytesIO(), engine="openpyxl") as writer:
            ONE[:rows].to_excel(writer, sheet_name="North")
            OTHER[:rows].to_excel(writer, sheet_name="South")
        return Source("walls.xlsx", buffer.getvalue())

    early = workbook(100)
    survey = survey_from_sources([early.choosing(sheet="North")])
    survey = take_download(add_position(survey, NewPosition(sources=[early.choosing(sheet="South")])), workbook(288))
    assert_flux(survey, "position-1", ONE)
    assert_flux(survey, "position-2", OTHER)


def test_a_followed_file_grows_in_place():
    old, new = log(ONE, stop=24, offset=1.0), log(ONE)
    survey = replace_source(survey_from_sources([old]), old, new)
    assert held_source(survey, old) == new.choosing(offset=1.0)
    assert held_source(survey, log(OTHER)) is None
    assert_flux(survey, "position-1", ONE)
