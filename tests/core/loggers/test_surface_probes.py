"""A wall that conducts 1.5 W/(m²·K) between its surfaces has a U of 1.195, and never of 1.5."""

import numpy as np
import pytest

from app.core.loggers.merging import build_record
from app.core.loggers.remembered import recalled, remember
from app.core.loggers.sources import Question
from app.core.loggers.table import read_table
from app.core.standards.average import average_method
from app.core.standards.element import Element

U = 1 / (0.13 + 1 / 1.5 + 0.04)


def u_of(sources, temperatures):
    return average_method(build_record(sources, temperatures), Element()).u


@pytest.mark.parametrize(
    "files",
    [
        {"log.csv": {"q": "q", "t_in": "Surface temp 1", "t_out": "Surface temp 2"}},
        {"log.csv": {"q": "q", "t_in": "t_in", "t_out": "Surface temp"}},
        {"log.csv": {"q": "q", "t_in": "t_in", "delta_t": "dT surface (K)"}},
        {"log.csv": {"q": "q"}, "indoor.csv": {"t_in": "Surface temp"}, "outdoor.csv": {"t_out": "Surface temp"}},
        {"log.csv": {"q": "q"}, "surface_indoor.csv": {"t_in": "Temp"}, "surface_outdoor.csv": {"t_out": "Temp"}},
    ],
    ids=["by their values", "the only other", "ΔT", "by the file's name", "named in the file's name"],
)
def test_a_surface_probe_is_never_guessed_to_be_in_the_air(log, saved, files):
    frame = log().eval("delta_t = t_in - t_out")
    sources = [saved(frame[list(columns)].rename(columns=columns), name) for name, columns in files.items()]
    with pytest.raises(Question, match="surface probe"):
        build_record(sources)
    assert u_of(sources, "surface") == pytest.approx(U, abs=0.002)


def test_one_that_is_chosen_for_air_is_taken_and_noted(log, saved):
    record = build_record([saved(log().rename(columns={"t_in": "t_si"}), t_in="t_si")])
    np.testing.assert_array_equal(record.t_in, log().t_in)
    assert any("“t_si” is named like a surface probe" in note for note in record.notes)


def test_remembered_surface_probes_are_asked_about_again(log, saved):
    frame = log().rename(columns={"t_in": "t_si", "t_out": "t_se"})
    first = saved(frame, q="q", t_in="t_si", t_out="t_se")
    remember(first, read_table(first))
    later = recalled(saved(frame, "later.csv"))
    assert later.choices.q == "q"
    with pytest.raises(Question, match="surface probe"):
        build_record([later])
    assert u_of([later], "surface") == pytest.approx(U, abs=0.002)
    assert recalled(saved(frame, "later.csv"), [first]).choices == first.choices
