"""The TCN paper's Table 1: four networks under one protocol, on the development record."""

from collections.abc import Iterator, Sequence

import pandas as pd

from app.core.benchmark.papers import TCN_TABLE_1
from app.core.benchmark.results.exhibits import Result, Section, Table, scores
from app.core.benchmark.results.transfer import summary
from app.core.benchmark.selection import NETWORK_HOURS, NETWORK_TITLES


def sections(results: Sequence[Result]) -> Iterator[Section]:
    if not results:
        return
    rows = scores(sorted(results, key=lambda r: (r.case.record, list(NETWORK_TITLES).index(r.case.model), r.case.seed)))
    by = ["record", "model"]
    details = rows.groupby(by).agg(
        seeds=("seed", lambda seeds: " ".join(map(str, seeds))), pearson_r=("pearson_r", "mean")
    )
    paper = pd.DataFrame(TCN_TABLE_1, index=["paper_rmse", "paper_rmse_sd"]).T
    table = summary(rows, by).drop(columns=["records", "fits"]).join(details, on=by).join(paper, on="model")
    table.insert(2, "seeds", table.pop("seeds"))
    table = table.assign(model=table.model.map(NETWORK_TITLES)).rename(columns={"model": "network"})
    text = (
        "Each network has about 140,000 parameters and one pretraining, on simulated series only. The paper's "
        "pretraining for this table also used real records, and it was scored on another wall."
    )
    caption = f"After {NETWORK_HOURS} h of calibration. Means ± sample SD over the seeds."
    yield Section("Four networks", text, [Table("tcn-table-1", "Table 1: networks compared", caption, table)])
