"""A position's analysis as it stood at an earlier hour."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from PySide6.QtCore import QObject, Signal, Slot

from app.core.analysis import Analysis
from app.core.sensors.store import CalibrationStore
from app.core.survey.results import PositionResult, replay
from app.ui.worker import Worker


class Replaying(Worker):
    """An hour that is being worked on is finished and shown first, so that a dragged slider keeps giving pictures."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.active = False
        self.analysis: Analysis | None = None
        self._asked: Callable[[], Analysis | None] | None = None
        self.succeeded.connect(self._show)
        self.ended.connect(self._go_on)

    def go_to(self, time: pd.Timestamp, result: PositionResult, store: CalibrationStore) -> None:
        self.active, self._asked = True, partial(replay, result, time, store)
        self._go_on()

    def end(self) -> None:
        self.cancel()
        self.active, self.analysis, self._asked = False, None, None

    @Slot()
    def _go_on(self) -> None:
        if (asked := self._asked) and not self.busy:
            self._asked = None
            self.start(lambda progress: asked())

    @Slot(object)
    def _show(self, analysis: Analysis | None) -> None:
        self.analysis = analysis
        self.changed.emit()
