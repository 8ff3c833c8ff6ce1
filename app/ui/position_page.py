"""One position: its verdict above, its plots in the middle, and the panels at the right."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from app.core.analysis import Analysis
from app.core.loggers.sources import ROLES
from app.core.quality.faults import Fault, Remedy
from app.core.report import wording
from app.core.sensors.catalogue import MODELS
from app.core.survey.model import clock_time
from app.core.survey.records import return_visits
from app.core.units import Units
from app.ui.banner import Offers, VerdictBanner
from app.ui.panels.calibration import CalibrationPanel
from app.ui.panels.checks import ChecksPanel
from app.ui.panels.faults import FaultsPanel
from app.ui.panels.methods import MethodsPanel
from app.ui.panels.notes import NotesPanel
from app.ui.panels.progress import ProgressStrip
from app.ui.plots.position import PositionPlots
from app.ui.replay_bar import ReplayBar
from app.ui.session import Session
from app.ui.widgets import Frame, column

IMPORT = ("Import a download…", "import_files")
COLUMNS = ("Files and columns…", "edit_sources")


class PositionPage(QWidget):
    commanded = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[str | None, Analysis | None, Units | None] = (None, None, None)
        self.banner, self.plots, self.replay = VerdictBanner(), PositionPlots(), ReplayBar()
        self.checks, self.calibration, self.methods = ChecksPanel(), CalibrationPanel(), MethodsPanel()
        self.faults, self.notes, self.progress = FaultsPanel(), NotesPanel(), ProgressStrip()
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.setObjectName("panels")
        self._panels = (self.checks, self.calibration, self.methods, self.faults, self.notes)
        for panel, title in zip(self._panels, ("Checks", "Calibration", "Methods", "Faults", "Notes"), strict=True):
            self.tabs.addTab(panel, title)
        self._lay_out()

        self.banner.chosen.connect(self._act)
        self.plots.fault_clicked.connect(self._show_fault)
        self.faults.span_wanted.connect(self.plots.focus_on)
        self.replay.moved.connect(session.show_time)
        for editor in (self.calibration, self.methods, self.faults):
            editor.edited.connect(session.edit_settings)
        self.calibration.calibration_wanted.connect(session.calibrate)
        self.progress.cancel.clicked.connect(session.training.cancel)
        session.training.progressed.connect(self.progress.advance)

    def refresh(self, units: Units) -> None:
        session, analysis = self._session, self._session.analysis
        assert session.selected
        position = session.survey.position(session.selected)
        place = " · ".join(dict.fromkeys((position.name, session.survey.element(position.element).name)))
        self.body.setVisible(analysis is not None)
        self.blank.setVisible(analysis is None)
        if analysis is None:
            self._explain_no_verdict(place)
        else:
            self._show_verdict(analysis, place, units)
            self._show_controls(analysis)
        if self._shown != (position.id, analysis, units):
            self.plots.show_analysis(analysis, keep_view=self._shown[0] == position.id and self._shown[1] is not None)
            self._shown = (position.id, analysis, units)
            if analysis:
                self._show_panels(analysis, units)

    def forget(self) -> None:
        self._shown = (None, None, None)
        self.plots.show_analysis(None)
        self.tabs.setCurrentIndex(0)

    def _lay_out(self) -> None:
        middle, side, self.blank = QWidget(), Frame("sheet"), QWidget()
        column(middle, (self.plots, self.replay), spacing=0).setStretch(0, 1)
        column(side, (self.tabs, self.progress), spacing=0)
        self.body = QSplitter(childrenCollapsible=False, handleWidth=1)
        self.body.addWidget(middle)
        self.body.addWidget(side)
        self.body.setStretchFactor(0, 1)
        self.body.setSizes([1, 24 * self.fontMetrics().height()])
        layout = column(self, [self.banner], spacing=0)
        layout.addWidget(self.body, stretch=1)
        layout.addWidget(self.blank, stretch=1)

    def _explain_no_verdict(self, place: str) -> None:
        session = self._session
        assert session.selected
        if session.result is None and session.busy:
            self.banner.show_no_verdict(place, "Analysing…", "")
            self.banner.offer(())
            return
        if session.result is None:
            self.banner.show_no_verdict(place, "No verdict yet", "The analysis failed. The readings are kept.")
            self.banner.offer((("Analyse again", "analyse_again"), COLUMNS))
            return
        roles = {probe.role for probe in session.survey.position(session.selected).probes}
        missing = [ROLES[role] for role in ("t_in", "t_out") if role not in roles]
        if missing and "delta_t" not in roles:
            lack = f"It has no {' or '.join(missing)} yet."
            remedy = "Import its probes' download, or choose columns that are in the survey already."
            self.banner.show_no_verdict(place, "No verdict yet", f"{lack} {remedy}")
            self.banner.offer((IMPORT, ("Choose its probes…", "edit_position")))
            return
        self.banner.show_no_verdict(place, "No verdict yet", session.result.problem)
        placed = session.survey.placements_of(session.selected)
        self.banner.offer((IMPORT, COLUMNS) if placed else (("Put a plate on…", "move_plate"), IMPORT))

    def _show_verdict(self, analysis: Analysis, place: str, units: Units) -> None:
        session = self._session
        assert session.selected
        if session.replaying.analysis:
            then = analysis.record.time_at(len(analysis.record))
            had_plate = any(
                held.bounds[0] < clock_time(then) <= held.bounds[1]
                for held in session.survey.placements_of(session.selected)
            )
            self.banner.show_analysis(analysis, f"{place} · Replay", had_plate, units, wording.moment(then))
            self.banner.offer([("Back to the latest", "end_replay")])
        else:
            has_plate = session.survey.current_placement(session.selected) is not None
            self.banner.show_analysis(analysis, place, has_plate, units)
            self.banner.offer(_offers(analysis, has_plate))

    def _show_controls(self, analysis: Analysis) -> None:
        session, result = self._session, self._session.result
        if not (session.selected and result and result.analysis):
            return
        position, record = session.survey.position(session.selected), result.analysis.record
        self.replay.show_record(record, replaying=session.replaying.active)
        self.calibration.show_settings(position.settings)
        can_train = bool(analysis.untrained) and not (session.training.busy or session.replaying.active)
        self.calibration.offer(can_train, return_visits(session.survey, position.id, record))
        made = f"Analysed on {wording.moment(result.made_at)} by fluxhop {result.versions.software.get('fluxhop')}."
        self.notes.show_history(position.notes, made)
        if session.training.position is None:
            self.progress.hide()
        elif self.progress.isHidden():
            trained = session.survey.position(session.training.position)
            models = " and ".join(MODELS[name].title for name in trained.settings.models if MODELS[name].slow)
            self.progress.begin(f"Calibrating {models} for {trained.name}")

    def _show_panels(self, analysis: Analysis, units: Units) -> None:
        for panel in self._panels:
            panel.show_analysis(analysis, units)
        count = len(analysis.faults)
        self.tabs.setTabText(self.tabs.indexOf(self.faults), f"Faults ({count})" if count else "Faults")

    @Slot(object)
    def _act(self, choice: Remedy | str) -> None:
        if isinstance(choice, Remedy):
            self.faults.apply(choice)
        else:
            self.commanded.emit(choice)

    @Slot(Fault)
    def _show_fault(self, fault: Fault) -> None:
        self.tabs.setCurrentWidget(self.faults)
        self.faults.select(fault)


def _offers(analysis: Analysis, has_plate: bool) -> Offers:
    verdict = analysis.verdict
    if verdict.fault:
        remedies = [(remedy.label, remedy) for remedy in verdict.fault.remedies]
        return [COLUMNS, *remedies] if verdict.fault.kind == "wrong_unit" or not remedies else remedies
    if verdict.name == "move" and has_plate:
        return [("Move plate…", "move_plate")]
    if verdict.name == "complete":
        return [("Write the report…", "export_report")]
    return [IMPORT] if has_plate or verdict.name == "move" else [("Bring a plate back…", "move_plate")]
