"""How far a U-value can be trusted, and what each figure covers."""

import math
from dataclasses import dataclass

import numpy as np

from app.core.record import Floats, Record, Temperatures
from app.core.standards.element import Element
from app.core.standards.sums import Steps, ratio_over

COVERAGE = 0.9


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
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, (1 + COVERAGE) / 2))


def jackknife(estimates: Floats) -> float:
    """The 90 % half-width of a result, from its values with one part of the record left out at a time."""
    count = len(estimates)
    return student_t(count - 1) * float(estimates.std()) * math.sqrt(count - 1)
