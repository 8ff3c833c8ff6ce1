import numpy as np
import pandas as pd
import pytest

from app.core.errors import InputError
from app.core.loggers.merging import build_record
from app.core.loggers.sources import Choices, Question, load_source

HOUR = pd.Timedelta(hours=1)


def on_local_clock(frame, zone):
    """As a logger that follows daylight saving stamps it, from the same first time."""
    instants = frame.index[0].tz_localize(zone) + (frame.index - frame.index[0])
    return frame.set_axis(instants.tz_localize(None).rename("time"))


def jumped(frame, by, first, stop=None):
    times = frame.index.to_numpy().copy()
    times[first:stop] += pd.Timedelta(by).to_timedelta64()
    return frame.set_axis(pd.Index(times, name="time"))


@pytest.mark.parametrize("step", ["1min", "10min", "1h", "2h"])
@pytest.mark.parametrize(
    ("zone", "start"),
    [
        ("Europe/London", "2024-10-26"),
        ("Europe/Berlin", "2024-03-30"),
        ("America/Chicago", "2024-11-02"),
        ("Australia/Sydney", "2024-10-05"),
    ],
)
def test_daylight_saving_gives_the_record_of_a_fixed_clock(log, saved, zone, start, step):
    frame = log(start, step=step)
    fixed, changing = build_record([saved(frame)]), build_record([saved(on_local_clock(frame, zone))])
    np.testing.assert_array_equal(changing.q, fixed.q)
    assert not fixed.clock_events
    assert ["daylight saving" in text for _, text in changing.clock_events] == [True]


def test_a_steady_autumn_hour_is_no_duplicate(log, saved, assert_holds):
    frame = log("2024-10-26").assign(t_in=20.0, t_out=5.0, q=9.0)
    assert_holds(build_record([saved(on_local_clock(frame, "Europe/London"))]), frame)


def test_downloads_on_both_sides_of_the_change(log, saved, assert_holds):
    frame = log("2024-10-26", hours=72)
    local = on_local_clock(frame, "Europe/Berlin")
    assert_holds(build_record([saved(local[:250], "a"), saved(local[200:], "b")]), frame)
    assert_holds(build_record([saved(local[:250].to_csv() + local[100:].to_csv())]), frame)


def test_written_offsets_are_honoured(log, saved, assert_holds):
    frame = log("2024-10-26").tz_localize("+02:00")
    assert_holds(build_record([saved(frame.tz_convert("Europe/Berlin"))]), frame)


def test_an_hour_missing_on_another_day_is_a_gap(log, saved):
    record = build_record([saved(log().drop(log().index[80:86]))])
    assert np.flatnonzero(~record.measured).tolist() == list(range(80, 86))


@pytest.mark.parametrize(
    ("by", "first", "stop"), [("-1h", 100, None), ("-7h", 100, None), ("9h", 100, 130), ("-3650D", 50, 51)]
)
def test_jumps_are_undone_by_row_order(log, saved, assert_holds, by, first, stop):
    record = build_record([saved(jumped(log(), by, first, stop))])
    assert_holds(record, log())
    assert [span.start for span, _ in record.clock_events] == [log().index[first]]


def test_a_clock_set_after_a_day_in_2000(log, saved, assert_holds):
    assert_holds(build_record([saved(jumped(log(), "-8800D", 0, 144))]), log())


@pytest.mark.parametrize("by", ["2h", "-8800D", "-40D"])
def test_set_up_rows_on_a_wrong_clock_are_left_out(log, saved, assert_holds, by):
    record = build_record([saved(jumped(log(), by, 0, 6))])
    assert_holds(record, log()[6:])
    assert "set-up rows before it (6)" in record.notes[-1]


def test_a_stray_last_stamp_moves_nothing(log, saved, assert_holds):
    assert_holds(build_record([saved(jumped(log(), "9000D", -1))]), log()[:-1])


def test_a_reset_asks_for_the_true_restart(log, saved, assert_holds):
    frame = log().drop(log().index[150:170])
    source = saved(jumped(frame, "-8800D", 150))
    with pytest.raises(Question, match="line 152") as asked:
        build_record([source])
    assert "--restart" in asked.value.with_usage
    assert_holds(build_record([source.choosing(restarts=(str(frame.index[150]),))]), frame.asfreq("10min"))


def test_a_true_start_replaces_a_wrong_clock(log, saved, assert_holds):
    assert_holds(build_record([saved(log("2000-01-01"), start="2024-02-05T12:00")]), log())


@pytest.mark.parametrize("blocks", [[(0, 200), (150, 288)], [(150, 288), (0, 150)], [(0, 5), (0, 288)], [(0, 288)] * 2])
def test_downloads_joined_in_one_file(log, saved, assert_holds, blocks):
    assert_holds(build_record([saved("".join(log()[first:stop].to_csv() for first, stop in blocks))]), log())


def test_removed_seconds_are_no_duplicates(log, saved, assert_holds):
    frame = log(hours=5, step="15s")
    record = build_record([saved(frame.to_csv(date_format="%Y-%m-%d %H:%M"))])
    assert_holds(record, frame.resample("10min").mean())


def test_files_in_two_zones_go_by_the_plates_clock(log, saved):
    frame = log().tz_localize("Etc/GMT-2")
    record = build_record(
        [saved(frame[["q"]][6:], "flux"), saved(frame[["t_in", "t_out"]].tz_convert("UTC"), "probes")]
    )
    assert (record.start, record.start.utcoffset()) == (frame.index[0], 2 * HOUR)


def test_utc_beside_a_zoneless_file_is_a_question(log, saved, assert_holds):
    frame = log().tz_localize("+01:00")
    flux, probes = saved(frame[["q"]].tz_convert("UTC"), "flux"), saved(log()[["t_in", "t_out"]], "probes")
    with pytest.raises(Question) as asked:
        build_record([flux, probes])
    assert "--utc-offset probes:" in asked.value.with_usage
    record = build_record([flux, probes.choosing(utc_offset=1)])
    assert_holds(record, frame)
    assert record.start.utcoffset() == HOUR


def test_clocks_years_apart_are_refused(log, saved):
    with pytest.raises(InputError, match="flux runs from 2000"):
        build_record([saved(log("2000-01-01")[["q"]], "flux"), saved(log()[["t_in", "t_out"]])])


def test_a_raw_log_gives_its_cleaned_record(shared):
    raw = build_record([load_source(shared / "loggers/heat_flux/trsys_kotoriba.dat", Choices("HF1", "T11", "T21"))])
    cleaned = build_record([load_source(shared / "records/zg_field_kotoriba.csv")])
    assert raw.start == cleaned.start
    np.testing.assert_allclose(raw.q, cleaned.q, atol=0.01)
