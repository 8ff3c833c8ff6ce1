from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app.core.analysis import analyse
from app.core.errors import InputError
from app.core.loggers.merging import build_record
from app.core.settings import Settings
from app.core.standards.element import Element
from app.core.survey import editing
from app.core.survey.editing import NewPosition, add_position, move_plate, survey_from_sources
from app.core.survey.encoding import encode
from app.core.survey.model import Channel, Placement
from app.core.survey.records import position_record, position_sources, settings_of
from app.core.survey.results import analyse_position
from tests.core.survey.logs import at, log, readings

FIRST, SECOND, PLATE = "position-1", "position-2", "instrument-1"
TABLE = readings(96)
MICROVOLTS = TABLE.assign(q=TABLE.q * 60).rename(columns={"q": "q (µV)"})


def ratio(survey, position):
    record = position_record(survey, position)
    return record.q[record.measured].sum() / record.delta_t[record.measured].sum()


def two_walls(table=None):
    survey = survey_from_sources(
        [log(readings(96, lambda h: np.where(h < 50.05, 1.0, 2.0)) if table is None else table)]
    )
    return move_plate(survey, PLATE, at(50.05), NewPosition("Second", probes=survey.positions[0].probes))


@pytest.mark.parametrize(
    "sources",
    [
        [log(TABLE)],
        [log(TABLE.rename(columns={"t_in": "T1", "t_out": "T2"}))],
        [log(TABLE, "b.csv", 30), log(TABLE, "a.csv", 0, 40), log(TABLE, "c.csv", 0, 20)],
        [log(TABLE, "a.csv", 0, 60, q=""), log(TABLE, "b.csv", 10, t_in="", t_out="")],
        [
            log(TABLE[["q"]], "plate.csv", 5),
            log(TABLE[["t_in"]].set_axis(["Temp"], axis=1), "indoor.csv"),
            log(TABLE[["t_out"]].set_axis(["Temp"], axis=1), "outdoor.csv", offset=1.0),
        ],
        [log(MICROVOLTS, sensitivity=60.0)],
        [log(TABLE.tz_localize("+02:00"))],
        [log(TABLE.assign(delta_t=TABLE.t_in - TABLE.t_out).drop(columns="t_out"))],
        [log(TABLE, "old.csv", 0, 40), log(TABLE.rename(columns={"q": "flux"}), "new.csv", 40)],
    ],
    ids=["plain", "guessed", "overlaps", "split", "three loggers", "µV", "zoned", "ΔT", "renamed column"],
)
def test_a_survey_of_one_position_gives_exactly_the_plain_analysis(sources):
    settings = Settings(hours=48, element=Element(flow="upward"))
    result = analyse_position(survey_from_sources(sources, "surface", settings), FIRST)
    plain = analyse(build_record(sources, "surface"), settings)

    def untimed(analysis):
        run = replace(analysis.run, calibrated=replace(analysis.run.calibrated, seconds=0.0))
        return encode(replace(analysis, runs={"field": run}), {})

    assert result.analysis.notes == plain.notes
    assert untimed(result.analysis) == untimed(plain)


@pytest.mark.parametrize("zone", [None, "-05:00"])
def test_one_flux_column_serves_two_walls_in_turn(zone):
    survey = two_walls(readings(96, lambda h: np.where(h < 50.05, 1.0, 2.0)).tz_localize(zone))
    first, second = (position_record(survey, id) for id in (FIRST, SECOND))
    assert [ratio(survey, FIRST), ratio(survey, SECOND)] == pytest.approx([1, 2], abs=0.001)
    assert not (first.measured & second.measured).any()
    assert np.flatnonzero(~first.measured & ~second.measured).tolist() == [300]  # the step of the move
    assert np.isfinite(first.delta_t).all()


def test_each_step_goes_to_the_wall_that_the_plate_was_on():
    rng = np.random.default_rng(0)
    for _ in range(5):
        survey, there = two_walls(TABLE), SECOND
        expected = {FIRST: np.arange(576) < 300, SECOND: np.arange(576) > 300}
        for step in np.sort(rng.choice(np.arange(310, 570), 4, replace=False)):
            left, there = there, FIRST if there == SECOND else SECOND
            survey = move_plate(survey, PLATE, at(0) + pd.Timedelta(minutes=10 * int(step)), there)
            expected[left][step:], expected[there][step:] = False, True
        for id, steps in expected.items():
            np.testing.assert_array_equal(position_record(survey, id).q, np.where(steps, TABLE.q, np.nan))


def test_a_second_plate_brings_its_own_column_and_sensitivity():
    table = MICROVOLTS.assign(**{"other (µV)": TABLE.q * 40})
    survey = move_plate(survey_from_sources([log(table, q="q (µV)", sensitivity=60.0)]), PLATE, at(50), None)
    survey = editing.add_instrument(survey, "plate", flux=[Channel("q", "logger-1", "other (µV)", "µV")])
    survey = move_plate(survey, "instrument-2", at(60), FIRST)
    assert "sensitivity" in analyse_position(survey, FIRST).problem
    survey = editing.update(survey, replace(survey.plates[1], sensitivity=40.0))
    steps = np.arange(576)
    expected = np.where((steps < 300) | (steps >= 360), TABLE.q, np.nan)
    np.testing.assert_allclose(position_record(survey, FIRST).q, expected)


def test_the_plate_moves_to_a_wall_whose_probes_are_imported_then_or_later():
    survey = survey_from_sources([log(readings(96, lambda h: np.where(h < 50, 1.0, 2.0)))])
    probes = log(TABLE[["t_in", "t_out"]], "probes.csv", 48, 90)
    flux_only = position_sources(survey, FIRST)[0].choosing(t_in="", t_out="")
    at_once = move_plate(survey, PLATE, at(50), NewPosition(sources=[flux_only, probes]))
    later = move_plate(survey, PLATE, at(50), NewPosition())
    assert "no temperatures yet" in analyse_position(later, SECOND).problem
    later = editing.set_sources(later, SECOND, [*position_sources(later, SECOND), probes], "air")
    for moved in (at_once, later):
        assert (len(moved.plates), len(moved.loggers)) == (1, 2)
        assert [ratio(moved, FIRST), ratio(moved, SECOND)] == pytest.approx([1, 2], abs=0.001)
        assert position_record(moved, SECOND).start == at(48)


def test_one_file_with_several_positions_is_held_once_and_keeps_its_clock():
    table = TABLE.assign(q2=3 * TABLE.q)
    survey = survey_from_sources([log(table, q="q", offset=1.0)])
    survey = add_position(survey, NewPosition(sources=[log(table, q="q2")]))
    assert [len(logger.downloads) for logger in survey.loggers] == [1]
    assert [ratio(survey, FIRST), ratio(survey, SECOND)] == pytest.approx([1, 3], abs=0.001)
    assert position_record(survey, FIRST).start == position_record(survey, SECOND).start == at(1)


def test_answers_can_be_changed_and_files_left_out():
    survey = survey_from_sources([log(TABLE, "a.csv", 0, 40, offset=1.0), log(TABLE, "b.csv", 40, offset=1.0)])
    kept = [source.choosing(offset=0.0) for source in position_sources(survey, FIRST) if source.name == "a.csv"]
    record = position_record(editing.set_sources(survey, FIRST, kept, "surface"), FIRST)
    assert (record.start, len(record), record.temperatures) == (at(0), 240, "surface")


def test_leaving_out_another_walls_download_is_refused():
    survey = survey_from_sources([log(TABLE, "a.csv", 0, 48), log(TABLE, "b.csv", 48)])
    survey = move_plate(survey, PLATE, at(48), NewPosition(probes=survey.positions[0].probes))
    first, second = position_sources(survey, SECOND)
    with pytest.raises(InputError, match=r"Without a\.csv, Position 1 would lose readings"):
        editing.set_sources(survey, SECOND, [second], "air")
    assert position_record(editing.set_sources(survey, SECOND, [first], "air"), FIRST).measured.sum() == 48 * 6


def test_probes_that_also_served_elsewhere_count_only_while_here():
    survey = two_walls()
    record = position_record(editing.update(survey, replace(survey.positions[1], since=at(49), until=at(90))), SECOND)
    assert (record.start, len(record)) == (at(49), 41 * 6)


def test_correcting_the_time_of_a_move_corrects_both_sides():
    survey = two_walls()
    old = survey.current_placement(PLATE)
    survey = editing.change_placement(survey, old, replace(old, start=at(40)))
    assert survey.placements_of(PLATE) == (Placement(PLATE, FIRST, None, at(40)), Placement(PLATE, SECOND, at(40)))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: editing.change_placement(s, None, Placement(PLATE, FIRST, at(60), at(70))), "at once"),
        (lambda s: move_plate(s, PLATE, at(20), FIRST), "later time"),
        (lambda s: move_plate(s, PLATE, at(60), SECOND), "already"),
        (lambda s: move_plate(s, PLATE, at(60), "position-9"), "has no"),
        (lambda s: move_plate(editing.add_instrument(s, "plate"), "instrument-2", at(60), SECOND), "cannot hold"),
        (lambda s: editing.add_instrument(s, "plate", flux=s.plates[0].flux), "share a flux column"),
        (lambda s: editing.update(s, replace(s.plates[0], sensitivity=0.0)), "above 0"),
        (lambda s: add_position(s, NewPosition(probes=[Channel("t_in", "logger-1", "attic")])), "no column"),
    ],
)
def test_impossible_edits_are_refused(edit, message):
    with pytest.raises(InputError, match=message):
        edit(two_walls())


def test_removing_takes_only_what_nothing_else_needs():
    survey = add_position(two_walls(), NewPosition(sources=[log(TABLE[["t_in", "t_out"]], "probes.csv")]))
    without = editing.remove(editing.remove(survey, "element-3"), FIRST)
    assert [position.id for position in without.positions] == [SECOND]
    assert [logger.name for logger in without.loggers] == ["log.csv"]
    assert ratio(without, SECOND) == pytest.approx(2, abs=0.001)
    assert editing.remove(survey, PLATE).placements == ()


def test_positions_share_their_elements_physics_but_not_their_settings():
    survey = add_position(survey_from_sources([log(TABLE)]), NewPosition(element="element-1"))
    survey = editing.set_settings(survey, FIRST, Settings(hours=72, element=Element(flow="upward")))
    assert settings_of(survey, SECOND) == Settings(element=Element(flow="upward"))
