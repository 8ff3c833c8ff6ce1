"""A slider that goes back to any hour of the record, and plays it in fast time."""

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QSlider

from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Record
from app.core.report import wording
from app.ui.widgets import Button, Frame, Text, tip

TICK_MS = 100  # an hour of the record


class ReplayBar(Frame):
    moved = Signal(object)  # to a time, or to None for the end of the record

    def __init__(self) -> None:
        super().__init__("sheet")
        self._record: Record | None = None
        self.play = Button("Replay")
        self.play.setCheckable(True)
        self.play.setToolTip(tip("Play the measurement again in fast time."))
        self.play.toggled.connect(self._play)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(STEPS_PER_HOUR)
        self.slider.setPageStep(STEPS_PER_DAY)
        self.slider.setAccessibleName("Time of the verdict")
        self.slider.setToolTip(tip("Drag back to see what the verdict was at any hour."))
        self.slider.valueChanged.connect(self._announce)
        self.slider.sliderPressed.connect(self._pause)
        self.time = Text(role="muted", wrap=False)
        self.time.setMinimumWidth(self.fontMetrics().horizontalAdvance("00 May 0000, 00:00"))
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 4, 12, 6)
        row.setSpacing(12)
        for widget in (self.play, self.slider, self.time):
            row.addWidget(widget, stretch=widget is self.slider)

    def show_record(self, record: Record, replaying: bool) -> None:
        self._record = record
        self.slider.blockSignals(True)
        self.slider.setRange(int(record.measured.argmax()) + 1, len(record))
        if not replaying:
            self._pause()
            self.slider.setValue(len(record))
        self.slider.blockSignals(False)
        self._show_time()

    def _show_time(self) -> None:
        assert self._record
        self.time.setText(wording.moment(self._record.time_at(self.slider.value())))

    @Slot(int)
    def _announce(self, steps: int) -> None:
        assert self._record
        self._show_time()
        self.moved.emit(self._record.time_at(steps) if steps < self.slider.maximum() else None)

    @Slot(bool)
    def _play(self, playing: bool) -> None:
        self.play.setText("Pause" if playing else "Replay")
        if not playing:
            self._timer.stop()
            return
        self._timer.start()
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(self.slider.minimum())

    @Slot()
    def _pause(self) -> None:
        self.play.setChecked(False)

    @Slot()
    def _tick(self) -> None:
        self.slider.triggerAction(QSlider.SliderAction.SliderSingleStepAdd)
