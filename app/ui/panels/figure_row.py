from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app.ui.widgets import Text


class FigureRow(QWidget):
    """A name at the left, its figure at the right, and a remark below."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.figure, self.remark = Text(), Text(role="heading", wrap=False), Text(role="small")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        grid.addWidget(self.title, 0, 0)
        grid.addWidget(self.figure, 0, 1, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(self.remark, 1, 0, 1, 2)
        grid.setColumnStretch(0, 1)

    def show_figure(self, title: str, figure: str, remark: str = "", tooltip: str = "") -> None:
        self.title.setText(title)
        self.figure.setText(figure)
        self.remark.say(remark)
        self.setToolTip(tooltip)
