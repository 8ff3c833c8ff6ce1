"""The three charts of a position, from its analysis."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QColor

from app.core.analysis import Analysis
from app.core.calibration import night_only
from app.core.quality.edits import Channel
from app.core.quality.faults import READINGS, Fault
from app.core.record import MIN_GRADIENT_K, SIMULATED_NOTE, STEP, STEPS_PER_DAY, Floats, Span, runs
from app.core.sensors.catalogue import MODELS
from app.core.standards.element import DESIGN_BANDS
from app.core.standards.results import TOLERANCE_PERCENT
from app.core.units import Quantity, Units, format_number, from_si, unit_of
from app.ui.plots.chart import DASHED, SOLID, Chart, Curve, Dashes, Mark, Zone
from app.ui.plots.colours import PlotColours, plot_colours, translucent
from app.ui.theme import Theme

OVERLAY_DASHES: tuple[Dashes, ...] = ((2, 3), (9, 3, 2, 3), (12, 5), (6, 3, 2, 3, 2, 3))
OUTSIDE_RANGE = "Outside the calibrated range: it held no such temperatures, so the virtual flux is less sure."


@dataclass(frozen=True, eq=False)
class Content:
    analysis: Analysis
    theme: Theme
    units: Units

    @property
    def colours(self) -> PlotColours:
        return plot_colours(self.theme)

    def temperatures(self, each_side: bool) -> Chart:
        record, edits = self.analysis.record, self.analysis.settings.edits
        as_read = self.analysis.as_read.delta_t * (-1 if edits.swap_probes else 1)
        curves = [self._curve("ΔT", record.delta_t, "delta_t", self.theme.text)]
        title = f"ΔT, {record.temperatures} to {record.temperatures}"
        if SIMULATED_NOTE in record.notes:  # said in the plot, so that a saved picture says it too
            title += " (simulated data)"
        unit, gradient = unit_of("delta_t", self.units), from_si(MIN_GRADIENT_K, "delta_t", self.units)
        if each_side:
            degrees = unit_of("temperature", self.units).symbol
            curves.append(self._curve(f"Indoor, {degrees}", record.t_in, "temperature", self.colours.t_in))
            curves.append(self._curve(f"Outdoor, {degrees}", record.t_out, "temperature", self.colours.t_out))
        curves.append(self._cut(as_read, record.delta_t, "delta_t"))
        mild = Zone(f"Within ±{gradient:.2g} {unit.symbol}", -gradient, gradient, translucent(self.theme.muted, 0.16))
        marks = self._problems(("t_in", "t_out", "all"))
        return Chart(title, unit, _with_values(curves), (mild,), marks, always_shown=(0, gradient))

    def flux(self) -> Chart:
        analysis = self.analysis
        as_read = analysis.as_read.q * (-1 if analysis.settings.edits.reverse_flux else 1)
        curves = [
            self._curve("Measured", analysis.record.q, "q", self.colours.measured),
            *self._virtual_flux(),
            self._cut(as_read, analysis.record.q, "q"),
        ]
        shade, flag = translucent(self.colours.measured, 0.1), QColor(self.colours.outside_range)
        marks = (
            *(
                Mark("Calibration", *self._steps(span), shade=shade)
                for span in analysis.calibration.spans
                if span.hours
            ),
            *(
                Mark("Outside calibrated range", first, stop, OUTSIDE_RANGE, flag=flag, flag_below=True)
                for first, stop in (runs(analysis.outside_range) if analysis.run else ())
            ),
            *self._problems(READINGS),
        )
        shown = _with_values(curves)
        message = "" if shown else "No heat flux has been measured here yet."
        # With zero on the axis, the cut readings of a fallen plate are in sight.
        return Chart("Heat flux q", unit_of("q", self.units), shown, marks=marks, always_shown=(0,), message=message)

    def running_u(self) -> Chart:
        analysis, colours = self.analysis, self.colours
        chart = Chart(
            "Running U, nights only" if analysis.settings.element.is_light else "Running U", unit_of("u", self.units)
        )
        if not analysis.verdict.allows_u:
            return replace(chart, message=f"No U-value. {analysis.verdict.reasons[0]}")
        measured = self._held_by_day(analysis.running_u, analysis.record.q)
        curves = [self._curve("Measured", measured, "u", colours.measured)]
        if run := analysis.run:
            continued = self._held_by_day(run.running_u, run.q)
            curves.append(self._curve("Continued (virtual)", continued, "u", colours.virtual, DASHED))
        if (corrected := analysis.iso.storage.running) is not None:
            curves.append(replace(self._curve("Storage-corrected", corrected, "u", self.theme.text), width=1))
        if not (shown := _with_values(curves)):
            return replace(chart, message=f"No U-value yet. {analysis.iso.average.reason}")
        zones = (*self._corridor(curves[0].values), *self._design())
        return replace(chart, curves=shown, zones=zones, limits=_settled_range(shown, zones))

    def _held_by_day(self, running: Floats, q: Floats) -> Floats:
        """A night-only U stands still by day. Broken off each morning, the measured curve would look dashed."""
        night = night_only(self.analysis.record, self.analysis.settings.element)
        if night is None:
            return running
        latest_night_step = np.maximum.accumulate(np.where(night, np.arange(len(night)), 0))
        return np.where(np.isfinite(q), running[latest_night_step], np.nan)

    def _virtual_flux(self) -> list[Curve]:
        analysis, chosen = self.analysis, self.analysis.settings.model
        trusted = analysis.verdict.allows_u and analysis.calibration.verdict.allows_u
        curves = []
        if run := analysis.run:
            band = from_si(run.q_low, "q", self.units), from_si(run.q_high, "q", self.units)
            has_band = bool(np.isfinite(run.q_low).any())
            label = ("Virtual, 90 % band" if has_band else f"Virtual: {MODELS[chosen].title}") + (
                "" if trusted else " (no U)"
            )
            curve = self._curve(label, run.q, "q", self.colours.virtual if trusted else self.theme.disabled, DASHED)
            curves.append(replace(curve, band=band if has_band else None))
        # Styled by its place in the catalogue, so that a model keeps its look when another is switched on.
        for place, name in enumerate(name for name in MODELS if name != chosen):
            if name in analysis.settings.overlays and name in analysis.runs:
                colour = self.colours.overlays[place % len(self.colours.overlays)] if trusted else self.theme.disabled
                dashes = OVERLAY_DASHES[place % len(OVERLAY_DASHES)]
                curves.append(self._curve(MODELS[name].title, analysis.runs[name].q, "q", colour, dashes))
        return curves

    def _corridor(self, measured: Floats) -> list[Zone]:
        share, shade = TOLERANCE_PERCENT / 100, translucent(self.colours.measured, 0.16)
        return [
            Zone(f"±{TOLERANCE_PERCENT:g} % of last measured", last * (1 - share), last * (1 + share), shade)
            for last in measured[np.isfinite(measured)][-1:].tolist()
        ]

    def _design(self) -> list[Zone]:
        if (design_u := self.analysis.iso.design_u) is None:
            return []
        u, shade = from_si(design_u, "u", self.units), translucent(self.colours.design, 0.08)
        bands = ", ".join(f"±{100 * share:g} %" for share in DESIGN_BANDS)
        label = f"Design {format_number(design_u, 'u', self.units)}, {bands}"
        return [
            *(Zone(label, u * (1 - share), u * (1 + share), shade) for share in DESIGN_BANDS),
            Zone(label, u, u, QColor(self.colours.design)),
        ]

    def _problems(self, channels: Iterable[Channel]) -> tuple[Mark, ...]:
        grey = self.theme.muted
        excluded = (
            Mark(
                "Excluded",
                *self._steps(exclusion.span),
                f"Excluded ({READINGS[exclusion.channel]}): {exclusion.reason or 'no reason was given.'}",
                translucent(grey, 0.16),
                QColor(grey),
            )
            for exclusion in self.analysis.settings.edits.exclusions
            if exclusion.channel in channels
        )
        return (*excluded, *(self._fault(fault) for fault in self.analysis.faults if fault.channel in channels))

    def _fault(self, fault: Fault) -> Mark:
        dismissed = fault.status == "dismissed"
        return Mark(
            "Dismissed" if dismissed else "Fault",
            *self._steps(fault.span),
            f"{fault.title}. {fault.message}",
            translucent(self.theme.fix, 0.1) if fault.cut else None,
            translucent(self.theme.fix, 0.35 if dismissed else 1),
            fault=fault,
        )

    def _steps(self, span: Span) -> tuple[float, float]:
        start = self.analysis.record.start
        span = span.comparable_with(start)
        return (span.start - start) / STEP, (span.end - start) / STEP

    def _curve(self, label: str, values: Floats, quantity: Quantity, colour: str, dashes: Dashes = SOLID) -> Curve:
        return Curve(label, from_si(values, quantity, self.units), QColor(colour), dashes)

    def _cut(self, as_read: Floats, kept: Floats, quantity: Quantity) -> Curve:
        curve = self._curve("Cut", np.where(np.isfinite(kept), np.nan, as_read), quantity, self.theme.disabled)
        return replace(curve, width=1, background=True)


def _with_values(curves: list[Curve]) -> tuple[Curve, ...]:
    return tuple(curve for curve in curves if np.isfinite(curve.values).any())


def _settled_range(curves: tuple[Curve, ...], zones: tuple[Zone, ...]) -> tuple[float, float]:
    """A running U swings wildly while its sums are small, so up to its first day may go off the scale."""
    settled = [np.array([zone.low, zone.high]) for zone in zones]
    for curve in curves:
        values = curve.values[np.isfinite(curve.values)]
        settled.append(values if curve.dashes else values[min(STEPS_PER_DAY, len(values) // 2) :])
    # Percentiles, because a sum of ΔT that passes near zero throws the curve far off at any time.
    low = min(float(np.percentile(values, 1)) for values in settled)
    high = max(float(np.percentile(values, 99)) for values in settled)
    margin = 0.1 * max(high - low, abs(high) / 2)
    return max(low - margin, min(low, 0)), high + margin
