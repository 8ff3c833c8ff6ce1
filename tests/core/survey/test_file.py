import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from app.core.errors import InputError
from app.core.report.result_json import as_json
from app.core.survey import editing, file
from app.core.survey.encoding import encode
from app.core.survey.file import SurveyFile
from app.core.survey.model import Photo, Survey
from app.core.survey.results import analyse_survey, stale_positions, store_of
from tests.core.survey.logs import log, readings

SAMPLE = Path(__file__).parent / "samples" / "format-1.fluxhop"
needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses fork or resource limits")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(SAMPLE, tmp_path / "Łódź #1 100%.fluxhop"))


def execute(path, *statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(*statement)


def numbered(number):
    """Large enough that a save spills into the file before it commits."""
    content = np.random.default_rng(number).bytes(1000) * (1 + number % 7) + bytes(number)
    return Survey(str(number), photos=(Photo("wall.jpg", content), Photo("noise", os.urandom(150_000))))


def test_a_survey_opens_with_the_numbers_and_the_calibrations_it_had(demo, tmp_path):
    survey, results = replace(demo[0], title="<b>Łódź</b> & =1+1 \ud800"), demo[1]
    opened = SurveyFile(SurveyFile(tmp_path / "s.fluxhop").save(survey, results)).load()
    assert opened.survey == survey
    assert stale_positions(opened.survey, opened.results) == []
    for id, result in results.items():
        analysis = opened.results[id].analysis
        assert encode(opened.results[id], {}) == encode(result, {})
        assert as_json(analysis) == as_json(result.analysis)
        assert analysis.iso.basis is None or any(method is analysis.iso.basis for method in analysis.iso.methods)
    again = analyse_survey(opened.survey, opened.results, store_of(opened.results), again=True)
    assert again["position-1"].analysis.run.calibrated is opened.results["position-1"].analysis.run.calibrated
    assert [as_json(r.analysis)["headline"] for r in again.values()] == [
        as_json(r.analysis)["headline"] for r in results.values()
    ]


def test_opening_imports_no_torch_and_writes_nothing(path):
    script = (
        "import sys; from app.core.survey import file, overview, results\n"
        "opened = file.SurveyFile(sys.argv[1]).load()\n"
        "overview.overview(opened.survey, opened.results), results.store_of(opened.results)\n"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)
    assert path.read_bytes() == SAMPLE.read_bytes()


def test_a_download_that_extends_another_does_not_add_to_the_file(tmp_path):
    table, held = readings(2000), SurveyFile(tmp_path / "s.fluxhop")
    survey = editing.survey_from_sources([log(table, stop=1950)])
    before = held.save(survey, {}).stat().st_size
    assert held.save(editing.take_download(survey, log(table, "later.csv")), {}).stat().st_size < 1.15 * before
    assert os.listdir(tmp_path) == ["s.fluxhop"]  # noqa: PTH208


@needs_posix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_killing_the_process_during_100_saves_always_leaves_a_whole_file(tmp_path):
    path, rng = tmp_path / "s.fluxhop", np.random.default_rng(0)
    SurveyFile(path).save(numbered(0), {})
    cut_short = 0
    for trial in range(100):
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                held = SurveyFile(path)
                number = int(held.load().survey.title)
                while True:
                    os.write(writer, number.to_bytes(4))
                    number += 1
                    (held if trial % 4 else SurveyFile(path)).save(numbered(number), {}, overwrite=True)
            finally:
                os._exit(1)
        os.close(writer)
        with os.fdopen(reader, "rb") as saved:
            numbers = saved.read(4)
            time.sleep(rng.uniform(0, 0.02))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            last = int.from_bytes((numbers + saved.read())[-4:])
        cut_short += Path(f"{path}-journal").exists()
        survey = SurveyFile(path).load().survey
        assert int(survey.title) in (last, last + 1)
        assert survey.photos[0] == numbered(int(survey.title)).photos[0]
    assert cut_short > 0


@needs_posix
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_full_disk_loses_nothing_and_saving_goes_on_afterwards(path, overwrite):
    import resource

    held = SurveyFile(path)
    before = SurveyFile(path).load().survey if overwrite else held.load().survey
    larger, limits = replace(before, photos=(Photo("a", os.urandom(10**6)),)), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 50_000, limits[1]))
    try:
        with pytest.raises(InputError, match="could not be saved"):
            held.save(larger, {}, overwrite)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert SurveyFile(path).load().survey == before
    assert list(path.parent.iterdir()) == [path]
    assert held.save(larger, {}, overwrite) == path
    assert SurveyFile(path).load().survey == larger


def test_a_second_window_goes_on_in_a_copy(path):
    one, other = SurveyFile(path), SurveyFile(path)
    survey = one.load().survey
    other.load()
    assert one.save(replace(survey, notes="one"), {}) == path
    copy = other.save(replace(survey, notes="other"), {})
    assert other.save(replace(survey, notes="other again"), {}) == copy != path
    assert one.save(replace(survey, notes="one again"), {}) == path
    assert [SurveyFile(each).load().survey.notes for each in (path, copy)] == ["one again", "other again"]


def test_a_file_that_was_deleted_is_saved_anew_and_one_that_was_replaced_is_left(path):
    held = SurveyFile(path)
    survey = held.load().survey
    path.unlink()
    assert held.save(survey, {}) == path
    path.write_bytes(b"somebody's notes" * 100)
    assert held.save(survey, {}) != path
    assert path.read_bytes() == b"somebody's notes" * 100


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b""), "not a fluxhop survey"),
        (lambda path: path.write_bytes(log(readings(5)).content), "not a fluxhop survey"),
        (lambda path: path.write_bytes(path.read_bytes()[:-20_000]), "damaged"),
        (lambda path: execute(path, "PRAGMA user_version = 2"), "newer fluxhop"),
        (lambda path: execute(path, "DELETE FROM blobs WHERE rowid = 1"), "damaged"),
        (lambda path: execute(path, "DELETE FROM head"), "damaged"),
        (lambda path: execute(path, "UPDATE blobs SET packed = ?", (zlib.compress(bytes(10**6)),)), "damaged"),
        (lambda path: execute(path, "UPDATE blobs SET size = 2e9 WHERE rowid = 1"), "limit is 1000 MB"),
    ],
)
def test_a_file_that_cannot_be_opened_says_why_and_is_left_untouched(path, spoil, message):
    spoil(path)
    before, held = path.read_bytes(), SurveyFile(path)
    with pytest.raises(InputError, match=message) as refusal:
        held.load()
    assert path.name in str(refusal.value)
    assert held.save(Survey(), {}) != path
    assert path.read_bytes() == before


def test_a_changed_byte_is_refused_or_harmless(path):
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    expected, refused = encode(SurveyFile(path).load(), {}), 0
    for place in [*rng.integers(0, 120, 20), *rng.integers(0, len(whole), 60)]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << rng.integers(8)]) + whole[place + 1 :])
        try:
            assert encode(SurveyFile(path).load(), {}) == expected
        except InputError:
            refused += 1
    assert refused > 10


def test_limits_hold_both_ways_and_missing_files_are_named(path, monkeypatch):
    for missing in (path.parent / "none.fluxhop", path.parent):
        with pytest.raises(InputError, match="cannot be opened"):
            SurveyFile(missing).load()
    monkeypatch.setattr(file, "MAX_MEGABYTES", 0.05)
    with pytest.raises(InputError, match="the limit is"):
        SurveyFile(path).load()
    with pytest.raises(InputError, match="was not saved"):
        SurveyFile(path).save(numbered(1), {}, overwrite=True)
