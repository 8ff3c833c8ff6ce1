"""Choosing a position's temperatures among the columns of the survey's loggers."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from app.core.loggers.sources import Role
from app.core.loggers.units import TEMPERATURE_UNITS
from app.core.record import Temperatures
from app.core.survey.model import Channel, Column, Logger, Survey
from app.ui.dialogs.survey_dialog import Options

LATER = "From a file still to be imported"
LABELS: dict[Role, str] = {"t_in": "&Indoor", "t_out": "&Outdoor", "delta_t": "Logged ΔT"}


class ProbeFields:
    def __init__(self, survey: Survey, probes: Sequence[Channel], temperatures: Temperatures) -> None:
        self.temperatures = Options((("air", "Air"), ("surface", "Surface")), temperatures)
        # ΔT is offered only in a survey that logs it, as few do.
        roles = [role for role in LABELS if role != "delta_t" or any(c.role == role for c in survey.channels)]
        self._held = {role: [probe for probe in probes if probe.role == role] for role in roles}
        self.columns = {role: _options(survey, role, held) for role, held in self._held.items()}

    @property
    def rows(self) -> list[tuple[str, QWidget]]:
        return [("Tem&peratures", self.temperatures), *((LABELS[role], box) for role, box in self.columns.items())]

    @property
    def probes(self) -> tuple[Channel, ...]:
        """A role that is left as it was keeps all its columns, where it has changed loggers."""
        probes: list[Channel] = []
        for role, box in self.columns.items():
            if chosen := box.currentData():
                probes += self._held[role] if chosen in self._held[role] else [chosen]
        return tuple(probes)


def _options(survey: Survey, role: Role, held: list[Channel]) -> Options:
    flux = {(channel.logger, channel.column) for plate in survey.plates for channel in plate.flux}
    own = {(channel.logger, channel.column): channel for channel in held}
    channels = []
    for logger in survey.loggers:
        for column in logger.columns:
            key = (logger.id, column.name)
            if key in own or (key not in flux and column.unit in (None, *TEMPERATURE_UNITS)):
                channels.append(own.get(key) or Channel(role, *key, _stated_unit(survey, logger, column)))
    several_files = len({channel.logger for channel in channels}) > 1
    options = [(channel, _label(survey, channel, several_files)) for channel in channels]
    return Options([(None, "Not logged" if role == "delta_t" else LATER), *options], held[-1] if held else None)


def _stated_unit(survey: Survey, logger: Logger, column: Column) -> str | None:
    """What the user said of this column or, where its header gives no unit, of the logger's other temperatures."""
    said = {c.column: c.unit for c in survey.channels if c.logger == logger.id and c.role in ("t_in", "t_out")}
    return said.get(column.name, None if column.unit else next(iter(said.values()), None))


def _label(survey: Survey, channel: Channel, with_file: bool) -> str:
    key = (channel.logger, channel.column)
    users = [held.name for held in survey.positions if any((c.logger, c.column) == key for c in held.probes)]
    label = f"{channel.column} in {survey.logger(channel.logger).name}" if with_file else channel.column
    return f"{label}, used by {users[0] if len(users) == 1 else f'{len(users)} positions'}" if users else label
