"""A long job's progress, the time it has left, and Cancel."""

import time

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QGridLayout, QProgressBar

from app.core.report import wording
from app.ui.widgets import Button, Frame, Text

STEPS = 1000


class ProgressStrip(Frame):
    def __init__(self) -> None:
        super().__init__("progress")
        self.title, self.time_left = Text(role="heading"), Text(role="small")
        self.bar, self.cancel = QProgressBar(maximum=STEPS, textVisible=False), Button("Cancel")
        self._first: tuple[float, float] | None = None  # the time and the share of the first report
        grid = QGridLayout(self)
        for row, widget in enumerate((self.title, self.bar, self.time_left)):
            grid.addWidget(widget, row, 0)
        grid.addWidget(self.cancel, 0, 1, 3, 1)
        grid.setColumnStretch(0, 1)
        self.hide()

    @Slot(str)
    def begin(self, title: str) -> None:
        self._first = None
        self.title.setText(title)
        self.time_left.setText("Starting…")
        self.bar.setValue(0)
        self.show()

    @Slot(float, str)
    def advance(self, share: float, activity: str) -> None:
        if self._first is None or share < self._first[1]:
            self._first = (time.monotonic(), share)
        began, first_share = self._first
        self.bar.setValue(round(share * STEPS))
        self.time_left.setText(wording.time_left(time.monotonic() - began, share - first_share, 1 - share))
