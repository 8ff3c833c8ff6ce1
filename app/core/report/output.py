"""What every export shares: which results may go out, and how a file is named and written."""

import re
from collections.abc import Sequence
from pathlib import Path

from app.core.errors import InputError
from app.core.files import write_whole
from app.core.survey.model import Survey
from app.core.survey.results import Results, is_current

NAME_BYTES = 120


def require_current(survey: Survey, results: Results, positions: Sequence[str] = ()) -> None:
    """Old numbers must never go out beside today's description of the measurement."""
    if not survey.positions:
        raise InputError("The survey has no positions to report on. Import a logger's download first.")
    asked = positions or [position.id for position in survey.positions]
    if stale := [id for id in asked if not is_current(survey, id, results.get(id))]:
        names = ", ".join(survey.position(id).name for id in stale)
        raise InputError(
            f"The survey has changed since it was last analysed ({names}). "
            "Let the window finish analysing it, then export again."
        )


def file_stem(survey: Survey, position: str) -> str:
    """Safe on any system whatever the name. The number keeps it apart from the others, and from names like CON."""
    held = survey.position(position)
    words = re.sub(r"[\W_]+", "-", held.name).encode()[:NAME_BYTES].decode(errors="ignore")
    return f"{survey.positions.index(held) + 1:02}-{words.strip('-')}".rstrip("-")


def write_output(survey: Survey, path: Path, content: bytes) -> None:
    """The file is whole or as it was, and is never one of the survey's logger files."""
    try:
        if path.is_file() and _is_logger_file(survey, path):
            raise InputError(f"{path} is one of the survey's logger files. Choose another name for the output.")
        write_whole(path, content)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Close any program that has it open, or choose another place."
        ) from None


def _is_logger_file(survey: Survey, path: Path) -> bool:
    """By its name, or by its content if it has been renamed; it may have grown since it was imported."""
    content = path.read_bytes()
    downloads = [download for logger in survey.loggers for download in logger.downloads]
    return any(path.name == download.name or content.startswith(download.content) for download in downloads)
