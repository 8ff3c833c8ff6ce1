"""What the dialogs that edit a survey have in common."""

from collections.abc import Iterable

import pandas as pd
from PySide6.QtCore import QDate, QDateTime, Qt, QTime, QTimeZone
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDateTimeEdit,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QLineEdit,
    QWidget,
)

from app.core.errors import InputError
from app.core.survey.model import Survey
from app.ui.widgets import Text, column


class SurveyDialog(QDialog):
    """Once accepted, `survey` is the edited one. `apply` makes the same edit to a survey that has moved on since."""

    def __init__(self, survey: Survey, title: str, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.survey = survey
        self.problem = Text(role="error")
        self.problem.hide()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        for button in self.buttons.buttons():
            button.setIcon(QIcon())
        self.ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def apply(self, survey: Survey) -> Survey:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.survey = self.apply(self.survey)
        except InputError as error:
            self.say_problem(str(error))
        else:
            super().accept()

    def say_problem(self, problem: str) -> None:
        self.problem.say(problem)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def lay_out(self, width: int, *parts: QWidget | QLayout) -> None:
        column(self, (*parts, self.problem, self.buttons), margin=16, spacing=10)
        self.ok.setDefault(True)
        self.setMinimumWidth(width)


class Options(QComboBox):
    """Values of any kind, each under a label."""

    def __init__(self, options: Iterable[tuple[object, str]] = (), chosen: object = None) -> None:
        super().__init__(minimumContentsLength=16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offer(options, chosen)

    def offer(self, options: Iterable[tuple[object, str]], chosen: object = None) -> None:
        self.clear()
        for value, label in options:
            self.addItem(label, value)
        self.choose(chosen)

    def choose(self, value: object) -> None:
        """The first option, where the value is not on offer."""
        self.setCurrentIndex(next((row for row in range(self.count()) if self.itemData(row) == value), 0))


class ClockEdit(QDateTimeEdit):
    """A time on the loggers' clock. It is held as UTC, so that this computer's summer time skips no hour."""

    def __init__(self, time: pd.Timestamp, shown_as: str = "d MMM yyyy, HH:mm") -> None:
        super().__init__(calendarPopup=True)
        self.setTimeZone(QTimeZone.utc())
        self.setDisplayFormat(shown_as)
        self.set_value(time)

    @property
    def value(self) -> pd.Timestamp:
        return pd.Timestamp(self.dateTime().toSecsSinceEpoch(), unit="s")

    def set_value(self, time: pd.Timestamp) -> None:
        day, hour = QDate(time.year, time.month, time.day), QTime(time.hour, time.minute, time.second)
        self.setDateTime(QDateTime(day, hour, QTimeZone.utc()))


class OptionalTime(QWidget):
    """A time, or the words that stand for none."""

    def __init__(self, time: pd.Timestamp | None, edit: ClockEdit, none_means: str) -> None:
        super().__init__()
        self.edit, self.unset = edit, QCheckBox(none_means)
        self.unset.toggled.connect(edit.setDisabled)
        self.unset.setChecked(time is None)
        if time:
            edit.set_value(time)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(edit, 1)
        row.addWidget(self.unset, 1)
        self.setFocusProxy(self.unset)

    @property
    def value(self) -> pd.Timestamp | None:
        return None if self.unset.isChecked() else self.edit.value


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setFormAlignment(Qt.AlignmentFlag.AlignTop)
    for label, field in rows:
        layout.addRow(label, field)
    return layout


def required(field: QLineEdit, owner: str) -> str:
    if name := field.text().strip():
        return name
    field.setFocus()
    raise InputError(f"Give the {owner} a name.")
