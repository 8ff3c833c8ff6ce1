"""Choosing a position's temperatures, and a plate's flux, among the columns of the survey's loggers."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from app.core.loggers.names import is_by_product, is_flux_name
from app.core.loggers.sources import Role
from app.core.loggers.units import FLUX_UNITS, MICROVOLTS, TEMPERATURE_UNITS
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


def spare_flux(survey: Survey) -> list[Channel]:
    """Columns that look like a plate's, and that nothing uses. One without a unit takes that of the plate beside it."""
    used = {(channel.logger, channel.column) for channel in survey.channels}
    units = {channel.logger: channel.unit for plate in survey.plates for channel in plate.flux}
    return [
        Channel("q", logger.id, column.name, column.unit or units.get(logger.id))
        for logger in survey.loggers
        for column in logger.columns
        if (logger.id, column.name) not in used
        and (column.unit in FLUX_UNITS or (column.unit is None and is_flux_name(column.name)))
    ]


def likely_plates(survey: Survey) -> list[Channel]:
    """Without radiation, batteries, and the raw voltage that is logged beside a converted flux."""
    units = {channel.unit for plate in survey.plates for channel in plate.flux}
    converted = not units.intersection(MICROVOLTS)
    return [c for c in spare_flux(survey) if not is_by_product(c.column) and not (converted and c.unit in MICROVOLTS)]


def flux_label(survey: Survey, channel: Channel) -> str:
    return f"{channel.column} in {survey.logger(channel.logger).name}"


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
