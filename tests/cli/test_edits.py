import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from app.cli import edits
from app.core.errors import InputError
from app.core.quality.edits import Edits, Exclusion
from app.core.quality.screening import screen
from app.core.record import Record


def record(start="2026-01-12"):
    t_out = 5 + 3 * np.sin(np.arange(288) / 23)
    return Record(pd.Timestamp(start), np.full(288, 20.0), t_out, 20 - t_out)


def parsed(record, *words):
    parser = argparse.ArgumentParser()
    edits.add_arguments(parser)
    return edits.edits_from(parser.parse_args(words), record)


@pytest.mark.parametrize("start", ["2026-01-12", "2026-01-12T00:00+01:00"])
def test_times_are_on_the_input_clock(start):
    logged = record(start)
    words = ["--exclude", "2026-01-12T01:00/2026-01-12 02:30/door open/shut", "--exclude-flux", "2026-01-13/"]
    assert parsed(logged, *words, "--swap-probes") == Edits(
        (Exclusion(logged.span(6, 15), "door open/shut", "all"), Exclusion(logged.span(144, 288), "", "q")),
        swap_probes=True,
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2026-01-12", "Write it as"),
        ("12/01/2026 10:00/12/01/2026 11:00", "Write it as"),
        ("2025-01-12/2025-01-13", "outside the record"),
        ("2026-01-13T10:00/2026-01-13T09:00", "earlier time first"),
    ],
)
def test_a_bad_period_names_its_remedy(text, words):
    with pytest.raises(InputError, match=words):
        parsed(record(), "--exclude", text)


@pytest.mark.parametrize(("option", "steps_left"), [("--accept", 180), ("--keep", 288)])
def test_a_found_fault_is_accepted_or_kept(option, steps_left):
    logged = record()
    fallen = replace(logged, q=logged.q * np.where(np.arange(288) < 180, 1, 0.01))
    assert screen(fallen).hard_faults
    screened = screen(fallen, parsed(fallen, option, "fallen_plate"))
    assert not screened.hard_faults
    assert screened.record.measured.sum() == steps_left
