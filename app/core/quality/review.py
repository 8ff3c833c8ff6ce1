"""A record under review: each finding meets the user's decision on it, and what is cut is blanked and noted."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from app.core.quality.edits import Channel, Decision, Edits
from app.core.quality.faults import READINGS, Fault, Finding, Remedy, Status
from app.core.record import Record, Span

# These concern every reading.
CUTTING_DOES_NOT_MEND = ("wrong_unit", "reversed", "mirrored")
# These come back daily, so one click answers for all of them.
RECURRING = ("sun_on_plate", "heat_on_probe")
SPANS_IN_A_NOTE = 5
OVERFLOW = 1e12  # no reading in any unit


class Review:
    def __init__(self, record: Record, edits: Edits) -> None:
        t_in, t_out, q = (np.where(np.abs(v) < OVERFLOW, v, np.nan) for v in (record.t_in, record.t_out, record.q))
        if edits.swap_probes:
            t_in, t_out = t_out, t_in
        self.record = replace(record, t_in=t_in, t_out=t_out, q=-q if edits.reverse_flux else q)
        self.faults: list[Fault] = []
        self._edits = edits
        for exclusion in edits.exclusions:
            self._blank(exclusion.span, exclusion.channel)

    def add(self, findings: list[Finding]) -> bool:
        """Returns whether any of the findings stands, not having been dismissed."""
        spans = [self.record.span(finding.first, finding.stop) for finding in findings]
        faults = [self._judged(finding, span, spans) for finding, span in zip(findings, spans, strict=True)]
        for fault in faults:
            if fault.cut:
                self._blank(fault.span, fault.channel)
        self.faults += faults
        return any(fault.status != "dismissed" for fault in faults)

    def finished(self) -> Record:
        """The record with its notes. An accepted cut holds even where fewer readings no longer show the fault."""
        notes = ["The flux was reversed, as asked."] * self._edits.reverse_flux
        notes += ["The indoor and outdoor probes were swapped, as asked."] * self._edits.swap_probes
        for exclusion in self._edits.exclusions:
            if self.record.within([exclusion.span]).any():
                reason = f": {exclusion.reason}" if exclusion.reason else "."
                notes.append(f"Excluded {READINGS[exclusion.channel]} {_during([exclusion.span])}{reason}")
        for decision in self._edits.decisions:
            if decision.accepted and self._blank(decision.span, decision.channel):
                notes.append(f"Cut {READINGS[decision.channel]} {_during([decision.span])}, as asked.")
        for heading, faults in groupby(sorted(self.faults, key=_heading), key=_heading):
            notes.append(f"{heading} {_during([fault.span for fault in faults])}.")
        return replace(self.record, notes=self.record.notes + tuple(notes))

    def _blank(self, span: Span, channel: Channel) -> bool:
        """Returns whether there was anything left to blank."""
        inside = self.record.within([span])
        channels = [getattr(self.record, name) for name in (("t_in", "t_out", "q") if channel == "all" else (channel,))]
        held_readings = any(np.isfinite(values[inside]).any() for values in channels)
        for values in channels:
            values[inside] = np.nan
        return held_readings

    def _judged(self, finding: Finding, span: Span, alike: list[Span]) -> Fault:
        status: Status = "open"
        for decision in self._edits.decisions:
            if decision.covers(finding.kind, finding.channel, span):
                status = "accepted" if decision.accepted else "dismissed"
        is_open = status == "open"
        cut = finding.cut if is_open else status == "accepted"
        hard = finding.hard and is_open

        def deciding(label: str, accepted: bool) -> Remedy:
            spans = alike if finding.kind in RECURRING else [span]
            decisions = tuple(Decision(finding.kind, finding.channel, each, accepted) for each in spans)
            return Remedy(label, Edits(decisions=decisions))

        remedies = list(finding.mends)
        if finding.kind not in CUTTING_DOES_NOT_MEND and (hard or not cut):
            remedies.append(deciding("Cut from here" if finding.kind == "fallen_plate" else "Cut these readings", True))
        if status != "dismissed":
            remedies.append(deciding("Keep these readings", False))
        return Fault(
            finding.kind,
            finding.title,
            span,
            finding.channel,
            finding.message,
            hard=hard,
            cut=cut,
            remedies=tuple(remedies),
            status=status,
            distorts=finding.distorts and is_open,
        )


def _heading(fault: Fault) -> str:
    if fault.cut:
        return f"{fault.title}: cut {READINGS[fault.channel]}"
    return f"{fault.title}: {'kept, as asked,' if fault.status == 'dismissed' else 'found, and not cut,'}"


def _during(spans: list[Span]) -> str:
    listed = [f"from {span.start:%Y-%m-%d %H:%M} to {span.end:%Y-%m-%d %H:%M}" for span in spans[:SPANS_IN_A_NOTE]]
    if rest := spans[SPANS_IN_A_NOTE:]:
        listed.append(f"and {len(rest)} more ({sum(span.hours for span in rest):.1f} h)")
    return ", ".join(listed)
