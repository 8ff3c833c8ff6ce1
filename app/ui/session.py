"""All that the window shows, and every change to it. Widgets read it again whenever `changed` comes."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
from PySide6.QtCore import QObject, QTimer, Signal, Slot
from PySide6.QtWidgets import QApplication

from app.core.analysis import Analysis
from app.core.errors import Cancelled, InputError
from app.core.loggers.sources import Source
from app.core.progress import Progress
from app.core.sensors.store import CalibrationStore
from app.core.settings import Settings
from app.core.survey import editing
from app.core.survey.file import Contents, SurveyFile
from app.core.survey.model import Survey
from app.core.survey.records import settings_of
from app.core.survey.results import PositionResult, Results, analyse_position, stale_positions, store_of
from app.ui.autosave import Autosave
from app.ui.following import Following, held_source
from app.ui.replaying import Replaying
from app.ui.training import Training
from app.ui.worker import Worker

UNDO_STEPS = 100
POLL_MS = 2000


@dataclass(frozen=True)
class Step:
    """How things stood on the other side of an edit."""

    name: str
    survey: Survey
    results: Results
    selected: str | None


@dataclass(frozen=True)
class SlowEdit:
    name: str
    change: Callable[[Survey, Progress], Contents]  # gives only the results that it made anew
    then: Callable[[], None]


class Session(QObject):
    changed = Signal()
    failed = Signal(object)  # an exception

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.is_open = False
        self.survey = Survey()
        self.results: dict[str, PositionResult] = {}
        self.store = store_of({})
        self.selected: str | None = None  # a position; None is the overview
        self.undo_steps: deque[Step] = deque(maxlen=UNDO_STEPS)
        self.redo_steps: deque[Step] = deque()
        self._slow_edits: deque[SlowEdit] = deque()

        self.autosave, self.following = Autosave(self), Following(self)
        self.following.grown.connect(self._grow)
        self._poll_timer = QTimer(self, interval=POLL_MS)
        self._poll_timer.timeout.connect(self.poll)
        self.training, self.replaying = Training(self), Replaying(self)
        self._analyst, self._editor = Worker(self), Worker(self)
        self._workers = (self.training, self.replaying, self._analyst, self._editor)
        for worker in self._workers:
            worker.failed.connect(self.failed)
        self._analyst.previewed.connect(self._take_result)
        self._analyst.ended.connect(self.changed)
        self._editor.succeeded.connect(self._finish_slow_edit)
        self._editor.failed.connect(self._drop_slow_edit)
        self._editor.ended.connect(self._start_slow_edit)
        self.replaying.changed.connect(self.changed)
        self.training.changed.connect(self.changed)
        self.training.succeeded.connect(self._take_trained)

    @property
    def busy(self) -> bool:
        """Whether what is shown is about to change. Slow models aside."""
        return self._analyst.busy or self._editor.busy

    @property
    def result(self) -> PositionResult | None:
        return self.results.get(self.selected) if self.selected else None

    @property
    def analysis(self) -> Analysis | None:
        """What to show of the selected position: as it was at the replayed hour, or with the model that is training."""
        analysis = self.result.analysis if self.result else None
        return self.replaying.analysis or (analysis and self.training.laid_over(analysis))

    def open(self, contents: Contents, file: SurveyFile | None) -> None:
        """The stored results stand as they are. Only positions that lack a current one are analysed."""
        self.close()
        self.is_open, self.survey, self.results = True, contents.survey, dict(contents.results)
        self.store = store_of(self.results)
        self.selected = self.survey.positions[0].id if len(self.survey.positions) == 1 else None
        self.autosave.use(file, contents)
        self._poll_timer.start()
        self._analyse()

    def close(self) -> None:
        """Stops every job. Flush `autosave` first."""
        self._poll_timer.stop()
        self._slow_edits.clear()
        for worker in self._workers:
            worker.stop()
        self.following.stop()
        self.is_open, self.survey, self.results, self.selected = False, Survey(), {}, None
        self.replaying.end()
        self.undo_steps.clear()
        self.redo_steps.clear()
        self.autosave.use(None, Contents(self.survey, {}))

    @Slot(object)
    def select(self, position: str | None) -> None:
        self.selected = position
        self.show_time(None)

    def edit(self, name: str, change: Callable[[Survey], Survey]) -> None:
        """`name` follows "Undo" in the menu."""
        try:
            survey = change(self.survey)
        except InputError as error:
            self.failed.emit(error)
        else:
            self._commit(name, Contents(survey, {}))

    @Slot(object, str)
    def edit_settings(self, change: Callable[[Settings], Settings], name: str) -> None:
        if position := self.selected:
            self.edit(
                name, lambda survey: editing.set_settings(survey, position, change(settings_of(survey, position)))
            )

    def edit_slowly(self, edit: SlowEdit) -> None:
        """For changes that read files. They are made off the GUI thread, in order."""
        self._slow_edits.append(edit)
        self._start_slow_edit()

    def replace_survey(self, survey: Survey) -> None:
        """For the demo's replay, which is no edit."""
        self._become(survey, self.results, self.selected)

    def undo(self) -> None:
        self._step(self.undo_steps, self.redo_steps)

    def redo(self) -> None:
        self._step(self.redo_steps, self.undo_steps)

    def calibrate(self) -> None:
        """Train the selected position's slow models."""
        if self.selected:
            self.training.begin(self.survey, self.selected, self.store)

    @Slot(object)
    def show_time(self, time: pd.Timestamp | None) -> None:
        """Replay the selected position at that time, or with None show all of it."""
        if time and self.result:
            self.replaying.go_to(time, self.result, self.store)
        else:
            self.replaying.end()
            self.changed.emit()

    @Slot()
    def poll(self) -> None:
        # Not while a dialog is open: it would hand back the readings that it was given.
        if not self.busy and QApplication.activeModalWidget() is None:
            self.following.poll(self.survey)

    def _commit(self, name: str, new: Contents) -> None:
        if new.survey != self.survey or new.results:
            self.undo_steps.append(Step(name, self.survey, self.results, self.selected))
            self.redo_steps.clear()
            known = {position.id for position in self.survey.positions}
            added = (position.id for position in new.survey.positions if position.id not in known)
            self._become(new.survey, self.results | new.results, next(added, self.selected))
        else:
            self.changed.emit()

    def _step(self, back: deque[Step], forth: deque[Step]) -> None:
        if back:
            step = back.pop()
            forth.append(Step(step.name, self.survey, self.results, self.selected))
            self._become(step.survey, step.results, step.selected)

    def _become(self, survey: Survey, results: Results, selected: str | None) -> None:
        positions = {position.id for position in survey.positions}
        self.survey, self.results = survey, {id: result for id, result in results.items() if id in positions}
        self.selected = selected if selected in positions else None
        self.replaying.end()
        self.training.cancel_if_useless(self.results)
        self._save()
        self._analyse()

    def _save(self) -> None:
        self.autosave.keep(Contents(self.survey, self.results))

    def _analyse(self) -> None:
        self._analyst.start(partial(_analyse_stale, self.survey, self.results, self.store, self.selected))
        self.changed.emit()

    @Slot(object)
    def _take_result(self, made: tuple[str, PositionResult | None]) -> None:
        position, result = made
        self.results = {id: held for id, held in {**self.results, position: result}.items() if held}
        self.training.cancel_if_useless(self.results)
        self._save()
        self.changed.emit()

    @Slot(object, object)
    def _grow(self, old: Source, new: Source) -> None:
        def grown(survey: Survey) -> Survey:
            return editing.replace_source(survey, old, new) if held_source(survey, old) else survey

        # New readings are no edit: undoing one must not take them away.
        for steps in (self.undo_steps, self.redo_steps):
            for number in range(len(steps)):
                steps[number] = replace(steps[number], survey=grown(steps[number].survey))
        self.survey = grown(self.survey)
        self._save()
        self._analyse()

    @Slot()
    def _start_slow_edit(self) -> None:
        if self._slow_edits and not self._editor.busy:
            survey, edit = self.survey, self._slow_edits[0]
            self._editor.start(lambda progress: (survey, edit.change(survey, progress)))
        self.changed.emit()

    @Slot(object)
    def _finish_slow_edit(self, outcome: tuple[Survey, Contents]) -> None:
        base, new = outcome
        if base is self.survey:  # or else it is made again, on top of what has happened since
            edit = self._slow_edits.popleft()
            self._commit(edit.name, new)
            edit.then()

    @Slot()
    def _drop_slow_edit(self) -> None:
        self._slow_edits.popleft()

    @Slot(object)
    def _take_trained(self, made: tuple[str, PositionResult]) -> None:
        self._take_result(made)
        self._analyse()  # in case the file grew meanwhile: the trained model is in the store now


def _analyse_stale(
    survey: Survey, results: Results, store: CalibrationStore, first: str | None, progress: Progress
) -> None:
    """Hands over each result as it is made. Where that fails it hands over None, so that no old number stands."""
    assert progress.on_preview
    errors = []
    for position in sorted(stale_positions(survey, results), key=lambda id: id != first):
        progress.report(0, "Analysing")
        try:
            result = analyse_position(survey, position, store, replace(progress, on_preview=None))
        except Cancelled:
            raise
        except Exception as error:
            result = None
            errors.append(error)
        progress.on_preview((position, result))
    if errors:
        raise errors[0]
