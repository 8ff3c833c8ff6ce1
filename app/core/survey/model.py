"""A survey: what was measured where, and with what. It is frozen, so to undo is to keep the earlier one.

Things refer to each other by id. Times are on the records' clock and carry no zone.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import combinations
from typing import Literal, TypeVar

import pandas as pd

from app.core.errors import InputError
from app.core.loggers.sources import Role, Source
from app.core.record import Temperatures
from app.core.settings import Settings
from app.core.standards.element import Element
from app.core.survey.encoding import digest

InstrumentKind = Literal["plate", "probe", "logger"]


@dataclass(frozen=True)
class Photo:
    name: str
    content: bytes = field(repr=False)
    caption: str = ""


@dataclass(frozen=True)
class Column:
    """As a logger's header gives it."""

    name: str
    unit: str | None


@dataclass(frozen=True)
class Logger:
    """The downloads of one logger, verbatim. Their choices say how to read the clock; channels give the roles."""

    id: str
    columns: tuple[Column, ...]
    downloads: tuple[Source, ...]

    @property
    def name(self) -> str:
        return self.downloads[-1].name

    @property
    def sheet(self) -> str | None:
        """Where one of a workbook's several was chosen: each is a logger of its own."""
        return self.downloads[-1].choices.sheet

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.downloads)


@dataclass(frozen=True)
class Channel:
    """One column of a logger, through all its downloads, and what it measures."""

    role: Role
    logger: str
    column: str
    unit: str | None = None  # None takes the file's


@dataclass(frozen=True)
class Instrument:
    id: str
    kind: InstrumentKind
    name: str
    make: str = ""
    serial: str = ""
    sensitivity: float | None = None  # of a plate, µV per W/m²; it converts a flux that was logged as a voltage
    calibrated_on: date | None = None
    flux: tuple[Channel, ...] = ()  # of a plate: one, or more where it changed loggers


@dataclass(frozen=True)
class BuildingElement:
    id: str
    name: str
    orientation: str = ""
    type: str = ""  # in the surveyor's words, such as "solid brick wall"
    physics: Element = field(default_factory=Element)


@dataclass(frozen=True)
class Position:
    """One spot on an element."""

    id: str
    element: str
    name: str
    probes: tuple[Channel, ...] = ()  # its temperatures; positions may share them
    temperatures: Temperatures = "air"
    since: pd.Timestamp | None = None  # when the probes were here, if they also served elsewhere
    until: pd.Timestamp | None = None
    settings: Settings = field(default_factory=Settings)  # see `records.settings_of`, which completes them
    fixing: str = ""
    instruments: tuple[str, ...] = ()  # the probes and loggers used; placements give the plates
    notes: str = ""
    photos: tuple[Photo, ...] = ()


@dataclass(frozen=True)
class Placement:
    plate: str
    position: str
    start: pd.Timestamp | None = None  # None: from the first reading
    end: pd.Timestamp | None = None  # None: it is still there

    @property
    def bounds(self) -> tuple[pd.Timestamp, pd.Timestamp]:
        return self.start or pd.Timestamp.min, self.end or pd.Timestamp.max

    def overlaps(self, other: "Placement") -> bool:
        return self.bounds[0] < other.bounds[1] and other.bounds[0] < self.bounds[1]


@dataclass(frozen=True)
class Survey:
    """Raises InputError rather than hold something impossible, such as a plate in two places at once."""

    title: str = ""
    site: str = ""
    client: str = ""
    surveyor: str = ""
    purpose: str = ""
    notes: str = ""
    photos: tuple[Photo, ...] = ()
    simulated: bool = False
    elements: tuple[BuildingElement, ...] = ()
    positions: tuple[Position, ...] = ()
    instruments: tuple[Instrument, ...] = ()
    placements: tuple[Placement, ...] = ()
    loggers: tuple[Logger, ...] = ()

    def __post_init__(self) -> None:
        self._check_positions()
        self._check_plates()
        self._check_placements()

    @property
    def plates(self) -> tuple[Instrument, ...]:
        return tuple(instrument for instrument in self.instruments if instrument.kind == "plate")

    @property
    def channels(self) -> tuple[Channel, ...]:
        """All that are in use."""
        probes = (channel for position in self.positions for channel in position.probes)
        return (*probes, *(channel for plate in self.plates for channel in plate.flux))

    def element(self, id: str) -> BuildingElement:
        return _find(self.elements, id)

    def position(self, id: str) -> Position:
        return _find(self.positions, id)

    def instrument(self, id: str) -> Instrument:
        return _find(self.instruments, id)

    def logger(self, id: str) -> Logger:
        return _find(self.loggers, id)

    def positions_on(self, element: str) -> tuple[Position, ...]:
        return tuple(position for position in self.positions if position.element == element)

    def placements_of(self, id: str) -> tuple[Placement, ...]:
        """Of a plate or of a position, in order of time."""
        own = (placement for placement in self.placements if id in (placement.plate, placement.position))
        return tuple(sorted(own, key=lambda placement: placement.bounds))

    def current_placement(self, id: str) -> Placement | None:
        """Where a plate is now, or which plate a position has now."""
        return next((placement for placement in self.placements_of(id) if placement.end is None), None)

    def _check_positions(self) -> None:
        for position in self.positions:
            self.element(position.element)
            for id in position.instruments:
                self.instrument(id)
            if position.since and position.until and position.since >= position.until:
                raise InputError(f"The probes of {position.name} must go up before they come down. Check both times.")
            self._check_channels(position.name, position.probes)

    def _check_plates(self) -> None:
        for plate in self.plates:
            if plate.sensitivity is not None and not 0 < plate.sensitivity < float("inf"):
                raise InputError(f"The sensitivity of {plate.name} must be above 0. It is on the plate's certificate.")
            self._check_channels(plate.name, plate.flux)
        for one, other in combinations(self.plates, 2):
            if {(c.logger, c.column) for c in one.flux} & {(c.logger, c.column) for c in other.flux}:
                raise InputError(f"{one.name} and {other.name} cannot share a flux column. Choose another for one.")

    def _check_channels(self, owner: str, channels: tuple[Channel, ...]) -> None:
        for channel in channels:
            logger = self.logger(channel.logger)
            if all(column.name != channel.column for column in logger.columns):
                raise InputError(f"{logger.name} has no column “{channel.column}”. Choose another for {owner}.")
        for one, other in combinations(channels, 2):
            if one.logger == other.logger and (one.role == other.role or one.column == other.column):
                raise InputError(f"Each role of {owner} needs one column of its own. Check “{other.column}”.")

    def _check_placements(self) -> None:
        for placement in self.placements:
            plate, position = _find(self.plates, placement.plate), self.position(placement.position)
            if placement.bounds[0] >= placement.bounds[1]:
                raise InputError(
                    f"{plate.name} went on {position.name} on {placement.start:%d %b %Y at %H:%M}, "
                    "and cannot leave before that. Give a later time."
                )
        for one, other in combinations(self.placements, 2):
            if one.plate == other.plate and one.overlaps(other):
                places = " and ".join(self.position(placement.position).name for placement in (one, other))
                raise InputError(f"{self.instrument(one.plate).name} cannot be on {places} at once. Check the times.")
            if one.position == other.position and one.overlaps(other):
                plates = " and ".join(self.instrument(placement.plate).name for placement in (one, other))
                raise InputError(
                    f"{self.position(one.position).name} cannot hold {plates} at once. "
                    "Move one of them off first, or give each a position of its own."
                )


Item = TypeVar("Item", bound=BuildingElement | Position | Instrument | Logger)


def _find(items: Iterable[Item], id: str) -> Item:
    for item in items:
        if item.id == id:
            return item
    raise InputError(f"The survey has no {id}. It may have been removed.")


def new_id(kind: str, items: Iterable[Item]) -> str:
    return f"{kind}-{1 + max((int(item.id.rpartition('-')[2]) for item in items), default=0)}"


def with_item(items: tuple[Item, ...], item: Item) -> tuple[Item, ...]:
    """In place of the one with its id, or else at the end."""
    if all(held.id != item.id for held in items):
        return (*items, item)
    return tuple(item if held.id == item.id else held for held in items)


def clock_time(time: pd.Timestamp) -> pd.Timestamp:
    """A record's time as a survey holds it."""
    return time.tz_localize(None)
