"""Runs core jobs off the GUI thread."""

import logging
from collections.abc import Callable

from PySide6.QtCore import QObject, QThread, Signal, Slot

from app.core.errors import Cancelled, InputError
from app.core.progress import Progress

Job = Callable[[Progress], object]


class _Run(QThread):
    progressed = Signal(float, str)
    previewed = Signal(object)

    def __init__(self, job: Job, parent: QObject) -> None:
        super().__init__(parent)
        self.job, self.wanted = job, True
        self.result: object = None
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            self.result = self.job(Progress(self.progressed.emit, lambda: not self.wanted, self.previewed.emit))
        except (Cancelled, InputError) as error:
            self.error = error
        except Exception as error:
            logging.exception("A job failed")
            self.error = error


class Worker(QObject):
    """One job at a time, and the latest wins: what a replaced or cancelled job yields is dropped.

    Every signal arrives on the GUI thread. Call `stop` before the worker's parent is destroyed.
    """

    progressed = Signal(float, str)
    previewed = Signal(object)
    succeeded = Signal(object)
    failed = Signal(object)  # the exception; an InputError's text is written for the user
    ended = Signal()  # nothing is left to do, whatever the outcome

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._run: _Run | None = None
        self._next: Job | None = None

    @property
    def busy(self) -> bool:
        return self._run is not None

    def start(self, job: Job) -> None:
        if self._run:
            self._run.wanted, self._next = False, job
            return
        self._run = _Run(job, self)
        self._run.progressed.connect(self._pass_progress)
        self._run.previewed.connect(self._pass_preview)
        self._run.finished.connect(self._finish)
        self._run.start()

    def cancel(self) -> None:
        self._next = None
        if self._run:
            self._run.wanted = False

    def stop(self) -> None:
        self.cancel()
        if self._run:
            self._run.wait()

    @Slot(float, str)
    def _pass_progress(self, share: float, activity: str) -> None:
        if self._run and self._run.wanted:
            self.progressed.emit(share, activity)

    @Slot(object)
    def _pass_preview(self, preview: object) -> None:
        if self._run and self._run.wanted:
            self.previewed.emit(preview)

    @Slot()
    def _finish(self) -> None:
        run, waiting, self._run, self._next = self._run, self._next, None, None
        assert run is not None
        run.wait()
        run.deleteLater()
        if waiting:
            self.start(waiting)
        elif run.wanted and run.error:
            self.failed.emit(run.error)
        elif run.wanted:
            self.succeeded.emit(run.result)
        if not self.busy:
            self.ended.emit()
