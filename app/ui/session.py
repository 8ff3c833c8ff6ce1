"""All that the window shows, and every change to it. Widgets read it again whenever `changed` comes."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd
from PySide6.QtCore import QObject, QTimer, Signal, Slot
from PySide6.QtWidgets import QApplication

from app.core.analysis import Analysis, with_unfinished_runs
from app.core.errors import InputError
from app.core.loggers.sources import Source
from app.core.progress import Progress
from app.core.settings import Settings
from app.core.survey import editing
from app.core.survey.file import Contents, SurveyFile
from app.core.survey.model import Survey
from app.core.survey.records import settings_of
from app.core.survey.results import PositionResult, Results, analyse_position, replay, stale_positions, store_of
from app.ui.autosave import Autosave
from app.ui.following import Following, held_source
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
        self.replay_at: pd.Timestamp | None = None
        self.in_training: str | None = None  # the position whose slow models are being calibrated
        self._preview: Analysis | None = None
        self._replayed: tuple[pd.Timestamp, Analysis | None] | None = None
        self._slow_edits: deque[SlowEdit] = deque()

        self.autosave, self.following = Autosave(self), Following(self)
        self.following.grown.connect(self._grow)
        self._poll_timer = QTimer(self, interval=POLL_MS)
        self._poll_timer.timeout.connect(self.poll)
        self.trainer, self._analyst, self._editor, self._replayer = self._workers = [Worker(self) for _ in range(4)]
        for worker in self._workers:
            worker.failed.connect(self.failed)
        self._analyst.previewed.connect(self._take_result)
        self._analyst.ended.connect(self.changed)
        self._editor.succeeded.connect(self._finish_slow_edit)
        self._editor.failed.connect(self._drop_slow_edit)
        self._editor.ended.connect(self._start_slow_edit)
        self._replayer.succeeded.connect(self._take_replay)
        self.trainer.previewed.connect(self._take_preview)
        self.trainer.succeeded.connect(self._take_trained)
        self.trainer.ended.connect(self._end_training)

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
        if self._replayed:
            return self._replayed[1]
        analysis = self.result.analysis if self.result else None
        if analysis and self._preview and self.in_training == self.selected:
            return with_unfinished_runs(analysis, self._preview)
        return analysis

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
        self.replay_at = self._replayed = self.in_training = self._preview = None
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
        survey, position, store = self.survey, self.selected, self.store
        if position is None or self.trainer.busy:
            return
        models, self.in_training = survey.position(position).settings.models, position
        self.trainer.start(lambda progress: analyse_position(survey, position, store, progress, models))
        self.changed.emit()

    @Slot(object)
    def show_time(self, time: pd.Timestamp | None) -> None:
        """Replay the selected position at that time, or with None show all of it."""
        self.replay_at = time
        if time is None:
            self._replayer.cancel()
            self._replayed = None
            self.changed.emit()
        elif (result := self.result) and not (self._replayer.busy and self._replayed):
            store = self.store
            self._replayer.start(lambda progress: (time, replay(result, time, store)))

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
        self.replay_at = self._replayed = None
        self._replayer.cancel()
        if self.in_training not in positions:
            self.trainer.cancel()
        self._save()
        self._analyse()

    def _save(self) -> None:
        self.autosave.keep(Contents(self.survey, self.results))

    def _analyse(self) -> None:
        survey, results, store, selected = self.survey, self.results, self.store, self.selected

        def job(progress: Progress) -> None:
            assert progress.on_preview
            for position in sorted(stale_positions(survey, results), key=lambda id: id != selected):
                progress.report(0, "Analysing")
                result = analyse_position(survey, position, store, replace(progress, on_preview=None))
                progress.on_preview((position, result))

        self._analyst.start(job)
        self.changed.emit()

    @Slot(object)
    def _take_result(self, made: tuple[str, PositionResult]) -> None:
        position, result = made
        self.results = self.results | {position: result}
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
    def _take_replay(self, replayed: tuple[pd.Timestamp, Analysis | None]) -> None:
        self._replayed = replayed
        self.changed.emit()
        if self.replay_at != replayed[0]:
            self.show_time(self.replay_at)

    @Slot(object)
    def _take_preview(self, preview: Analysis) -> None:
        self._preview = preview
        self.changed.emit()

    @Slot(object)
    def _take_trained(self, result: PositionResult) -> None:
        assert self.in_training
        self._take_result((self.in_training, result))
        self._analyse()  # in case the file grew meanwhile: the trained model is in the store now

    @Slot()
    def _end_training(self) -> None:
        self.in_training = self._preview = None
        self.changed.emit()
