"""Where the fits run: in local processes, or on a Dask cluster. Both are standard executors.

A new process imports this module before it can ignore Ctrl-C or limit its threads, so it imports nothing heavy.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

from app.core.errors import InputError

CONNECT_WITHIN_S = 10
MAX_JOBS = 61 if os.name == "nt" else 1024  # Windows cannot wait on more processes
_KEPT_BYTES = 2**28


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_JOBS)


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    """The processes end with the block, even in mid-fit, and also if this process is killed."""
    if not 1 <= count <= MAX_JOBS:
        raise InputError(f"--jobs takes 1 to {MAX_JOBS}.")
    # glibc reads these as a process starts. Left to itself, it hands an LSTM's workspace back after every step.
    for name in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
        os.environ.setdefault(name, str(_KEPT_BYTES))
    lifeline, held = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker, (lifeline,))
    try:
        yield Workers(pool, count)
    finally:
        held.close()
        pool.shutdown()
        lifeline.close()


def _start_worker(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

    def end_when_cut() -> None:
        wait([lifeline])
        os._exit(0)

    threading.Thread(target=end_when_cut, daemon=True).start()


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask. Install it with: pip install "dask[distributed]"') from None
    try:
        client = Client(address, timeout=CONNECT_WITHIN_S, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from None
    with client:
        if not (count := len(client.nthreads())):
            raise InputError(f"The scheduler at {address} has no workers. Start some with: dask worker {address}")
        yield Workers(client.get_executor(pure=False), count)
