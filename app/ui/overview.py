"""The survey on one page: what to do today, and where each position, plate and element stands."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLayout, QWidget

from app.core.report import wording
from app.core.survey.model import Survey
from app.core.survey.overview import PLATE_DAYS_SAVED_MEANS, ElementRow, Task, TaskKind, overview
from app.core.survey.results import Results
from app.core.units import Units, format_number, unit_of
from app.core.verdict import VerdictName
from app.ui.plots.table import Table
from app.ui.plots.timeline import BAR_PX, Timeline, paint_forecast, paint_measured, paint_virtual
from app.ui.theme import Theme, system_theme
from app.ui.widgets import Button, Choice, Page, Rows, Text, column, set_tone, tip

TASKS_AT_FIRST = 5
TONES: dict[TaskKind, VerdictName] = {
    "fix": "fix",
    "move": "move",
    "place": "move",
    "import": "move",
    "return": "wait",
    "defer": "defer",
    "wait": "wait",
    "report": "complete",
}


class Overview(Page):
    position_chosen = Signal(object)  # its id

    def __init__(self) -> None:
        super().__init__()
        self._theme = system_theme()
        self._units: Units = "si"
        self._overview = overview(Survey(), {})
        self.as_of = Text(role="muted")
        self.finished, self.saved = _Figure("positions with a result"), _Figure("plate-days saved")
        self.saved.setToolTip(tip(PLATE_DAYS_SAVED_MEANS))
        self.tasks = Rows(self._new_task_row, spacing=6)
        self.no_tasks = Text(role="muted")
        self.all_tasks = Button()
        self.all_tasks.setCheckable(True)
        self.all_tasks.toggled.connect(self._refresh)
        self.timeline = Timeline()
        self.timeline.position_chosen.connect(self.position_chosen)
        self._keys = [
            _Key("Measured", paint_measured),
            _Key("Virtual", paint_virtual),
            _Key("Until the plate is free", paint_forecast),
        ]
        self.plates = Table("Plates", ("Plate", "On", "Comes free"))
        self.elements = Table("Elements", ("Element", "Mean U", "Lowest to highest", "Standard deviation", "Mean of"))
        self._unit_labels = [Text(role="muted", wrap=False) for _ in range(2)]

        top = QHBoxLayout()
        top.setSpacing(28)
        top.setContentsMargins(0, 0, 0, 8)
        top.addLayout(column(None, (Text("What to do today", "title"), self.as_of), spacing=2), 1)
        for figure in (self.finished, self.saved):
            top.addWidget(figure, alignment=Qt.AlignmentFlag.AlignTop)
        more = QHBoxLayout()
        more.addWidget(self.all_tasks, alignment=Qt.AlignmentFlag.AlignLeft)
        self.fill(
            top,
            self.tasks,
            self.no_tasks,
            more,
            _section("Positions", self._unit_labels[0], *self._keys),
            self.timeline,
            _section("Plates", Text()),
            self.plates,
            _section("Elements", self._unit_labels[1]),
            self.elements,
        )
        self._refresh()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._refresh()

    def set_units(self, units: Units) -> None:
        self._units = units
        self._refresh()

    def show_survey(self, survey: Survey, results: Results) -> None:
        self._overview = overview(survey, results)
        end = (
            f"Readings up to {wording.moment(self._overview.span.end)}." if self._overview.span else "No readings yet."
        )
        self.as_of.setText(f"{end} {wording.SIMULATED}" if survey.simulated else end)
        self._refresh()

    def _refresh(self) -> None:
        shown, units = self._overview, self._units
        final = sum(row.standing in ("measured", "model_assisted") for row in shown.positions)
        self.finished.number.setText(f"{final} of {len(shown.positions)}")
        self.saved.number.setText(f"{shown.plate_days_saved:.1f}")

        tasks = shown.tasks if self.all_tasks.isChecked() else shown.tasks[:TASKS_AT_FIRST]
        for row, task in zip(self.tasks.take(len(tasks)), tasks, strict=True):
            row.show_task(task)
        self.no_tasks.say("" if tasks else "Nothing to do yet.")
        self.all_tasks.setText("Show fewer" if self.all_tasks.isChecked() else f"Show all {len(shown.tasks)}")
        self.all_tasks.setHidden(len(shown.tasks) <= TASKS_AT_FIRST)

        self.timeline.show_overview(shown, self._theme, units)
        self.plates.show_cells(
            [(row.plate.name, row.position.name if row.position else "–", row.when_free) for row in shown.plates]
        )
        self.elements.show_cells([_element_cells(row, units) for row in shown.elements])
        for label in self._unit_labels:
            label.setText(f"U in {unit_of('u', units).symbol}, air to air")
        for key in self._keys:
            key.theme = self._theme
            key.update()

    def _new_task_row(self) -> "_TaskRow":
        row = _TaskRow()
        row.button.chosen.connect(self.position_chosen)
        return row


class _TaskRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.kind, self.text, self.button = Text(role="heading", wrap=False), Text(), Choice()
        self.kind.setFixedWidth(self.fontMetrics().horizontalAdvance("M" * 5))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.kind)
        row.addWidget(self.text, 1)
        row.addWidget(self.button)

    def show_task(self, task: Task) -> None:
        self.kind.setText(task.kind.capitalize())
        set_tone(self.kind, TONES[task.kind])
        self.text.setText(task.text)
        self.button.offer("Open", task.position)
        self.button.setAccessibleDescription(task.text)
        self.button.setHidden(task.position is None)


class _Figure(QWidget):
    def __init__(self, caption: str) -> None:
        super().__init__()
        self.number = Text(role="title", wrap=False)
        column(self, (self.number, Text(caption, "muted", wrap=False)), spacing=2)


class _Key(Text):
    """An entry of the timeline's legend."""

    def __init__(self, name: str, paint_sample: Callable[[QPainter, QRectF, Theme], None]) -> None:
        super().__init__(name, "muted", wrap=False)
        self._paint_sample = paint_sample
        self.theme = system_theme()
        self.setIndent(30)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            self._paint_sample(painter, QRectF(4, (self.height() - BAR_PX) // 2, 20, BAR_PX), self.theme)


def _section(title: str, remark: QWidget, *legend: QWidget) -> QLayout:
    row = QHBoxLayout()
    row.setSpacing(10)
    row.setContentsMargins(0, 12, 0, 0)
    row.addWidget(Text(title, "heading", wrap=False))
    row.addWidget(remark, 1)
    for key in legend:
        row.addWidget(key)
    return row


def _element_cells(row: ElementRow, units: Units) -> tuple[str, ...]:
    mean, low, high, deviation = (format_number(u, "u", units) for u in (row.mean, row.low, row.high, row.deviation))
    spread = "–" if row.deviation is None else f"{low} to {high}"
    return row.element.name, mean, spread, deviation, row.basis or "No result yet"
