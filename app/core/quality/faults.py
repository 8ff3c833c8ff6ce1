"""A fault found in a record, and what the user can do about it."""

from dataclasses import dataclass
from typing import Literal

from app.core.quality.edits import Channel, Edits, FaultKind
from app.core.record import Span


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
    status: Literal["open", "accepted", "dismissed"] = "open"
