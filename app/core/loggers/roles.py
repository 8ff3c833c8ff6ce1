"""Which channel of which file is the flux and which are the temperatures."""

from collections.abc import Sequence
from itertools import product
from pathlib import PurePath

import numpy as np

from app.core.errors import InputError
from app.core.loggers.names import is_by_product, is_flux_name, is_surface_name, is_temperature_name, side_of
from app.core.loggers.sources import NOT_HERE, ROLES, Question, Role, Source, option_for
from app.core.loggers.table import Channel, Table
from app.core.loggers.units import FLUX_UNITS, MICROVOLTS, TEMPERATURE_UNITS, to_celsius
from app.core.record import Temperatures

_SIDES: tuple[Role, ...] = ("t_in", "t_out")
_ROOM_CELSIUS = (15, 28)
_STEADIER = 2  # how many times more one temperature must vary to count as the less steady


class Casting:
    """One file's roles: those chosen, those suggested, and those still in doubt."""

    def __init__(self, source: Source, table: Table, temperatures: Temperatures) -> None:
        self.source, self.table, self.temperatures = source, table, temperatures
        self.channels: dict[Role, Channel] = {}
        self.questions: dict[Role, Question] = {}
        self.notes: list[str] = []
        for role in ROLES:
            if name := source.choices.column(role):
                self._take_chosen(role, name)
        if self.is_open("q"):
            self._take_only("q", self._flux_channels())
        for role in (*_SIDES, "delta_t"):
            named = [channel for channel in self.spare_temperatures() if side_of(channel.description) == role]
            fitting = [c for c in named if is_surface_name(c.description) == (temperatures == "surface")]
            if not self.is_open(role) or (role == "delta_t" and all(side in self.channels for side in _SIDES)):
                continue
            if named and not fitting and temperatures == "air":
                self.ask_if_surface(role, named)
            else:
                self._take_only(role, fitting or named)

    def is_open(self, role: Role) -> bool:
        return self.source.choices.column(role) is None and role not in self.channels and role not in self.questions

    def would_pass_for_air(self, name: str) -> bool:
        """Surface temperatures taken for air give too high a U, and no check on the readings can tell."""
        return self.temperatures == "air" and is_surface_name(name)

    def spare_temperatures(self) -> list[Channel]:
        return [
            channel
            for channel in self._spare()
            if channel.unit in TEMPERATURE_UNITS or (channel.unit is None and is_temperature_name(channel.description))
        ]

    def unnamed_temperatures(self) -> list[Channel]:
        return [c for c in self.spare_temperatures() if c.mean is not None and not side_of(c.description)]

    def ask(self, role: Role, channels: Sequence[Channel], reason: str = "") -> None:
        options = [(channel.name, channel.name) for channel in channels]
        question = f"Which column is the {ROLES[role]}? {reason}".strip()
        self.questions[role] = Question(self.source, question, role, options)

    def ask_if_surface(self, role: Role, channels: Sequence[Channel]) -> None:
        self.ask(role, channels, "Its name suggests a surface probe; if so, choose surface temperatures.")
        self.questions[role].usage = "That is --temperatures surface."

    def _spare(self) -> list[Channel]:
        return [c for c in self.table.channels if c not in self.channels.values() and not is_by_product(c.description)]

    def _flux_channels(self) -> list[Channel]:
        plausible = [
            channel
            for channel in self._spare()
            if channel.unit in (None, *FLUX_UNITS)
            and (is_flux_name(channel.description) or channel.unit not in (None, "V"))
        ]
        converted = [channel for channel in plausible if channel.unit and channel.unit not in MICROVOLTS]
        return [channel for channel in plausible if not (converted and channel.unit in MICROVOLTS)]

    def _take_chosen(self, role: Role, name: str) -> None:
        channel = self.table.channel(name)
        if channel is None:
            self.ask(role, self.table.channels, f"No single column with numbers is called “{name}”.")
        elif channel in self.channels.values():
            self.ask(role, self.table.channels, f"“{channel.name}” cannot have two roles.")
        else:
            self.channels[role] = channel
            if role != "q" and self.would_pass_for_air(channel.description):
                self.notes.append(f"“{channel.name}” is named like a surface probe, and was taken for air, as chosen")

    def _take_only(self, role: Role, channels: list[Channel]) -> None:
        channels = [channel for channel in channels if channel.mean is not None] or channels
        if len(channels) == 1:
            self.channels[role] = channels[0]
        elif channels:
            self.ask(role, channels, "Several could be.")


def cast(sources: Sequence[Source], tables: Sequence[Table], temperatures: Temperatures) -> list[Casting]:
    """Suggests all it can, and raises nothing: see `first_doubt`."""
    castings = [Casting(source, table, temperatures) for source, table in zip(sources, tables, strict=True)]
    for casting in castings:
        _defer_to_chosen(casting, castings)
        stem = PurePath(casting.source.name).stem
        side, unnamed = side_of(stem), casting.unnamed_temperatures()
        if side in _SIDES and len(unnamed) == 1 and casting.is_open(side) and not _sides(casting):
            if casting.would_pass_for_air(stem):
                casting.ask_if_surface(side, unnamed)
            else:
                _guess(casting, side, unnamed[0], "the file's name")
    missing = _missing_sides(castings)
    for casting in castings:
        # A file of nothing else is there for its temperatures, even when other files have some.
        _cast_unnamed([casting], missing if casting.channels else missing or list(_SIDES), alone=len(castings) == 1)
    _cast_unnamed(castings, _missing_sides(castings), alone=True)
    return castings


def first_doubt(castings: Sequence[Casting]) -> InputError | None:
    """What stands between these files and a record."""
    for casting in castings:
        for question in casting.questions.values():
            return question
    supplied = {role for casting in castings for role, channel in casting.channels.items() if channel.mean is not None}
    lacking: list[Role] = [] if "q" in supplied else ["q"]
    if len(supplied - {"q"}) < 2:
        lacking += [side for side in _SIDES if side not in supplied]
    if lacking:
        return _ask_for(lacking[0], castings)
    for casting in castings:
        if not casting.channels and any(casting.source.choices.column(role) != NOT_HERE for role in ROLES):
            return InputError(
                f"{casting.source.name}: none of its columns ({', '.join(casting.table.signature)}) has a role. "
                "Give one a role, or leave the file out.",
                usage=f"A role is given as in --t-out {casting.source.name}:COLUMN.",
            )
    return None


def _ask_for(role: Role, castings: Sequence[Casting]) -> InputError:
    usage = f"A column is chosen with {option_for(role)}."
    for casting in castings:
        if role in casting.channels:
            return InputError(
                f"{casting.source.name}: the {ROLES[role]} column “{casting.channels[role].name}” holds no readings. "
                "Check the sensor's wiring, choose another column, or add another file.",
                usage,
            )
    for casting in sorted(castings, key=lambda casting: len(casting.channels)):
        spare = [c for c in casting.table.channels if c not in casting.channels.values() and c.mean is not None]
        if spare and casting.is_open(role):
            likely = [] if role == "q" else casting.unnamed_temperatures()
            casting.ask(role, likely or spare, "No name says so. If another file holds it, add that file.")
            return casting.questions[role]
    found = "; ".join(f"{casting.source.name} has {', '.join(casting.table.signature)}" for casting in castings)
    return InputError(
        f"No {ROLES[role]} column was found: {found}. Add the file that holds it, or choose its column.", usage
    )


def _defer_to_chosen(casting: Casting, castings: Sequence[Casting]) -> None:
    """A role chosen in another file ends the doubt over that file's period. Beyond it, the role is still wanted."""
    times = casting.table.times
    for other, role in product(castings, ROLES):
        if casting.source.choices.column(role) is not None or not other.source.choices.column(role):
            continue
        if ((times >= other.table.times.min()) & (times <= other.table.times.max())).mean() > 0.5:
            casting.questions.pop(role, None)
        elif casting.is_open(role) and len(casting.table.channels) > 1:
            twin = casting.table.channel(other.channels[role].name) if role in other.channels else None
            if twin and twin.mean is not None and twin not in casting.channels.values():
                casting.ask(role, [twin], f"In {other.source.name} it is “{twin.name}”.")


def _sides(casting: Casting) -> list[Role]:
    return [role for role in (*casting.channels, *casting.questions) if role != "q"]


def _missing_sides(castings: Sequence[Casting]) -> list[Role]:
    known = {role for casting in castings for role in _sides(casting)}
    return [] if len(known) >= 2 else [side for side in _SIDES if side not in known]


def _cast_unnamed(castings: Sequence[Casting], missing: list[Role], alone: bool) -> None:
    """Probes called T1 and T2: the one left over takes the role left over, and two are told by their values."""
    spare = [(casting, channel) for casting in castings for channel in casting.unnamed_temperatures()]
    if len(spare) != len(missing) or not spare:
        return
    if len(spare) == 1:
        if alone and spare[0][0].is_open(missing[0]):
            _guess(spare[0][0], missing[0], spare[0][1], "its being the only other temperature")
        return
    for (indoor_file, indoor), (outdoor_file, outdoor) in (spare, spare[::-1]):
        if _is_indoors(indoor, outdoor) and indoor_file.is_open("t_in") and outdoor_file.is_open("t_out"):
            _guess(indoor_file, "t_in", indoor, "its values")
            _guess(outdoor_file, "t_out", outdoor, "its values")


def _is_indoors(channel: Channel, other: Channel) -> bool:
    """Whether it alone is as warm as a room or, where both are, it is much the steadier."""
    (low, middle, high), (other_low, other_middle, other_high) = (
        to_celsius(np.nanquantile(one.values, [0.05, 0.5, 0.95]), one.unit or "°C") for one in (channel, other)
    )
    if not _ROOM_CELSIUS[0] <= middle <= _ROOM_CELSIUS[1]:
        return False
    swing, other_swing = high - low, other_high - other_low
    if _ROOM_CELSIUS[0] <= other_middle <= _ROOM_CELSIUS[1]:
        return other_swing > _STEADIER * swing
    return swing <= _STEADIER * other_swing


def _guess(casting: Casting, role: Role, channel: Channel, ground: str) -> None:
    if casting.would_pass_for_air(channel.description):
        casting.ask_if_surface(role, [channel])
        return
    casting.channels[role] = channel
    casting.notes.append(f"“{channel.name}” was taken for the {ROLES[role]}, from {ground}")
