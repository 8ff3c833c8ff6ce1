"""What the import dialog shows for a set of files, whether or not they make a record yet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from app.core.errors import InputError
from app.core.loggers.clock import duration
from app.core.loggers.conversion import unit_of
from app.core.loggers.merging import build_record
from app.core.loggers.roles import Casting, cast
from app.core.loggers.sources import NOT_HERE, ROLES, Question, Role, Source
from app.core.loggers.stamps import written
from app.core.loggers.table import Table, read_table
from app.core.progress import SILENT, Progress
from app.core.record import STEPS_PER_HOUR, Floats, Record, Temperatures

_OUTLINE_POINTS = 240


@dataclass(frozen=True, eq=False)
class FilePreview:
    source: Source
    table: Table | None = None  # None while the file cannot be read
    columns: dict[Role, str] = field(default_factory=dict)
    units: dict[Role, str] = field(default_factory=dict)
    outlines: tuple[Floats, ...] = ()  # one for each channel: from 0 to 1, NaN in gaps

    @property
    def summary(self) -> str:
        if self.table is None:
            return "Not read yet."
        times = self.table.times
        every = f", every {duration(self.table.step)}" if self.table.step else ""
        return f"{len(times):,} rows from {written(times[0])} to {written(times[-1])}{every}"

    @property
    def settled(self) -> Source:
        """The source with the suggested roles made its own, so that later downloads cannot change them."""
        return self.source.choosing(**{role: self.columns.get(role, NOT_HERE) for role in ROLES})

    def with_role(self, column: str, role: Role | None) -> Source:
        """The source with one column's role changed. The roles that nothing has yet stay open to suggestion."""
        answers: dict[str, str | None] = dict(self.columns.items())
        for old in (old for old, name in self.columns.items() if name == column):
            answers |= {old: NOT_HERE, f"{old}_unit": None}
        if role:
            answers |= {role: column, f"{role}_unit": None}
        return self.source.choosing(**answers)


@dataclass(frozen=True, eq=False)
class Preview:
    files: tuple[FilePreview, ...]
    outcome: Record | InputError

    @property
    def summary(self) -> str:
        if isinstance(self.outcome, InputError):
            return self.outcome.question if isinstance(self.outcome, Question) else str(self.outcome)
        record, measured = self.outcome, self.outcome.measured
        return (
            f"{measured.sum() / STEPS_PER_HOUR:.0f} h of flux with both temperatures. On average: "
            f"{record.t_in[measured].mean():.1f} °C indoors, {record.t_out[measured].mean():.1f} °C outdoors, "
            f"{record.q[measured].mean():.1f} W/m²."
        )


def preview_of(sources: Sequence[Source], temperatures: Temperatures, progress: Progress = SILENT) -> Preview:
    tables = {}
    for at, source in enumerate(sources):
        progress.report(at / len(sources), f"Reading {source.name}")
        with suppress(InputError):  # building the record raises it again
            tables[at] = read_table(source)
    castings = dict(zip(tables, cast([sources[at] for at in tables], list(tables.values()), temperatures), strict=True))
    files = tuple(
        _file_preview(castings[at], list(castings.values())) if at in castings else FilePreview(source)
        for at, source in enumerate(sources)
    )
    try:
        build_record(sources, temperatures)  # for its questions, which settling would answer with "not here"
        return Preview(files, build_record([file.settled for file in files], temperatures))
    except InputError as error:
        return Preview(files, error)


def _file_preview(casting: Casting, castings: Sequence[Casting]) -> FilePreview:
    units = {}
    for role in casting.channels:
        with suppress(Question):
            units[role] = unit_of(casting, role, castings)
    columns = {role: channel.name for role, channel in casting.channels.items()}
    outlines = tuple(_outline(channel.values) for channel in casting.table.channels)
    return FilePreview(casting.source, casting.table, columns, units, outlines)


def _outline(values: Floats) -> Floats:
    """The lowest and the highest value of each stretch of rows in turn, so that a spike still shows."""
    firsts = np.unique(np.linspace(0, len(values), _OUTLINE_POINTS, endpoint=False).astype(int))
    points = np.column_stack([np.fmin.reduceat(values, firsts), np.fmax.reduceat(values, firsts)]).ravel()
    low, high = np.fmin.reduce(points), np.fmax.reduce(points)
    return (points - low) / (high - low) if high > low else points - low + 0.5
