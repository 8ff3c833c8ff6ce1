"""The import dialog's banner: what the files make, or the one question that is still open."""

from collections.abc import Callable

from PySide6.QtCore import QDateTime, Qt, QTimeZone, Signal
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QDateTimeEdit,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from app.core.loggers.sources import Question


def sensitivity_box() -> QDoubleSpinBox:
    box = QDoubleSpinBox(maximum=100_000, decimals=3, suffix=" µV per W/m²")
    box.setKeyboardTracking(False)
    return box


def time_box() -> QDateTimeEdit:
    """In UTC only so that this computer's daylight saving cannot move what is typed."""
    box = QDateTimeEdit(displayFormat="yyyy-MM-dd HH:mm:ss", calendarPopup=True)
    box.setTimeZone(QTimeZone.utc())
    box.setDateTime(QDateTime.currentDateTimeUtc())
    return box


def time_text(box: QDateTimeEdit) -> str:
    return box.dateTime().toString("yyyy-MM-ddTHH:mm:ss")


class _Answers(QComboBox):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An arrow opens the list. In a closed box it would give the first answer, unseen."""
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.showPopup()
        else:
            super().keyPressEvent(event)


class Banner(QFrame):
    answered = Signal(object, object)  # the Question, and the value for its choice

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.title, self.text = (QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText) for _ in range(2))
        font = self.title.font()
        font.setBold(True)
        self.title.setFont(font)
        self._answer = QWidget()
        words = QVBoxLayout()
        words.addWidget(self.title)
        words.addWidget(self.text)
        self._row = QHBoxLayout(self)
        self._row.addLayout(words, 1)
        self._row.addWidget(self._answer)

    def say(self, title: str, text: str, question: Question | None = None) -> None:
        self.title.setText(title)
        self.text.setText(text if len(text) < 500 else text[:500] + "…")
        if (focused := self._answer.focusWidget()) is not None:
            focused.clearFocus()
        self._answer.setParent(None)
        self._answer.deleteLater()
        self._answer = QWidget()
        self._row.addWidget(self._answer)
        if question:
            widgets = self._widgets_for(question)
            row = QHBoxLayout(self._answer)
            for widget in widgets:
                widget.setAccessibleDescription(question.question)
                row.addWidget(widget)
            if not self.window().focusWidget():  # never away from a box that the user is in
                widgets[0].setFocus()

    def _widgets_for(self, question: Question) -> list[QWidget]:
        def button(label: str, value: Callable[[], object]) -> QPushButton:
            made = QPushButton(label)
            made.clicked.connect(lambda: self.answered.emit(question, value()))
            return made

        if question.choice == "sensitivity":
            number = sensitivity_box()
            return [number, button("Use this", number.value)]
        if question.choice == "start":
            start = time_box()
            return [start, button("Use this", lambda: time_text(start))]
        if question.choice == "restarts":
            restart, earlier = time_box(), question.source.choices.restarts
            at_once = button("It never stopped", lambda: question.options[0][0])
            return [restart, button("Use this", lambda: (*earlier, time_text(restart))), at_once]
        options = _Answers(placeholderText="Choose…")
        options.setMinimumWidth(200)
        options.setMaximumWidth(360)
        options.addItems([label for _, label in question.options])
        options.activated.connect(lambda at: self.answered.emit(question, question.options[at][0]))
        return [options]
