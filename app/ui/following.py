"""Watches the imported logger files for new readings."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Signal, Slot

from app.core.loggers.following import Follower
from app.core.loggers.sources import Source
from app.core.progress import Progress
from app.core.survey.model import Survey
from app.ui.worker import Worker


def held_source(survey: Survey, source: Source) -> Source | None:
    """The same file in the survey, with the answers that it has there."""
    return next((held for logger in survey.loggers for held in logger.downloads if held.is_same_file(source)), None)


class Following(QObject):
    grown = Signal(object, object)  # a source, and the same with its new readings
    polled = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.enabled = True
        self._followers: dict[Path, Follower] = {}
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._pass_on)

    def follow(self, sources: Mapping[Path, Source]) -> None:
        self._followers |= {path: Follower(path, source) for path, source in sources.items()}

    def followers_in(self, survey: Survey) -> list[Follower]:
        """Without those whose import has been undone."""
        return [each for each in self._followers.values() if self.enabled and held_source(survey, each.source)]

    def poll(self, survey: Survey) -> None:
        if self._worker.busy:
            return
        followers = self.followers_in(survey)

        def job(progress: Progress) -> list[tuple[Source, Source]]:
            grown = []
            for follower in followers:
                follower.source = old = held_source(survey, follower.source) or follower.source
                if new := follower.poll():
                    grown.append((old, new))
            return grown

        self._worker.start(job)

    def stop(self) -> None:
        self._worker.stop()
        self._followers = {}

    @Slot(object)
    def _pass_on(self, grown: list[tuple[Source, Source]]) -> None:
        for old, new in grown:
            self.grown.emit(old, new)
        self.polled.emit()
