"""The benchmark's fits per hour on all cores, beside a plain nn.Conv1d loop that takes one fit at a time on them."""

from functools import partial

import torch

from app.core.benchmark.corpus import Site
from app.core.benchmark.jobs import Calibration, execute
from app.core.benchmark.plain_tcn import PlainTcn, PlainTrainer
from app.core.benchmark.timings.timing import Timing, median_seconds, resident_megabytes
from app.core.benchmark.workers import Workers, local_workers, usable_cores
from app.core.record import STEPS_PER_HOUR, Record
from app.core.sensors.published.features import Scaling, cut_windows
from app.core.sensors.published.protocol import CALIBRATION
from app.core.sensors.published.site import PublishedTcn
from app.core.simulation.cases import simulate_case

STEPS, ROUNDS = 200, 3


def measure() -> list[Timing]:
    """Rates are extrapolated from `STEPS` steps to the protocol's 10,000."""
    site, cores, timings = Site("simulated", simulate_case(1, days=10).record), usable_cores(), []
    with local_workers(cores) as workers:
        for hours in (48, 72):
            steps = hours * STEPS_PER_HOUR
            job = Calibration("timing", site, steps, 42, PublishedTcn(pretrained=True, epochs=STEPS))
            ours = _per_hour(median_seconds(partial(_one_each, job, workers), ROUNDS) / cores)
            plain = _per_hour(_plain_seconds(site.record[:steps], cores))
            timings += [
                Timing(f"tcn at {hours} h, {cores} workers, from {STEPS} steps", ours, "fits/h"),
                Timing(f"plain sequential loop at {hours} h, {cores} threads, from {STEPS} steps", plain, "fits/h"),
                Timing(f"speed-up at {hours} h", ours / plain, "×"),
            ]
        peak = workers.executor.submit(resident_megabytes, peak=True).result()
        timings.append(Timing("peak memory of a worker", peak, "MB"))
    return timings


def _per_hour(seconds: float) -> float:
    return 3600 / (seconds * CALIBRATION.epochs / STEPS)


def _one_each(job: Calibration, workers: Workers) -> None:
    """Whole fits, with their set-up and their continuation, which the plain loop is spared."""
    list(workers.executor.map(execute, [job] * workers.count, [job.settings] * workers.count))


def _plain_seconds(calibration: Record, cores: int) -> float:
    threads = torch.get_num_threads()
    torch.set_num_threads(cores)
    trainer = PlainTrainer(PlainTcn(), cut_windows([calibration], Scaling.fitted_to([calibration])))
    seconds = STEPS * median_seconds(trainer.epoch, STEPS)
    torch.set_num_threads(threads)
    return seconds
