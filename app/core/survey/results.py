"""The analysis of each position, kept with what made it, so that it is made again only when something changed."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata

import pandas as pd

from app.core import paths
from app.core.analysis import Analysis, analyse
from app.core.errors import InputError
from app.core.progress import SILENT, Progress
from app.core.record import STEP
from app.core.report.wording import u_with_interval
from app.core.sensors.store import CalibrationStore
from app.core.survey.encoding import digest
from app.core.survey.model import Survey, clock_time
from app.core.survey.records import position_record, settings_of
from app.core.units import Units

_SOFTWARE = ("fluxhop", "numpy", "pandas", "scipy", "torch")


@dataclass(frozen=True)
class Versions:
    software: dict[str, str]  # by package
    weights: dict[str, str]  # the SHA-256 of each set of pretrained weights


@dataclass(frozen=True, eq=False)
class PositionResult:
    analysis: Analysis | None
    problem: str  # why there is no analysis, and what to do
    inputs: str  # a digest of all that it was made from
    versions: Versions
    made_at: pd.Timestamp  # on this computer's clock


Results = Mapping[str, PositionResult]  # by the position's id


@cache
def current_versions() -> Versions:
    manifest = json.loads((paths.MODELS / "manifest.json").read_text(encoding="utf-8"))
    weights = {name: entry["sha256"] for name, entry in manifest.items()}
    return Versions({name: metadata.version(name) for name in _SOFTWARE}, weights)


def inputs_digest(survey: Survey, position: str) -> str:
    held, placements = survey.position(position), survey.placements_of(position)
    plates = [survey.instrument(placement.plate) for placement in placements]
    channels = (*held.probes, *(channel for plate in plates for channel in plate.flux))
    return digest(
        [
            (survey.simulated, held.temperatures, held.since, held.until, settings_of(survey, position), placements),
            [(plate.name, plate.sensitivity, plate.flux) for plate in plates],
            [(channel, survey.logger(channel.logger).fingerprint) for channel in channels],
        ]
    )


def is_current(survey: Survey, position: str, result: PositionResult | None) -> bool:
    """Whether it was made from what the survey now holds. Another release's result is current too."""
    return result is not None and result.inputs == inputs_digest(survey, position)


def stale_positions(survey: Survey, results: Results) -> list[str]:
    return [p.id for p in survey.positions if not is_current(survey, p.id, results.get(p.id))]


def analyse_position(
    survey: Survey,
    position: str,
    store: CalibrationStore | None = None,
    progress: Progress = SILENT,
    train: Collection[str] = (),
) -> PositionResult:
    """A slow model that is not in `store` is trained only if named in `train`."""
    analysis, problem = None, ""
    try:
        analysis = analyse(position_record(survey, position), settings_of(survey, position), progress, store, train)
    except InputError as error:
        problem = str(error)
    made_at = pd.Timestamp.now().floor("s")
    return PositionResult(analysis, problem, inputs_digest(survey, position), current_versions(), made_at)


def analyse_survey(
    survey: Survey,
    results: Results | None = None,
    store: CalibrationStore | None = None,
    progress: Progress = SILENT,
    train: Collection[str] = (),
    again: bool = False,
) -> dict[str, PositionResult]:
    """A result for every position. Those in `results` that are current are kept, unless `again`."""
    results = results or {}
    store = store or store_of(results)
    made = {}
    for number, position in enumerate(survey.positions):
        old = results.get(position.id)
        if old and not again and is_current(survey, position.id, old) and not _lacks(old, train):
            made[position.id] = old
            continue

        def on_step(share: float, activity: str, number: int = number, name: str = position.name) -> None:
            progress.on_step((number + share) / len(survey.positions), f"{name}: {activity}")

        part = replace(progress, on_step=on_step, on_preview=None)
        part.report(0, "Reading")
        made[position.id] = analyse_position(survey, position.id, store, part, train)
    return made


def store_of(results: Results) -> CalibrationStore:
    """Their calibrated models. One from another release or other weights would predict wrongly, and is left out."""
    now = current_versions()
    return CalibrationStore(
        run.calibrated
        for result in results.values()
        if result.analysis
        and (result.versions.weights, result.versions.software.get("fluxhop")) == (now.weights, now.software["fluxhop"])
        for run in result.analysis.runs.values()
    )


def replay(result: PositionResult, until: pd.Timestamp, store: CalibrationStore | None = None) -> Analysis | None:
    """The analysis of the readings up to then, with today's settings. None before the first reading."""
    if result.analysis is None:
        return None
    record = result.analysis.as_read
    steps = (clock_time(until) - clock_time(record.start)) // STEP
    if steps >= len(record):
        return result.analysis
    return analyse(record[:steps], result.analysis.settings, store=store, train=()) if steps > 0 else None


def changes(old: PositionResult | None, new: PositionResult, units: Units = "si") -> list[str]:
    """What analysing again changed, a sentence each. Empty where nothing did."""
    if old is None:
        return []
    before, after = _facts(old, units), _facts(new, units)
    found = [f"{what}: was {before[what]}, now {after[what]}." for what in after if before[what] != after[what]]
    if found and old.inputs != new.inputs:
        found.append("The readings or the settings have changed.")
    if found and old.versions.weights != new.versions.weights:
        found.append("The pretrained weights have changed.")
    return found


def _facts(result: PositionResult, units: Units) -> dict[str, str]:
    analysis = result.analysis
    headline, calibration = analysis and analysis.headline, analysis and analysis.calibration
    return {
        "Verdict": f"“{analysis.verdict.title}”" if analysis else "none",
        "U": u_with_interval(headline.u, units) if headline else "none",
        "Method": f"“{headline.method}”" if headline else "none",
        "Calibration": f"{calibration.hours:.0f} h from {calibration.start:%Y-%m-%d %H:%M}" if calibration else "none",
        "Faults": str(len(analysis.faults)) if analysis else "none",
    }


def _lacks(result: PositionResult, train: Collection[str]) -> bool:
    if not (analysis := result.analysis):
        return False
    return bool(set(analysis.settings.models).intersection(train) - analysis.runs.keys())
