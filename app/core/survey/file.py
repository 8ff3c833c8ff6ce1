"""The `.fluxhop` file: an SQLite database, so a save is atomic and writes only what changed. See the format's doc."""

import os
import sqlite3
import uuid
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from app.core.errors import InputError
from app.core.survey.encoding import Blobs, decode, encode, sha256
from app.core.survey.model import Survey
from app.core.survey.results import PositionResult, Results

SUFFIX = ".fluxhop"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"FlxH")
MAX_MEGABYTES = 1000  # of the file, and of its contents unpacked
_WAIT_FOR_LOCK_S = 5
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE head (revision TEXT NOT NULL, contents TEXT NOT NULL, summary TEXT NOT NULL);
CREATE TABLE blobs (sha256 TEXT PRIMARY KEY, size INTEGER NOT NULL, packed BLOB NOT NULL);
"""
_DAMAGED = "is damaged, and was left as it is. Open a backup, or copy it again from where it came."
_NO_SURVEY = f"is not a fluxhop survey, or its start is damaged. Choose a {SUFFIX} file."
_PROBLEMS = {
    "SQLITE_NOTADB": _NO_SURVEY,
    "SQLITE_BUSY": "is being saved by another window. Try again in a moment.",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is a file, and that you may read it.",
}


@dataclass(frozen=True)
class Contents:
    survey: Survey
    results: dict[str, PositionResult]


@dataclass(frozen=True)
class Summary:
    """What the list of past surveys shows and searches, read without opening the survey."""

    title: str
    site: str
    client: str
    surveyor: str
    simulated: bool
    positions: tuple[str, ...]


class SurveyFile:
    """One window's hold on one file. Nothing stays open between calls; make them from one thread at a time."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).absolute()
        self._revision: str | None = None  # of the file as it was last read or written here

    def load(self) -> Contents:
        """`results.store_of` gives the calibrated models back."""
        with _reading(self.path) as database:
            revision, root = database.execute("SELECT revision, contents FROM head").fetchone()
            blobs = _unpacked(self.path, database)
            try:
                contents = decode(blobs[root].decode(), Contents, blobs)
            except InputError as impossible:
                raise ValueError from impossible
        self._revision = revision
        return contents

    def save(self, survey: Survey, results: Results, overwrite: bool = False) -> Path:
        """Returns where it went. If this fails, the file is as it was.

        A file that something else has written is replaced only with `overwrite`. Otherwise it is left alone, and
        this save and the later ones go to a copy beside it.
        """
        kept = {position.id: results[position.id] for position in survey.positions if position.id in results}
        blobs: Blobs = {}
        text = encode(Contents(survey, kept), blobs).encode()
        blobs[sha256(text)] = text
        if sum(map(len, blobs.values())) > MAX_MEGABYTES * 10**6:
            raise InputError(
                f"{self.path.name} was not saved: a survey holds up to {MAX_MEGABYTES} MB. "
                "Remove some photos or logger files, or split the survey."
            )
        head = (uuid.uuid4().hex, sha256(text), encode(_summary(survey), {}))
        try:
            if not self._update(head, blobs):
                path = self.path if overwrite else unused_path(self.path)
                _create(path, head, blobs)
                self.path = path
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"{self.path} could not be saved: {getattr(error, 'strerror', error)}. The file is as it was. "
                "Check that the disk has room and that you may write there, or save the survey in another folder."
            ) from error
        self._revision = head[0]
        return self.path

    def _update(self, head: tuple[str, str, str], blobs: Blobs) -> bool:
        """False if the file is no longer the one last seen here."""
        if self._revision is None or not self.path.exists():
            return False
        try:
            with closing(_connect(self.path)) as database:
                database.execute("BEGIN IMMEDIATE")
                if database.execute("SELECT revision FROM head").fetchall() != [(self._revision,)]:
                    return False
                _write(database, head, blobs)
        except sqlite3.Error as error:
            if error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"):
                return False
            raise
        return True


def read_summary(path: Path) -> Summary:
    with _reading(path) as database:
        return decode(database.execute("SELECT summary FROM head").fetchone()[0], Summary, {})


def unused_path(path: Path) -> Path:
    numbered = (path if number == 1 else path.with_stem(f"{path.stem} ({number})") for number in count(1))
    return next(candidate for candidate in numbered if not candidate.exists())


def _summary(survey: Survey) -> Summary:
    names = tuple(position.name for position in survey.positions)
    return Summary(survey.title, survey.site, survey.client, survey.surveyor, survey.simulated, names)


def _connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    database = sqlite3.connect(uri, uri=True, timeout=_WAIT_FOR_LOCK_S, isolation_level=None)
    database.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
    return database


def _create(path: Path, head: tuple[str, str, str], blobs: Blobs) -> None:
    """Built beside its place and renamed, so that it is never there in part."""
    unfinished = path.with_name(f".{head[0]}.part")
    try:
        with closing(_connect(unfinished, "rwc")) as database:
            database.executescript(f"PRAGMA journal_mode = MEMORY; {_SCHEMA} BEGIN")
            _write(database, head, blobs)
        Path(f"{path}-journal").unlink(missing_ok=True)  # a crash's, which SQLite would apply to the new file
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    with suppress(OSError):  # Windows and some drives cannot flush a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _write(database: sqlite3.Connection, head: tuple[str, str, str], blobs: Blobs) -> None:
    held = {name for (name,) in database.execute("SELECT sha256 FROM blobs")}
    added = ((name, len(blob), zlib.compress(blob, 1)) for name, blob in blobs.items() if name not in held)
    database.executemany("DELETE FROM blobs WHERE sha256 = ?", ((name,) for name in held - blobs.keys()))
    database.executemany("INSERT INTO blobs VALUES (?, ?, ?)", added)
    database.execute("DELETE FROM head")
    database.execute("INSERT INTO head VALUES (?, ?, ?)", head)
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    database.execute("COMMIT")


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Whatever goes wrong inside is the file's fault. It is written to only to take back a save that was cut short."""
    try:
        _refuse_oversize(path, path.stat().st_size)
        with closing(_connect(path)) as database:
            database.execute("BEGIN")
            _check_format(path, database)
            yield database
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}. Check the name and the drive.") from None
    except (sqlite3.Error, zlib.error, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        problem = _PROBLEMS.get(getattr(error, "sqlite_errorname", ""), _DAMAGED)
        raise InputError(f"{path} {problem}") from error


def _check_format(path: Path, database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise InputError(f"{path} {_NO_SURVEY}")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
        raise InputError(
            f"{path} was saved by a newer fluxhop, in format {version}; this one reads up to {FORMAT_VERSION}. "
            "Update fluxhop to open it."
        )
    # A view or a trigger could make a query endless.
    if {kind for (kind,) in database.execute("SELECT type FROM sqlite_master")} != {"table", "index"}:
        raise ValueError("not the tables of a survey")


def _refuse_oversize(path: Path, size: int) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise InputError(
            f"{path} holds {size / 1e6:.0f} MB, and the limit is {MAX_MEGABYTES} MB a survey. "
            "fluxhop saves none so large, so ask for another copy."
        )


def _unpacked(path: Path, database: sqlite3.Connection) -> Blobs:
    _refuse_oversize(path, database.execute("SELECT total(abs(size)) FROM blobs").fetchone()[0])
    blobs = {}
    for name, size, packed in database.execute("SELECT sha256, size, packed FROM blobs"):
        blobs[name] = zlib.decompressobj().decompress(packed, abs(size) + 1)
        if sha256(blobs[name]) != name:
            raise ValueError("a blob does not match its hash")
    return blobs
