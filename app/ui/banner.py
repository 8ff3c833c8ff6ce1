"""The answer: the verdict, why, what to do next, and the U-value."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from app.core.analysis import Analysis
from app.core.report import wording
from app.core.units import Units, format_number, unit_of
from app.ui.widgets import Choice, Frame, Rows, Text, column, set_tone, tip

Offers = Sequence[tuple[str, object]]  # each a button's label and its value; the first is the primary one
REASONS_IN_SIGHT = 2
USUAL_OFFERS = 3


class VerdictBanner(Frame):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__("banner")
        self.place, self.title = Text(role="small"), Text(role="verdict")
        self.reason, self.next_step = Text(), Text(role="heading")
        self.u, self.unit = Text(role="figure", wrap=False), Text(role="muted", wrap=False)
        self.interval, self.standing = Text(wrap=False), Text(role="small")
        self.temperatures = Text(role="small")
        self.buttons = Rows(self._button)
        self.buttons.take(USUAL_OFFERS)  # buttons made later come last for the Tab key
        self.buttons.setMinimumWidth(11 * self.fontMetrics().height())

        number = QHBoxLayout()
        number.setSpacing(8)
        number.addWidget(self.u)
        number.addWidget(self.unit, stretch=1)
        self.figure = QWidget()
        self.figure.setFixedWidth(22 * self.fontMetrics().height())
        column(self.figure, (number, self.interval, self.standing, self.temperatures), spacing=1).addStretch()
        words = column(None, (self.place, self.title, self.reason, self.next_step), spacing=2)
        words.addStretch()
        row = QHBoxLayout(self)
        row.setContentsMargins(18, 10, 14, 10)
        row.setSpacing(24)
        row.addLayout(words, stretch=1)
        row.addWidget(self.figure)
        row.addWidget(self.buttons, alignment=Qt.AlignmentFlag.AlignVCenter)
        # The same height for most verdicts, so that the plots stay where they are.
        self.setMinimumHeight(8 * self.fontMetrics().height())

    def show_analysis(self, analysis: Analysis, place: str, has_plate: bool, units: Units, then: str = "") -> None:
        """`then` is the time that is being replayed."""
        verdict, headline = analysis.verdict, analysis.headline
        title, next_step = wording.advice(verdict, has_plate)
        title = f"On {then}: {title}" if then else title
        self._say(verdict.name, place, title, " ".join(verdict.reasons[:REASONS_IN_SIGHT]), next_step)
        self.reason.setToolTip(tip(*verdict.reasons))
        self.figure.show()
        self.u.setText(f"U = {format_number(headline.u.value, 'u', units)}" if headline else "No U-value")
        self.unit.setText(unit_of("u", units).symbol if headline else "")
        self.interval.say(f"90 % interval: {wording.interval(headline.u, units)}" if headline else "")
        self.standing.say(wording.standing(headline) if headline else "")
        self.temperatures.setText(f"From {analysis.record.temperatures} temperatures")
        self.figure.setToolTip(tip(*wording.uncertainty_lines(headline, units)) if headline else "")
        set_tone(self.u, "" if headline and not headline.provisional else "defer")

    def show_no_verdict(self, place: str, title: str, reason: str) -> None:
        self._say("defer", place, title, reason, "")
        self.reason.setToolTip("")
        self.figure.hide()

    def offer(self, offers: Offers) -> None:
        for number, (button, (label, value)) in enumerate(zip(self.buttons.take(len(offers)), offers, strict=True)):
            button.offer(label, value)
            set_tone(button, self.property("tone") if number == 0 else "")

    def _say(self, tone: str, place: str, title: str, reason: str, next_step: str) -> None:
        set_tone(self, tone)
        set_tone(self.title, tone)
        self.place.setText(place)
        self.title.setText(title)
        self.reason.say(reason)
        self.next_step.say(next_step)

    def _button(self) -> Choice:
        button = Choice()
        button.chosen.connect(self.chosen)
        return button
