"""Slow models train on a worker of their own, so that the rest of the window stays live."""

from PySide6.QtCore import QObject, Signal, Slot

from app.core.analysis import Analysis, same_calibration, with_unfinished_runs
from app.core.sensors.store import CalibrationStore
from app.core.survey.model import Survey
from app.core.survey.results import Results, analyse_position
from app.ui.worker import Worker


class Training(Worker):
    """It succeeds with the position's id and its result."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.position: str | None = None
        self._models: set[str] = set()
        self._preview: Analysis | None = None
        self.previewed.connect(self._keep_preview)
        self.ended.connect(self._end)

    def begin(self, survey: Survey, position: str, store: CalibrationStore) -> None:
        if not self.busy:
            self.position, models = position, survey.position(position).settings.models
            self._models = set(models)
            self.start(lambda progress: (position, analyse_position(survey, position, store, progress, models)))
            self.changed.emit()

    def laid_over(self, analysis: Analysis) -> Analysis:
        """With the models as far as they have got, if they are being trained for its calibration."""
        return with_unfinished_runs(analysis, self._preview) if self._preview else analysis

    def cancel_if_useless(self, results: Results) -> None:
        """Its position is gone, its hours or readings have changed, or its model is no longer wanted."""
        now = results[self.position].analysis if self.position and self.position in results else None
        wanted = now and self._models.intersection(now.untrained)
        if not (now and wanted) or (self._preview and not same_calibration(now, self._preview)):
            self.cancel()

    @Slot(object)
    def _keep_preview(self, preview: Analysis) -> None:
        self._preview = preview
        self.changed.emit()

    @Slot()
    def _end(self) -> None:
        self.position = self._preview = None
        self.changed.emit()
