import pandas as pd
import pytest

from app.ui.plots.time_axis import clock_seconds, time_ticks


def labels(start, end):
    return [label for _, label in time_ticks(clock_seconds(pd.Timestamp(start)), clock_seconds(pd.Timestamp(end)), 300)]


@pytest.mark.parametrize("offset", ["", "+05:30", "-08:00"])
def test_labels_show_the_clock_as_written(offset):
    assert labels(f"2026-01-12 17:00{offset}", f"2026-01-13 07:00{offset}") == ["18:00", "Tue 13 Jan", "06:00"]


def test_a_view_without_midnight_still_names_its_day():
    assert labels("2026-01-12 08:30", "2026-01-12 11:30") == ["09:00", "12 Jan 10:00", "11:00"]


def test_weeks_start_on_monday():
    assert labels("2026-01-01", "2026-01-24") == ["Mon 5 Jan", "Mon 12 Jan", "Mon 19 Jan"]
