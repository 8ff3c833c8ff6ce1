"""The output folder: the cases that have been asked of it, and every finished fit."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import filelock
import safetensors
import safetensors.numpy

from app.core.benchmark.jobs import Fit
from app.core.benchmark.selection import Case
from app.core.errors import InputError
from app.core.files import remove_unfinished, write_whole

LEDGER, LOCK, FITS = "cases.json", ".lock", "fits"


@dataclass(frozen=True)
class Ledger:
    effort: str
    development: str | None
    cases: Sequence[Case]


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def fits(self) -> Path:
        return self.path.absolute() / FITS

    def ledger(self) -> Ledger | None:
        """None for a new folder."""
        file = self.path / LEDGER
        if not file.exists():
            if self.path.exists() and any(entry.name[0] != "." and entry.name != FITS for entry in self.path.iterdir()):
                raise InputError(f"{self.path} holds other files. Choose a new folder, or one that a benchmark made.")
            return None
        try:
            held = json.loads(file.read_text(encoding="utf-8"))
            return Ledger(held["effort"], held["development"], [Case(**case) for case in held["cases"]])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{file} is damaged. Move {FITS}/ into a new folder, and repeat the runs there.") from None

    def write_ledger(self, ledger: Ledger) -> None:
        write_whole(self.path / LEDGER, json.dumps(asdict(ledger), indent=1).encode())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system lifts the lock when the process ends, however it does."""
        self.fits.mkdir(parents=True, exist_ok=True)
        try:
            held = filelock.FileLock(self.path / LOCK).acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(f"Another benchmark is running in {self.path}. Let it finish, or stop it.") from None
        with held:
            remove_unfinished(self.fits)
            yield

    def load(self, key: str) -> Fit | None:
        """None also for a file that a power cut left damaged, so that the fit is made again."""
        try:
            with safetensors.safe_open(self.fits / f"{key}.safetensors", "numpy") as file:
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not iterable)
                return Fit(arrays, json.loads(file.metadata()["facts"]))
        except (FileNotFoundError, safetensors.SafetensorError):
            return None

    def save(self, key: str, fit: Fit) -> None:
        write_whole(
            self.fits / f"{key}.safetensors", safetensors.numpy.save(fit.arrays, {"facts": json.dumps(fit.facts)})
        )
        (self.fits / f"{key}.checkpoint").unlink(missing_ok=True)
