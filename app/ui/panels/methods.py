"""All methods side by side, and what the headline's interval is made of."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox

from app.core.analysis import Analysis
from app.core.report import explanations, wording
from app.core.sensors.catalogue import MODELS
from app.core.standards.results import UNCERTAINTY_COVERS
from app.core.units import Units, format_number, format_value, unit_of
from app.ui.panels.editing import SettingsPanel
from app.ui.panels.figure_row import FigureRow
from app.ui.widgets import Rows, Text, tip


class MethodsPanel(SettingsPanel):
    def __init__(self) -> None:
        super().__init__()
        self.measured_heading, self.assisted_heading = Text(role="section"), Text(role="section")
        self.measured, self.assisted = Rows(FigureRow, spacing=6), Rows(FigureRow, spacing=6)
        self.disagreement, self.figures = Text(role="warning"), Text(role="muted")
        self.interval_heading, self.interval = Text(role="section"), Text(role="muted")
        self.best_window = QCheckBox("Also search for the best window")
        self.best_window.setToolTip(tip(explanations.METHODS["best_window"], "The report says that it was searched."))
        self.best_window.clicked.connect(self._search)
        self.fill(
            *(self.measured_heading, self.disagreement, self.measured, self.figures, self.best_window),
            *(self.assisted_heading, self.assisted, self.interval_heading, self.interval),
        )

    def show_analysis(self, analysis: Analysis, units: Units) -> None:
        iso, headline, allowed = analysis.iso, analysis.headline, analysis.verdict.allows_u
        self.measured_heading.setText(f"U from measured flux, {unit_of('u', units).symbol}")
        self.disagreement.say(iso.disagreement if allowed else f"No U-value is given. {analysis.verdict.reasons[0]}")
        methods = iso.methods if allowed else ()
        for row, method in zip(self.measured.take(len(methods)), methods, strict=True):
            u = format_number(method.u, "u", units)
            row.show_figure(
                method.title,
                u if method.u is None else f"{u} ± {format_number(method.uncertainty, 'u', units)}",
                wording.method_standing(method, analysis.iso.checks_of(method)),
                tip(explanations.METHODS[method.name], *(f"{d.label}: {d.text(units)}" for d in method.details))
                + tip(UNCERTAINTY_COVERS if method.u else ""),
            )
        result = iso.basis or iso.average
        figures = [
            ("R as measured", result.r and format_value(result.r, "r", units)),
            ("Conductance", result.conductance and format_value(result.conductance, "u", units)),
            ("Design U", iso.design_u and format_value(iso.design_u, "u", units)),
        ]
        self.figures.say("\n".join(f"{name}: {value}" for name, value in figures if allowed and value))
        self.best_window.setChecked(analysis.settings.best_window)

        estimates = [
            (MODELS[name], run.u)
            for name, run in analysis.runs.items()
            if run.u and run.calibrated.finished and allowed
        ]
        self.assisted_heading.say("Model-assisted, not ISO 9869-1" if estimates else "")
        for row, (model, estimate) in zip(self.assisted.take(len(estimates)), estimates, strict=True):
            interval = wording.interval(estimate, units)
            remark = f"Model alone, 90 %: {interval}" if interval else "It gives no interval."
            row.show_figure(model.title, format_number(estimate.value, "u", units), remark, tip(model.about))
        self.interval_heading.say("What the headline's interval covers" if headline else "")
        self.interval.say("\n".join(wording.uncertainty_lines(headline, units)) if headline else "")

    @Slot(bool)
    def _search(self, wanted: bool) -> None:
        self.change("the search for the best window", best_window=wanted)
