"""The published protocol's training step beside a plain nn.Conv1d loop, and the field model beside both."""

import statistics
import time
from collections.abc import Callable
from typing import cast

from app.core.benchmark.plain_tcn import PlainTrainer, plain_copy
from app.core.benchmark.timings.timing import Timing, median_seconds
from app.core.progress import SILENT
from app.core.record import STEPS_PER_HOUR, Record
from app.core.sensors.catalogue import DEFAULT_SEED
from app.core.sensors.field.model import FIELD
from app.core.sensors.layers import Tcn
from app.core.sensors.published.features import cut_windows
from app.core.sensors.published.protocol import CALIBRATION, Trainer
from app.core.sensors.published.site import PRETRAINED
from app.core.simulation.cases import simulate_case

ROUNDS, STEPS_A_ROUND = 9, 25


def measure() -> list[Timing]:
    record = simulate_case(1, days=17).record
    timings = []
    for hours in (48, 72):
        calibration = record[: hours * STEPS_PER_HOUR]
        fast, plain = _step_seconds(calibration)
        timings += [
            Timing(f"tcn, one step at {hours} h", 1e3 * fast, "ms"),
            Timing(f"plain nn.Conv1d loop, one step at {hours} h", 1e3 * plain, "ms"),
            Timing(f"speed-up at {hours} h", plain / fast, "×"),
        ]
    field = median_seconds(lambda: FIELD.predict(FIELD.calibrate(calibration, 0, SILENT), record.without_flux()), 15)
    return [
        *timings,
        Timing("field, calibrate on 72 h and continue 14 days", field),
        Timing("field against tcn's 10,000 steps", fast * CALIBRATION.epochs / field, "×"),
    ]


def _step_seconds(calibration: Record) -> tuple[float, float]:
    """The two take turns, so that a change in the machine's load falls on both."""
    network, scaling = PRETRAINED.starting_point(calibration, DEFAULT_SEED)
    windows = cut_windows([calibration], scaling)
    plain, fast = PlainTrainer(plain_copy(cast(Tcn, network)), windows), Trainer(network, CALIBRATION)
    rounds = [(_mean_seconds(lambda: fast.epoch(windows)), _mean_seconds(plain.epoch)) for _ in range(ROUNDS)]
    fast_seconds, plain_seconds = map(statistics.median, zip(*rounds, strict=True))
    return fast_seconds, plain_seconds


def _mean_seconds(step: Callable[[], None]) -> float:
    began = time.perf_counter()
    for _ in range(STEPS_A_ROUND):
        step()
    return (time.perf_counter() - began) / STEPS_A_ROUND
