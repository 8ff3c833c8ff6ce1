"""What one plot shows, as plain values in display units. Positions along the time axis are counted in steps."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from app.core.quality.faults import Fault
from app.core.record import Floats
from app.core.units import Unit

Dashes = tuple[float, ...]  # lengths on and off, in pixels
SOLID: Dashes = ()
DASHED: Dashes = (6, 4)


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    values: Floats  # one a step, NaN in the gaps
    colour: QColor
    dashes: Dashes = SOLID
    width: float = 1.5
    band: tuple[Floats, Floats] | None = None
    background: bool = False  # drawn faintly, and left out of the axis's range


@dataclass(frozen=True)
class Zone:
    """A range of values, shaded all along the time axis. It is a line where both ends are the same."""

    label: str
    low: float
    high: float
    colour: QColor


@dataclass(frozen=True)
class Mark:
    """A period: shaded over the plot's height, flagged along one of its edges, or both."""

    label: str
    first: float
    stop: float
    explanation: str = ""
    shade: QColor | None = None
    flag: QColor | None = None
    flag_below: bool = False
    fault: Fault | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    unit: Unit
    curves: tuple[Curve, ...] = ()  # the first is on top
    zones: tuple[Zone, ...] = ()
    marks: tuple[Mark, ...] = ()
    limits: tuple[float, float] | None = None  # None fits the axis to the curves in view
    always_shown: tuple[float, ...] = ()  # values that a fitted axis includes
    message: str = ""  # in place of the curves

    def value_range(self, first: int, stop: int) -> tuple[float, float] | None:
        """Of the axis, for these steps. Background curves count only where there is nothing else."""
        if self.limits:
            return self.limits
        for background in (False, True):
            shown = [
                part[first:stop]
                for curve in self.curves
                if curve.background == background
                for part in (curve.values, *(curve.band or ()))
            ]
            values = np.concatenate([[], *shown])
            if np.isfinite(values).any():
                ends = (float(np.nanmin(values)), float(np.nanmax(values)), *self.always_shown)
                slack = max(10.0**-self.unit.decimals * 5 - (max(ends) - min(ends)), 0) / 2
                return min(ends) - slack, max(ends) + slack
        return None

    def read_out(self, step: int) -> list[tuple[Curve, str]]:
        """The curves that have a value at this step, each with that value in words."""

        def number(values: Floats) -> str:
            return f"{values[step]:z.{self.unit.decimals}f}".replace("-", "−")

        def reading(curve: Curve) -> str:
            if curve.band and np.isfinite(curve.band[0][step]):
                return f"{number(curve.values)} ({number(curve.band[0])} to {number(curve.band[1])})"
            return number(curve.values)

        return [(curve, reading(curve)) for curve in self.curves if np.isfinite(curve.values[step])]
