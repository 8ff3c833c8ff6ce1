import weakref

import numpy as np
import pytest

from app.core.loggers.following import Follower
from app.core.loggers.merging import build_record
from app.core.loggers.sources import load_source
from app.core.loggers.table import read_table


@pytest.fixture
def follower(log, tmp_path):
    log()[:100].to_csv(tmp_path / "log.csv")
    return Follower(tmp_path / "log.csv", load_source(tmp_path / "log.csv"))


def test_nothing_new(follower, log):
    assert follower.poll() is None
    assert (follower.waiting, follower.last_reading) == (False, log().index[99])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_half_written_line_never_counts(log, tmp_path, assert_holds, encoding):
    path, content = tmp_path / "log.csv", log().to_csv().encode(encoding)
    cuts = [*np.sort(np.random.default_rng(0).integers(500, len(content), 20)), len(content)]
    path.write_bytes(content[:402])
    follower = Follower(path, load_source(path))
    for cut in cuts:
        path.write_bytes(content[:cut])
        follower.poll()
        record = build_record([follower.source])
        assert_holds(record, log()[: len(record)])
    assert len(record) == 288


@pytest.mark.parametrize("first", [0, 60, 100])
def test_a_replaced_file_loses_nothing(follower, log, assert_holds, first):
    follower.path.write_text("")
    assert follower.poll() is None
    for stop in (101, 150, 288):
        follower.path.write_text(f"Rows: {stop}\n" + log()[first:stop].to_csv())
        assert_holds(build_record([follower.poll()]), log()[:stop])
        assert follower.poll() is None
    assert follower.source.content.count(b"\n") < 295


def test_a_truncated_file_loses_nothing(follower, log, assert_holds):
    log()[:10].to_csv(follower.path)
    assert follower.poll() is None
    log()[100:120].to_csv(follower.path, mode="a", header=False)
    assert_holds(build_record([follower.poll()]), log()[:120])


def test_an_unplugged_drive_is_waited_for(follower, log, assert_holds):
    follower.path.unlink()
    assert (follower.poll(), follower.waiting) == (None, True)
    log().to_csv(follower.path)
    assert_holds(build_record([follower.poll()]), log())
    assert (follower.waiting, follower.last_reading) == (False, log().index[-1])


@pytest.mark.parametrize("other", [lambda f: f[["q", "t_out", "t_in"]].to_csv(), lambda f: f.to_csv(sep=";")])
def test_other_columns_are_not_taken_in(follower, log, assert_holds, other):
    follower.path.write_text(other(log()[100:150]))
    assert follower.poll() is None
    assert "other columns" in follower.problem
    assert_holds(build_record([follower.source]), log()[:100])


def test_the_tables_of_earlier_states_are_let_go(follower, log):
    earlier = weakref.ref(read_table(follower.source))
    log()[:110].to_csv(follower.path)
    assert follower.poll()
    assert earlier() is None
