"""What every group of commands has to hand. A command is a method with the name that `menus.MENUS` gives it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QDialog, QFileDialog

from app.core.units import Units
from app.ui.worker import Job, Worker

if TYPE_CHECKING:
    from app.ui.desk import Desk


class Errand(Worker):
    """One job off the GUI thread, and what to do with its result back on it."""

    def __init__(self, parent: QObject, then: Callable[[Any], None]) -> None:
        super().__init__(parent)
        self._then = then
        self.succeeded.connect(self._carry_on)
        self.ended.connect(self.deleteLater)

    @Slot(object)
    def _carry_on(self, result: object) -> None:
        self._then(result)


class Commands(QObject):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk)
        self.desk, self.window, self.session, self.notice = desk, desk.window, desk.session, desk.workspace.notice

    @property
    def units(self) -> Units:
        return self.window.preferences.units

    @property
    def position(self) -> str:
        """For commands that need one to be selected."""
        assert self.session.selected
        return self.session.selected

    def ask(self, dialog: QDialog, then: Callable[[], None]) -> None:
        dialog.accepted.connect(then)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def run(self, job: Job, then: Callable[[Any], None]) -> Errand:
        errand = Errand(self, then)
        errand.failed.connect(self.window.show_error)
        errand.start(job)
        return errand

    def choose_files(self, title: str, kinds: str) -> list[Path]:
        chosen, _ = QFileDialog.getOpenFileNames(self.window, title, str(self.window.preferences.folder), kinds)
        if chosen:
            self.window.preferences.setValue("folder", str(Path(chosen[0]).parent))
        return [Path(name) for name in chosen]

    def choose_output(self, title: str, name: str, kinds: dict[str, str]) -> Path | None:
        """`kinds` describes each suffix that may be written. The dialog adds it before it asks about replacing."""
        filters = {f"{about} (*{suffix})": suffix for suffix, about in kinds.items()}
        dialog = QFileDialog(self.window, title, str(self.window.preferences.folder), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        dialog.selectFile(name)
        accepted = dialog.exec()
        dialog.deleteLater()
        if not accepted:
            return None
        path = Path(dialog.selectedFiles()[0])
        self.window.preferences.setValue("folder", str(path.parent))
        return path
