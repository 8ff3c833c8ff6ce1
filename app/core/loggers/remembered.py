"""Remembers how a logger's columns were mapped, for its next download. Only the window uses it."""

import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from app.core.errors import InputError
from app.core.loggers.names import is_surface_name, side_of
from app.core.loggers.sources import ROLES, Source
from app.core.loggers.table import Table, read_table
from app.core.paths import USER

# Not the clock's corrections, which belong to one download.
_OF_THE_LOGGER = (*ROLES, *(f"{role}_unit" for role in ROLES), "sensitivity")


def remember(source: Source, table: Table) -> None:
    try:
        path = _path(source, table)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(_mapping(source)), encoding="utf-8")
    except OSError:
        logging.exception("A mapping could not be remembered")


def recalled(source: Source, existing: Sequence[Source] = ()) -> Source:
    """The source mapped like an existing one from the same logger, or else as that logger last was."""
    try:
        path = _path(source, read_table(source))
        alike = [_mapping(other) for other in existing if _path(other, read_table(other)) == path]
        mapping = alike[-1] if alike else _without_surface_probes(json.loads(path.read_text(encoding="utf-8")))
        return source.choosing(**{name: mapping[name] for name in _OF_THE_LOGGER})
    except (InputError, OSError, ValueError, LookupError, TypeError):
        return source  # a file that cannot be read yet, or nothing usable remembered


def _mapping(source: Source) -> dict[str, str | float | None]:
    return {name: getattr(source.choices, name) for name in _OF_THE_LOGGER}


def _without_surface_probes(mapping: dict[str, Any]) -> dict[str, Any]:
    """Air or surface is not remembered, and a column that counts as chosen would be taken for air unasked."""
    return mapping | {role: None for role in ROLES if role != "q" and is_surface_name(mapping[role] or "")}


def _path(source: Source, table: Table) -> Path:
    # Two loggers of one make can write the same header; `indoor` or `outdoor` in the file's name tells them apart.
    columns = [(channel.name, channel.unit) for channel in table.channels]
    signature = json.dumps([columns, side_of(Path(source.name).stem)])
    return USER.user_config_path / "loggers" / f"{hashlib.sha256(signature.encode()).hexdigest()[:16]}.json"
