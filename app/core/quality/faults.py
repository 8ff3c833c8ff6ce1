"""A fault found in a record, and what the user can do about it."""

from dataclasses import dataclass
from typing import Literal

from app.core.quality.edits import Channel, Edits, FaultKind
from app.core.record import STEP_S, STEPS_PER_HOUR, Span

Status = Literal["open", "accepted", "dismissed"]

SENSORS: dict[Channel, str] = {"q": "plate", "t_in": "indoor probe", "t_out": "outdoor probe", "all": "sensors"}
READINGS: dict[Channel, str] = {
    "q": "flux",
    "t_in": "indoor temperature",
    "t_out": "outdoor temperature",
    "all": "all readings",
}


@dataclass(frozen=True)
class Remedy:
    label: str
    change: Edits

    def apply(self, edits: Edits) -> Edits:
        return edits.then(self.change)


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    title: str
    span: Span
    channel: Channel
    message: str
    hard: bool = False  # gives `fix`, until the user has decided on it
    cut: bool = False  # its steps are blanked in the screened record
    remedies: tuple[Remedy, ...] = ()  # the likeliest first
    status: Status = "open"
    distorts: bool = False  # neither cut nor decided on, yet large enough to spoil a U-value


@dataclass(frozen=True)
class Finding:
    """What a detector saw from step `first` up to `stop`, before the user's decisions are heard."""

    kind: FaultKind
    channel: Channel
    first: int
    stop: int
    title: str
    message: str
    hard: bool = False
    cut: bool = True
    distorts: bool = False
    mends: tuple[Remedy, ...] = ()  # remedies other than cutting or keeping the readings


def duration(steps: int) -> str:
    return f"{steps * STEP_S // 60} min" if steps < STEPS_PER_HOUR else f"{round(steps / STEPS_PER_HOUR, 1):g} h"
