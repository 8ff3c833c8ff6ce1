"""All methods of ISO 9869-1 on 30 simulated days, and the Annex B fit beside the plain way of doing it."""

import numpy as np

from app.core.benchmark.timings.timing import Timing, median_seconds
from app.core.record import Record
from app.core.simulation.cases import simulate_case
from app.core.standards.assessment import assess
from app.core.standards.element import Element
from app.core.standards.nights import Site
from app.core.standards.response import CANDIDATES, HISTORY_STEPS, TIME_CONSTANT_RATIO, fit_response, fittable_steps


def measure() -> list[Timing]:
    record = simulate_case(1, days=30, kind="solid masonry").record
    glazing = Element(mass="light", site=Site(51.5, 0))
    fit = median_seconds(lambda: fit_response(record, fittable_steps(record)))
    return [
        Timing("All ISO 9869-1 methods, 30 days", median_seconds(lambda: assess(record, Element(), best_window=True))),
        Timing("Night method by the sun, 30 days", median_seconds(lambda: assess(record, glazing))),
        Timing("Annex B fit, 30 days", fit),
        Timing("Annex B fit against one solve a time constant", median_seconds(lambda: plain_fit(record)) / fit, "×"),
    ]


def plain_fit(record: Record) -> float:
    """L for a record without gaps, straight from the equations. Unlike the real fit, it gives no scatter."""
    rates = [np.diff(temperature, prepend=temperature[0]) for temperature in (record.t_in, record.t_out)]
    q, fits = record.q[HISTORY_STEPS + 1 :], []
    for longest in np.geomspace(0.1, HISTORY_STEPS / 2, CANDIDATES):
        betas = np.exp(-np.array([1, TIME_CONSTANT_RATIO]) / longest)
        weights = [np.append(0, (1 - beta) * beta ** np.arange(1, HISTORY_STEPS + 1)) for beta in betas]
        histories = [np.convolve(rate, weight)[: len(record)] for rate in rates for weight in weights]
        design = np.column_stack([record.delta_t, *rates, *histories])[HISTORY_STEPS + 1 :]
        solution = np.linalg.lstsq(design, q)[0]
        fits.append((np.sum((design @ solution - q) ** 2), solution[0]))
    return float(min(fits)[1])
