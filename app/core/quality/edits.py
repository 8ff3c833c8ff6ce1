"""What the user has changed or decided about a record. Plain values only: a survey file stores them."""

from dataclasses import dataclass
from typing import Literal

from app.core.record import Span

Channel = Literal["q", "t_in", "t_out", "all"]
FaultKind = Literal[
    "set_up",
    "removal",
    "fallen_plate",
    "reversed",
    "mirrored",
    "wrong_unit",
    "stuck",
    "spike",
    "sun_on_plate",
    "heat_on_probe",
    "gap",
    "clock",
]


@dataclass(frozen=True)
class Exclusion:
    """A period that the user leaves out: its flux only, or all its readings."""

    span: Span
    reason: str = ""
    channel: Channel = "q"


@dataclass(frozen=True)
class Decision:
    """The user's answer to a finding: accepted (it is a fault, so cut it) or dismissed (keep the readings).

    It holds for any finding of this kind and channel that overlaps the span, so it survives the file growing.
    """

    kind: FaultKind
    channel: Channel
    span: Span
    accepted: bool

    def covers(self, kind: FaultKind, channel: Channel, span: Span) -> bool:
        own = self.span.comparable_with(span.start)
        return (kind, channel) == (self.kind, self.channel) and span.start < own.end and own.start < span.end


@dataclass(frozen=True)
class Edits:
    exclusions: tuple[Exclusion, ...] = ()
    reverse_flux: bool = False
    swap_probes: bool = False
    decisions: tuple[Decision, ...] = ()

    def then(self, change: "Edits") -> "Edits":
        """These edits followed by more. Reversing twice undoes it, and a new decision replaces the one it covers."""
        standing = tuple(
            old
            for old in self.decisions
            if not any(new.covers(old.kind, old.channel, old.span) for new in change.decisions)
        )
        return Edits(
            exclusions=self.exclusions + change.exclusions,
            reverse_flux=self.reverse_flux != change.reverse_flux,
            swap_probes=self.swap_probes != change.swap_probes,
            decisions=standing + change.decisions,
        )


NO_EDITS = Edits()
