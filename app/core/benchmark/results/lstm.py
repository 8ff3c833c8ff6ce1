"""The LSTM paper's Tables 3 and 4, its pilot house, and its figures."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd

from app.core.benchmark.corpus import Site
from app.core.benchmark.metrics import best_window, grade
from app.core.benchmark.papers import LSTM_CASES
from app.core.benchmark.results import lstm_charts as charts
from app.core.benchmark.results.exhibits import Chart, Result, Section, Table, scores
from app.core.record import STEPS_PER_HOUR, Floats, Mask
from app.core.standards.element import Element

WHOLE, BEST, MEASURED_BEST = "whole record", "best window of each", "best window of the measured flux"
_CAPTIONS = {
    WHOLE: "Read the grades with R²: in a repeating cycle, even a constant flux gives a good U_DL.",
    BEST: "As in the paper: each flux over the three or more whole days in which it converges best. Among so many "
    "windows one usually meets the ISO criteria by chance.",
    MEASURED_BEST: "The paper gives this for S2 transition only: U_DL 0.24.",
}


def sections(results: Sequence[Result]) -> Iterator[Section]:
    by_site: dict[Site, list[Result]] = {}
    order = [*LSTM_CASES, None]
    for result in sorted(results, key=lambda r: (order.index(r.site.lstm_case), r.case.record, r.case.seed)):
        by_site.setdefault(result.site, []).append(result)
    if chamber := [fits for site, fits in by_site.items() if site.in_chamber]:
        yield _chamber(chamber)
    if field := [fits for site, fits in by_site.items() if not site.in_chamber]:
        yield _field(field)


def _chamber(sites: Sequence[Sequence[Result]]) -> Section:
    settings = pd.DataFrame([{"case": name, **asdict(case.model)} for name, case in LSTM_CASES.items()])
    rows = pd.DataFrame([row for fits in sites for row in table_4_rows(fits)])
    exhibits: list[Table | Chart] = [
        Table(
            "lstm-table-3",
            "Table 3: the paper's settings",
            "Its authors tuned them on each case's outcome. It gives no epochs for the pilot house.",
            settings.drop(columns="device"),
        )
    ]
    for period, caption in _CAPTIONS.items():
        shown = rows[rows.period == period].drop(columns=["period", "record", "seeds"]).dropna(axis=1, how="all")
        exhibits.append(Table("lstm-table-4", f"Table 4: {period}", caption, rows, shown))
    exhibits += [
        Chart(
            "lstm-running-u",
            "Running U",
            "Σq/ΣΔT from the start (the paper's Figure 9).",
            partial(charts.running_u, sites),
        ),
        Chart("lstm-flux", "Heat flux", "The paper's Figures 7 and 8.", partial(charts.flux, sites)),
    ]
    text = (
        "Trained on the first third of each record. As in the paper, the virtual flux covers the training hours too. "
        "U_DL and the curves are means over the seeds. dU is against U_ISO: within 10 % is very good, and within 20 % "
        "good. Outside the normal stratum the ratios are stress diagnostics, not U-values."
    )
    return Section("The LSTM in the climate chamber", text, exhibits)


def table_4_rows(fits: Sequence[Result]) -> Iterator[dict[str, object]]:
    site, record = fits[0].site, fits[0].site.record
    u_iso = charts.u_iso(site)
    measured_window, converged = best_window(record, record.q)
    periods = {
        WHOLE: (record.measured, [record.measured] * len(fits)),
        BEST: (measured_window, [best_window(record, fit.q)[0] for fit in fits]),
        MEASURED_BEST: (measured_window, [measured_window] * len(fits)),
    }
    for period, (measured_steps, virtual_steps) in periods.items():
        u_hfm = _u(site, record.q, measured_steps)
        u_dl = pd.Series([_u(site, fit.q, steps) for fit, steps in zip(fits, virtual_steps, strict=True)])
        du_hfm, du_dl = (100 * (u / u_iso - 1) for u in (u_hfm, u_dl.mean(skipna=False)))
        yield {
            **_about(fits),
            "period": period,
            "u_iso": u_iso,
            "u_hfm": u_hfm,
            "u_dl": u_dl.mean(skipna=False),
            "u_dl_sd": u_dl.std(skipna=False),
            "du_hfm_percent": du_hfm,
            "grade_hfm": grade(du_hfm),
            "du_dl_percent": du_dl,
            "grade_dl": grade(du_dl),
            "continuation_r2": scores(fits).r2.mean() if period == WHOLE else None,
            "hfm_converged": converged if period == BEST else None,
            **(_paper(site) if period != MEASURED_BEST else {}),
        }


def _field(sites: Sequence[Sequence[Result]]) -> Section:
    rows = pd.DataFrame([_field_row(fits) for fits in sites])
    caption = (
        "Over the whole record, training hours included. The grade is of U_DL against U_HFM. For its pilot house the "
        "paper reports a difference of 17.8 %; its two U-values differ by 18.4 %."
    )
    exhibits: list[Table | Chart] = [
        Table("lstm-field", "U-values and heat", caption, rows, rows.drop(columns="seeds").dropna(axis=1, how="all"))
    ]
    for fits in sites:
        if fits[0].site.lstm_case:
            name = fits[0].site.name
            draw = partial(charts.pilot_house, fits)
            exhibits.append(Chart(f"lstm-pilot_{name}", "The pilot house", "The paper's Figures 10 and 11.", draw))
    text = "Trained on the first 72 h, with the settings of the paper's pilot house. U_DL is the mean over the seeds."
    return Section("The LSTM in the field", text, exhibits)


def _field_row(fits: Sequence[Result]) -> dict[str, object]:
    site, steps = fits[0].site, fits[0].site.record.measured
    u_hfm, u_dl = _u(site, site.record.q, steps), pd.Series([_u(site, fit.q, steps) for fit in fits])
    difference = 100 * (u_dl.mean() / u_hfm - 1) if u_hfm else np.nan
    return {
        **_about(fits),
        "u_hfm": u_hfm,
        "u_dl": u_dl.mean(),
        "u_dl_sd": u_dl.std(),
        "difference_percent": difference,
        "grade_dl": grade(difference),
        "continuation_r2": scores(fits).r2.mean(),
        "heat_hfm_wh": site.record.q[steps].sum() / STEPS_PER_HOUR,
        "heat_dl_wh": np.mean([fit.q[steps].sum() for fit in fits]) / STEPS_PER_HOUR,
        **_paper(site),
    }


def _about(fits: Sequence[Result]) -> dict[str, object]:
    site = fits[0].site
    seeds = " ".join(str(fit.case.seed) for fit in fits)
    return {"record": site.name, "case": site.lstm_case, "stratum": site.stratum, "seeds": seeds}


def _paper(site: Site) -> dict[str, float]:
    """Nothing for a simulated stand-in, which is not the paper's wall."""
    if site.lstm_case is None or site.simulated:
        return {}
    return {"paper_u_hfm": LSTM_CASES[site.lstm_case].u_hfm, "paper_u_dl": LSTM_CASES[site.lstm_case].u_dl}


def _u(site: Site, q: Floats, steps: Mask) -> float:
    total = site.record.delta_t[steps].sum()
    return float(Element().air_to_air(q[steps].sum() / total, site.record.temperatures)) if total else np.nan
