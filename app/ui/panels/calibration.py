"""The calibration's hours and models, and what each model makes of the record."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QComboBox, QHBoxLayout, QSpinBox

from app.core.analysis import Analysis
from app.core.record import Span
from app.core.report import wording
from app.core.sensors.catalogue import MODELS
from app.core.settings import HOURS_RANGE, Settings
from app.core.units import Units
from app.ui.panels.editing import SettingsPanel
from app.ui.panels.figure_row import FigureRow
from app.ui.widgets import Button, Rows, Text, tip

PRESETS = {"Auto": None, "48 h": 48, "72 h": 72}
USUAL_OTHER_HOURS = 96


class CalibrationPanel(SettingsPanel):
    calibration_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._visits: tuple[Span, ...] = ()
        self.presets = {label: Button(label) for label in (*PRESETS, "Other")}
        self.presets["Auto"].setToolTip(tip("The earliest window of at least 48 h that lets the plate move."))
        self._lengths, lengths = QButtonGroup(self), QHBoxLayout()
        lengths.setSpacing(4)
        for button in self.presets.values():
            button.setCheckable(True)
            self._lengths.addButton(button)
            lengths.addWidget(button)
        self._lengths.buttonClicked.connect(self._choose_hours)
        self.hours = QSpinBox(suffix=" h from the first flux", singleStep=12)
        self.hours.setKeyboardTracking(False)
        self.hours.setAccessibleName("Hours of calibration")
        self.hours.setRange(*HOURS_RANGE)
        self.hours.setValue(USUAL_OTHER_HOURS)
        self.hours.valueChanged.connect(self._choose_hours)
        self.period = Text(role="small")
        self.return_visits = QCheckBox("Calibrate on the return visit too")
        self.return_visits.setToolTip(tip("Otherwise the flux of a plate that came back only checks the virtual flux."))
        self.return_visits.clicked.connect(self._choose_visits)

        self.model, self.calibrate = QComboBox(), Button("Calibrate")
        self.model.setAccessibleName("Model")
        self.overlays = {name: QCheckBox(model.title) for name, model in MODELS.items()}
        for name, model in MODELS.items():
            self.model.addItem(model.title, name)
            self.overlays[name].setToolTip(tip(model.about))
            self.overlays[name].clicked.connect(self._choose_overlays)
        self.model.activated.connect(self._choose_model)
        self.calibrate.setProperty("primary", True)
        self.calibrate.clicked.connect(self.calibration_wanted)
        self.about, self.runs = Text(role="small"), Rows(FigureRow, spacing=6)
        self.overlaid = Rows(FigureRow, spacing=6)
        self.fill(
            *(Text("Hours of calibration", "section"), lengths, self.hours, self.period, self.return_visits),
            *(Text("Model for the virtual flux", "section"), self.model, self.about, self.calibrate, self.runs),
            *(Text("Overlay on the plots", "section"), *self.overlays.values(), self.overlaid),
        )

    def show_settings(self, settings: Settings) -> None:
        label = next((label for label, hours in PRESETS.items() if hours == settings.hours), "Other")
        # Stepping through 48 or 72 must not take the box away from under the pointer.
        self.presets["Other" if settings.hours and self.hours.hasFocus() else label].setChecked(True)
        self.hours.setVisible(self.presets["Other"].isChecked())
        if settings.hours and label == "Other" and not self.hours.hasFocus():
            self.hours.blockSignals(True)
            self.hours.setValue(round(settings.hours))
            self.hours.blockSignals(False)
        self.return_visits.setChecked(bool(settings.return_visits))
        self.model.setCurrentIndex(self.model.findData(settings.model))
        self.about.setText(f"{MODELS[settings.model].about} The verdict does not depend on this choice.")
        for name, box in self.overlays.items():
            box.setChecked(name in settings.overlays)
            box.setHidden(name == settings.model)

    def show_analysis(self, analysis: Analysis, units: Units) -> None:
        self.period.setText(wording.period(analysis.calibration.spans[0]) if analysis.calibration.hours else "")
        chosen, *others = analysis.settings.models
        figures = wording.model_figures(analysis, chosen, units)
        for row, figure in zip(self.runs.take(len(figures)), figures, strict=True):
            row.show_figure(*figure)
        for row, name in zip(self.overlaid.take(len(others)), others, strict=True):
            what, value, remark = wording.model_figures(analysis, name, units)[-1]
            row.show_figure(MODELS[name].title, value, f"{what}. {remark}")

    def offer(self, calibration: bool, visits: tuple[Span, ...]) -> None:
        self._visits = visits
        self.calibrate.setVisible(calibration)
        self.return_visits.setVisible(bool(visits) or self.return_visits.isChecked())

    @Slot()
    def _choose_hours(self) -> None:
        label = next(label for label, button in self.presets.items() if button.isChecked())
        self.change("the calibration's hours", hours=PRESETS.get(label, self.hours.value()))

    @Slot(bool)
    def _choose_visits(self, wanted: bool) -> None:
        self.change("calibrating on the return visit", return_visits=self._visits if wanted else ())

    @Slot()
    def _choose_model(self) -> None:
        self.change("the choice of model", model=self.model.currentData())

    @Slot()
    def _choose_overlays(self) -> None:
        self.change("the overlay", overlays=tuple(name for name, box in self.overlays.items() if box.isChecked()))
