import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app.core.analysis import analyse
from app.core.errors import InputError
from app.core.progress import Progress
from app.core.quality.edits import Decision, Edits, Exclusion
from app.core.record import Record
from app.core.report import wording
from app.core.report.result_json import as_json
from app.core.sensors.catalogue import MODELS
from app.core.sensors.published import site
from app.core.sensors.store import CalibrationStore
from app.core.settings import Settings
from app.core.simulation.cases import simulate_case
from app.core.standards.element import Element
from app.core.standards.nights import NightHours
from tests.walls import BRICK_U, DAY, brick_wall

WALL = brick_wall(8)
STEP = np.arange(len(WALL))
PLATE_LEFT = WALL.with_flux_only(STEP < 2 * DAY)
QUICK_MODELS = [name for name, entry in MODELS.items() if not entry.slow]
TESTED_MODELS = [*QUICK_MODELS, "tcn", "tcn-site-only"]


@pytest.fixture(autouse=True)
def short_protocol(monkeypatch):
    monkeypatch.setattr(site, "PRETRAINED", site.PublishedTcn(True, epochs=3))
    monkeypatch.setattr(site, "SITE_ONLY", site.PublishedTcn(False, epochs=3))


@pytest.mark.parametrize("model", TESTED_MODELS)
@pytest.mark.parametrize("hours", [48, None])
def test_flux_after_the_calibration_never_changes_the_continuation(model, hours):
    settings = Settings(hours, model=model)
    garbled = replace(WALL, q=np.where(STEP < 2 * DAY, WALL.q, np.random.default_rng(0).normal(-50, 200, len(WALL))))
    first, *others = (analyse(record, settings) for record in (WALL, garbled, PLATE_LEFT))
    assert np.isfinite(first.run.q[2 * DAY :]).all()
    assert np.isnan(first.run.q[: 2 * DAY]).all()
    for other in others:
        assert np.array_equal(first.run.q, other.run.q, equal_nan=True)
        assert (first.run.u, first.calibration.verdict) == (other.run.u, other.calibration.verdict)


@pytest.mark.parametrize("model", TESTED_MODELS)
def test_a_later_temperature_never_changes_an_earlier_prediction(model):
    colder = replace(PLATE_LEFT, t_out=PLATE_LEFT.t_out - 4 * (STEP >= 700))
    before, after = (analyse(record, Settings(48, model=model)).run.q for record in (PLATE_LEFT, colder))
    assert np.array_equal(before[:700], after[:700], equal_nan=True)
    assert not np.allclose(before[700:], after[700:])


@pytest.mark.parametrize("model", TESTED_MODELS)
def test_the_verdict_and_the_headline_do_not_depend_on_the_model_shown(model):
    shown, default = analyse(PLATE_LEFT, Settings(model=model)), analyse(PLATE_LEFT)
    assert (shown.verdict, shown.headline) == (default.verdict, default.headline)


def test_a_good_calibration_moves_the_plate_but_never_completes():
    analysis = analyse(PLATE_LEFT)
    assert analysis.verdict.name == "move"
    assert analysis.run.continued.checks[0].passed
    assert not analysis.iso.passed
    headline = analysis.headline
    assert headline.model_assisted
    assert headline.u.low < headline.model_u.low < BRICK_U < headline.model_u.high < headline.u.high


def test_enough_measured_flux_completes():
    analysis = analyse(brick_wall(14))
    assert (analysis.verdict.name, analysis.calibration.verdict.name) == ("complete", "move")
    assert analysis.headline.u.value == pytest.approx(BRICK_U, rel=0.03)
    assert not analysis.headline.model_assisted


def test_the_ratio_model_and_its_errors_by_arithmetic():
    run = analyse(WALL, Settings(48, model="ratio")).run
    ratio = WALL.q[: 2 * DAY].sum() / WALL.delta_t[: 2 * DAY].sum()
    virtual, measured = ratio * WALL.delta_t[2 * DAY :], WALL.q[2 * DAY :]
    assert [run.u.value, run.continuation.u.value, run.continuation.hours] == pytest.approx([ratio, ratio, 144])
    assert run.comparison.rmse == pytest.approx(np.sqrt(np.mean((virtual - measured) ** 2)))
    assert run.comparison.r2 == pytest.approx(1 - ((virtual - measured) ** 2).sum() / (len(measured) * measured.var()))
    assert run.comparison.u_error_percent == pytest.approx(100 * (virtual.sum() / measured.sum() - 1))


@pytest.mark.parametrize(("measured", "asked", "until"), [(1, None, 48), (10, None, 48), (30, 48, 48), (50, 72, 72)])
def test_too_few_hours_wait_and_say_until_when(measured, asked, until):
    analysis = analyse(WALL[: measured * 6], Settings(asked))
    assert analysis.verdict.name == "wait"
    assert analysis.verdict.free_at == WALL.start + pd.Timedelta(hours=until)
    assert analysis.headline is None or analysis.headline.provisional
    assert as_json(analysis)["continuation"] is None


def test_a_low_gradient_defers_with_a_trace_and_no_u():
    analysis = analyse(brick_wall(5, outdoors=19), Settings(48))
    result = as_json(analysis)
    assert (result["verdict"], result["headline"]) == ("defer", None)
    assert [result[part]["u"] for part in ("model", "continuation", "iso")] == [None] * 3
    assert np.isfinite(analysis.run.q[2 * DAY :]).all()
    assert np.isnan(analysis.running_u).all()


def test_a_mild_continuation_has_no_u_and_says_so():
    record = brick_wall(8, change=lambda hours: 15 * (hours > 50)).with_flux_only(STEP < 2 * DAY)
    analysis = analyse(record)
    assert analysis.run.u.holds(BRICK_U)
    assert analysis.run.continuation.u is None
    assert any("too mild" in note for note in analysis.notes)
    assert analysis.outside_range[-DAY:].all()


def test_a_reversed_plate_is_a_question_and_one_remedy_mends_it():
    reversed_plate = replace(PLATE_LEFT, q=-PLATE_LEFT.q)
    asked = analyse(reversed_plate)
    assert (asked.verdict.name, asked.headline, asked.run.u) == ("fix", None, None)
    mended = analyse(reversed_plate, Settings(edits=asked.verdict.fault.remedies[0].apply(Edits())))
    assert mended.headline == analyse(PLATE_LEFT).headline


@pytest.mark.parametrize("scale", [0.06, 60])
def test_a_wrong_unit_points_to_the_import_and_not_to_keeping_the_readings(scale):
    record = brick_wall(4)
    verdict = analyse(replace(record, q=scale * record.q)).verdict
    assert (verdict.name, verdict.fault.kind) == ("fix", "wrong_unit")
    assert "correct the import" in verdict.next_step


def test_later_flux_that_disagrees_withdraws_move():
    analysis = analyse(replace(WALL, q=WALL.q * np.interp(STEP, [2 * DAY, 3 * DAY], [1, 1.4]))[: 4 * DAY], Settings(48))
    assert (analysis.calibration.verdict.name, analysis.verdict.name) == ("move", "wait")
    assert "measured after the calibration" in analysis.verdict.reasons[0]


def test_the_window_slides_past_useless_days():
    record = brick_wall(9, change=lambda hours: 15 * (hours < 96))
    calibration = analyse(record).calibration
    assert calibration.verdict.name == "move"
    assert calibration.spans[0].end > record.time_at(4 * DAY)
    assert analyse(record, Settings(48)).calibration.verdict.name == "defer"


def test_the_hours_count_from_the_first_flux_and_include_those_cut():
    record = WALL.with_flux_only(STEP >= DAY)
    edits = Edits((Exclusion(WALL.span(DAY, DAY + 12), "settling"),))
    calibration = analyse(record, Settings(48, edits=edits)).calibration
    assert calibration.spans == (WALL.span(DAY, 3 * DAY),)
    assert calibration.record.measured.sum() == 2 * DAY - 12


def test_a_return_visit_is_a_check_until_the_user_adds_it():
    visit = WALL.span(6 * DAY, 7 * DAY)
    record = WALL.with_flux_only((STEP < 2 * DAY) | WALL.within([visit]))
    checked, added = analyse(record, Settings(48)), analyse(record, Settings(48, (visit,)))
    assert (checked.calibration.hours, checked.run.comparison.hours) == (48, 24)
    assert (added.calibration.hours, added.run.comparison) == (72, None)
    assert added.run.continuation.hours == 120


def test_surface_temperatures_gain_the_films_once():
    case = simulate_case(5, 4, "solid masonry", perfect_sensors=True, temperatures="surface")
    u = analyse(case.record, Settings(72)).run.u
    assert u.value == pytest.approx(1 / (0.13 + 1 / case.steady_ratio + 0.04), rel=0.06)


def glazing(sun=0):
    record = brick_wall(5)
    return replace(record, q=2.8 * record.delta_t - sun * np.isin(record.times.hour, range(9, 16)))


@pytest.mark.parametrize("sun", [60, 200])
def test_sunlit_glazing_gets_no_u_from_daytime_flux(sun):
    result = as_json(analyse(glazing(sun)))
    assert (result["verdict"], result["headline"], result["iso"]["u"], result["model"]["u"]) == (
        "fix",
        None,
        None,
        None,
    )
    assert "night" in result["next_step"]


@pytest.mark.parametrize("night", [NightHours("21:00", "05:00"), None])
def test_daytime_flux_never_reaches_a_light_elements_model(night):
    settings = Settings(72, element=Element("light", night=night))
    shaded, sunny = (analyse(glazing(sun), settings).run for sun in (0, 150))
    assert (sunny.u, sunny.continuation) == (shaded.u, shaded.continuation)
    assert sunny.u.value == pytest.approx(2.8, rel=0.06)


def test_a_growing_record_is_not_calibrated_again_and_slow_models_wait_to_be_asked():
    store, settings, previews = CalibrationStore(), Settings(48, model="tcn"), []
    assert analyse(PLATE_LEFT[: 3 * DAY], settings, store=store, train=()).run is None
    first = analyse(PLATE_LEFT[: 3 * DAY], settings, Progress(on_preview=previews.append), store).run
    grown = analyse(PLATE_LEFT, settings, store=store, train=()).run
    assert grown.calibrated is first.calibrated
    assert (previews[0].run.continuation.hours, grown.continuation.hours) == (24, 144)


@pytest.mark.parametrize("seed", range(30))
def test_any_record_gives_a_verdict_and_strict_json(seed):
    rng = np.random.default_rng(seed)
    record = simulate_case(seed, 5).record[: rng.choice([1, 7, 150, 300, 720])]
    channels = np.array([record.t_in, record.t_out, record.q])
    for _ in range(rng.integers(4)):
        start = rng.integers(len(record)) * rng.integers(2)
        channels[rng.integers(3), start : start + rng.integers(500)] = rng.choice([np.nan, np.nan, 0])
    settings = Settings(rng.choice([None, 24, 48]), model=rng.choice(["field", "ratio"]))
    analysis = analyse(Record(record.start, *channels), settings)
    assert json.loads(json.dumps(as_json(analysis), allow_nan=False))["reasons"]
    assert "nan" not in wording.summary(analysis).lower().split()
    assert analysis.verdict.allows_u or analysis.headline is None


@pytest.mark.parametrize("wrong", [{"hours": 23}, {"hours": 337}, {"hours": float("nan")}, {"model": "oracle"}])
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(InputError):
        Settings(**wrong)


def test_a_plate_that_comes_back_reversed_withdraws_move():
    record = replace(WALL, q=np.select([STEP < 2 * DAY, STEP >= 7 * DAY], [WALL.q, -WALL.q], np.nan))
    analysis = analyse(record)
    assert (analysis.calibration.verdict.name, analysis.verdict.name) == ("move", "wait")
    assert "runs against ΔT" in analysis.verdict.reasons[0]


def test_nights_with_a_reversed_plate_never_complete_a_light_element():
    wall, element = WALL[: 7 * DAY], Element("light", night=NightHours())
    sign = np.select([STEP < 4 * DAY, STEP >= 5.5 * DAY], [1, -1], np.nan)[: len(wall)]
    record = replace(wall, q=sign * 2.8 * wall.delta_t)
    analysis = analyse(record, Settings(element=element))
    assert (analysis.verdict.name, analysis.iso.passed) == ("wait", False)
    edits = Edits((Exclusion(record.span(4 * DAY, 7 * DAY)),))
    mended = analyse(record, Settings(element=element, edits=edits))
    assert (mended.verdict.name, mended.headline.u.value) == ("complete", pytest.approx(2.8))


def test_the_terminal_shows_no_u_under_fix_although_the_calibration_was_sound():
    analysis = analyse(replace(WALL, q=WALL.q * np.where(STEP < 4 * DAY, 1, 0.02)))
    assert (analysis.calibration.verdict.name, analysis.verdict.name) == ("move", "fix")
    assert "W/(m²·K)" not in wording.summary(analysis)


@pytest.mark.parametrize(("then", "now"), [(None, "+01:00"), ("+01:00", None)])
def test_edits_keep_their_clock_times_when_the_record_gains_or_loses_its_zone(then, now):
    spiky = replace(WALL, q=WALL.q + 80 * (STEP == 100)).with_flux_only((STEP < 2 * DAY) | (STEP >= 7 * DAY))
    before, after = (replace(spiky, start=WALL.start.tz_localize(zone)) for zone in (then, now))
    edits = Edits((Exclusion(before.span(20, 26)),), decisions=(Decision("spike", "q", before.span(100, 101), False),))
    analysis = analyse(after, Settings(48, (before.span(7 * DAY, 8 * DAY),), edits=edits))
    assert np.flatnonzero(~analysis.record.measured[: 2 * DAY]).tolist() == list(range(20, 26))
    assert [fault.status for fault in analysis.faults] == ["dismissed"]
    assert analysis.calibration.hours == 72


def test_a_calibration_ends_when_the_plate_leaves():
    record = brick_wall(6)
    analysis = analyse(record.with_flux_only(np.arange(len(record)) < 56 * 6), Settings(hours=96))
    assert (analysis.calibration.hours, analysis.run.continuation.hours) == (56, 88)
