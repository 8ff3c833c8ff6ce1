"""How often each fault is caught when it is put into clean records, and how often clean records raise an alarm."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from app.core.progress import SILENT, Progress
from app.core.quality.edits import FaultKind
from app.core.quality.gradient import low_gradient_reason
from app.core.quality.screening import Screened, screen
from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Record
from app.core.simulation.cases import simulate_case
from app.core.simulation.signals import lagged

HOUR = STEPS_PER_HOUR
WINDOW = 48 * HOUR
WINDOW_EVERY = 17 * HOUR  # so that windows start at every hour of the day
Spoil = Callable[[Record, np.random.Generator], Record]


def _changed(record: Record, channel: str, steps: slice, values: Floats | float) -> Record:
    spoilt = getattr(record, channel).copy()
    spoilt[steps] = values + 0 * spoilt[steps]  # gaps stay gaps
    return replace(record, **{channel: spoilt})


def falls(hour: float, share: float = 0.05, until: float | None = None) -> Spoil:
    """The plate keeps `share` of its flux, and picks up draughts."""
    steps = slice(round(hour * HOUR), None if until is None else round(until * HOUR))

    def spoil(record: Record, rng: np.random.Generator) -> Record:
        left = share * record.q[steps]
        return _changed(record, "q", steps, left + rng.normal(0, 0.2, len(left)))

    return spoil


def falls_to_the_floor(record: Record, rng: np.random.Generator) -> Record:
    """From hour 30 the plate measures the heat that a floor stores and gives back."""
    room = pd.Series(record.t_in - np.nanmean(record.t_in)).ffill().bfill().to_numpy()
    floor = 4 * (room - lagged(room, 2 * HOUR)) + rng.normal(0, 0.2, len(room))
    return _changed(record, "q", slice(30 * HOUR, None), floor[30 * HOUR :])


def plate_settles(record: Record, rng: np.random.Generator) -> Record:
    return replace(record, q=record.q + 30 * np.exp(-np.arange(len(record)) / 1.5))


def probes_on_the_table(record: Record, rng: np.random.Generator) -> Record:
    return _changed(record, "t_out", slice(HOUR), record.t_in[:HOUR] + rng.normal(0, 0.3, HOUR))


def sticks(channel: str) -> Spoil:
    return lambda record, rng: _changed(record, channel, slice(30 * HOUR, None), getattr(record, channel)[30 * HOUR])


def spikes(channel: str, height: float) -> Spoil:
    def spoil(record: Record, rng: np.random.Generator) -> Record:
        step = int(rng.integers(3 * HOUR, len(record) - 3 * HOUR))
        leap = getattr(record, channel)[step] + rng.choice([-height, height])
        return _changed(record, channel, slice(step, step + 1), leap)

    return spoil


def sun_on(channel: str, peak: float) -> Spoil:
    """From 11:00 to 15:00 each day."""

    def spoil(record: Record, rng: np.random.Generator) -> Record:
        hour = np.asarray(record.times.hour + record.times.minute / 60)
        sun = peak * np.sin(np.pi * np.clip((hour - 11) / 4, 0, 1))
        return _changed(record, channel, slice(None), getattr(record, channel) + sun)

    return spoil


@dataclass(frozen=True)
class Trial:
    name: str
    kinds: tuple[FaultKind, ...]  # any of these counts as caught
    spoil: Spoil


TRIALS = (
    Trial("Plate falls at hour 30", ("fallen_plate",), falls(30)),
    Trial("Plate falls at hour 3", ("fallen_plate",), falls(3)),
    Trial("Plate falls at hour 44", ("fallen_plate",), falls(44)),
    Trial("Plate never on the wall", ("fallen_plate",), falls(0, share=0)),
    Trial("Plate off from hour 20 to 32", ("fallen_plate",), falls(20, until=32)),
    Trial("Plate comes loose at hour 30 and keeps 30 %", ("fallen_plate",), falls(30, share=0.3)),
    Trial("Plate lies on the floor from hour 30", ("fallen_plate",), falls_to_the_floor),
    Trial("Plate reversed", ("reversed",), lambda r, rng: replace(r, q=-r.q)),
    Trial("Probes swapped", ("reversed",), lambda r, rng: replace(r, t_in=r.t_out, t_out=r.t_in)),
    Trial("µV taken as W/m², at 60 µV per W/m²", ("wrong_unit",), lambda r, rng: replace(r, q=60 * r.q)),
    Trial("mV taken as W/m², likewise", ("wrong_unit", "fallen_plate"), lambda r, rng: replace(r, q=0.06 * r.q)),
    Trial(
        "°F taken as °C", ("wrong_unit",), lambda r, rng: replace(r, t_in=1.8 * r.t_in + 32, t_out=1.8 * r.t_out + 32)
    ),
    Trial("Plate settles from 30 W/m² off", ("set_up",), plate_settles),
    Trial("Probes side by side for the first hour", ("set_up",), probes_on_the_table),
    Trial("Indoor probe sticks at hour 30", ("stuck",), sticks("t_in")),
    Trial("Outdoor probe sticks at hour 30", ("stuck",), sticks("t_out")),
    Trial("Flux sticks at hour 30", ("stuck", "fallen_plate"), sticks("q")),
    Trial("Flux spike of 50 W/m²", ("spike",), spikes("q", 50)),
    Trial("Outdoor spike of 15 K", ("spike",), spikes("t_out", 15)),
    Trial("Sun on the plate, 100 W/m²", ("sun_on_plate",), sun_on("q", 100)),
    Trial("Sun on the outdoor probe, 12 K", ("heat_on_probe",), sun_on("t_out", 12)),
)


def run(
    records: Sequence[Record] | None = None, cases: int = 300, seed: int = 10_000, progress: Progress = SILENT
) -> pd.DataFrame:
    """One row a trial, on 48 h windows of clean `records`, or of as many simulated `cases`. Rates are shares of 1.

    `detected` is how often the fault that was put in is found; `false_alarms`, how often the same kind of fault is
    found in the windows as they stand. The last row's false alarms are the windows that would give `fix`.
    """
    source = "simulated" if records is None else "measured"
    if records is None:
        records = [simulate_case(seed + case, WINDOW / STEPS_PER_DAY).record for case in range(cases)]
    windows = list(_windows(records))
    clean = [screen(window) for window in windows]
    rng, rates = np.random.default_rng(seed), []
    for done, trial in enumerate(TRIALS):
        progress.report(done / len(TRIALS), trial.name)
        spoilt = [screen(trial.spoil(window, rng)) for window in windows]
        rates.append((trial.name, _share_with(spoilt, trial.kinds), _share_with(clean, trial.kinds)))
    to_fix = pd.Series([bool(screened.hard_faults or screened.polarity) for screened in clean]).mean()
    rates.append(("Any fault that gives fix", np.nan, to_fix))
    return pd.DataFrame(rates, columns=["fault", "detected", "false_alarms"]).assign(windows=len(windows), data=source)


def _windows(records: Sequence[Record]) -> Iterator[Record]:
    for record in records:
        for first in range(0, len(record) - WINDOW + 1, WINDOW_EVERY):
            window = record[first : first + WINDOW]
            if window.measured.any() and low_gradient_reason(window.delta_t) is None:
                yield window


def _share_with(results: list[Screened], kinds: tuple[FaultKind, ...]) -> float:
    return pd.Series([any(fault.kind in kinds for fault in screened.faults) for screened in results]).mean()
