"""The one pipeline: a record and the user's settings in, everything that is shown about a position out."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from app.core.calibration import ASSUMED_NIGHTS, Calibration, find_calibration, night_only
from app.core.continuation import ModelRun, outside_calibrated_range, run_model
from app.core.progress import SILENT, Progress
from app.core.quality.faults import Fault
from app.core.quality.screening import screen, screen_temperatures
from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Mask, Record
from app.core.sensors.catalogue import DEFAULT_MODEL, MODELS
from app.core.sensors.interface import Estimate, State
from app.core.sensors.store import Calibrated, CalibrationStore
from app.core.settings import Settings
from app.core.standards.assessment import IsoAssessment, assess, withheld
from app.core.standards.average import running_u
from app.core.standards.results import MethodResult
from app.core.standards.sums import ratio_over
from app.core.standards.uncertainty import Budget, combined_interval, sensor_budget
from app.core.verdict import Verdict, position_verdict

# Later flux overturns a `move` when, over at least a day, it lies outside the model's interval and this far off.
CONTRADICTION_HOURS, CONTRADICTION_PERCENT = 24, 10.0


@dataclass(frozen=True)
class Headline:
    """The one U-value of a position."""

    u: Estimate  # the 90 % interval covers the method or the model, and the sensors
    method: str  # what it rests on, in words
    model_assisted: bool
    provisional: bool
    model_u: Estimate | None = None  # the model's interval alone
    sensors: Budget | None = None  # the sensors' errors alone


@dataclass(frozen=True, eq=False)
class Analysis:
    settings: Settings
    as_read: Record
    record: Record  # with the edits applied and the faulty steps blanked
    faults: tuple[Fault, ...]
    verdict: Verdict
    headline: Headline | None
    calibration: Calibration
    iso: IsoAssessment  # on measured flux only
    running_u: Floats  # likewise
    runs: dict[str, ModelRun]  # by model; the default model is among them once there is a day of flux
    outside_range: Mask  # virtual steps in weather that the calibration did not see
    notes: tuple[str, ...]

    @property
    def run(self) -> ModelRun | None:
        """Of the chosen model, if it has been calibrated."""
        return self.runs.get(self.settings.model)

    @property
    def continues(self) -> bool:
        """Whether there is a virtual flux that means anything."""
        return self.run is not None and self.verdict.allows_u and self.calibration.verdict.allows_u

    @property
    def virtual(self) -> Mask:
        """The steps that count as virtual hours: a meaningful virtual flux, and none measured."""
        if not (self.run and self.continues):
            return np.zeros(len(self.record), dtype=bool)
        return np.isfinite(self.run.q) & ~self.record.measured

    @property
    def first_plotted(self) -> int:
        """Probes can be up for weeks before a plate comes. A day of that is enough to show."""
        return max(int(np.isfinite(self.as_read.q).argmax()) - STEPS_PER_DAY, 0)

    @property
    def untrained(self) -> tuple[str, ...]:
        """The slow models that are wanted, and could be calibrated now."""
        return tuple(name for name in self.settings.models if name not in self.runs and self.calibration.hours_in)


def analyse(
    record: Record,
    settings: Settings | None = None,
    progress: Progress = SILENT,
    store: CalibrationStore | None = None,
    train: Collection[str] = tuple(MODELS),
) -> Analysis:
    """Calibrations found in `store` are not made again. A slow model that is not there is trained only if named in
    `train`, and meanwhile gives whole Analysis objects to `progress.on_preview`."""
    settings, store = settings or Settings(), store or CalibrationStore()
    element = settings.element
    night = night_only(record, element)
    screened = screen(record, settings.edits, night)
    temperatures = screen_temperatures(record.without_flux(), settings.edits)
    iso = assess(screened.record, element, settings.best_window)
    visits = tuple(visit.comparable_with(record.start) for visit in settings.return_visits)
    calibration = find_calibration(record, replace(settings, return_visits=visits), store, progress)

    def run(calibrated: Calibrated) -> ModelRun:
        return run_model(calibrated, calibration, temperatures, screened.record, element)

    runs = {}
    if calibration.can_fit:
        runs[DEFAULT_MODEL] = run(store.calibrate(DEFAULT_MODEL, calibration.record, settings.seed, SILENT))
    compared = screened.record if night is None else screened.record.with_flux_only(night)
    contradiction = _contradiction(runs.get(DEFAULT_MODEL), compared)
    verdict = position_verdict(screened, iso, calibration.verdict, contradiction)
    if not verdict.allows_u:
        iso = withheld(iso, "The verdict allows no U-value.")
    outside = outside_calibrated_range(temperatures, calibration)
    analysis = Analysis(
        settings,
        record,
        screened.record,
        screened.faults,
        verdict,
        _headline(verdict, iso, calibration, None if contradiction else runs.get(DEFAULT_MODEL), settings),
        calibration,
        iso,
        running_u(screened.record, element) if verdict.allows_u else np.full(len(record), np.nan),
        runs,
        outside,
        _notes(screened.record, settings, calibration, iso, runs.get(DEFAULT_MODEL), outside, contradiction),
    )

    def with_run(calibrated: Calibrated) -> Analysis:
        return replace(analysis, runs=analysis.runs | {calibrated.model: run(calibrated)})

    for name in settings.models:
        if name in runs or not calibration.hours_in:
            continue
        if MODELS[name].slow and name not in train and not store.find(name, calibration.record, settings.seed):
            continue

        def preview(state: State, name: str = name) -> None:
            if progress.on_preview:
                progress.on_preview(with_run(Calibrated(name, "", state, 0.0)))

        training = replace(progress, on_preview=preview if progress.on_preview else None)
        analysis = with_run(store.calibrate(name, calibration.record, settings.seed, training))
    return analysis


def same_calibration(one: Analysis, other: Analysis) -> bool:
    """Whether a model calibrated for one serves the other."""
    first, second = (analysis.runs.get(DEFAULT_MODEL) for analysis in (one, other))
    return bool(first and second and first.calibrated.key == second.calibrated.key)


def with_unfinished_runs(analysis: Analysis, preview: Analysis) -> Analysis:
    """The models still training in `preview`, laid over a later analysis of the same calibration."""
    growth = len(analysis.record) - len(preview.record)
    if growth < 0 or not same_calibration(analysis, preview):
        return analysis

    def padded(run: ModelRun) -> ModelRun:
        curves = (np.append(curve, np.full(growth, np.nan)) for curve in (run.q, run.q_low, run.q_high, run.running_u))
        return replace(run, q=next(curves), q_low=next(curves), q_high=next(curves), running_u=next(curves))

    unfinished = {name: padded(run) for name, run in preview.runs.items() if name in analysis.untrained}
    return replace(analysis, runs=analysis.runs | unfinished)


def _contradiction(run: ModelRun | None, measured: Record) -> str:
    if not (run and run.comparison and run.continuation and run.comparison.hours >= CONTRADICTION_HOURS):
        return ""
    steps = np.flatnonzero(measured.measured & np.isfinite(run.q))
    if run.u and ratio_over(replace(measured, q=run.q), steps) > 0 and np.isnan(ratio_over(measured, steps)):
        return (
            f"Over the {run.comparison.hours:.0f} h measured after the calibration the flux runs against ΔT, and the "
            "virtual flux does not. If the plate was turned over, exclude those hours."
        )
    error, u = run.comparison.u_error_percent, run.continuation.u
    half_width = 100 * (u.high / u.value - 1) if u and u.high else 0
    if error is None or abs(error) <= max(half_width, CONTRADICTION_PERCENT):
        return ""
    return (
        f"The virtual flux is {abs(error):.0f} % {'above' if error > 0 else 'below'} the {run.comparison.hours:.0f} h "
        "measured after the calibration, which is more than its interval allows."
    )


def _headline(
    verdict: Verdict, iso: IsoAssessment, calibration: Calibration, run: ModelRun | None, settings: Settings
) -> Headline | None:
    if not verdict.allows_u:
        return None
    if iso.basis or not (run and run.u and run.u.low is not None and run.u.high is not None):
        return _measured_headline(iso.basis or iso.average, iso)
    seen = calibration.record
    ratio = run.calibrated.state["steady_ratio"].item()
    sensors = sensor_budget(seen, settings.element, np.flatnonzero(seen.measured), ratio)
    u = Estimate(run.u.value, *combined_interval(run.u.value, run.u.low, run.u.high, sensors))
    return Headline(u, MODELS[DEFAULT_MODEL].title, True, verdict.name == "wait", run.u, sensors)


def _measured_headline(method: MethodResult, iso: IsoAssessment) -> Headline | None:
    if method.u is None or method.uncertainty is None:
        return None
    u = Estimate(method.u, max(method.u - method.uncertainty, 0), method.u + method.uncertainty)
    return Headline(u, method.title, False, not iso.passed, sensors=iso.sensor_budget)


def _notes(
    record: Record,
    settings: Settings,
    calibration: Calibration,
    iso: IsoAssessment,
    run: ModelRun | None,
    outside: Mask,
    contradiction: str,
) -> tuple[str, ...]:
    hours_outside = int(outside.sum()) / STEPS_PER_HOUR
    notes = [
        f"{record.temperatures.capitalize()} temperatures.",
        *record.notes,
        *(f"In the calibration: {note}" for note in calibration.record.notes if note not in record.notes),
        *iso.notes,
        ASSUMED_NIGHTS if settings.element.is_light and settings.element.nights(record) is None else "",
        iso.disagreement,
        run.continuation.reason if run and run.continuation else "",
        f"For {hours_outside:.1f} h the temperatures were outside the calibrated range." if hours_outside else "",
        contradiction,
    ]
    return tuple(note for note in notes if note)
