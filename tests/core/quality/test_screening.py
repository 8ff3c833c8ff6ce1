from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app.core.quality.edits import Edits, Exclusion
from app.core.quality.screening import screen, screen_temperatures
from app.core.record import Record
from app.core.simulation.cases import simulate_case


def found(record, **options):
    """Each fault's kind, channel, first step and stop."""
    steps = {record.time_at(step): step for step in range(len(record) + 1)}
    return [(f.kind, f.channel, steps[f.span.start], steps[f.span.end]) for f in screen(record, **options).faults]


def test_a_set_up_hour_is_cut_from_every_channel(wall):
    record = wall()
    record.t_in[:6], record.t_out[:6], record.q[:6] = 11.5, 10.2, 1
    assert found(record) == [("set_up", "all", 0, 6)]
    screened = screen(record).record
    assert np.isnan([screened.t_in[:6], screened.t_out[:6], screened.q[:6]]).all()
    assert screened.notes == ("Set-up: cut all readings from 2026-01-12 00:00 to 2026-01-12 01:00.",)
    assert record.q[0] == 1


def test_probes_brought_indoors_are_cut(wall):
    record = wall().without_flux()
    record.t_out[400:] = record.t_in[400:] + 0.2
    assert found(record) == [("removal", "all", 400, 432)]


def test_each_visit_of_the_plate_has_its_own_settling(wall):
    record = wall(168)
    record.q[:20] = record.q[300:700] = np.nan
    for first in (20, 700):
        record.q[first : first + 3] += [40, 15, 5]
    assert found(record) == [("set_up", "q", 20, 23), ("set_up", "q", 700, 704)]


@pytest.mark.parametrize(("channel", "leap"), [("q", 60), ("q", -30), ("t_in", 9), ("t_out", -12), ("t_out", -130)])
def test_a_spike_is_cut(wall, channel, leap):
    record = wall()
    getattr(record, channel)[200:202] += leap
    assert found(record) == [("spike", channel, 200, 202)]


def test_airing_the_room_is_no_spike(wall):
    record = wall()
    dip = np.array([7, 3.5, 2, 1, 0.5])
    record.t_in[200:205] -= dip
    record.q[200:205] -= 5 * dip
    assert found(record) == []


@pytest.mark.parametrize("channel", ["t_in", "t_out", "q"])
def test_a_stuck_sensor_is_cut(wall, channel):
    record = wall()
    getattr(record, channel)[200:260] = getattr(record, channel)[200]
    assert found(record) == [("stuck", channel, 200, 260)]


@pytest.mark.parametrize("resolution", [0.1, 0.5, 1])
def test_a_thermostat_on_a_coarse_logger_is_not_stuck(wall, resolution):
    record = wall().without_flux()
    t_in = 20 - 0.05 * np.maximum(np.arange(len(record)) - 300, 0)
    coarse = {"t_in": t_in, "t_out": record.t_out}
    assert found(replace(record, **{k: np.round(v / resolution) * resolution for k, v in coarse.items()})) == []


@pytest.mark.parametrize(
    ("channel", "scale", "offset", "advice"), [("q", 60, 0, "µV"), ("t_in", 1.8, 32, "°F"), ("t_out", 1, 273, "kelvin")]
)
def test_a_wrong_unit_is_a_hard_fault(wall, channel, scale, offset, advice):
    record = wall()
    [fault] = screen(replace(record, **{channel: scale * getattr(record, channel) + offset})).faults
    assert (fault.kind, fault.channel, fault.hard) == ("wrong_unit", channel, True)
    assert advice in fault.message


def test_microvolts_on_a_passive_house_wall_show_in_its_response(wall):
    record = wall(u=0.1)
    assert found(replace(record, q=60 * record.q)) == [("wrong_unit", "q", 0, 432)]


@pytest.mark.parametrize("u", [0.8, 1.5])
@pytest.mark.parametrize("sensitivity", [45, 60, 80])
def test_millivolts_on_a_solid_wall_show_in_its_response(wall, u, sensitivity):
    record = wall(u=u)
    [fault] = screen(replace(record, q=sensitivity / 1000 * record.q)).faults
    assert (fault.kind, fault.hard) == ("wrong_unit", True)
    assert "mV" in fault.message


@pytest.mark.parametrize("u", [0.08, 0.15, 0.5])
def test_a_small_flux_alone_is_no_sign_of_millivolts(wall, u):
    record = wall(u=u)
    assert found(record) == []
    assert found(replace(record, q=u * record.delta_t)) == []


@pytest.mark.parametrize(("channel", "peak", "kind"), [("q", 150, "sun_on_plate"), ("t_out", 12, "heat_on_probe")])
def test_sun_is_flagged_daily_and_one_click_cuts_it_all(wall, channel, peak, kind):
    record = wall()
    hour = np.arange(len(record)) / 6 % 24
    getattr(record, channel)[:] += peak * np.sin(np.pi * np.clip((hour - 10) / 4, 0, 1))
    screened = screen(record)
    assert [fault.kind for fault in screened.faults] == [kind] * 3
    assert screened.record.measured.all()
    measured = screen(record, screened.faults[0].remedies[0].apply(Edits())).record.measured
    assert not measured[hour == 12].any()
    assert measured[(hour < 10) | (hour > 14)].all()


def test_sunlit_glazing_is_not_reversed(measured):
    record = measured("twin_exp2_living_south_window.csv")[:432]
    screened = screen(record)
    assert {fault.kind for fault in screened.faults} == {"sun_on_plate"}
    assert "night method" in screened.distortion.message
    night = np.asarray((record.times.hour >= 21) | (record.times.hour < 5))
    assert screen(record, night=night).distortion is None
    assert screen(replace(record, q=-record.q), night=night).polarity


def test_gaps_and_clock_events_are_marked(wall):
    record = wall()
    record.q[100:110] = record.t_in[100:110] = record.t_out[100:110] = record.t_out[200:204] = record.q[400:] = np.nan
    record = replace(record, clock_events=((record.span(50, 56), "The clock went back."),))
    assert found(record) == [("clock", "all", 50, 56), ("gap", "all", 100, 110), ("gap", "t_out", 200, 204)]


def test_exclusions_blank_their_channels_and_are_noted(wall):
    record = wall()
    edits = Edits((Exclusion(record.span(6, 12), "window open", "all"), Exclusion(record.span(100, 130))))
    screened = screen(record, edits)
    assert screened.faults == ()
    assert (np.isnan(screened.record.q).sum(), np.isnan(screened.record.t_in).sum()) == (36, 6)
    assert screened.record.notes[0] == "Excluded all readings from 2026-01-12 01:00 to 2026-01-12 02:00: window open"


def test_the_flux_has_no_say_in_the_temperatures(wall):
    record = wall()
    record.t_out[100:160], record.t_in[300] = 5, 40
    alone = screen_temperatures(record.without_flux())
    assert np.isnan(alone.delta_t).sum() == 61
    for q in (record.q, -record.q, 0 * record.q, 60 * record.q):
        assert np.array_equal(screen(replace(record, q=q)).record.delta_t, alone.delta_t, equal_nan=True)


@pytest.mark.filterwarnings("error")
def test_no_record_makes_it_raise(wall):
    rng, clean = np.random.default_rng(0), wall()
    for _ in range(400):
        length = int(rng.choice([0, 1, 2, 7, 13, 36, 40, 80, 300, 432]))
        channels = [values[:length].copy() for values in (clean.t_in, clean.t_out, clean.q)]
        for _ in range(rng.integers(5)):
            steps = slice(*np.sort(rng.integers(-length // 2, 1.5 * length + 1, 2).clip(0)), rng.choice([1, 1, 2, 7]))
            channels[rng.integers(3)][steps] = rng.choice([np.nan, np.nan, np.inf, 0, 20, -9999, 1e11, 1e300])
        record = Record(clean.start, *channels)
        screened = screen(
            record, night=rng.choice([0.0, 0.4, 1.0]) > rng.random(length) if rng.random() < 0.3 else None
        )
        assert (screened.record.start, len(screened.record)) == (record.start, length)
        assert not (screened.record.measured & ~np.isfinite(channels).all(axis=0)).any()


def test_clean_simulated_records_need_no_fix_and_lose_next_to_nothing():
    results = [screen(simulate_case(seed, 2 + seed % 2).record) for seed in range(80)]
    assert not any(screened.hard_faults for screened in results)
    assert np.mean([screened.record.measured.mean() for screened in results]) > 0.998


def test_clean_measured_records_need_no_fix_and_a_negated_one_does(shared, measured):
    for name in pd.read_csv(shared / "records" / "corpus.csv").query("role == 'scored'").file:
        record = measured(name)
        for window in [record, *(record[first : first + 288] for first in range(0, len(record) - 288, 233))]:
            screened = screen(window)
            assert not screened.hard_faults and not screened.polarity, name
            assert screened.record.measured.sum() > 0.96 * window.measured.sum(), name
        assert screen(replace(record, q=-record.q)).polarity, name


@pytest.mark.parametrize("reading", [-9999, 150])
def test_a_loose_lead_is_cut_for_as_long_as_it_lasts(wall, reading):
    record = wall()
    record.q[130:145] = reading + np.arange(15)
    assert found(record) == [("spike", "q", 130, 145)]


def test_the_set_up_hour_of_a_real_logger_is_cut(shared, measured):
    path = shared / "loggers" / "heat_flux" / "trsys_kotoriba.dat"
    set_up = pd.read_csv(path, skiprows=1, nrows=60)[["T11", "T21", "HF1"]].to_numpy().reshape(6, 10, 3).mean(axis=1)
    clean = measured("zg_field_kotoriba.csv")[:288]
    record = Record(clean.start, *np.hstack([set_up.T, [clean.t_in, clean.t_out, clean.q]]))
    assert found(record) == [("set_up", "all", 0, 6)]
