"""The simulated survey, and its replay in fast time."""

from typing import TYPE_CHECKING

import pandas as pd
from PySide6.QtCore import QTimer, Slot

from app.core.survey.demo import DEMO_SPAN, demo_survey
from app.core.survey.file import Contents
from app.ui.commands.base import Commands

if TYPE_CHECKING:
    from app.ui.desk import Desk

TICK_MS, HOURS_A_TICK = 250, 3


class DemoCommands(Commands):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self._times: list[pd.Timestamp] = []
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def is_shown(self) -> bool:
        """A copy that the user has saved is theirs, and playing must not write over it."""
        return self.session.is_open and self.session.autosave.path is None

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def open_demo(self) -> None:
        self.run(lambda progress: Contents(demo_survey(), {}), lambda contents: self.desk.surveys.show(contents, None))

    def play_demo(self) -> None:
        """Or stop it."""
        if self.playing:
            self._times = [DEMO_SPAN.end]
        else:
            self._times = list(pd.date_range(DEMO_SPAN.start, DEMO_SPAN.end, freq=f"{HOURS_A_TICK}h"))[1:]
            self._timer.start()

    @Slot()
    def _tick(self) -> None:
        if not (self.is_shown and self._times):
            self._timer.stop()
            self.session.changed.emit()
        elif not self.session.busy:
            self.session.replace_survey(demo_survey(self._times.pop(0)))
