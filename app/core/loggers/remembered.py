"""Remembers how a logger's columns were mapped, for its next download. Only the window uses it."""

import hashlib
import json
import logging
from dataclasses import replace
from pathlib import Path

from app.core.loggers.sources import ROLES, Choices
from app.core.loggers.table import Table
from app.core.paths import USER

# Not the clock's corrections, which belong to one download.
_OF_THE_LOGGER = (*ROLES, *(f"{role}_unit" for role in ROLES), "sensitivity")


def mapping_of(choices: Choices) -> dict[str, str | float | None]:
    return {name: getattr(choices, name) for name in _OF_THE_LOGGER}


def remember(table: Table, choices: Choices) -> None:
    try:
        _path(table).parent.mkdir(parents=True, exist_ok=True)
        _path(table).write_text(json.dumps(mapping_of(choices)), encoding="utf-8")
    except OSError:
        logging.exception("A mapping could not be remembered")


def recalled(table: Table, choices: Choices) -> Choices | None:
    """The choices with the mapping last used for a file with these columns, if there is one."""
    try:
        mapping = json.loads(_path(table).read_text(encoding="utf-8"))
        return replace(choices, **{name: mapping[name] for name in _OF_THE_LOGGER})
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _path(table: Table) -> Path:
    header = json.dumps([(channel.name, channel.unit) for channel in table.channels])
    return USER.user_config_path / "loggers" / f"{hashlib.sha256(header.encode()).hexdigest()[:16]}.json"
