"""What the results rest on: the records, the fits that are missing, and the versions, hashes and seeds."""

import platform
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib import metadata
from typing import Any

import pandas as pd

from app.core.benchmark.jobs import code_digest
from app.core.benchmark.papers import LSTM_PAPER, TCN_PAPER
from app.core.benchmark.plan import Plan
from app.core.benchmark.results.exhibits import Result, Section, Table, scores
from app.core.benchmark.selection import NETWORKS
from app.core.record import STEPS_PER_HOUR
from app.core.sensors.weights import manifest

PACKAGES = ("fluxhop", "torch", "numpy", "scipy", "pandas", "matplotlib")


def facts(plan: Plan, results: Sequence[Result]) -> dict[str, Any]:
    return {
        "protocol": asdict(plan.effort),
        "seeds": sorted({result.case.seed for result in results}),
        "development_record": plan.ledger.development,
        "versions": {"python": platform.python_version()} | {name: metadata.version(name) for name in PACKAGES},
        "code_digest": code_digest(),
        "weights_sha256": {name: entry["sha256"] for name, entry in manifest().items()},
        "files_sha256": {r.site.name: r.site.file_sha256 for r in results if r.site.file_sha256},
    }


def records_section(plan: Plan, results: Sequence[Result]) -> Section:
    fits = Counter(result.site for result in results)
    rows = [
        {
            "record": site.name,
            "role": site.role,
            "measured_hours": site.record.measured.sum() / STEPS_PER_HOUR,
            "mean_size_of_delta_t": site.mean_size_of_delta_t,
            "mean_delta_t": site.mean_delta_t,
            "stratum": site.stratum,
            "fits": fits[site],
            "note": site.note,
            "reading_notes": " ".join(site.record.notes),
        }
        for site in plan.corpus.sites.values()
        if site in fits
    ]
    table = pd.DataFrame(rows)
    caption = (
        "Low gradient: mean |ΔT| under 3 K. ΔT changes sign: it passes that test, but its mean is within 3 K of zero. "
        "A calibration needs 12 h of flux after it."
    )
    return Section("Records", "", [Table("records", "Strata", caption, table, table.drop(columns="reading_notes"))])


def problems_section(missing: Sequence[str], problems: Sequence[str]) -> Iterator[Section]:
    kinds = (("not fitted", missing), ("left out or failed", problems))
    rows = pd.DataFrame([(kind, line) for kind, lines in kinds for line in lines], columns=["kind", "what"])
    if len(rows):
        caption = "A fit that was asked for in an earlier run is made by repeating that run's command."
        yield Section("Missing", "", [Table("missing", "What the results lack", caption * bool(missing), rows)])


def provenance_section(plan: Plan, results: Sequence[Result]) -> Section:
    known = facts(plan, results)
    lines = [("seeds", " ".join(map(str, known["seeds"]))), *known["versions"].items(), ("code", known["code_digest"])]
    lines += [(f"{name} weights, SHA-256", digest) for name, digest in known["weights_sha256"].items()]
    lines += [(f"{name}, SHA-256", digest) for name, digest in known["files_sha256"].items()]
    networks = dict.fromkeys(result.case.model for result in results if result.case.part == NETWORKS)
    pretrained = [
        {"network": network} | fit.facts
        for network in networks
        if (fit := plan.folder.load(plan.pretraining(network).key))
    ]
    rows = scores(results)
    by_part = rows.groupby(["part", "model", "device", "torch"], sort=False).seconds.agg(fits="size", seconds="sum")
    tables = [
        Table("fits", "Fits", "The file has a row for every fit, with all its errors.", rows, by_part.reset_index()),
        Table("pretraining", "Pretraining", "On simulated series, with seed 42.", pd.DataFrame(pretrained)),
        Table("versions", "Versions and hashes", "Also in run.json.", pd.DataFrame(lines, columns=["item", "value"])),
    ]
    return Section("Provenance", f"The TCN paper: {TCN_PAPER}.\nThe LSTM paper: {LSTM_PAPER}.", tables)
