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
    design: str
    outside_range: str
    overlays: tuple[str, ...]


_LIGHT = PlotColours(
    measured="#0065a8",
    virtual="#d96a00",
    t_in="#b83a5a",
    t_out="#2b8fd0",
    design="#00866a",
    outside_range="#7a5cc7",
    overlays=("#00866a", "#7a5cc7", "#c2619b", "#333a45", "#8a7a00", "#b3261e"),
)
_DARK = PlotColours(
    measured="#56b4e9",
    virtual="#f5a53c",
    t_in="#f0808f",
    t_out="#56b4e9",
    design="#3cc9a0",
    outside_range="#b7a2f5",
    overlays=("#3cc9a0", "#b7a2f5", "#e39ac4", "#e6e9ee", "#e3dc5a", "#ff8577"),
)


def plot_colours(theme: Theme) -> PlotColours:
    return _DARK if theme.dark else _LIGHT


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
