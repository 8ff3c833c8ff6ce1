from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton

from app.ui.widgets import Choice, Frame, Text, set_tone


class Notice(Frame):
    """A line across the window that says something without stopping the work. It may offer one command."""

    commanded = Signal(object)

    def __init__(self, tone: str, closable: bool = False) -> None:
        super().__init__("notice")
        set_tone(self, tone)
        self.text, self.button = Text(), Choice()
        self.button.chosen.connect(self.commanded)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 3, 8, 3)
        row.addWidget(self.text, stretch=1)
        row.addWidget(self.button)
        if closable:
            close = QToolButton(autoRaise=True)
            close.setText("✕")
            close.setAccessibleName("Dismiss")
            close.clicked.connect(self.hide)
            self.button.clicked.connect(self.hide)
            row.addWidget(close)
        self.hide()

    def say(self, text: str, label: str = "", command: str = "") -> None:
        self.text.setText(text)
        self.button.offer(label, command)
        self.button.setVisible(bool(label))
        self.setVisible(bool(text))
