"""The sensors being put up or taken down. Taking down is putting up with time reversed."""

from itertools import pairwise

import numpy as np

from app.core.quality.faults import Finding, duration
from app.core.quality.response import Rows
from app.core.record import MIN_GRADIENT_K, STEPS_PER_HOUR, Floats, Record

HOUR = STEPS_PER_HOUR
NEW_STRETCH_STEPS = HOUR  # a shorter break leaves no time to move anything
PROBES_PART_K = 4  # within half an hour
PROBES_AGREE_K = 0.7
PROBE_SETTLED_K = 0.7  # from one step to the next
PROBE_SETTLES_FROM_K = 5
PLATE_SETTLES_FROM_W_M2 = 4
LONGEST_SETTLING = 2 * HOUR


def find_probe_transients(record: Record) -> list[Finding]:
    known = np.flatnonzero(np.isfinite(record.delta_t))
    if not len(known):
        return []
    t_in, t_out, findings = record.t_in[known], record.t_out[known], []
    if steps := _side_by_side(t_in, t_out) or _probe_settling(t_in, t_out):
        stop = int(known[steps])
        message = f"For the first {duration(stop - known[0])} the probes were not yet in place, or still settling."
        findings.append(Finding("set_up", "all", int(known[0]), stop, "Set-up", message))
    if steps := _side_by_side(t_in[steps:][::-1], t_out[steps:][::-1]):
        first, stop = int(known[-steps]), int(known[-1]) + 1
        message = f"For the last {duration(stop - first)} the probes suddenly read alike: they had been taken down."
        findings.append(Finding("removal", "all", first, stop, "Removal", message))
    return findings


def _side_by_side(t_in: Floats, t_out: Floats) -> int:
    """For how many steps the probes read alike before they part abruptly and for good. Weather parts them slowly."""
    apart = np.abs(t_in - t_out)
    parting = int(np.argmax(apart >= MIN_GRADIENT_K))
    after = apart[parting + 2 : parting + 2 + 3 * HOUR]
    if not parting or not len(after):
        return 0
    before = apart[max(parting - 2, 0)]
    if min(after[0], np.median(after)) - before < PROBES_PART_K:
        return 0
    # Sun coming off the outdoor probe parts them as quickly, but does not hold them together before.
    indoor_moved = abs(t_in[parting + 2] - t_in[max(parting - 2, 0)]) > PROBES_PART_K / 2
    if not indoor_moved and np.quantile(apart[:parting], 0.75) > PROBES_AGREE_K:
        return 0
    return parting + _until_settled(t_in[parting - 1 :], t_out[parting - 1 :]) - 1


def _probe_settling(t_in: Floats, t_out: Floats) -> int:
    """A probe that comes from a warm hand or a cold van."""
    if len(t_in) <= HOUR or max(abs(t[0] - np.median(t[3 : HOUR + 1])) for t in (t_in, t_out)) < PROBE_SETTLES_FROM_K:
        return 0
    return _until_settled(t_in, t_out)


def _until_settled(t_in: Floats, t_out: Floats) -> int:
    """The first step after the last quick change of the first hour."""
    quick = np.flatnonzero((np.abs(np.diff([t_in[: HOUR + 1], t_out[: HOUR + 1]])) > PROBE_SETTLED_K).any(axis=0))
    return int(quick[-1]) + 1 if len(quick) else 1


def find_plate_transients(rows: Rows) -> list[Finding]:
    """Flux at either end of a stretch that the temperatures do not explain, and that the rest never shows."""
    edges = [0, *(np.flatnonzero(np.diff(rows.steps) > NEW_STRETCH_STEPS) + 1), len(rows)]
    stretches = [(a, b) for a, b in pairwise(edges) if b - a >= 3 * LONGEST_SETTLING]
    inner = np.zeros(len(rows), dtype=bool)
    for first, stop in stretches:
        inner[first + HOUR : stop - HOUR] = True
    if not stretches:
        return []
    unexplained = rows.q - rows.columns @ rows[inner].fit_either_sign()[0]
    drifts = np.abs(unexplained[inner][LONGEST_SETTLING:] - unexplained[inner][:-LONGEST_SETTLING])
    limit = max(PLATE_SETTLES_FROM_W_M2, 3 * np.sort(drifts)[int(0.95 * len(drifts))])

    findings = []
    for first, stop in stretches:
        steps = rows.steps[first:stop].tolist()
        if count := _unsettled(unexplained[first:stop], rows.q[first:stop], limit):
            findings.append(plate_settling(steps[0], steps[count]))
        if count := _unsettled(unexplained[first:stop][::-1], rows.q[first:stop][::-1], limit):
            message = f"In its last {duration(count)} the flux leaves its course, as it does when the plate is handled."
            findings.append(Finding("removal", "q", steps[-count], steps[-1] + 1, "Plate disturbed", message))
    return findings


def plate_settling(first: int, stop: int) -> Finding:
    message = f"For {duration(stop - first)} after it was fixed, the plate had not settled to the wall's temperature."
    return Finding("set_up", "q", first, stop, "Plate settling", message)


def _unsettled(unexplained: Floats, q: Floats, limit: float) -> int:
    def departure(values: Floats) -> Floats:
        return np.abs(values[:LONGEST_SETTLING] - np.sort(values[LONGEST_SETTLING:][:HOUR])[HOUR // 2])

    # Where the flux itself is level, it is the model that is unsettled.
    away = departure(unexplained)
    if np.minimum(away, departure(q))[: HOUR // 2].max() < limit:
        return 0
    return int(np.flatnonzero(away > limit / 2)[-1]) + 1
