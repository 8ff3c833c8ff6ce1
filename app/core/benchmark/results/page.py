"""The report as one HTML file, with its figures inside it."""

import base64
from collections.abc import Mapping, Sequence
from html import escape
from itertools import takewhile

import pandas as pd

from app.core.benchmark.results.exhibits import Chart, Section, Table
from app.core.sensors.catalogue import MODELS

# A column's heading and its decimals. A column ending in _sd is shown after its mean.
COLUMNS = {
    "hours": ("Hours", 0),
    "rmse": ("q RMSE, W/m²", 3),
    "r2": ("R²", 3),
    "continuation_r2": ("R² after training", 2),
    "pearson_r": ("Pearson r", 3),
    "u_error_percent": ("U error, %", 1),
    "absolute_error_wh": ("Absolute error, Wh/m²", 1),
    "net_error_wh": ("Net error, Wh/m²", 1),
    "paper_rmse": ("Paper: q RMSE", 3),
    "paper_r2": ("Paper: R²", 3),
    "paper_u_error_percent": ("Paper: U error, %", 1),
    "rmse_wins": ("Wins on RMSE", 0),
    "rmse_reduction_percent": ("RMSE lower by, %", 1),
    "u_error_wins": ("Wins on U error", 0),
    "with_u": ("With a U", 0),
    "within_10": ("Within 10 %", 0),
    "within_20": ("Within 20 %", 0),
    "u_held": ("Interval held U_HFM", 0),
    "median_u_error_percent": ("Median U error, %", 1),
    "band_held_percent": ("Band held q, %", 0),
    "u_hfm": ("U_HFM", 3),
    "u_model": ("Model U", 3),
    "u_low": ("From", 3),
    "u_high": ("To", 3),
    "u_iso": ("U_ISO", 2),
    "u_dl": ("U_DL", 3),
    "du_hfm_percent": ("dU_HFM, %", 1),
    "du_dl_percent": ("dU_DL, %", 1),
    "difference_percent": ("Difference, %", 1),
    "grade_hfm": ("Grade", 0),
    "grade_dl": ("Grade", 0),
    "hfm_converged": ("HFM converges", 0),
    "paper_u_hfm": ("Paper: U_HFM", 2),
    "paper_u_dl": ("Paper: U_DL", 2),
    "heat_hfm_wh": ("Heat measured, Wh/m²", 0),
    "heat_dl_wh": ("Heat virtual, Wh/m²", 0),
    "batch_minutes": ("Batch, rows of 1 min", 0),
    "l2": ("L2", 3),
    "measured_hours": ("Flux, h", 1),
    "mean_size_of_delta_t": ("Mean size of ΔT, K", 1),
    "mean_delta_t": ("Mean ΔT, K", 1),
    "validation_rmse_z": ("Validation RMSE, z", 4),
}
_LABELS = ("group", "part", "record", "stratum", "hours")  # leading columns, not repeated down a table
_CSS = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1f24; background: #fff; max-width: 1120px; margin: 0 auto 4em;
  padding: 0 20px }
h2 { margin-top: 2.2em; padding-top: .8em; border-top: 1px solid #d5d9de }
h3 { margin: 1.8em 0 0; font-size: 1em }
p, li { max-width: 52em }
a { color: #0065a8 }
.caption { color: #555d68; font-size: .9em; margin: .2em 0 .6em }
.warning { position: sticky; top: 0; margin: 0 -20px; padding: .6em 20px; background: #b3261e; color: #fff;
  font-weight: 600 }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 8px; text-align: left }
tr.first { border-top: 1px solid #dfe2e6 }
code { white-space: nowrap }
th { vertical-align: bottom; border-bottom: 1px solid #1b1f24; line-height: 1.25 }
td.number, td.short { white-space: nowrap }
.number { text-align: right }
.paper { background: #f3f4f6 }
img { max-width: 100%; width: 1000px }
"""


def page(warning: str, lead: str, sections: Sequence[Section], pictures: Mapping[str, bytes]) -> str:
    contents = "".join(f'<li><a href="#s{n}">{escape(section.title)}</a></li>' for n, section in enumerate(sections))
    parts = [
        f'<!doctype html><html lang="en-GB"><meta charset="utf-8"><title>fluxhop benchmark {escape(warning)}</title>',
        f'<meta name="viewport" content="width=device-width"><style>{_CSS}</style>',
        f'<div class="warning">{escape(warning)}</div>' if warning else "",
        f"<h1>fluxhop benchmark</h1><p>{escape(lead)}</p><ol>{contents}</ol>",
    ]
    for number, section in enumerate(sections):
        parts.append(f'<h2 id="s{number}">{escape(section.title)}</h2>')
        parts += [f"<p>{escape(paragraph)}</p>" for paragraph in section.text.splitlines()]
        parts += [_exhibit(exhibit, pictures) for exhibit in section.exhibits]
    return "\n".join([*parts, "</html>\n"])


def _exhibit(exhibit: Table | Chart, pictures: Mapping[str, bytes]) -> str:
    if isinstance(exhibit, Chart):
        picture = base64.b64encode(pictures[exhibit.name]).decode()
        file, body = (
            f"figures/{exhibit.name}.png",
            f'<img alt="{escape(exhibit.title)}" src="data:image/png;base64,{picture}">',
        )
    else:
        rows = exhibit.rows if exhibit.shown is None else exhibit.shown
        if rows.empty:
            return ""
        file, body = f"tables/{exhibit.name}.csv", _table(rows)
    caption = f"{escape(exhibit.caption)} <code>{escape(file)}</code>"
    return f'<h3>{escape(exhibit.title)}</h3><p class="caption">{caption}</p>{body}'


def _table(rows: pd.DataFrame) -> str:
    names = [name for name in rows.columns if not name.endswith("_sd")]
    kinds = {name: _kind(rows[name]) + " paper" * name.startswith("paper_") for name in names}
    head = "".join(f'<th class="{kinds[name]}">{escape(_heading(name))}</th>' for name in names)
    labels = list(takewhile(_LABELS.__contains__, names))
    repeats = (rows[labels] == rows[labels].shift()).cummin(axis=1).to_dict("records") or [{}] * len(rows)
    body = []
    for row, repeated in zip(rows.to_dict("records"), repeats, strict=True):
        cells = (f'<td class="{kinds[n]}">{"" if repeated.get(n) else escape(_cell(row, n))}</td>' for n in names)
        body.append(f'<tr class="{"more" if any(repeated.values()) else "first"}">{"".join(cells)}</tr>')
    return f'<div class="wide"><table><thead><tr>{head}</tr></thead><tbody>{"".join(body)}</tbody></table></div>'


def _kind(column: pd.Series) -> str:
    if column.dtype.kind in "iuf":
        return "number"
    return "short" if column.map(str).str.len().max() < 48 else "long"


def _heading(name: str) -> str:
    if name in COLUMNS:
        return COLUMNS[name][0]
    return name if name in MODELS else name.replace("_", " ").capitalize()


def _cell(row: Mapping, name: str) -> str:
    value = row[name]
    if pd.isna(value) or value == "":
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    decimals, sd = COLUMNS.get(name, ("", 2))[1], row.get(f"{name}_sd")
    return f"{value:z.{decimals}f}".replace("-", "−") + ("" if pd.isna(sd) else f" ± {sd:.{decimals}f}")
