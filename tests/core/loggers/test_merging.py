from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from app.core.errors import InputError
from app.core.loggers.merging import build_record
from app.core.loggers.sources import NOT_HERE, Choices, Question, load_source


def u_of(record):
    return record.q[record.measured].sum() / record.delta_t[record.measured].sum()


@pytest.mark.parametrize("seed", range(5))
def test_a_file_on_the_grid_comes_through_unchanged(log, saved, assert_holds, seed):
    frame = log(seed=seed)
    frame[1:-1] = frame[1:-1].mask(np.random.default_rng(seed).random((286, 3)) < 0.1)
    frame.iloc[200:, 2] = np.nan
    assert_holds(build_record([saved(frame)]), frame, atol=0)


@pytest.mark.parametrize("step", ["7s", "1min", "5min", "10min"])
def test_even_readings_fall_in_the_bins_of_pandas(log, saved, assert_holds, step):
    frame = log("2024-02-05 12:07:24", hours=6, step=step)
    assert_holds(build_record([saved(frame)]), frame.resample("10min").mean())


def test_readings_weigh_by_time(log, saved):
    quick, slow = (
        log("2024-02-05 11:00", 65 / 60, "10s").assign(q=10.0),
        log("2024-02-05 12:05", 2, "5min").assign(q=20.0),
    )
    assert build_record([saved(pd.concat([quick, slow]))]).q[6] == pytest.approx(15)


def test_a_slow_logger_fills_the_grid_but_not_its_gaps(log, saved):
    frame = log(step="1h").assign(q=np.arange(48.0) * 6)
    record = build_record([saved(frame.drop(frame.index[20:23]))])
    assert np.flatnonzero(~record.measured).tolist() == list(range(120, 138))
    np.testing.assert_allclose(record.q[:115], np.arange(115))


def test_the_interval_changes_in_mid_file(log, saved):
    frame = pd.concat([log(hours=10, step="1min"), log("2024-02-05 22:00", 10, "30min")])
    assert build_record([saved(frame)]).measured.tolist() == [True] * 120


def test_jitter_across_the_edge_of_a_step_leaves_no_gap(log, saved):
    frame = log()
    frame.index += pd.to_timedelta(np.random.default_rng(0).integers(-2, 3, len(frame)), "s")
    assert build_record([saved(frame)]).measured.all()


def three_files(frame, saved):
    indoor = (frame.t_in.resample("10min").mean() * 1.8 + 32).rename("Temp, °F").to_frame()
    outdoor = frame.t_out.resample("15min").mean().rename("Temp (°C)").to_frame()
    outdoor = outdoor.to_csv(sep=";", decimal=",", date_format="%d/%m/%Y %H:%M")
    return [saved(frame[["q"]], "a.csv"), saved(indoor, "b.csv"), saved(outdoor, "c.csv")]


def test_three_loggers_make_one_record_in_any_order(log, saved):
    first, *others = (build_record(order) for order in permutations(three_files(log(step="1min"), saved)))
    assert u_of(first) == pytest.approx(1.5, rel=0.002)
    assert first.measured.all()
    for other in others:
        assert (other.notes, other.delta_t.tolist()) == (first.notes, first.delta_t.tolist())


def test_overlapping_downloads_and_a_later_file_of_temperatures(log, saved, assert_holds):
    frame = log(step="1min")
    later = frame[2005:].rename(columns={"t_in": "Inside", "t_out": "Outside"}).drop(columns="q")
    record = build_record([saved(later, "c"), saved(frame[903:2005], "b"), saved(frame[:1507], "a")])
    frame.iloc[2005:, 2] = np.nan
    assert_holds(record, frame.resample("10min").mean())
    assert not record.clock_events


def test_conflicts_are_shown_and_neither_value_is_used(log, saved):
    second = log()[100:].copy()
    second.iloc[10:13, 2] += 5
    for order in permutations([saved(log()[:200], "a"), saved(second, "b")]):
        record = build_record(order)
        assert np.flatnonzero(~record.measured).tolist() == [110, 111, 112]
        assert [span for span, _ in record.clock_events] == [record.span(110, 113)]


def test_two_sensors_are_never_averaged(log, saved, assert_holds):
    other = saved(log()[["q"]] * 1.2, "other")
    with pytest.raises(InputError, match="both give the heat flux"):
        build_record([saved(log()), other])
    assert_holds(build_record([saved(log(), q="q"), other]), log())
    assert u_of(build_record([saved(log(), q=NOT_HERE), other])) == pytest.approx(1.8, rel=0.001)


def test_a_clock_offset_per_file(log, saved, assert_holds):
    probes = log()[["t_in", "t_out"]].shift(freq="1h")
    assert_holds(build_record([saved(log()[["q"]]), saved(probes, "probes", offset=-1)]), log())


def test_files_that_never_meet_are_refused(log, saved):
    with pytest.raises(InputError, match="never logged at the same time"):
        build_record([saved(log()[["q"]]), saved(log("2024-05-02")[["t_in", "t_out"]], "probes")])


IN_OTHER_TERMS = {
    "Btu": lambda f: f.assign(q=f.q / 3.154591).rename(columns={"q": "Flux (BTU/hr-ft2)"}),
    "kelvin, unstated": lambda f: f.assign(t_in=f.t_in + 273.15, t_out=f.t_out + 273.15),
    "ΔT for outdoors": lambda f: f.assign(ΔT=f.t_in - f.t_out).drop(columns="t_out"),
    "ΔT in °F for indoors": lambda f: f.assign(t_in=(f.t_in - f.t_out) * 1.8).set_axis(
        ["dT [°F]", "Te [°C]", "q"], axis=1
    ),
    "numbered probes": lambda f: f.set_axis(["T2", "T1", "HF"], axis=1).assign(**{"U2/3e": 1, "Wind outside": 3}),
    "German": lambda f: f.set_axis(["Innentemperatur in °C", "Außentemperatur in °C", "Wärmestrom"], axis=1),
    "a thermocouple's type": lambda f: f.set_axis(["Inside (K)", "Outside (K)", "q"], axis=1),
    "raw volts beside the flux": lambda f: f.assign(**{"HF mV": f.q / 16}).rename(columns={"q": "HF W/m2"}),
}


@pytest.mark.parametrize("terms", IN_OTHER_TERMS)
def test_roles_and_units_are_suggested(log, saved, assert_holds, terms):
    assert_holds(build_record([saved(IN_OTHER_TERMS[terms](log()))]), log())


@pytest.mark.parametrize(
    ("change", "choice", "answer"),
    [
        (lambda f: f.assign(q2=f.q * 2), "q", "q"),
        (lambda f: f.assign(q=f.q * 0.06).rename(columns={"q": "Plate (mV)"}), "sensitivity", 60),
        (lambda f: f.assign(t_in=f.t_in * 1.8 + 32, t_out=f.t_out * 1.8 + 32), "t_in_unit", "°F"),
        (lambda f: f.rename(columns={"t_in": "T_si"}), "t_in", "T_si"),
    ],
)
def test_what_is_ambiguous_is_asked(log, saved, assert_holds, change, choice, answer):
    with pytest.raises(Question) as asked:
        build_record([saved(change(log()))])
    assert asked.value.choice == choice
    assert_holds(build_record([asked.value.source.choosing(**{choice: answer})]), log())


def test_two_probes_alike_are_not_guessed(log, saved):
    with pytest.raises(Question) as asked:
        build_record([saved(log().assign(t_out=log().t_in - 4).set_axis(["T1", "T2", "q"], axis=1))])
    assert "--t-in: T1; T2" in asked.value.with_usage


def test_probes_named_after_the_wall_are_not_taken_for_air_unasked(log, saved, assert_holds):
    on_the_wall = saved(log().rename(columns={"t_in": "T_wall_in", "t_out": "T_wall_out"}))
    with pytest.raises(Question, match="surface probe"):
        build_record([on_the_wall])
    assert_holds(build_record([on_the_wall], "surface"), log())
    assert_holds(build_record([saved(log().rename(columns={"t_in": "North wall indoor (°C)"}))]), log())


def test_surface_columns_serve_surface_temperatures(log, saved, assert_holds):
    both = saved(log().assign(t_si=18.0, t_se=6.0))
    assert_holds(build_record([both]), log())
    assert set(build_record([both], "surface").delta_t) == {12}


def test_an_open_thermocouple_is_left_out(log, saved):
    frame = log()
    frame.iloc[7, 0] = -270
    record = build_record([saved(frame)])
    assert np.flatnonzero(~record.measured).tolist() == [7]
    assert "line 9" in record.notes[-1]


def test_real_measurements(shared, saved):
    kit = build_record([load_source(shared / "loggers/heat_flux/u_value_kit.csv")])
    assert u_of(kit[-432:]) == pytest.approx(0.603, abs=0.0005)
    for path, choices in (
        ("loggers/heat_flux/two_plates.csv", Choices("Q_in")),
        ("records/ucl_owall_surface.csv", Choices()),
    ):
        wall = build_record([load_source(shared / path, choices)], "surface")
        assert (len(wall), round(1 / u_of(wall), 3)) == (432, 0.372)
    whole = pd.read_csv(shared / "records/zg_field_kotoriba.csv", index_col=0, parse_dates=True)
    assert u_of(build_record(three_files(whole, saved))) == pytest.approx(u_of(build_record([saved(whole)])), rel=0.001)
