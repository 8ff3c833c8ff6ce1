"""The LSTM paper's figures. Each takes one record's fits, a seed each, or a list of those."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.core.benchmark.corpus import Site
from app.core.benchmark.metrics import running_ratio
from app.core.benchmark.papers import LSTM_CASES
from app.core.benchmark.results.drawing import (
    MEASURED,
    MEASURED_FINE,
    MODEL_STYLES,
    MOST_PLOTS,
    Q_AXIS,
    U_AXIS,
    add_legend,
    grid,
    hours_axis,
    limit_to_settled,
)
from app.core.benchmark.results.exhibits import Result
from app.core.record import STEPS_PER_HOUR, Floats
from app.core.standards.element import DESIGN_BANDS, Element

_DESIGN_COLOUR, _TRAINING_COLOUR = "#009e73", "#8a8f98"


def u_iso(site: Site) -> float:
    """Of a chamber record: the corpus's design value, or else the paper's."""
    return site.u_design or LSTM_CASES[site.lstm_case or ""].u_iso or np.nan


def running_u(sites: Sequence[Sequence[Result]]) -> Figure:
    figure, plots = grid(min(len(sites), MOST_PLOTS))
    for axes, fits in zip(plots, sites, strict=False):
        design, curves = u_iso(fits[0].site), _running_u(fits)
        _pair(axes, fits, curves, U_AXIS, _title(fits[0].site))
        axes.axhline(design, color=_DESIGN_COLOUR, linewidth=0.8, label="U_ISO")
        for band in DESIGN_BANDS:
            label = "within 10 % and 20 %"
            axes.axhspan(design * (1 - band), design * (1 + band), color=_DESIGN_COLOUR, alpha=0.1, lw=0, label=label)
        limit_to_settled(axes, curves, [design * (1 + sign * max(DESIGN_BANDS)) for sign in (-1, 1)])
    add_legend(figure)
    return figure


def flux(sites: Sequence[Sequence[Result]]) -> Figure:
    figure, plots = grid(min(len(sites), MOST_PLOTS))
    for axes, fits in zip(plots, sites, strict=False):
        _pair(axes, fits, _fluxes(fits), Q_AXIS, _title(fits[0].site))
    add_legend(figure)
    return figure


def pilot_house(fits: Sequence[Result]) -> Figure:
    figure, (gradient, flux, running, heat) = grid(4, columns=2)
    record, fluxes, curves = fits[0].site.record, _fluxes(fits), _running_u(fits)
    gradient.plot(hours_axis(len(record)), record.delta_t, **MEASURED_FINE)
    gradient.set(title="Temperature difference", xlabel="Hours", ylabel="ΔT, K")
    _pair(flux, fits, fluxes, Q_AXIS, "Heat flux")
    _pair(running, fits, curves, U_AXIS, "Running U")
    limit_to_settled(running, curves)
    totals = [np.where(record.measured, q, 0).cumsum() / STEPS_PER_HOUR for q in fluxes]
    _pair(heat, fits, totals, "Σq, Wh/m²", "Heat passed")
    add_legend(figure)
    return figure


def _fluxes(fits: Sequence[Result]) -> list[Floats]:
    """Measured, and virtual as the mean over the seeds."""
    return [fits[0].site.record.q, np.mean([fit.q for fit in fits], axis=0)]


def _running_u(fits: Sequence[Result]) -> list[Floats]:
    record = fits[0].site.record
    return [Element().air_to_air(running_ratio(record, q, record.measured), record.temperatures) for q in _fluxes(fits)]


def _pair(axes: Axes, fits: Sequence[Result], curves: Sequence[Floats], unit: str, title: str) -> None:
    measured, virtual = curves
    hours = hours_axis(len(measured))
    axes.plot(hours, measured, **(MEASURED_FINE if unit == Q_AXIS else MEASURED))
    axes.plot(hours, virtual, label="lstm", **MODEL_STYLES["lstm"])
    axes.axvline(fits[0].steps / STEPS_PER_HOUR, color=_TRAINING_COLOUR, linestyle=":", label="end of training")
    axes.set(title=title, xlabel="Hours", ylabel=unit)


def _title(site: Site) -> str:
    return f"{site.lstm_case}\n{site.stratum}"
