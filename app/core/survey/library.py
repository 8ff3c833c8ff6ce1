"""Past surveys: those in the user's own folder of surveys, and those opened or saved elsewhere."""

import logging
import os
import re
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from app.core.errors import InputError
from app.core.paths import USER
from app.core.survey.encoding import sha256
from app.core.survey.file import SUFFIX, Summary, read_summary, unused_path

_LONGEST_NAME = 50  # characters, of up to four bytes each


@dataclass(frozen=True)
class PastSurvey:
    path: Path
    saved_at: datetime
    summary: Summary | None
    problem: str = ""  # why there is no summary

    @property
    def title(self) -> str:
        return (self.summary and self.summary.title) or self.path.stem

    def matches(self, search: str) -> bool:
        """Whether every word occurs in its names, its site, its people or its date."""
        about = self.summary
        words = (about.site, about.client, about.surveyor, *about.positions) if about else ()
        text = " ".join((self.title, self.path.name, f"{self.saved_at:%Y-%m-%d %B}", *words)).casefold()
        return all(word in text for word in search.casefold().split())


def default_path(title: str = "") -> Path:
    """Where a new survey is saved until the user chooses. The date in front rules out names such as `NUL`."""
    name = " ".join(re.findall(r"\w[\w-]*", title))[:_LONGEST_NAME].strip() or "Survey"
    return unused_path(_folder("surveys") / f"{date.today()} {name}{SUFFIX}")


def remember(path: Path) -> None:
    """List a survey that lies outside the user's folder. Each has a note of its own, so two windows cannot clash."""
    try:
        _note(path).write_bytes(bytes(path.resolve()))
    except OSError:
        logging.exception("A survey could not be added to the list")


def past_surveys(search: str = "") -> list[PastSurvey]:
    """The latest first. One on a drive that is unplugged is listed again when the drive is back."""
    elsewhere = (Path(os.fsdecode(note.read_bytes())) for note in _folder("elsewhere").glob("*.path"))
    paths = {path.resolve() for path in (*_folder("surveys").glob(f"*{SUFFIX}"), *elsewhere) if os.path.isfile(path)}  # noqa: PTH113
    found = (survey for survey in map(_past_survey, paths) if survey.matches(search))
    return sorted(found, key=lambda survey: survey.saved_at, reverse=True)


def _past_survey(path: Path) -> PastSurvey:
    saved_at = datetime.fromtimestamp(path.stat().st_mtime)
    try:
        return PastSurvey(path, saved_at, read_summary(path))
    except InputError as error:
        return PastSurvey(path, saved_at, None, str(error))


def _note(path: Path) -> Path:
    return _folder("elsewhere") / f"{sha256(bytes(path.resolve()))[:16]}.path"


def _folder(name: str) -> Path:
    folder = USER.user_data_path / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder
