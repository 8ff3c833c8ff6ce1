"""Keeps the survey's file up to date, off the GUI thread."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from app.core.errors import InputError
from app.core.survey import library
from app.core.survey.file import Contents, SurveyFile
from app.ui.worker import Worker

DELAY_MS, RETRY_MS = 300, 5000


class _Target:
    """A file and what it is known to hold. One thread at a time writes through it."""

    def __init__(self, file: SurveyFile, holds: Contents | None, overwrite: bool = False) -> None:
        self.file, self.holds, self._overwrite = file, holds, overwrite

    def write(self, contents: Contents) -> None:
        expected, path = self.file.path, self.file.save(contents.survey, contents.results, self._overwrite)
        if self._overwrite or path != expected:
            library.remember(path)
        self.holds, self._overwrite = contents, False


class Autosave(QObject):
    changed = Signal()
    diverted = Signal(Path)  # something else wrote the file, so saving goes on in this copy

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.problem = ""  # why the last save failed
        self._target: _Target | None = None
        self._latest: Contents | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save)
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._succeed)
        self._worker.failed.connect(self._fail)

    @property
    def unsaved(self) -> bool:
        return self._target is not None and self._target.holds is not self._latest

    def use(self, file: SurveyFile | None, contents: Contents) -> None:
        """`contents` were read from `file`, if it exists. With None, nothing is saved."""
        self._latest = contents
        self._aim_at(_Target(file, contents if file.path.exists() else None) if file else None)

    def move_to(self, file: SurveyFile) -> None:
        """The user has chosen it, so it replaces what is there. If that fails, saving goes on where it did."""
        assert self._latest
        target = _Target(file, None, overwrite=True)
        self.flush()  # the file that is left behind is up to date, and no save is under way
        target.write(self._latest)
        self._aim_at(target)

    def keep(self, contents: Contents) -> None:
        self._latest = contents
        if not self._timer.isActive():
            self._timer.start(DELAY_MS)
        self.changed.emit()

    def flush(self) -> bool:
        """Save what is left, and wait for it. False if that failed."""
        self._worker.stop()
        if self._target and self._latest and self.unsaved:
            try:
                self._target.write(self._latest)
            except InputError as error:
                self._fail(error)
            else:
                self._succeed()
        return not self.unsaved

    def _aim_at(self, target: _Target | None) -> None:
        self._worker.stop()
        self._target, self.path, self.problem = target, target.file.path if target else None, ""
        self._save()
        self.changed.emit()

    @Slot()
    def _save(self) -> None:
        target, contents = self._target, self._latest
        if target and contents and self.unsaved:
            self._worker.start(lambda progress: target.write(contents))

    @Slot()
    def _succeed(self) -> None:
        assert self._target
        expected, self.path, self.problem = self.path, self._target.file.path, ""
        if self.path != expected:
            self.diverted.emit(self.path)
        self.changed.emit()

    @Slot(object)
    def _fail(self, error: Exception) -> None:
        self.problem = str(error)
        self._timer.start(RETRY_MS)
        self.changed.emit()
