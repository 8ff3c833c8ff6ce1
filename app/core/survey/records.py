"""A position's record: its probes' temperatures, with the flux of each plate for as long as it was there."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from app.core.errors import InputError
from app.core.loggers.merging import build_record
from app.core.loggers.roles import cast
from app.core.loggers.sources import NOT_HERE, ROLES, Source
from app.core.loggers.table import read_table
from app.core.loggers.units import MICROVOLTS
from app.core.record import SIMULATED_NOTE, STEP, Floats, Record, Span
from app.core.settings import Settings
from app.core.survey.model import Channel, Instrument, Placement, Position, Survey


def settings_of(survey: Survey, position: str) -> Settings:
    """The position's own, with its element's physics and the time at which a plate first came back."""
    held, placements = survey.position(position), survey.placements_of(position)
    returned_at = placements[1].start if len(placements) > 1 else None
    return replace(held.settings, element=survey.element(held.element).physics, returned_at=returned_at)


def position_sources(survey: Survey, position: str, plate: str | None = None) -> list[Source]:
    """The files of its probes and of one plate, by default its latest, with their roles here chosen."""
    placements = survey.placements_of(position)
    plate = plate or (placements[-1].plate if placements else None)
    return _sources(survey, survey.position(position).probes, survey.instrument(plate) if plate else None)


def position_record(survey: Survey, position: str) -> Record:
    held, placements = survey.position(position), survey.placements_of(position)
    if not held.probes:
        raise InputError("It has no temperatures yet. Import the download of its probes.")
    if not placements:
        raise InputError("No plate has been here yet. Move one here when it comes free.")
    plates = dict.fromkeys(placement.plate for placement in placements)
    record = _spliced({plate: _read(survey, held, plate) for plate in plates}, placements)
    record = record[_steps(record, held.since, held.until)]
    with_readings = np.flatnonzero(np.isfinite([record.t_in, record.t_out, record.q]).any(axis=0))
    if not len(with_readings):
        raise InputError("There are no readings from the time its probes were here. Check that time.")
    if placed := _placement_notes(survey, placements):
        record = record[int(with_readings[0]) : int(with_readings[-1]) + 1]  # the plate's logger also ran elsewhere
    return replace(record, notes=(*([SIMULATED_NOTE] if survey.simulated else []), *record.notes, *placed))


def placement_span(record: Record, placement: Placement) -> Span:
    """The whole steps of the position's record that the placement covers."""
    steps = _steps(record, placement.start, placement.end)
    return record.span(steps.start, steps.stop)


def return_visits(survey: Survey, position: str, record: Record) -> tuple[Span, ...]:
    """When a plate was back on the position, as far as its record has got."""
    spans = (placement_span(record, placement) for placement in survey.placements_of(position)[1:])
    return tuple(span for span in spans if span.hours > 0)


def _steps(record: Record, start: pd.Timestamp | None, end: pd.Timestamp | None) -> slice:
    """Rounded inward: the step in which a plate moves holds the flux of two walls."""
    origin = record.start.tz_localize(None)
    first = 0 if start is None else min(max(-((origin - start) // STEP), 0), len(record))
    stop = len(record) if end is None else min((end - origin) // STEP, len(record))
    return slice(first, max(first, stop))


def _spliced(by_plate: dict[str, Record], placements: Sequence[Placement]) -> Record:
    """The records share their temperatures, and each has the whole flux of one plate."""
    records = list(by_plate.values())
    if len({record.start.tz for record in records}) > 1:
        raise InputError("The files of its plates are in different time zones. Give the site's offset from UTC.")
    start = min(record.start for record in records)
    length = max((record.time_at(len(record)) - start) // STEP for record in records)

    def on_grid(record: Record, values: Floats) -> Floats:
        before = (record.start - start) // STEP
        return np.pad(values, (before, length - before - len(record)), constant_values=np.nan)

    whole = Record(
        start,
        on_grid(records[0], records[0].t_in),
        on_grid(records[0], records[0].t_out),
        np.full(length, np.nan),
        records[0].temperatures,
        tuple(dict.fromkeys(note for record in records for note in record.notes)),
        tuple(dict.fromkeys(event for record in records for event in record.clock_events)),
        max(record.flux_reach for record in records),
    )
    for placement in placements:
        record = by_plate[placement.plate]
        # A slow logger's steps beside a move are interpolated from a reading on the other wall.
        margin = record.flux_reach * STEP
        steps = _steps(whole, placement.start and placement.start + margin, placement.end and placement.end - margin)
        whole.q[steps] = on_grid(record, record.q)[steps]
    return whole


def _read(survey: Survey, position: Position, plate: str) -> Record:
    instrument = survey.instrument(plate)
    if not instrument.flux:
        raise InputError(f"{instrument.name} has no flux column yet. Import its download for this position.")
    sources = position_sources(survey, position.id, plate)
    imported = [
        source for id in _loggers((*position.probes, *instrument.flux)) for source in survey.logger(id).downloads
    ]
    return build_record(_as_imported(imported, sources, position), position.temperatures)


def _as_imported(imported: list[Source], chosen: list[Source], position: Position) -> list[Source]:
    """Roles that were only suggested stay open while the suggestion holds, so that the notes say what it rests on."""
    unsettled = [
        new.choosing(**{role: None for role in ROLES if old.choices.column(role) is None})
        for old, new in zip(imported, chosen, strict=True)
    ]
    if unsettled == chosen:
        return chosen
    for file, wanted in zip(cast(unsettled, list(map(read_table, chosen)), position.temperatures), chosen, strict=True):
        columns = {role: name for role in ROLES if (name := wanted.choices.column(role))}
        if file.questions or columns != {role: channel.name for role, channel in file.channels.items()}:
            return chosen
    return unsettled


def _loggers(channels: Sequence[Channel]) -> list[str]:
    return list(dict.fromkeys(channel.logger for channel in channels))


def _sources(survey: Survey, probes: Sequence[Channel], plate: Instrument | None) -> list[Source]:
    channels, sources = (*probes, *(plate.flux if plate else ())), []
    for logger in _loggers(channels):
        answers: dict[str, str | float | None] = {"sensitivity": None}
        for role in ROLES:
            channel = next((c for c in channels if (c.logger, c.role) == (logger, role)), None)
            answers |= {
                role: channel.column if channel else NOT_HERE,
                f"{role}_unit": channel.unit if channel else None,
            }
        if plate and answers["q_unit"] in MICROVOLTS:
            answers["sensitivity"] = plate.sensitivity
        sources += [source.choosing(**answers) for source in survey.logger(logger).downloads]
    return sources


def _placement_notes(survey: Survey, placements: Sequence[Placement]) -> list[str]:
    return [
        f"The flux is that of {survey.instrument(placement.plate).name}"
        + (f" from {placement.start:%Y-%m-%d %H:%M}" if placement.start else "")
        + (f" until {placement.end:%Y-%m-%d %H:%M}." if placement.end else ".")
        for placement in placements
        if placement.start or placement.end
    ]
