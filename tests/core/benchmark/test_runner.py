import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from app.core.benchmark import jobs
from app.core.benchmark import plan as planning
from app.core.benchmark.corpus import Corpus, Site
from app.core.benchmark.effort import PUBLISHED, SMOKE
from app.core.benchmark.folder import Folder
from app.core.benchmark.plan import make_plan
from app.core.benchmark.results.writing import finished
from app.core.benchmark.runner import run_jobs
from app.core.benchmark.selection import Selection
from app.core.benchmark.workers import Workers, cluster_workers
from app.core.errors import InputError
from app.core.progress import SILENT
from app.core.sensors.published import pretraining, protocol
from tests.walls import brick_wall

WALL = brick_wall(4)
BRIEF = replace(SMOKE, calibration_epochs=1, lstm_epochs=1)
ONE = Selection(parts=["transfer"], seeds=[42], hours=[48], models=["tcn"])


def corpus_of(**records):
    return Corpus({name: Site(name, record) for name, record in records.items()})


def plan_for(path, selection=ONE, wall=WALL, effort=BRIEF):
    return make_plan(corpus_of(wall=wall), Folder(path), effort, selection)


def carry_out(plan, workers=None):
    with plan.folder.locked(), ThreadPoolExecutor(1) as thread:
        plan.folder.write_ledger(plan.ledger)
        failures = run_jobs(plan.to_do(), plan.folder, workers or Workers(thread, 1), SILENT)
    return {result.case: result for result in finished(plan)[0]}, failures


def test_the_defaults_are_the_published_protocols(tmp_path):
    to_do = plan_for(tmp_path, Selection(), effort=PUBLISHED).to_do()
    pretrainings = [(job.network, job.epochs, job.series) for job in to_do[:3]]
    assert pretrainings == [("lstm", 260, 360), ("gru", 260, 360), ("transformer", 260, 360)]
    # Five models at two durations, four networks and the LSTM, for three seeds. One TCN fit serves two parts.
    assert len(to_do[3:]) == 3 * (10 + 4 + 1) - 1
    assert {(job.steps, job.model.epochs) for job in to_do if "tcn" in job.kind} == {(288, 10_000), (432, 10_000)}


def test_a_chamber_record_trains_on_its_first_third_with_its_row_of_table_3(tmp_path):
    corpus = Corpus({"a": Site("a", WALL, note="LSTM paper S3 winter; EPS inside")})
    (job,) = make_plan(corpus, Folder(tmp_path), PUBLISHED, Selection(parts=["lstm"], seeds=[1])).to_do()
    assert (job.steps, job.model.units, job.model.batch_minutes, job.model.epochs) == (192, 8, 256, 300)


def test_a_fit_is_reused_only_while_its_data_settings_and_weights_stay(tmp_path, monkeypatch):
    carry_out(plan_for(tmp_path))
    assert not plan_for(tmp_path).to_do()
    assert plan_for(tmp_path, wall=replace(WALL, t_out=WALL.t_out + 0.01 * (np.arange(len(WALL)) == 500))).to_do()
    assert plan_for(tmp_path, effort=replace(BRIEF, calibration_epochs=2)).to_do()
    assert plan_for(tmp_path, replace(ONE, seeds=[43])).to_do()
    with monkeypatch.context() as patch:
        patch.setattr(protocol, "CALIBRATION", replace(protocol.CALIBRATION, learning_rate=1e-3))
        assert plan_for(tmp_path).to_do()
    with monkeypatch.context() as patch:
        other = planning._bundled_state(43)
        patch.setattr(planning, "_bundled_state", lambda seed: other)
        assert plan_for(tmp_path).to_do()
    (file,) = (tmp_path / "fits").iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    assert plan_for(tmp_path).to_do()


def test_runs_add_up_and_stale_quick_fits_are_renewed(tmp_path, monkeypatch):
    carry_out(plan_for(tmp_path, replace(ONE, models=["ratio"])))
    monkeypatch.setattr(jobs, "code_digest", lambda: "after an update")
    results, _ = carry_out(plan_for(tmp_path))
    assert {case.model for case in results} == {"ratio", "tcn"}
    results, _ = carry_out(plan_for(tmp_path, replace(ONE, forget_earlier=True)))
    assert {case.model for case in results} == {"tcn"}


def test_later_flux_reaches_no_model_and_no_verdict(tmp_path):
    selection = replace(ONE, models=["ratio", "tcn-site-only", "tcn", "dynamic", "field", "lstm"])
    doubled = replace(WALL, q=WALL.q * np.where(np.arange(len(WALL)) >= 288, 2, 1))
    (first, _), (second, _) = (carry_out(plan_for(tmp_path, selection, wall)) for wall in (WALL, doubled))
    assert len(first) == 6
    assert all(np.array_equal(first[case].q, second[case].q) for case in first)
    before, after = (
        r.fit.facts["gate"] for results in (first, second) for r in results.values() if "gate" in r.fit.facts
    )
    assert (before["verdict"], before["u_model"]) == (after["verdict"], after["u_model"])
    assert (after["u_hfm"], after["u_held"]) == (pytest.approx(2 * before["u_hfm"]), False)


def test_a_network_is_pretrained_once_and_its_seeds_differ(tmp_path, monkeypatch):
    monkeypatch.setattr(pretraining, "TRAINING_WINDOWS", 16)
    monkeypatch.setattr(pretraining, "VALIDATION_WINDOWS", 16)
    selection = Selection(parts=["networks"], seeds=[42], networks=["transformer"])
    carry_out(plan_for(tmp_path, selection))
    more = plan_for(tmp_path, replace(selection, seeds=[42, 43]))
    assert [job.seed for job in more.to_do()] == [43]
    first, second = carry_out(more)[0].values()
    assert 0 < np.abs(first.q - second.q).max() < 0.1 * first.q.std()
    assert not list(tmp_path.glob("fits/*.checkpoint"))


def test_a_record_that_fails_or_is_short_does_not_stop_the_rest(tmp_path):
    corpus = corpus_of(vast=replace(WALL, t_out=WALL.t_out * 1e300), short=WALL[:336], wall=WALL)
    plan = make_plan(corpus, Folder(tmp_path), BRIEF, ONE)
    results, (failure,) = carry_out(plan)
    assert [case.record for case in results] == ["wall"]
    assert "vast" in failure and plan.left_out == ("short: 8.0 h of flux follow the first 48 h, and 12 h are needed.",)


def test_a_worker_with_other_settings_refuses(tmp_path):
    with pytest.raises(InputError, match="same fluxhop"):
        jobs.execute(plan_for(tmp_path).to_do()[0], "those of another version")


def test_a_run_clears_what_a_kill_left_half_written(tmp_path):
    folder = Folder(tmp_path)
    folder.fits.mkdir()
    for name in (".0a1b2c.part", "finished.safetensors"):
        (folder.fits / name).touch()
    with folder.locked():
        assert [file.name for file in folder.fits.iterdir()] == ["finished.safetensors"]


def test_a_folder_takes_one_run_at_a_time_and_one_kind(tmp_path):
    plan = plan_for(tmp_path, replace(ONE, models=["ratio"]))
    carry_out(plan)
    with plan.folder.locked(), pytest.raises(InputError, match="Another benchmark"):
        carry_out(plan)
    with pytest.raises(InputError, match="holds the smoke run"):
        plan_for(tmp_path, effort=PUBLISHED)
    with pytest.raises(InputError, match="another corpus"):
        make_plan(corpus_of(roof=WALL), plan.folder, BRIEF, ONE)


def test_an_address_without_a_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr("app.core.benchmark.workers.CONNECT_WITHIN_S", 0.2)
    with socket.socket() as deaf, pytest.raises(InputError, match="No Dask scheduler"):
        deaf.bind(("127.0.0.1", 0))
        cluster_workers(f"tcp://127.0.0.1:{deaf.getsockname()[1]}").__enter__()


def test_a_cluster_gives_the_same_numbers(tmp_path):
    from distributed import LocalCluster

    selection = replace(ONE, seeds=[42, 43], models=["tcn-site-only", "tcn", "ratio"])
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **options) as cluster,
        cluster_workers(cluster.scheduler_address) as workers,
    ):
        there, failures = carry_out(plan_for(tmp_path / "cluster", selection), workers)
    here, _ = carry_out(plan_for(tmp_path / "local", selection))
    assert len(there) == 6 and not failures
    assert all(np.array_equal(here[case].q, there[case].q) for case in here)
