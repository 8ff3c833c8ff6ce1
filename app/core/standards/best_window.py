"""The window that converges best, as Gumbarević et al. (Energies 15(14) 5029) report it."""

from dataclasses import replace

import numpy as np

from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Record
from app.core.standards.average import MIN_HOURS, average_method
from app.core.standards.element import Element
from app.core.standards.results import Detail, MethodResult, within_tolerance
from app.core.standards.sums import percent_off, ratio_of_sums, running_totals

MEASURED_SHARE = 0.95
MIN_STEPS = int(MIN_HOURS * STEPS_PER_HOUR)
DISCLOSURE = (
    "The best window was searched for. Among many windows one usually passes the checks by chance, "
    "so it never completes a measurement."
)


def best_window_method(record: Record, element: Element) -> MethodResult:
    """Of all windows of three or more whole days, an hour apart, the one whose worse check is smallest."""
    first, length, tried = _search(record)
    if not tried:
        return MethodResult("best_window", reason="No three days of measured flux give a U-value.")
    result, whole = average_method(record[first : first + length], element), average_method(record, element)
    apart = percent_off(result.r, whole.r) if result.r and whole.r else None
    against_whole = within_tolerance("whole_record", "Against the whole record", apart, "The whole record has no U.")
    checks, details = (*result.checks, against_whole), (*result.details, Detail("Windows tried", tried))
    return replace(result.allowing_for(against_whole), name="best_window", checks=checks, details=details)


def _search(record: Record) -> tuple[int, int, int]:
    """The best window's first step and length, and how many windows were tried."""
    totals, is_measured = running_totals(record), record.measured
    best, tried = (np.inf, 0, 0), 0
    for length in range(MIN_STEPS, len(record) + 1, STEPS_PER_DAY):
        first = np.arange(len(record) - length, -1, -STEPS_PER_HOUR)
        part = 2 * (length // STEPS_PER_DAY) // 3 * STEPS_PER_DAY
        whole, before_last_day, early, late = (
            ratio_of_sums(*(totals[:, first + stop] - totals[:, first + start]))
            for start, stop in ((0, length), (0, length - STEPS_PER_DAY), (0, part), (length - part, length))
        )
        worse = np.maximum(np.abs(before_last_day / whole - 1), np.abs(late / early - 1))
        measured = totals[2, first + length] - totals[2, first]
        # A window that began or ended in a gap would be cut to other days than those searched.
        candidates = is_measured[first] & is_measured[first + length - 1] & np.isfinite(worse)
        candidates &= measured >= max(MEASURED_SHARE * length, MIN_STEPS)
        if candidates.any():
            index = np.where(candidates, worse, np.inf).argmin()
            best, tried = min(best, (worse[index], int(first[index]), length)), tried + int(candidates.sum())
    return best[1], best[2], tried
