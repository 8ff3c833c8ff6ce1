"""The TCN paper's baseline (its equation 1): q = ΔT · Σq/ΣΔT of the calibration."""

import numpy as np

from app.core.progress import Progress
from app.core.record import Record
from app.core.sensors.interface import Prediction, State


def calibrate(record: Record, seed: int, progress: Progress) -> State:
    total = record.delta_t[record.measured].sum()
    return {"ratio": np.array([record.q[record.measured].sum() / total if total else 0.0])}


def predict(state: State, record: Record) -> Prediction:
    return Prediction(state["ratio"] * record.delta_t)
