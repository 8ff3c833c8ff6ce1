"""The field model's errors, intervals and gate on simulated elements that it was not trained on."""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import pandas as pd

from app.core.analysis import analyse
from app.core.progress import SILENT, Progress
from app.core.record import STEPS_PER_HOUR
from app.core.settings import Settings
from app.core.simulation.cases import Case, simulate_case

CONTINUATION_DAYS = 7
# Apart from the seeds on which the gate's limits were chosen (below) and those of pretraining (above).
FIRST_SEED = 500_000


def run(elements: int = 1000, progress: Progress = SILENT) -> pd.DataFrame:
    """One row for all elements and one for each kind, at 48 h and at 72 h. Errors and shares are in %."""
    rows = pd.concat([trials(hours, elements, FIRST_SEED, progress) for hours in (48, 72)])
    rows = pd.concat([rows.assign(kind="all"), rows], ignore_index=True)
    moved = rows.verdict == "move"
    figures = rows.assign(
        moved=moved,
        moved_within_10=(rows.u_error <= 10).where(moved).astype(float),
        moved_within_20=(rows.u_error <= 20).where(moved).astype(float),
    ).groupby(["hours", "kind"])
    shares = ["u_held", "continuation_u_held", "band_held", "moved", "moved_within_10", "moved_within_20"]
    medians = ["u_error", "continuation_u_error", "rmse_vs_ratio"]
    return pd.concat([figures.size().rename("cases"), figures[medians].median(), 100 * figures[shares].mean()], axis=1)


def trials(hours: int, elements: int, first_seed: int, progress: Progress = SILENT) -> pd.DataFrame:
    """One row an element. Those that give `fix` or `defer` get no model U, and are passed over."""
    rows = []
    for row in islice(filter(None, (_trial(case, hours) for case in _cases(hours, first_seed))), elements):
        rows.append(row)
        progress.report(len(rows) / elements, f"Calibrating on {hours} h")
    return pd.DataFrame(rows)


def _cases(hours: int, first_seed: int) -> Iterator[Case]:
    return (simulate_case(seed, hours / 24 + CONTINUATION_DAYS) for seed in count(first_seed))


def _trial(case: Case, hours: int) -> dict[str, object] | None:
    record, end = case.record, hours * STEPS_PER_HOUR
    analysis = analyse(record.with_flux_only(np.arange(len(record)) < end), Settings(hours=hours))
    run = analysis.run
    if run is None or not analysis.calibration.verdict.allows_u:
        return None
    virtual = np.isfinite(run.q)
    q, delta_t = record.q[virtual], record.delta_t[virtual]
    by_ratio = record.q[:end].sum() / record.delta_t[:end].sum() * delta_t
    row: dict[str, object] = {
        "hours": hours,
        "kind": case.kind,
        "verdict": analysis.calibration.verdict.name,
        # A calibration that yields no positive U counts as a miss.
        "u_error": 100 * abs(run.u.value / case.u - 1) if run.u else 100.0,
        "u_held": run.u is not None and run.u.holds(case.u),
        "band_held": np.mean((run.q_low[virtual] <= q) & (q <= run.q_high[virtual])),
        "rmse_vs_ratio": np.linalg.norm(run.q[virtual] - q) / np.linalg.norm(by_ratio - q),
        **{check.name + "_check": check.value for check in analysis.calibration.checks},
    }
    if run.continuation and run.continuation.u:
        measured = q.sum() / delta_t.sum()
        row["continuation_u_error"] = 100 * abs(run.continuation.u.value / measured - 1)
        row["continuation_u_held"] = float(run.continuation.u.holds(measured))
    return row
