"""What the benchmark's figures share. They are drawn without pyplot, which would look for a display."""

import io
import math
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from app.core.record import STEPS_PER_HOUR, Floats

WIDTH_IN, COLUMNS, MOST_PLOTS = 10.0, 3, 24
U_AXIS, Q_AXIS = "U, W/(m²·K)", "q, W/m²"
MEASURED: dict[str, Any] = {"color": "#1b1f24", "linewidth": 1.5, "label": "measured"}
MEASURED_FINE: dict[str, Any] = MEASURED | {"linewidth": 0.7}  # for a noisy flux
# Okabe and Ito's colours, and a dash of its own for each model. Only measured flux is drawn solid.
MODEL_STYLES: dict[str, dict[str, Any]] = {
    "ratio": {"color": "#8a8f98", "dashes": (1, 1.2)},
    "tcn-site-only": {"color": "#56b4e9", "dashes": (3, 1.2, 1, 1.2)},
    "tcn": {"color": "#0065a8", "dashes": (3, 1.2)},
    "dynamic": {"color": "#009e73", "dashes": (5, 1.2, 1, 1.2, 1, 1.2)},
    "field": {"color": "#d55e00", "dashes": (6, 1.2)},
    "lstm": {"color": "#c2479b", "dashes": (4, 1.2)},
}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e8eb",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
}


def as_png(draw: Callable[[], Figure], warning: str) -> bytes:
    """The warning is part of the picture, so that it stays with a figure that is copied out of the report."""
    with matplotlib.rc_context(_STYLE):
        figure = draw()
        if warning:
            figure.suptitle(warning, color="#b3261e", fontweight="bold", fontsize=11)
        figure.savefig(picture := io.BytesIO(), format="png", dpi=130)
    return picture.getvalue()


def grid(count: int, columns: int = COLUMNS, height: float = 2.4) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure((WIDTH_IN, 0.9 + rows * height), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def add_legend(figure: Figure) -> None:
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=len(entries), handlelength=3)


def hours_axis(steps: int) -> Floats:
    """The end of each step."""
    return np.arange(1, steps + 1) / STEPS_PER_HOUR


def limit_to_settled(axes: Axes, curves: Sequence[Floats], also: Sequence[float] = ()) -> None:
    """A running ratio starts wildly, and leaps where ΣΔT passes zero. Show where it settles."""
    known = [curve[np.isfinite(curve)] for curve in curves]
    ends = [end for curve in known if len(curve) for end in np.percentile(curve[len(curve) // 5 :], [5, 95])]
    if ends:
        low, high = min(*ends, *also), max(*ends, *also)
        margin = max(0.25 * (high - low), 0.02 * abs(high), 1e-3)
        axes.set_ylim(max(low - margin, 0) if low >= 0 else low - margin, high + margin)
