"""The records that a benchmark runs on, and the TCN paper's rules for which count, and in which stratum."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from app.core.benchmark.papers import LSTM_CASES, PILOT_HOUSE
from app.core.record import MIN_GRADIENT_K, STEPS_PER_HOUR, Record

MIN_CONTINUATION_HOURS = 12
NORMAL, LOW, CHANGING_SIGN = "normal gradient", "low gradient", "ΔT changes sign"


@dataclass(frozen=True, eq=False)
class Site:
    name: str  # safe in a file name
    record: Record  # from its first measured step to its last
    role: str = ""
    u_design: float | None = None
    note: str = ""
    file_sha256: str = ""

    @property
    def simulated(self) -> bool:
        return self.note.lower().startswith("simulated")

    @property
    def lstm_case(self) -> str | None:
        """The row of the LSTM paper's Table 3 that the note names."""
        note = " ".join(self.note.lower().split())
        return next((case for case in LSTM_CASES if f"lstm paper {case.lower()}" in note), None)

    @property
    def in_chamber(self) -> bool:
        return self.lstm_case not in (None, PILOT_HOUSE)

    @property
    def mean_delta_t(self) -> float:
        return float(self.record.delta_t[self.record.measured].mean())

    @property
    def mean_size_of_delta_t(self) -> float:
        return float(np.abs(self.record.delta_t[self.record.measured]).mean())

    @property
    def stratum(self) -> str:
        """The paper tests the size alone, which lets through a ΔT that swings about zero."""
        if self.mean_size_of_delta_t < MIN_GRADIENT_K:
            return LOW
        return CHANGING_SIGN if abs(self.mean_delta_t) < MIN_GRADIENT_K else NORMAL

    @cached_property
    def digest(self) -> str:
        record = self.record
        readings = np.nan_to_num([record.t_in, record.t_out, record.q], nan=np.inf).tobytes()
        return hashlib.sha256(f"{record.start} {record.temperatures}".encode() + readings).hexdigest()

    def why_ineligible(self, steps: int) -> str:
        """For a calibration of so many steps. Empty if it is eligible."""
        within, after = (part.sum() / STEPS_PER_HOUR for part in np.split(self.record.measured, [steps]))
        hours = steps / STEPS_PER_HOUR
        if after < MIN_CONTINUATION_HOURS:
            return f"{after:.1f} h of flux follow the first {hours:.0f} h, and {MIN_CONTINUATION_HOURS} h are needed"
        if within < (needed := max(hours / 2, MIN_CONTINUATION_HOURS)):
            return f"the first {hours:.0f} h hold {within:.1f} h of flux, and {needed:.0f} h are needed"
        return ""


@dataclass(frozen=True)
class Corpus:
    sites: dict[str, Site]  # by name, in the order listed
    unreadable: dict[str, str] = field(default_factory=dict)  # the reason, by name
