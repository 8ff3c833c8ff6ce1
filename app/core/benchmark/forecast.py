"""How long jobs will take, from a few training steps timed on this computer."""

import math
import time
from collections.abc import Callable
from functools import cache

import torch
from torch import nn

from app.core.benchmark.jobs import BUILDERS, Job, Pretraining
from app.core.sensors.catalogue import DEFAULT_MODEL
from app.core.sensors.lstm import SEQUENCE, Lstm
from app.core.sensors.published.features import FEATURES, STRIDE, WINDOW
from app.core.sensors.published.pretraining import TRAINING_WINDOWS, VALIDATION_WINDOWS

_TIMED_BATCH = 24
_WINDOWS_A_SERIES = 100  # of the pretraining corpus
_QUICK_S, _PIPELINE_S = 0.02, 0.2


def expected_seconds(job: Job) -> float:
    """On one core. For pretraining it is the most, since that may stop early."""
    if isinstance(job, Pretraining):
        # Validation has no backward pass, which is two thirds of the work.
        windows = min(TRAINING_WINDOWS + VALIDATION_WINDOWS // 3, job.series * _WINDOWS_A_SERIES)
        return job.epochs * windows * _window_seconds(BUILDERS[job.network])
    model = job.model
    if isinstance(model, str):
        return _PIPELINE_S if model == DEFAULT_MODEL else _QUICK_S
    if isinstance(model, Lstm):
        return _QUICK_S + model.epochs * math.ceil(job.steps / model.batch) * _lstm_step_seconds(model)
    return _QUICK_S + model.epochs * ((job.steps - WINDOW) // STRIDE + 1) * _window_seconds(model.build)


def in_words(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s" if seconds >= 1 else f"{max(seconds, 0.1):.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


@cache
def _window_seconds(build: Callable[[], nn.Module]) -> float:
    return _step_seconds(build(), torch.ones(WINDOW, _TIMED_BATCH, len(FEATURES))) / _TIMED_BATCH


@cache
def _lstm_step_seconds(model: Lstm) -> float:
    return _step_seconds(model.build(), torch.ones(SEQUENCE, model.batch, 1))


def _step_seconds(network: nn.Module, inputs: torch.Tensor) -> float:
    threads, seconds = torch.get_num_threads(), []
    torch.set_num_threads(1)
    for _ in range(3):
        began = time.perf_counter()
        network(inputs).square().mean().backward()
        seconds.append(time.perf_counter() - began)
    torch.set_num_threads(threads)
    return min(seconds)
