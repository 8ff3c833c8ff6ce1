"""An analysis as the plain values of `fluxhop analyse --json`, and as the table of `--trace`."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from app.core.analysis import Analysis, Headline
from app.core.checks import Check
from app.core.quality.faults import Fault
from app.core.sensors.interface import Estimate
from app.core.standards import assessment
from app.core.verdict import Verdict


def as_json(analysis: Analysis) -> dict[str, Any]:
    calibration, run = analysis.calibration, analysis.run
    continuation, comparison, continued = (run.continuation, run.comparison, run.continued) if run else (None,) * 3
    return {
        **_verdict(analysis.verdict),
        "headline": analysis.headline and _headline(analysis.headline),
        "temperatures": analysis.record.temperatures,
        "calibration": {
            "start": calibration.start.isoformat(),
            "hours": calibration.hours,
            **_verdict(calibration.verdict),
            "checks": _checks(calibration.checks),
        },
        "iso": assessment.as_json(analysis.iso),
        "model": {
            "name": analysis.settings.model,
            "seconds": run and run.calibrated.seconds,
            **_u(run.u if run else None),
        },
        "continuation": continuation
        and {"hours": continuation.hours, **_u(continuation.u), "reason": continuation.reason or None},
        "continued_trace": continued and {"u": continued.u, "checks": _checks(continued.checks)},
        "comparison": comparison and asdict(comparison),
        "faults": [_fault(fault) for fault in analysis.faults],
        "notes": list(analysis.notes),
    }


def trace_table(analysis: Analysis) -> pd.DataFrame:
    """One row a step. Readings that were cut are empty."""
    record, run = analysis.record, analysis.run
    virtual = (run.q, run.q_low, run.q_high) if run else (np.nan,) * 3
    columns = {"time": record.times, "t_in": record.t_in, "t_out": record.t_out, "q_measured": record.q}
    return pd.DataFrame(columns | dict(zip(("q_virtual", "q_low", "q_high"), virtual, strict=True)))


def trace_csv(analysis: Analysis) -> str:
    table = trace_table(analysis)
    table["time"] = table["time"].map(pd.Timestamp.isoformat)
    return table.to_csv(index=False, float_format="%.5f", lineterminator="\n")


def _verdict(verdict: Verdict) -> dict[str, Any]:
    return {
        "verdict": verdict.name,
        "reasons": list(verdict.reasons),
        "next_step": verdict.next_step,
        "free_at": None if verdict.free_at is None else verdict.free_at.isoformat(),
    }


def _headline(headline: Headline) -> dict[str, Any]:
    return _u(headline.u) | {key: getattr(headline, key) for key in ("method", "model_assisted", "provisional")}


def _u(estimate: Estimate | None) -> dict[str, float | None]:
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None,) * 3
    return dict(zip(("u", "u_low", "u_high"), values, strict=True))


def _checks(checks: tuple[Check, ...]) -> list[dict[str, Any]]:
    return [check.as_json() for check in checks]


def _fault(fault: Fault) -> dict[str, Any]:
    span = {"start": fault.span.start.isoformat(), "end": fault.span.end.isoformat()}
    return span | {key: getattr(fault, key) for key in ("kind", "channel", "message", "hard", "cut", "status")}
