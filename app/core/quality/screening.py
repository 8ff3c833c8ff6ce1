"""Apply the user's edits to a record, find its faults and blank the faulty steps."""

from dataclasses import dataclass, replace

import numpy as np

from app.core.quality.edits import NO_EDITS, Edits
from app.core.quality.faults import Fault
from app.core.record import Mask, Record


@dataclass(frozen=True)
class Screened:
    record: Record  # edits applied, faulty steps NaN, each listed in the notes
    faults: tuple[Fault, ...] = ()  # everything to mark, in order of time, polarity included
    polarity: Fault | None = None  # unresolved

    @property
    def hard_faults(self) -> tuple[Fault, ...]:
        """The unresolved faults that give `fix` even under a low gradient: all but polarity."""
        return tuple(fault for fault in self.faults if fault.hard and fault.kind != "reversed")


def screen_temperatures(record: Record, edits: Edits = NO_EDITS) -> Record:
    if edits.swap_probes:
        record = replace(record, t_in=record.t_out, t_out=record.t_in)
    out = record.within(e.span for e in edits.exclusions if e.channel == "all")
    return replace(record, t_in=np.where(out, np.nan, record.t_in), t_out=np.where(out, np.nan, record.t_out))


def screen(record: Record, edits: Edits = NO_EDITS, night: Mask | None = None) -> Screened:
    record = screen_temperatures(record, edits).with_flux_only(~record.within(e.span for e in edits.exclusions))
    return Screened(replace(record, q=-record.q) if edits.reverse_flux else record)
