"""The one verdict of a position or of a calibration: why, and what to do next."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from app.core.checks import Check
from app.core.quality.faults import Fault
from app.core.quality.gradient import low_gradient_reason
from app.core.quality.screening import Screened
from app.core.standards.assessment import IsoAssessment

VerdictName = Literal["fix", "defer", "wait", "move", "complete"]
TITLES: dict[VerdictName, str] = {
    "fix": "Fix the set-up",
    "defer": "Defer: gradient too low",
    "wait": "Leave the plate",
    "move": "The plate can move",
    "complete": "Measurement complete",
}


@dataclass(frozen=True)
class Verdict:
    name: VerdictName
    reasons: tuple[str, ...]
    next_step: str
    fault: Fault | None = None  # behind `fix`
    free_at: pd.Timestamp | None = None  # under `wait`: when the plate should come free, where that can be forecast

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def allows_u(self) -> bool:
        return self.name not in ("fix", "defer")


def obstacle(screened: Screened) -> Verdict | None:
    """A hard fault, then a low gradient, then polarity or sun: the verdicts that allow no U-value."""
    if screened.hard_faults:
        return _fix(screened.hard_faults)
    if reason := low_gradient_reason(screened.record.delta_t[screened.record.measured]):
        return Verdict("defer", (reason,), "Heat the room, or come back in colder weather.")
    fault = screened.polarity or screened.distortion
    return _fix((fault,)) if fault else None


def gate_verdict(checks: tuple[Check, ...], hours: float, free_at: pd.Timestamp | None) -> Verdict:
    failed = [check for check in checks if not check.passed]
    if not failed:
        reason = f"The {hours:.0f} h calibration passes every reliability test."
        return Verdict("move", (reason,), "Move the plate to the next wall, and leave the temperature probes here.")
    told = [check for check in failed if check.status == "failed"] or failed
    if told[0].name == "hours":  # the other tests would only repeat that the hours are short
        told = told[:1]
    if free_at is None:
        next_step = "Leave the plate on. A steady room temperature and a larger ΔT shorten the wait."
    else:
        next_step = f"Leave the plate on until about {free_at.ceil('h'):%a %d %b, %H:%M}."
    return Verdict("wait", tuple(_shortfall(check) for check in told), next_step, free_at=free_at)


def position_verdict(screened: Screened, iso: IsoAssessment, calibration: Verdict, contradiction: str) -> Verdict:
    """From all measured flux. `contradiction` says how later flux disagrees with the calibration, if it does."""
    if blocked := obstacle(screened):
        return blocked
    if iso.basis:
        reason = f"The measured flux meets the ISO 9869-1 criteria as implemented, by the {iso.basis.title.lower()}."
        return Verdict("complete", (reason,), "Take the plate and the probes down, and write the report.")
    longer = "Leave the plate on, or calibrate on more of the measured hours."
    if not calibration.allows_u:
        return Verdict("wait", ("The calibration hours cannot be used.", *calibration.reasons), longer)
    if calibration.name == "move" and contradiction:
        return Verdict("wait", (contradiction,), longer)
    return calibration


def _fix(faults: tuple[Fault, ...]) -> Verdict:
    choices = " or ".join(f"“{remedy.label}”" for remedy in faults[0].remedies)
    next_step = f"Check the set-up, then choose {choices}." if choices else "Check the set-up and the import's units."
    if faults[0].kind == "reversed":
        next_step = "Find out which it is. Leave the sensors as they are, and correct the readings."
    if faults[0].kind == "wrong_unit":
        next_step = "Check the column and its unit in the logger's set-up, and correct the import."
    if faults[0].kind == "sun_on_plate":
        next_step = "For glazing, set the element to light and give its night hours. On a wall, shade the plate."
    return Verdict("fix", tuple(fault.message for fault in faults), next_step, faults[0])


def _shortfall(check: Check) -> str:
    if check.value is None:
        return check.reason
    bound = "at least" if check.at_least else "at most"
    return f"{check.title} is {round(check.value, 1):g} {check.unit}, and must be {bound} {check.limit:g} {check.unit}."
