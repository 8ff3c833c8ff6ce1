"""Every change to a survey, as a function that returns the changed one. What is added comes last in its tuple.

The survey's own words and photos are changed with `dataclasses.replace`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from app.core.errors import InputError
from app.core.loggers.sources import NOT_HERE, Source
from app.core.record import Temperatures
from app.core.settings import Settings
from app.core.standards.element import Element
from app.core.survey.downloads import matching_loggers, with_download, with_sources
from app.core.survey.model import (
    BuildingElement,
    Channel,
    Instrument,
    InstrumentKind,
    Placement,
    Position,
    Survey,
    clock_time,
    new_id,
    with_item,
)
from app.core.survey.records import position_record, position_sources


@dataclass(frozen=True)
class NewPosition:
    """Its temperatures come from newly imported `sources`, from `probes` among the known loggers' columns, or later."""

    name: str = ""
    element: str | None = None  # None makes an element for it
    sources: Sequence[Source] = ()
    probes: Sequence[Channel] = ()
    temperatures: Temperatures = "air"


def survey_from_sources(
    sources: Sequence[Source], temperatures: Temperatures = "air", settings: Settings | None = None
) -> Survey:
    """One element, position, plate and placement."""
    survey = add_position(Survey(), NewPosition(sources=sources, temperatures=temperatures))
    return set_settings(survey, survey.positions[0].id, settings or Settings())


def add_element(survey: Survey, name: str = "") -> Survey:
    element = BuildingElement(new_id("element", survey.elements), name or f"Element {len(survey.elements) + 1}")
    return replace(survey, elements=(*survey.elements, element))


def add_instrument(survey: Survey, kind: InstrumentKind, name: str = "", flux: Sequence[Channel] = ()) -> Survey:
    name = name or f"{kind.capitalize()} {1 + sum(held.kind == kind for held in survey.instruments)}"
    instrument = Instrument(new_id("instrument", survey.instruments), kind, name, flux=tuple(flux))
    return replace(survey, instruments=(*survey.instruments, instrument))


def add_position(survey: Survey, new: NewPosition) -> Survey:
    """A flux column among its sources that no plate has yet becomes a new plate, on it from the first reading."""
    return _add_position(survey, new, None)


def move_plate(survey: Survey, plate: str, at: pd.Timestamp, to: str | NewPosition | None) -> Survey:
    """End the plate's placement, if it has one, and start the next. With `to` None, the plate is only taken down."""
    at, current = clock_time(at), survey.current_placement(plate)
    if current and current.position == to:
        raise InputError(f"{survey.instrument(plate).name} is on that position already. Choose another.")
    if isinstance(to, NewPosition):
        survey = _add_position(survey, to, plate)
        to = survey.positions[-1].id
    placements = [replace(held, end=at) if held == current else held for held in survey.placements]
    return replace(survey, placements=(*placements, Placement(plate, to, at)) if to else tuple(placements))


def change_placement(survey: Survey, old: Placement | None, new: Placement | None) -> Survey:
    """Correct one; add one if `old` is None; remove one if `new` is None. Both sides of a move keep the same time."""
    placements = [held for held in survey.placements if held != old]
    if new:
        new = replace(new, start=new.start and clock_time(new.start), end=new.end and clock_time(new.end))
        placements = [*(_following(held, old, new) if old else held for held in placements), new]
    return replace(survey, placements=tuple(placements))


def update(survey: Survey, item: BuildingElement | Position | Instrument) -> Survey:
    """Put an edited copy in the place of the one with its id."""
    match item:
        case BuildingElement():
            return replace(survey, elements=with_item(survey.elements, item))
        case Position():
            item = replace(
                item, since=item.since and clock_time(item.since), until=item.until and clock_time(item.until)
            )
            return replace(survey, positions=with_item(survey.positions, item))
        case Instrument():
            return replace(survey, instruments=with_item(survey.instruments, item))


def set_settings(survey: Survey, position: str, settings: Settings) -> Survey:
    """`settings.element` goes to the building element, and so to all its positions."""
    held = survey.position(position)
    survey = update(survey, replace(survey.element(held.element), physics=settings.element))
    return update(survey, replace(held, settings=replace(settings, element=Element(), returned_at=None)))


def remove(survey: Survey, id: str) -> Survey:
    """An element with its positions, a position or an instrument; and the placements and files that only it had."""
    positions = tuple(
        replace(position, instruments=tuple(used for used in position.instruments if used != id))
        for position in survey.positions
        if id not in (position.id, position.element)
    )
    kept = {position.id for position in positions}
    survey = replace(
        survey,
        elements=tuple(element for element in survey.elements if element.id != id),
        positions=positions,
        instruments=tuple(instrument for instrument in survey.instruments if instrument.id != id),
        placements=tuple(held for held in survey.placements if held.position in kept and held.plate != id),
    )
    return _without_idle_loggers(survey)


def take_download(survey: Survey, source: Source, logger: str | None = None) -> Survey:
    """A later file of a known logger, for all the positions it serves. See `matching_loggers`."""
    matches = (survey.logger(logger),) if logger else matching_loggers(survey, source)
    if not matches:
        raise InputError(f"{source.name} is from none of this survey's loggers. Import it for a position.")
    if len({match.sheet for match in matches}) < len(matches):
        names = " or ".join(match.name for match in matches)
        raise InputError(f"{source.name} could follow {names}. Import it for the position that it belongs to.")
    loggers = (with_download(held, source) if held in matches else held for held in survey.loggers)
    return replace(survey, loggers=tuple(loggers))


def replace_source(survey: Survey, old: Source, new: Source) -> Survey:
    """A followed file has grown. It keeps the answers given for it."""
    holders = [logger for logger in survey.loggers if any(map(old.is_same_file, logger.downloads))]
    for logger in holders:
        grown = (replace(held, content=new.content) if held.is_same_file(old) else held for held in logger.downloads)
        survey = replace(survey, loggers=with_item(survey.loggers, replace(logger, downloads=tuple(grown))))
    return survey if holders else take_download(survey, new)


def set_sources(survey: Survey, position: str, sources: Sequence[Source], temperatures: Temperatures) -> Survey:
    """`records.position_sources` as the import dialog gives them back: with other answers, more files or fewer."""
    placements = survey.placements_of(position)
    left_out = [old for old in position_sources(survey, position) if not any(map(old.is_same_file, sources))]
    survey = _wire(survey, position, sources, temperatures, placements[-1].plate if placements else None)
    with_all = survey
    # A logger that was left out altogether stays whole, as it may serve other positions.
    for logger in survey.loggers:
        if any(held.is_same_file(source) for held in logger.downloads for source in sources):
            kept = tuple(held for held in logger.downloads if not any(map(held.is_same_file, left_out)))
            survey = replace(survey, loggers=with_item(survey.loggers, replace(logger, downloads=kept)))
    if survey.loggers != with_all.loggers:
        _refuse_loss_elsewhere(with_all, survey, position, left_out)
    return _without_idle_loggers(survey)


def _refuse_loss_elsewhere(before: Survey, after: Survey, position: str, left_out: Sequence[Source]) -> None:
    """A download leaves the whole survey. One that measures only other walls looks superfluous here, and is not."""
    lost = {held.id: _measured_steps(before, held.id) - _measured_steps(after, held.id) for held in before.positions}
    if lost[position] == 0 and (others := [before.position(id).name for id, steps in lost.items() if steps > 0]):
        files = ", ".join(source.name for source in left_out)
        raise InputError(
            f"Without {files}, {' and '.join(others)} would lose readings. Keep all the logger's files: "
            "each position takes only the flux from its own time with the plate."
        )


def _measured_steps(survey: Survey, position: str) -> int:
    try:
        return int(position_record(survey, position).measured.sum())
    except InputError:
        return 0


def _add_position(survey: Survey, new: NewPosition, plate: str | None) -> Survey:
    if new.element is None:
        survey = add_element(survey, new.name)
    id, name = new_id("position", survey.positions), new.name or f"Position {len(survey.positions) + 1}"
    survey = update(survey, Position(id, new.element or survey.elements[-1].id, name, temperatures=new.temperatures))
    survey = _wire(survey, id, new.sources, new.temperatures, plate, keep_flux=True)
    position = survey.position(id)
    return update(survey, replace(position, probes=tuple(dict.fromkeys((*position.probes, *new.probes)))))


def _wire(
    survey: Survey,
    position: str,
    sources: Sequence[Source],
    temperatures: Temperatures,
    plate: str | None,
    keep_flux: bool = False,
) -> Survey:
    """Give the sources' temperatures to the position, and their flux to `plate` or else to a new one."""
    held, had = survey.position(position), survey.instrument(plate).flux if plate else ()
    survey, channels = with_sources(survey, sources, temperatures, (*held.probes, *had))
    probes, flux = (tuple(c for c in channels if (c.role == "q") == is_flux) for is_flux in (False, True))
    survey = update(survey, replace(held, probes=probes, temperatures=temperatures))
    known = {(channel.logger, channel.column) for channel in survey.channels}
    if not flux or (plate is None and any((channel.logger, channel.column) in known for channel in flux)):
        return survey
    if plate is None:
        survey = add_instrument(survey, "plate")
        plate = survey.instruments[-1].id
        survey = change_placement(survey, None, Placement(plate, position))
    instrument = survey.instrument(plate)
    flux = tuple(dict.fromkeys((*had, *flux))) if keep_flux else flux
    return update(survey, replace(instrument, flux=flux, sensitivity=_sensitivity(sources) or instrument.sensitivity))


def _sensitivity(sources: Sequence[Source]) -> float | None:
    given = {source.choices.sensitivity for source in sources if source.choices.q != NOT_HERE} - {None}
    if len(given) > 1:
        raise InputError("These files have different sensitivities, so two plates. Import each plate's files apart.")
    return next(iter(given), None)


def _following(held: Placement, old: Placement, new: Placement) -> Placement:
    if held.plate == old.plate and old.start and new.start and held.end == old.start:
        return replace(held, end=new.start)
    if held.plate == old.plate and old.end and new.end and held.start == old.end:
        return replace(held, start=new.end)
    return held


def _without_idle_loggers(survey: Survey) -> Survey:
    used = {channel.logger for channel in survey.channels}
    return replace(survey, loggers=tuple(logger for logger in survey.loggers if logger.id in used))
