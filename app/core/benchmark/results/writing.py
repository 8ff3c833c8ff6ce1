"""From a folder's finished fits to its tables, traces, figures and report."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from app.core.benchmark.plan import Plan
from app.core.benchmark.results import gate, lstm, networks, provenance, transfer
from app.core.benchmark.results.drawing import as_png
from app.core.benchmark.results.exhibits import Chart, Result, Section, Table
from app.core.benchmark.results.page import page
from app.core.benchmark.selection import LSTM, NETWORKS, PARTS, TRANSFER
from app.core.errors import InputError
from app.core.record import STEPS_PER_HOUR

REPORT, FACTS = "report.html", "run.json"
_SUBFOLDERS = ("tables", "traces", "figures")


def write_results(plan: Plan, failures: Sequence[str] = ()) -> Path:
    """Of every case that the folder knows and has a current fit for. Returns the report."""
    results, missing = finished(plan)
    if not results:
        raise InputError(" ".join([f"{plan.folder.path} holds no finished fit to report.", *failures[:1]]))
    simulated = any(result.site.simulated for result in results)
    label = ", ".join([plan.effort.name, *["simulated data"] * simulated])
    warnings = ["Smoke run, barely trained: these are not results"] * (not plan.effort.is_result)
    warning = ". ".join(warnings + ["Simulated data"] * simulated)

    sections = _sections(plan, results, missing, [*plan.left_out, *failures])
    exhibits = [exhibit for section in sections for exhibit in section.exhibits]
    pictures = {chart.name: as_png(chart.draw, warning) for chart in exhibits if isinstance(chart, Chart)}
    tables = {f"tables/{one.name}": one.rows for one in exhibits if isinstance(one, Table) and len(one.rows)}
    files = {f"{name}.csv": _csv(rows, label) for name, rows in (*tables.items(), *_traces(results))}
    files |= {f"figures/{name}.png": picture for name, picture in pictures.items()}
    files[REPORT] = page(warning, _lead(plan, len(results), bool(missing)), sections, pictures).encode()
    facts = {"run": label, **provenance.facts(plan, results), "written": list(files)}
    _replace_files(plan.folder.path, files | {FACTS: json.dumps(facts, indent=2).encode()})
    return plan.folder.path / REPORT


def finished(plan: Plan) -> tuple[list[Result], list[str]]:
    """The results, and the titles of the cases that have none. The order owes nothing to that of the runs."""
    results, missing, records = [], [], {name: place for place, name in enumerate(plan.corpus.sites)}
    jobs = plan.calibrations()
    for case in sorted(jobs, key=lambda c: (PARTS.index(c.part), records[c.record], c.hours or 0, c.model, c.seed)):
        job = jobs[case]
        if fit := plan.folder.load(job.key):
            results.append(Result(case, job.site, job.key, fit))
        else:
            missing.append(job.title)
    gone = dict.fromkeys(case.record for case in plan.ledger.cases if case not in jobs)
    return results, missing + [f"{record}: it is no longer in the corpus, or no longer eligible" for record in gone]


def _sections(plan: Plan, results: Sequence[Result], missing: Sequence[str], problems: Sequence[str]) -> list[Section]:
    of = {part: [result for result in results if result.case.part == part] for part in PARTS}
    return [
        provenance.records_section(plan, results),
        *transfer.sections(of[TRANSFER], plan.ledger.development),
        *gate.sections(of[TRANSFER]),
        *networks.sections(of[NETWORKS]),
        *lstm.sections(of[LSTM]),
        *provenance.problems_section(missing, problems),
        provenance.provenance_section(plan, results),
    ]


def _lead(plan: Plan, fits: int, incomplete: bool) -> str:
    effort = plan.effort
    return (
        f"The {effort.name}: {fits} fits, with {effort.calibration_epochs:,} epochs for each TCN. "
        + "Some fits that were asked for are lacking: see Missing. " * incomplete
        + "U-values are in W/(m²·K). Measured flux is the reference throughout, and is not the true U-value."
    )


def _traces(results: Sequence[Result]) -> Iterator[tuple[str, pd.DataFrame]]:
    """A file for each part and record. The LSTM paper scores the training hours too, so its traces keep them."""
    traces: dict[str, dict[str, object]] = {}
    for result in results:
        case, record = result.case, result.site.record
        if (name := f"traces/{case.part}_{case.record}") not in traces:
            times = record.times.map(pd.Timestamp.isoformat)
            traces[name] = {"time": times, "t_in": record.t_in, "t_out": record.t_out, "q_measured": record.q}
        virtual = np.arange(len(record)) >= (0 if case.part == LSTM else result.steps)
        column = f"q_virtual_{case.model}_{result.steps / STEPS_PER_HOUR:.0f}h_seed{case.seed}"
        traces[name][column] = np.where(virtual, result.q, np.nan)
    return ((name, pd.DataFrame(columns)) for name, columns in traces.items())


def _csv(rows: pd.DataFrame, label: str) -> bytes:
    # The apostrophe keeps a spreadsheet from running a note as a formula; the byte order mark lets Excel read ΔT.
    rows = rows.replace(r"^(\s*[=+@-])", r"'\1", regex=True).assign(run=label)
    return rows.to_csv(index=False, float_format="%.6g", lineterminator="\n").encode("utf-8-sig")


def _replace_files(folder: Path, files: dict[str, bytes]) -> None:
    """What the last report wrote and this one does not would pass for current. Other files are left alone."""
    written = []
    with contextlib.suppress(FileNotFoundError, ValueError, KeyError):
        written = json.loads((folder / FACTS).read_bytes())["written"]
    for subfolder in _SUBFOLDERS:
        (folder / subfolder).mkdir(exist_ok=True)
        for file in (folder / subfolder).iterdir():
            if f"{subfolder}/{file.name}" in written:
                file.unlink()
    for name, content in files.items():
        (folder / name).write_bytes(content)
