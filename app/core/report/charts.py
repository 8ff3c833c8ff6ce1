"""The plots of one position: which hours were used for what, the temperatures, the flux and the running U."""

from dataclasses import replace

import numpy as np
import pandas as pd
from reportlab.graphics.shapes import Drawing
from reportlab.lib.colors import HexColor

from app.core.analysis import Analysis
from app.core.calibration import night_only
from app.core.quality.edits import Edits
from app.core.quality.review import Review
from app.core.record import MIN_GRADIENT_K, STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Mask, Record
from app.core.report.plotting import Band, Bar, Chart, Curve, Panel, Pen
from app.core.report.style import ALERT, MEASURED, MUTED, PALE, VIRTUAL, VIRTUAL_BAND
from app.core.standards.results import TOLERANCE_PERCENT
from app.core.units import Quantity, Units, format_value, from_si, unit_of

WIDTH = 493
ABOUT = (
    "Solid lines are measured; dashed ones are computed. Heat flux is positive out of the room. "
    "Extrapolated hours are virtual ones in warmer or colder conditions than the calibration saw."
)
MEASURED_PEN, VIRTUAL_PEN = Pen(MEASURED), Pen(VIRTUAL, 0.8, (2.8, 1.7))
LEFT_OUT_PEN = Pen(ALERT, 0.7, (0.6, 1.4))
SECOND = HexColor("#3f8fb5")
SHADE = HexColor("#e2e7ed")


def position_chart(analysis: Analysis, units: Units = "si") -> Drawing:
    left_out = left_out_readings(analysis)
    panels = [
        _in_units(_temperatures(analysis.record, left_out), "temperature", units),
        _in_units(_gradient(analysis.record, units), "delta_t", units),
        _in_units(_flux(analysis, left_out), "q", units),
    ]
    if running := _running_u(analysis):
        panels.append(_in_units(running, "u", units))
    return Chart(analysis.record, analysis.first_plotted, WIDTH, _timeline(analysis, left_out), panels).drawing


def left_out_readings(analysis: Analysis) -> Record:
    """The readings that were cut or excluded, and no others, turned the same way as those that were kept."""
    edits, kept = analysis.settings.edits, analysis.record
    read = Review(analysis.as_read, Edits(reverse_flux=edits.reverse_flux, swap_probes=edits.swap_probes)).record
    t_in, t_out, q = (
        np.where(np.isnan(getattr(kept, name)), getattr(read, name), np.nan) for name in ("t_in", "t_out", "q")
    )
    return replace(read, t_in=t_in, t_out=t_out, q=q)


def _timeline(analysis: Analysis, left_out: Record) -> list[Bar]:
    record, run, virtual = analysis.record, analysis.run, analysis.virtual
    result = analysis.iso.basis or analysis.iso.average
    in_result = record.within([result.span] if result.span and analysis.verdict.allows_u else [])
    calibrated = np.pad(analysis.calibration.record.measured, (0, len(record) - len(analysis.calibration.record)))
    cut = np.isfinite(left_out.t_in) | np.isfinite(left_out.t_out) | np.isfinite(left_out.q)
    bars = [
        _bar("Measured", record.measured, MEASURED),
        _bar("ISO analysis", in_result & analysis.settings.element.usable_steps(record), MUTED, hours=result.hours),
        _bar("Calibration", calibrated & bool(run), MUTED),
        _bar("Virtual", virtual, VIRTUAL_BAND, VIRTUAL_PEN),
        _bar("Extrapolated", virtual & analysis.outside_range, VIRTUAL),
        _bar("Left out", cut, PALE, LEFT_OUT_PEN),
    ]
    return [bars[0], *(bar for bar in bars[1:] if bar.steps.any())]


def _bar(label: str, steps: Mask, fill: HexColor, outline: Pen | None = None, hours: float | None = None) -> Bar:
    hours = int(steps.sum()) / STEPS_PER_HOUR if hours is None else hours
    return Bar(label, steps, f"{hours:.{1 if 0 < hours < 10 else 0}f} h", fill, outline)


def _temperatures(record: Record, left_out: Record) -> Panel:
    curves = [
        Curve("Indoor", record.t_in, MEASURED_PEN),
        Curve("Outdoor", record.t_out, Pen(SECOND)),
        Curve("Left out", left_out.t_in, LEFT_OUT_PEN),
        Curve("Left out", left_out.t_out, LEFT_OUT_PEN),
    ]
    in_view = _view(np.append(record.t_in, record.t_out), np.append(left_out.t_in, left_out.t_out))
    return Panel(f"{record.temperatures.capitalize()} temperatures", 64, in_view, curves)


def _gradient(record: Record, units: Units) -> Panel:
    limit = np.full(len(record), MIN_GRADIENT_K)
    too_low = Band(f"Under {format_value(MIN_GRADIENT_K, 'delta_t', units)}: too low", -limit, limit, SHADE)
    curve = Curve("Indoor − outdoor", record.delta_t, MEASURED_PEN)
    return Panel("Difference ΔT", 38, np.append(record.delta_t, [0, MIN_GRADIENT_K]), [curve], [too_low])


def _flux(analysis: Analysis, left_out: Record) -> Panel:
    q, run = analysis.record.q, analysis.run
    curves, bands, in_view = [Curve("Measured", q, MEASURED_PEN)], [], [q]
    if run:
        curves.append(Curve("Virtual (model)" if analysis.continues else "Virtual (not usable)", run.q, VIRTUAL_PEN))
        bands.append(Band("Virtual, 90 %", run.q_low, run.q_high, VIRTUAL_BAND))
        in_view += [run.q, run.q_low, run.q_high]
    curves.append(Curve("Left out", left_out.q, LEFT_OUT_PEN))
    return Panel("Heat flux q", 104, _view(np.concatenate(in_view), left_out.q), curves, bands)


def _running_u(analysis: Analysis) -> Panel | None:
    measured, run, iso = analysis.running_u, analysis.run, analysis.iso
    steps = np.flatnonzero(np.isfinite(measured))
    if not len(steps):
        return None
    curves = [Curve("Measured", _held_by_day(measured, analysis), Pen(MEASURED, 0.9))]
    if iso.storage.running is not None:
        curves.append(Curve("Corrected", iso.storage.running, Pen(SECOND)))
    if run:
        curves.append(Curve("With virtual", _held_by_day(run.running_u, analysis), VIRTUAL_PEN))
    last = np.full(len(measured), measured[steps[-1]])
    margin = last * TOLERANCE_PERCENT / 100
    corridor = Band(f"±{TOLERANCE_PERCENT:g} %", last - margin, last + margin, SHADE)
    # The first half day swings widely, and would flatten all that follows.
    settled = steps[min(STEPS_PER_DAY // 2, len(steps) // 2)]
    in_view = [0.85 * last, 1.15 * last, *(curve.values[settled:] for curve in curves)]
    if iso.design_u:
        curves.append(Curve("Design", np.full(len(measured), iso.design_u), Pen(MUTED, 0.6, (7, 2, 1, 2))))
        in_view.append(curves[-1].values)
    return Panel("Running U", 76, np.concatenate(in_view), curves, [corridor])


def _held_by_day(running: Floats, analysis: Analysis) -> Floats:
    """A light element's running U stands still between nights. Drawn with gaps, it would pass for a dashed line."""
    night = night_only(analysis.record, analysis.settings.element)
    if night is None:
        return running
    return np.where(night, running, pd.Series(running).ffill(limit=STEPS_PER_DAY, limit_area="inside"))


def _view(kept: Floats, left_out: Floats) -> Floats:
    """Readings that were left out may widen the scale by half, so that a wild one does not flatten the rest."""
    if np.isnan(kept).all():
        return left_out
    low, high = np.nanmin(kept), np.nanmax(kept)
    return np.append(kept, np.clip(left_out, low - (high - low) / 2, high + (high - low) / 2))


def _in_units(panel: Panel, quantity: Quantity, units: Units) -> Panel:
    def shown(values: Floats) -> Floats:
        return from_si(values, quantity, units)

    return Panel(
        f"{panel.title}, {unit_of(quantity, units).symbol}",
        panel.height,
        shown(panel.in_view),
        [replace(curve, values=shown(curve.values)) for curve in panel.curves],
        [replace(band, low=shown(band.low), high=shown(band.high)) for band in panel.bands],
    )
