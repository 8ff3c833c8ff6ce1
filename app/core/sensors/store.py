"""Calibrated models, kept by what they were calibrated on, so that a growing record is not calibrated again."""

import hashlib
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from app.core.progress import Progress
from app.core.record import Record
from app.core.sensors.catalogue import MODELS, load_model
from app.core.sensors.interface import State

# Quick calibrations come by the dozen while a window is sought. They must not push out one that took minutes.
KEPT_QUICK, KEPT_SLOW = 512, 64


@dataclass(frozen=True, eq=False)
class Calibrated:
    model: str
    key: str  # a digest of the model, the seed and the readings
    state: State
    seconds: float

    @property
    def finished(self) -> bool:
        """A preview of a model in training has no key."""
        return bool(self.key)


class CalibrationStore:
    """Safe to share between threads."""

    def __init__(self, held: Iterable[Calibrated] = ()) -> None:
        self._lock = threading.Lock()
        self._held = {calibrated.key: calibrated for calibrated in held}

    def find(self, model: str, record: Record, seed: int) -> Calibrated | None:
        with self._lock:
            found = self._held.pop(_key(model, record, seed), None)
            if found:
                self._held[found.key] = found  # now the most recently used
            return found

    def calibrate(self, model: str, record: Record, seed: int, progress: Progress) -> Calibrated:
        if found := self.find(model, record, seed):
            return found
        calibrate = load_model(model).calibrate
        began = time.perf_counter()
        state = calibrate(record, seed, progress)
        calibrated = Calibrated(model, _key(model, record, seed), state, time.perf_counter() - began)
        slow = MODELS[model].slow
        with self._lock:
            self._held[calibrated.key] = calibrated
            alike = [key for key, held in self._held.items() if MODELS[held.model].slow == slow]
            for key in alike[: -(KEPT_SLOW if slow else KEPT_QUICK)]:
                del self._held[key]
        return calibrated


def _key(model: str, record: Record, seed: int) -> str:
    readings = np.nan_to_num([record.t_in, record.t_out, record.q], nan=np.inf).round(9)
    return hashlib.sha256(f"{model} {seed} {record.temperatures}".encode() + readings.tobytes()).hexdigest()
