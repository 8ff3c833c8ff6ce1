"""The response of ISO 9869-1, Annex B, as a continuation model."""

import numpy as np

from app.core.progress import Progress
from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Record
from app.core.sensors import ratio
from app.core.sensors.interface import Estimate, Prediction, State
from app.core.standards.response import HISTORY_STEPS, TIME_CONSTANTS, Response, fit_response, fittable_steps

MIN_EQUATIONS = 6 * STEPS_PER_HOUR


def calibrate(record: Record, seed: int, progress: Progress) -> State:
    """Take the longest history, up to a day or half the measured steps, that leaves half of them to fit."""
    measured = int(record.measured.sum())
    for history in range(min(HISTORY_STEPS, measured // 2), 0, -STEPS_PER_HOUR):
        steps = fittable_steps(record, history)
        if len(steps) >= max(measured // 2 - 1, MIN_EQUATIONS):
            # Less than a day of equations cannot tell two time constants apart.
            count = TIME_CONSTANTS if len(steps) >= STEPS_PER_DAY - 1 else 1
            return fit_response(record, steps, history, count).response.arrays()
    # Without any history, what is left of the equation is the ratio of sums.
    return Response(float(ratio.calibrate(record, seed, progress)["ratio"][0]), np.zeros((2, 1))).arrays()


def predict(state: State, record: Record) -> Prediction:
    response = Response.from_arrays(state)
    return Prediction(response.flux(record), steady_ratio=Estimate(response.steady))
