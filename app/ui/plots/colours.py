"""The plots' own colours, after Okabe and Ito's set for colour-blind readers. Line styles tell curves apart as well."""

from dataclasses import dataclass

from PySide6.QtGui import QColor

from app.ui.theme import Theme


@dataclass(frozen=True)
class PlotColours:
    measured: str
    virtual: str
    t_in: str
    t_out: str
    storage: str
    design: str
    outside_range: str
    overlays: tuple[str, ...]


_LIGHT = PlotColours(
    "#0065a8",
    "#d96a00",
    "#b0508a",
    "#00866a",
    "#b0508a",
    "#00866a",
    "#7a5cc7",
    ("#00866a", "#b0508a", "#333a45", "#8f7a00"),
)
_DARK = PlotColours(
    "#56b4e9",
    "#f5a53c",
    "#e39ac4",
    "#3cc9a0",
    "#e39ac4",
    "#3cc9a0",
    "#b7a2f5",
    ("#3cc9a0", "#e39ac4", "#e6e9ee", "#f0e442"),
)


def plot_colours(theme: Theme) -> PlotColours:
    return _DARK if theme.dark else _LIGHT


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
