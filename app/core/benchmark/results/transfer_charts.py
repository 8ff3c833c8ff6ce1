"""The TCN paper's Figures 1 to 3."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from app.core.benchmark.metrics import continuation_steps, running_ratio
from app.core.benchmark.results.drawing import (
    MEASURED,
    MODEL_STYLES,
    MOST_PLOTS,
    U_AXIS,
    add_legend,
    grid,
    hours_axis,
    limit_to_settled,
)
from app.core.benchmark.results.exhibits import Result
from app.core.benchmark.results.panels import Panel

MOST_POINTS = 6000


def rmse_bars(rows: pd.DataFrame, models: Sequence[str]) -> Figure:
    figure, plots = grid(rows.hours.nunique(), columns=2, height=2.8)
    for axes, (hours, fits) in zip(plots, rows.groupby("hours"), strict=True):
        errors = [fits.rmse[fits.model == model] for model in models]
        for place, (model, rmse) in enumerate(zip(models, errors, strict=True)):
            axes.bar(place, rmse.mean(), 0.62, color=MODEL_STYLES[model]["color"])
            spread = np.linspace(-0.2, 0.2, len(rmse) + 2)[1:-1]
            axes.plot(
                place + spread, rmse, "o", color=MEASURED["color"], markersize=3, markeredgecolor="white", mew=0.4
            )
        axes.set_xticks(
            range(len(models)), [f"{model}\n{rmse.mean():.2f}" for model, rmse in zip(models, errors, strict=True)]
        )
        axes.set(title=f"{hours} h of calibration", ylabel="q RMSE, W/m²", ylim=(0, 1.05 * rows.rmse.max()))
        axes.grid(axis="x", visible=False)
    return figure


def virtual_against_measured(panel: Panel) -> Figure:
    cells = list(product(sorted({result.steps for result in panel.results}), panel.models))
    figure, plots = grid(len(cells), columns=max(len(panel.models), 2), height=9.6 / max(len(panel.models), 3))
    samples = [_sample([r for r in panel.results if (r.steps, r.case.model) == cell]) for cell in cells]
    limits = min(sample.min() for sample in samples), max(sample.max() for sample in samples)
    for axes, (steps, model), sample in zip(plots, cells, samples, strict=True):
        axes.plot(*sample, ".", color=MODEL_STYLES[model]["color"], markersize=2, markeredgewidth=0, alpha=0.5)
        axes.axline((0, 0), slope=1, color=MEASURED["color"], linewidth=0.6)
        axes.set(title=f"{model}, {hours_axis(steps)[-1]:.0f} h", xlim=limits, ylim=limits, aspect="equal")
    figure.supxlabel("Measured q, W/m²", fontsize="medium")
    figure.supylabel("Virtual q, W/m²", fontsize="medium")
    return figure


def _sample(results: Sequence[Result]) -> np.ndarray:
    pairs = np.hstack(
        [np.array([r.site.record.q, r.q])[:, continuation_steps(r.site.record, r.steps)] for r in results]
    )
    return pairs[:, np.random.default_rng(42).permutation(pairs.shape[1])[:MOST_POINTS]]


def cumulative_u(panel: Panel, hours: int) -> Figure:
    results = [result for result in panel.results if result.case.hours == hours]
    sites = list(dict.fromkeys(result.site for result in results))[:MOST_PLOTS]
    figure, plots = grid(len(sites))
    for axes, site in zip(plots, sites, strict=True):
        fits, record = [result for result in results if result.site is site], site.record
        first = fits[0].steps
        steps, elapsed = continuation_steps(record, first), hours_axis(len(record) - first)
        curves = [np.abs(running_ratio(record, record.q, steps))[first:]]
        axes.plot(elapsed, curves[0], **MEASURED)
        for model in panel.models:
            by_seed = [np.abs(running_ratio(record, fit.q, steps))[first:] for fit in fits if fit.case.model == model]
            curves.append(np.mean(by_seed, axis=0))
            axes.plot(elapsed, curves[-1], label=model, **MODEL_STYLES[model])
        limit_to_settled(axes, curves)
        axes.set(title=f"{site.name}\n{site.stratum}", xlabel="Hours of continuation", ylabel=U_AXIS)
    add_legend(figure)
    return figure
