import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from app.cli.main import main
from tests.walls import BRICK_U, brick_wall


@pytest.fixture
def log(tmp_path):
    record, path = brick_wall(4), tmp_path / "log.csv"
    table = pd.DataFrame({"t_in": record.t_in, "t_out": record.t_out, "q": record.q}, record.times.rename("time"))
    table.iloc[288:, 2] = None
    table.to_csv(path)
    return path


def analysed(capsys, *arguments):
    assert main(["analyse", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_and_trace(log, tmp_path, capsys):
    result = analysed(capsys, log, "--trace", tmp_path / "trace.csv")
    assert (result["verdict"], result["model"]["name"]) == ("move", "field")
    assert (result["calibration"]["start"], result["calibration"]["hours"]) == ("2026-01-05T00:00:00", 48)
    assert result["model"]["u_low"] < BRICK_U < result["model"]["u_high"]
    trace = pd.read_csv(tmp_path / "trace.csv")
    assert list(trace) == ["time", "t_in", "t_out", "q_measured", "q_virtual", "q_low", "q_high"]
    assert (trace.q_measured.isna() == trace.q_virtual.notna()).all()
    later = trace[288:]
    assert result["continuation"]["u"] == pytest.approx(later.q_virtual.sum() / (later.t_in - later.t_out).sum())


@pytest.mark.parametrize("minutes", [1, 15, 60])
def test_flux_after_the_calibration_is_unseen_at_any_logging_interval(log, capsys, minutes):
    table = pd.read_csv(log, index_col="time", parse_dates=True).resample("1min").interpolate()
    results = []
    for later in (30.0, 45.0):
        table.loc["2026-01-07":, "q"] = later
        table[::minutes].to_csv(log)
        results.append(analysed(capsys, log, "--hours", 48)["continuation"])
    assert results[0] == results[1]


def test_the_text_names_the_verdict_and_what_kind_of_u_it_is(log, capsys):
    assert main(["analyse", str(log)]) == 0
    text = capsys.readouterr().out
    assert text.startswith("MOVE")
    assert "not an ISO 9869-1 measurement" in text
    assert "Air temperatures" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--hours", "5"], "24 to 336"),
        (["--trace", "nowhere/t.csv"], "no such folder"),
        (["--trace", "log.csv"], "logger"),
    ],
)
def test_mendable_input_exits_2_and_leaves_the_file_alone(log, capsys, monkeypatch, arguments, cause):
    monkeypatch.chdir(log.parent)
    before = log.read_bytes()
    assert main(["analyse", str(log), *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert log.read_bytes() == before


def test_it_runs_without_qt(log):
    script = f"import sys, app.cli.main as m; m.main(['analyse', {str(log)!r}]); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_output_survives_a_legacy_code_page_and_a_closed_pipe(log):
    command = [sys.executable, "-m", "app", "inspect", log.rename(log.with_name("Łódź.csv"))]
    legacy = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Łódź" in legacy.stdout.decode()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as unread:
        unread.stdout.close()
        assert (unread.stderr.read(), unread.wait()) == (b"", 0)


def test_simulated_records_can_be_analysed(tmp_path, capsys):
    for simulator in ("paper", "layered"):
        assert main(["simulate", "--simulator", simulator, "--count", "2", "--out", str(tmp_path / simulator)]) == 0
        corpus = pd.read_csv(tmp_path / simulator / "corpus.csv")
        assert list(corpus.note) == ["simulated"] * 2
        capsys.readouterr()
        assert analysed(capsys, tmp_path / simulator / corpus.file[0], "--hours", 48)["continuation"]["hours"] >= 96
    assert main(["simulate", "--out", str(tmp_path)]) == 2


@pytest.mark.parametrize("name", ["zg_lab_s1_transition", "zg_field_palovec"])
def test_measured_low_gradient_records_defer(shared, capsys, name):
    result = analysed(capsys, shared / "records" / f"{name}.csv")
    assert (result["verdict"], result["model"]["u"]) == ("defer", None)


def test_a_measured_continuation_that_is_too_mild(shared, capsys):
    result = analysed(capsys, shared / "records/zg_field_muraszemenye.csv", "--hours", 48)
    assert result["calibration"]["verdict"] in ("wait", "move")
    assert result["continuation"]["u"] is None
    assert "too mild" in result["continuation"]["reason"]


def test_measured_surface_temperatures(shared, capsys):
    result = analysed(capsys, shared / "records/ucl_owall_surface.csv", "--temperatures", "surface")
    assert result["iso"]["r"] == pytest.approx(0.372, abs=5e-4)
    assert result["iso"]["u"] == pytest.approx(1 / (0.372 + 0.17), abs=2e-3)
