import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import psutil
import pytest
import torch

from app.cli import benchmark
from app.cli.main import main
from app.core.benchmark.workers import Workers
from tests.walls import brick_wall

SMALL = ["--quick", "--records", "s1_winter", "--parts", "transfer", "lstm", "--hours", "48", "--jobs", "1"]
WITHOUT_QT = "import sys; sys.modules.update(PySide6=None); from app.cli.main import main; sys.exit(main())"


@pytest.fixture
def in_this_process(monkeypatch):
    monkeypatch.setattr(benchmark, "local_workers", lambda count: nullcontext(Workers(ThreadPoolExecutor(1), 1)))


def start(out):
    headless = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    command = [sys.executable, "-c", WITHOUT_QT, "benchmark", "--out", out, *SMALL]
    return subprocess.Popen(command, env=headless, cwd=Path(__file__).parents[2], stdout=subprocess.DEVNULL)


def fits_in(out):
    return {file: file.stat().st_mtime_ns for file in out.glob("fits/*.safetensors")}


def results_in(out):
    tables = {file.name: pd.read_csv(file) for file in out.glob("t*/*.csv") if file.name != "versions.csv"}
    return {name: rows.drop(columns=["seconds", "key"], errors="ignore").to_csv() for name, rows in tables.items()}


def test_a_killed_run_resumes_to_the_same_results_without_qt(tmp_path, in_this_process):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    run = start(broken)
    while len(fits_in(broken)) < 3 and run.poll() is None:
        time.sleep(0.02)
    workers = psutil.Process(run.pid).children()
    run.kill()
    run.wait()
    kept = fits_in(broken)
    assert 3 <= len(kept) < 12 and workers

    assert start(broken).wait() == 0
    assert not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers)
    assert kept.items() < fits_in(broken).items()
    assert main(["benchmark", "--out", str(whole), *SMALL]) == 0
    assert results_in(broken) == results_in(whole)

    report = (broken / "report.html").read_text(encoding="utf-8")
    assert "these are not results. Simulated data" in report
    assert report.count('src="data:image/png') == report.count("src=") == len(list(broken.glob("figures/*.png"))) == 5
    assert all(rows.endswith('"smoke run, simulated data"\n') for rows in results_in(broken).values())
    assert json.loads((broken / "run.json").read_text())["seeds"] == [42, 43]


def test_a_corpus_with_a_bad_record(tmp_path, in_this_process, capsys):
    wall, out = brick_wall(3), tmp_path / "out"
    pd.DataFrame({"time": wall.times, "t_in": wall.t_in, "t_out": wall.t_out, "q": wall.q}).to_csv(
        tmp_path / "wall.csv", index=False
    )
    (tmp_path / "corpus.csv").write_text("file,note\ngone.csv\nwall.csv,=1+1\n")
    command = ["benchmark", str(tmp_path), "--out", str(out), "--parts", "transfer", "--models", "ratio"]
    assert main([*command, "--list"]) == 0
    assert "3 fits" in capsys.readouterr().out and not out.exists()

    assert main(command) == 0
    assert "gone.csv" in (out / "tables/missing.csv").read_text(encoding="utf-8")
    assert pd.read_csv(out / "tables/records.csv")[["note", "run"]].values.tolist() == [["'=1+1", "published protocol"]]
    trace = pd.read_csv(out / "traces/transfer_wall.csv").q_virtual_ratio_48h_seed42
    assert trace[:288].isna().all()
    assert trace[288:].to_numpy() == pytest.approx(
        wall.delta_t[288:] * wall.q[:288].sum() / wall.delta_t[:288].sum(), 1e-5
    )

    (out / "tables/mine.csv").write_text("kept")
    assert main([*command, "--seeds", "42", "--forget"]) == 0
    assert "nothing left to fit" in capsys.readouterr().out
    assert (out / "tables/mine.csv").exists() and not list(out.glob("*/*seeds-42-43-44*"))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--records cellar", "No record's name fits 'cellar'"),
        ("--roles scored", "No record has the role"),
        ("--development transition", "takes one record"),
        ("--seeds 7", "pretrained for seeds 42, 43 and 44"),
        ("--hours 12", "24 to 336"),
        ("--hours 168 --parts transfer", "nothing to fit"),
        ("--jobs 0 --parts lstm", "--jobs takes"),
        ("--device cuda", "no CUDA device"),
        ("--report-only", "no benchmark to report"),
        ("nowhere", "no such file"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(tmp_path, capsys, monkeypatch, options, reason):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert main(["benchmark", "--out", str(tmp_path / "out"), *options.split()]) == 2
    assert reason in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_files_is_refused(tmp_path, capsys):
    (tmp_path / "report.html").write_text("mine")
    assert main(["benchmark", "--quick", "--out", str(tmp_path)]) == 2
    assert "holds other files" in capsys.readouterr().err
