"""Hand the jobs to the workers, and keep each fit as it finishes."""

import logging
import queue
from collections import deque
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future

from app.core.benchmark.folder import Folder
from app.core.benchmark.forecast import expected_seconds, in_words
from app.core.benchmark.jobs import Calibration, Fit, Job, Pretraining, execute
from app.core.benchmark.workers import Workers
from app.core.errors import InputError
from app.core.progress import Progress

KEPT = "The finished fits are kept: the same command goes on from there."
_TICK_S = 0.5


def run_jobs(jobs: Sequence[Job], folder: Folder, workers: Workers, progress: Progress) -> list[str]:
    """Returns a line for each fit that failed. The others go on."""
    waiting = [job for job in jobs if isinstance(job, Calibration) and job.after]
    ready = deque(job for job in jobs if not (isinstance(job, Calibration) and job.after))
    running: dict[Future[Fit], Job] = {}
    finished: queue.SimpleQueue[Future[Fit]] = queue.SimpleQueue()
    tally, failures = _Tally(jobs, workers.count), []
    try:
        while ready or running:
            # Enough to keep every worker busy, and no more: a cluster would hold each job's data until its turn.
            while ready and len(running) < 2 * workers.count:
                job = ready.popleft()
                running[future := workers.executor.submit(execute, job, job.settings)] = job
                future.add_done_callback(finished.put)
            progress.report(tally.share, tally.activity)
            try:
                future = finished.get(timeout=_TICK_S)
            except queue.Empty:
                continue
            job = running.pop(future)
            followers = [later for later in waiting if later.after == job]
            if isinstance(outcome := _outcome(future, job), str):
                failures.append(outcome)
                tally.drop([job, *followers])
            else:
                folder.save(job.key, outcome)
                tally.add(job, outcome.facts["seconds"])
                ready.extendleft(later.starting_from(outcome.arrays) for later in followers)
    except (BrokenExecutor, CancelledError):
        raise InputError(f"A worker was lost, perhaps for want of memory (try fewer --jobs). {KEPT}") from None
    return failures


def _outcome(future: Future[Fit], job: Job) -> Fit | str:
    error = future.exception()
    if error is None or isinstance(error, BrokenExecutor):
        return future.result()
    if isinstance(error, InputError):
        return f"{job.title}: {error}"
    logging.getLogger(__name__).error("%s failed", job.title, exc_info=error)
    return f"{job.title}: {type(error).__name__}: {error}"


class _Tally:
    """Progress by expected time, and the time left at the pace of the fits so far."""

    def __init__(self, jobs: Sequence[Job], workers: int) -> None:
        self._count, self._done, self._workers = len(jobs), 0, workers
        self._total = self._left = sum(map(expected_seconds, jobs))
        # As if a minute had gone to plan, so that the workers' start-up does not set the pace.
        self._expected = self._taken = 60.0

    def add(self, job: Job, seconds: float) -> None:
        self.drop([job])
        if not isinstance(job, Pretraining):  # its forecast is an upper limit
            self._expected += expected_seconds(job)
            self._taken += seconds

    def drop(self, jobs: Sequence[Job]) -> None:
        self._done += len(jobs)
        self._left -= sum(map(expected_seconds, jobs))

    @property
    def share(self) -> float:
        return 1 - self._left / self._total

    @property
    def activity(self) -> str:
        busy = max(min(self._workers, self._count - self._done), 1)
        left = self._left * self._taken / self._expected / busy
        return f"{self._done} of {self._count} fits, about {in_words(left)} left"
