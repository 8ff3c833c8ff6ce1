"""Small pieces that the window's parts share. None of them ever reads text as markup."""

import html
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QMessageBox, QPushButton, QScrollArea, QVBoxLayout, QWidget

Row = TypeVar("Row", bound=QWidget)


class Frame(QFrame):
    """The theme's style sheet finds it by its name."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)


class Text(QLabel):
    """Plain text in one of the theme's roles. It takes no room while it is empty."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = True) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("role", role)

    def say(self, text: str) -> None:
        self.setText(text)
        self.setHidden(not text)


class Button(QPushButton):
    """Enter presses it, as in a dialog. Elsewhere Qt takes only the space bar."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Choice(Button):
    """A button that stands for a value, and hands it over when clicked."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._value: object = None
        self.clicked.connect(self._choose)

    def offer(self, label: str, value: object) -> None:
        self.setText(no_mnemonic(label))
        self._value = value

    @Slot()
    def _choose(self) -> None:
        self.chosen.emit(self._value)


class Rows(QWidget, Generic[Row]):
    """A column of like rows. They are used again, so that a refresh is quick and keeps the keyboard's focus."""

    def __init__(self, new_row: Callable[[], Row], spacing: int = 4) -> None:
        super().__init__()
        self._new_row = new_row
        self._rows: list[Row] = []
        self._column = column(self, spacing=spacing)

    @property
    def shown(self) -> list[Row]:
        return [row for row in self._rows if not row.isHidden()]

    def take(self, count: int) -> list[Row]:
        while len(self._rows) < count:
            self._rows.append(self._new_row())
            self._column.addWidget(self._rows[-1])
        for number, row in enumerate(self._rows):
            row.setHidden(number >= count)
        self.setHidden(not count)
        return self._rows[:count]


class Page(QScrollArea):
    """A tab's contents, which scroll where the screen is too low for them."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, *parts: QWidget | QLayout) -> None:
        sheet = Frame("sheet")
        column(sheet, parts, margin=12).addStretch()
        self.setWidget(sheet)


def column(
    owner: QWidget | None, parts: Iterable[QWidget | QLayout] = (), margin: int = 0, spacing: int = 6
) -> QVBoxLayout:
    layout = QVBoxLayout(owner) if owner else QVBoxLayout()
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def set_tone(widget: QWidget, tone: str) -> None:
    """Give the widget the colours of the verdict so named."""
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().polish(widget)


def tip(*paragraphs: str) -> str:
    """A tooltip that wraps, and in which markup stays text."""
    return "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs if paragraph)


def no_mnemonic(text: str) -> str:
    """For buttons and menus, which would swallow an ampersand."""
    return text.replace("&", "&&")


def message(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "fluxhop", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def tell(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Information) -> None:
    """Returns at once. A message that is on screen already is not repeated."""
    if all(box.text() != text or box.isHidden() for box in parent.findChildren(QMessageBox)):
        box = message(parent, text, icon)
        box.finished.connect(box.deleteLater)
        box.open()
