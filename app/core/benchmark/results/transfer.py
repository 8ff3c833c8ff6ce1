"""The TCN paper's benchmark: its Table 2, its paired wins, its per-site means and its Figures 1 to 3."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from app.core.benchmark.corpus import CHANGING_SIGN, LOW, NORMAL
from app.core.benchmark.papers import TCN_TABLE_2
from app.core.benchmark.results import transfer_charts as charts
from app.core.benchmark.results.drawing import MOST_PLOTS
from app.core.benchmark.results.exhibits import Chart, Result, Section, Table, scores
from app.core.benchmark.results.panels import Panel, panels

PAIRS = (("tcn", "tcn-site-only"), ("tcn", "ratio"), ("field", "tcn"), ("field", "dynamic"), ("field", "ratio"))
_MEANS = ("r2", "u_error_percent", "absolute_error_wh", "net_error_wh")
_PAPER_COLUMNS = ["paper_rmse", "paper_rmse_sd", "paper_r2", "paper_u_error_percent"]


def sections(results: Sequence[Result], development: str | None) -> Iterator[Section]:
    for panel in panels(results):
        rows = scores(panel.results).sort_values("hours", kind="stable")
        count = rows.record.nunique()
        text = (
            f"{count} record{'s' * (count > 1)}. At each duration, every record here has every model and seed, so "
            "all weigh the same. Errors are over the whole continuation. Seeds repeat the optimisation, and are not "
            "independent sites."
        )
        exhibits: list[Table | Chart] = [*_tables(panel, rows, development), *_charts(panel, rows)]
        yield Section(f"Transfer benchmark: {panel.title}", text, exhibits)


def summary(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Means, and the sample SD of the RMSE, over the rows of each group."""
    means = {name: (name, "mean") for name in _MEANS}
    counts = {"records": ("record", "nunique"), "fits": ("rmse", "size")}
    grouped = rows.groupby(by, sort=False)
    return grouped.agg(**counts, rmse=("rmse", "mean"), rmse_sd=("rmse", "std"), **means).reset_index()


def paired_wins(rows: pd.DataFrame) -> pd.DataFrame:
    found = []
    for (group, hours), fits in rows.groupby(["group", "hours"], sort=False):
        rmse, u_error = (
            fits.pivot(index=["record", "seed"], columns="model", values=name) for name in ("rmse", "u_error_percent")
        )
        found += [
            {
                "group": group,
                "hours": hours,
                "model": model,
                "against": other,
                "pairs": len(rmse),
                "rmse_wins": int((rmse[model] < rmse[other]).sum()),
                "rmse_reduction_percent": 100 * (1 - rmse[model].mean() / rmse[other].mean()),
                "u_error_wins": int((u_error[model] < u_error[other]).sum()),
            }
            for model, other in PAIRS
            if {model, other} <= set(rmse.columns)
        ]
    return pd.DataFrame(found)


def in_groups(rows: pd.DataFrame, development: str | None) -> pd.DataFrame:
    """Each row once for every aggregate that it belongs to."""
    groups = {stratum: rows[rows.stratum == stratum] for stratum in (NORMAL, LOW, CHANGING_SIGN)}
    normal = groups[NORMAL]
    if (normal.record == development).any():
        groups = {NORMAL: normal, f"{NORMAL} without {development}": normal[normal.record != development]} | groups
    if rows.stratum.nunique() > 1:
        groups["all records"] = rows
    return pd.concat([members.assign(group=group) for group, members in groups.items()], ignore_index=True)


def _tables(panel: Panel, rows: pd.DataFrame, development: str | None) -> Iterator[Table]:
    grouped = in_groups(rows, development)
    aggregates = summary(grouped, ["group", "hours", "model"])
    paper = pd.DataFrame(
        [(*key, *row) for key, row in TCN_TABLE_2.items()], columns=["hours", "model", *_PAPER_COLUMNS]
    )
    table_2 = aggregates[aggregates.group == NORMAL].drop(columns="group").merge(paper, how="left")
    yield Table(
        f"tcn-table-2_{panel.name}",
        "Table 2: normal-gradient records",
        "Means ± sample SD over records and seeds. The paper's figures are from its own four records, so only the "
        "order of the models and the ratios between them can be compared.",
        table_2,
    )
    yield Table(
        f"aggregates_{panel.name}",
        "The other aggregates",
        "Outside the normal stratum ΣΔT is near zero: U errors there are stress diagnostics.",
        aggregates,
        aggregates[aggregates.group != NORMAL],
    )
    yield Table(
        f"paired-wins_{panel.name}",
        "Paired wins",
        "A pair shares its record and its seed. On normal gradients the paper's pretrained TCN beat the site-only one "
        "in 12 of 12 pairs at 48 h (RMSE 8.4 % lower) and 11 of 12 at 72 h (9.2 %), and the ratio in all.",
        paired_wins(grouped),
    )
    per_site = summary(rows, ["record", "stratum", "hours", "model"]).drop(columns="records")
    for name, title in (("rmse", "q RMSE, W/m²"), ("u_error_percent", "U error, %")):
        wide = per_site.pivot(index=["record", "stratum", "hours"], columns="model", values=name)
        shown = wide[list(panel.models)].reset_index()
        yield Table(f"per-site_{panel.name}", f"Per site: {title}", "Means over the seeds.", per_site, shown)


def _charts(panel: Panel, rows: pd.DataFrame) -> Iterator[Chart]:
    if len(normal := rows[rows.stratum == NORMAL]):
        yield Chart(
            f"tcn-figure-1_{panel.name}",
            "Figure 1: q RMSE on normal-gradient records",
            "Bars are means, and dots single fits.",
            partial(charts.rmse_bars, normal, panel.models),
        )
    yield Chart(
        f"tcn-figure-2_{panel.name}",
        "Figure 2: virtual against measured flux",
        f"Every stratum. Each plot is a random sample of at most {charts.MOST_POINTS} continuation steps (seed 42).",
        partial(charts.virtual_against_measured, panel),
    )
    hours = int(rows.hours.min())
    yield Chart(
        f"tcn-figure-3_{panel.name}",
        f"Figure 3: cumulative U after {hours} h of calibration",
        f"|Σq/ΣΔT| from the end of the calibration, as means over the seeds, for at most {MOST_PLOTS} records. "
        "A stress diagnostic: it is drawn under any gradient, and early excursions run off the plots.",
        partial(charts.cumulative_u, panel, hours),
    )
