"""The one shape in which every method answers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from app.core.checks import Check
from app.core.record import STEPS_PER_HOUR, Floats, Record, Span
from app.core.standards.element import Element
from app.core.standards.sums import Steps, why_no_ratio
from app.core.standards.uncertainty import sensor_budget
from app.core.units import Quantity, Units, format_value

TOLERANCE_PERCENT = 5.0  # of every convergence criterion in ISO 9869-1
TITLES = {
    "average": "Average method",
    "storage": "Storage correction",
    "dynamic": "Dynamic method",
    "night": "Night average",
    "best_window": "Best window (searched)",
}
UNCERTAINTY_COVERS = (
    "90 % for an accepted result, less before: the sensors' stated errors and how far the method has converged. "
    "Not the plate's contact, the sun, or how typical the spot is."
)


@dataclass(frozen=True)
class Detail:
    """A line of the report's analysis section."""

    label: str
    value: float | str  # a number is in SI units
    quantity: Quantity | None = None

    def text(self, units: Units = "si") -> str:
        if isinstance(self.value, str) or self.quantity is None:
            return str(self.value)
        return format_value(self.value, self.quantity, units)


@dataclass(frozen=True)
class MethodResult:
    """Either the numbers, or the reason why there are none."""

    name: str  # a key of TITLES
    u: float | None = None  # air to air
    r: float | None = None  # between the probes, as measured
    conductance: float | None = None  # surface to surface; with air temperatures, the nominal films are taken off
    uncertainty: float | None = None  # ± on u, W/(m²·K): see UNCERTAINTY_COVERS
    own_uncertainty: float | None = None  # its part that is not the sensors', which all methods share
    span: Span | None = None
    hours: float = 0.0  # of measured flux used
    checks: tuple[Check, ...] = ()
    reason: str = ""
    details: tuple[Detail, ...] = ()
    running: Floats | None = field(default=None, compare=False, repr=False)  # the storage correction's curve

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def accepted(self) -> bool:
        """Whether the method meets its own criteria. A searched window does so by chance, which does not count."""
        return self.u is not None and self.name != "best_window" and all(check.passed for check in self.checks)

    def allowing_for(self, check: Check) -> Self:
        """With an own uncertainty of at least the percentage that the check found."""
        if not (self.u and self.uncertainty and self.own_uncertainty and check.value):
            return self
        own = max(self.own_uncertainty, self.u * check.value / 100)
        total = math.sqrt(self.uncertainty**2 - self.own_uncertainty**2 + own**2)
        return replace(self, uncertainty=total, own_uncertainty=own)

    @classmethod
    def of(
        cls,
        name: str,
        record: Record,
        element: Element,
        steps: Steps,
        ratio: float,
        scatter: float,
        checks: Sequence[Check],
        details: Sequence[Detail] = (),
    ) -> Self:
        """The result for a Σq/ΣΔT, or its like, found over `steps` to within ± `scatter`."""
        u = element.u_from_ratio(ratio, record.temperatures)
        if u is None:
            return cls(name, checks=tuple(checks), reason=why_no_ratio(record, steps))
        # No method is trusted beyond the tolerance of the criteria that accept it.
        own = max(scatter * (u / ratio) ** 2, u * TOLERANCE_PERCENT / 100)
        without_films = 1 / u - sum(element.films)
        return cls(
            name,
            u=u,
            r=1 / ratio,
            conductance=1 / without_films if without_films > 0 else None,
            uncertainty=math.hypot(own, u * sensor_budget(record, element, steps, ratio).relative),
            own_uncertainty=own,
            span=record.span(int(steps[0]), int(steps[-1]) + 1),
            hours=len(steps) / STEPS_PER_HOUR,
            checks=tuple(checks),
            details=tuple(details),
        )


def within_tolerance(name: str, title: str, percent: float | None, why_not: str) -> Check:
    return Check.of(name, title, percent, TOLERANCE_PERCENT, "%", reason=why_not if percent is None else "")
