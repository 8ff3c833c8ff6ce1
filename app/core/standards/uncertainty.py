"""How far a U-value can be trusted, and what each figure covers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.core.record import Floats, Record, Temperatures
from app.core.standards.element import Element
from app.core.standards.sums import Steps, ratio_over

# Student's t for a 90 % interval, by degrees of freedom. Importing SciPy for it would take longer than all the methods.
_STUDENT_T = {
    math.inf: 1.645,
    30: 1.697,
    15: 1.753,
    10: 1.812,
    7: 1.895,
    5: 2.015,
    4: 2.132,
    3: 2.353,
    2: 2.92,
    1: 6.314,
}


@dataclass(frozen=True)
class BudgetLine:
    source: str
    relative: float  # share of the U-value


@dataclass(frozen=True)
class Budget:
    title: str
    lines: tuple[BudgetLine, ...]
    covers: str

    @property
    def relative(self) -> float:
        """The lines in quadrature, as for independent errors."""
        return math.hypot(*(line.relative for line in self.lines))

    @property
    def worst_case(self) -> float:
        return sum(line.relative for line in self.lines)


def standard_budget(temperatures: Temperatures) -> Budget:
    lines = [
        BudgetLine("Calibration of plate and probes", 0.05),
        BudgetLine("Contact of the plate", 0.05),
        BudgetLine("Disturbance by the plate", 0.03),
        BudgetLine("Variation in time", 0.10),
    ]
    if temperatures == "air":
        lines.append(BudgetLine("Uneven room temperature", 0.05))
    covers = "What ISO 9869-1 expects of any careful measurement. It does not depend on this record."
    return Budget("The standard's budget", tuple(lines), covers)


def instrument_uncertainty(record: Record, element: Element) -> Budget | None:
    """The sensors' stated errors carried into U, or None where the measured steps give no U."""
    steps = np.flatnonzero(element.usable_steps(record))
    ratio = ratio_over(record, steps)
    return None if math.isnan(ratio) else sensor_budget(record, element, steps, ratio)


def sensor_budget(record: Record, element: Element, steps: Steps, ratio: float) -> Budget:
    # Films that are added by calculation dilute an error in the measured resistance.
    measured_share = element.air_to_air(ratio, record.temperatures) / ratio
    errors, gradient = element.errors, abs(float(record.delta_t[steps].mean()))
    probe = measured_share * errors.temperature_k / gradient
    lines = (
        BudgetLine(f"Plate, ±{errors.flux_percent:g} %", measured_share * errors.flux_percent / 100),
        BudgetLine(f"Indoor probe, ±{errors.temperature_k:g} K in {gradient:.1f} K", probe),
        BudgetLine(f"Outdoor probe, ±{errors.temperature_k:g} K in {gradient:.1f} K", probe),
    )
    covers = (
        "The sensors' stated errors, taken as independent 90 % limits. "
        "Not the plate's contact, the sun, or how typical the spot is."
    )
    return Budget("The sensors' budget", lines, covers)


def combined_interval(u: float, u_low: float, u_high: float, instrument: Budget) -> tuple[float, float]:
    """The headline's 90 % interval: each side of a model's interval in quadrature with the sensors' errors."""
    sensors = u * instrument.relative
    return max(u - math.hypot(u - u_low, sensors), 0.0), u + math.hypot(u_high - u, sensors)


def student_t(degrees_of_freedom: int) -> float:
    """The half-width of a 90 % interval, in standard errors."""
    return float(np.interp(1 / degrees_of_freedom, [1 / known for known in _STUDENT_T], list(_STUDENT_T.values())))


def jackknife(estimates: Floats) -> float:
    """The 90 % half-width of a result, from its values with one part of the record left out at a time."""
    count = len(estimates)
    return student_t(count - 1) * float(estimates.std()) * math.sqrt(count - 1)


def scatter_between(record: Record, parts: Sequence[Steps]) -> float:
    """The 90 % half-width of Σq/ΣΔT, from how much it differs between two or more parts of the record."""
    q, delta_t = (np.array([values[part].sum() for part in parts]) for values in (record.q, record.delta_t))
    # The jackknife to first order, so that a part that holds all the gradient cannot make it infinite.
    shifts = (q - q.sum() / delta_t.sum() * delta_t) / delta_t.sum()
    return jackknife(shifts * len(parts) / (len(parts) - 1))
