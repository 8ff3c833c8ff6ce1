"""The field model's intervals and reliability gate, against the flux that was measured afterwards."""

from collections.abc import Iterator, Sequence

import pandas as pd

from app.core.benchmark.results.exhibits import Result, Section, Table

_FIGURES = ["u_hfm", "u_model", "u_low", "u_high", "u_error_percent", "band_held_percent"]


def sections(results: Sequence[Result]) -> Iterator[Section]:
    # The field model draws no random numbers, so a record's seeds would only repeat its row.
    found = {
        (r.case.record, r.case.hours): {"record": r.case.record, "hours": r.case.hours} | r.fit.facts["gate"]
        for r in results
        if "gate" in r.fit.facts
    }
    if not found:
        return
    rows = pd.DataFrame(found.values()).reindex(
        columns=["record", "hours", "verdict", "failed_checks", *_FIGURES, "u_held"]
    )
    rows = rows.astype(dict.fromkeys(_FIGURES, float) | {"u_held": "boolean"})
    text = (
        "Each record went through the window's own pipeline with its flux blanked after the calibration. U is that "
        "of the continuation, and intervals are 90 %. There is no U under fix or defer, or where the continuation "
        "is too mild."
    )
    caption = "Counts are of records. The last column is the share of steps whose measured flux lay in the band."
    tables = [
        Table("gate-summary", "The gate's record", caption, gate_summary(rows)),
        Table("gate", "Each calibration", "The verdict is the one given when the calibration ended.", rows),
    ]
    yield Section("The field model's gate and intervals", text, tables)


def gate_summary(rows: pd.DataFrame) -> pd.DataFrame:
    rows = pd.concat([rows.sort_values("verdict"), rows.assign(verdict="any")]).sort_values("hours", kind="stable")
    rows = rows.assign(within_10=rows.u_error_percent <= 10, within_20=rows.u_error_percent <= 20)
    figures = rows.groupby(["hours", "verdict"], sort=False).agg(
        records=("record", "size"),
        with_u=("u_model", "count"),
        within_10=("within_10", "sum"),
        within_20=("within_20", "sum"),
        u_held=("u_held", "sum"),
        median_u_error_percent=("u_error_percent", "median"),
        band_held_percent=("band_held_percent", "mean"),
    )
    return figures.reset_index()
