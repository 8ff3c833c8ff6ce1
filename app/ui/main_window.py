"""The window's frame. It needs only Qt, so it is on screen while the rest is still loading."""

import importlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, Signal, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox, QStackedWidget

from app.core.errors import InputError
from app.core.paths import USER
from app.ui.menus import Menus
from app.ui.preferences import Preferences
from app.ui.theme import apply_theme
from app.ui.welcome import Welcome
from app.ui.widgets import tell
from app.ui.worker import Worker

if TYPE_CHECKING:
    from app.ui.desk import Desk

USUAL_SIZE = QSize(1366, 768)


class MainWindow(QMainWindow):
    loaded = Signal()

    def __init__(self, app: QApplication) -> None:
        super().__init__()
        self.setWindowTitle("fluxhop")
        self.setAcceptDrops(True)
        self._app = app
        self.desk: Desk | None = None
        self.preferences = Preferences()
        self.look = self.preferences.theme
        apply_theme(self._app, self.look)
        self.menus, self.welcome, self.pages = Menus(self.menuBar(), self.preferences), Welcome(), QStackedWidget()
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(self.pages)
        self.statusBar().showMessage("Starting…")
        self.resize(self.screen().availableSize().boundedTo(USUAL_SIZE))
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        self.menus.commanded.connect(self.command)
        self.menus.preferred.connect(self._restyle)
        self.welcome.commanded.connect(self.command)
        app.styleHints().colorSchemeChanged.connect(self._restyle)
        self._waiting: list[Callable[[Desk], None]] = []
        self._loader = Worker(self)
        self._loader.succeeded.connect(self._set_up_desk)
        self._loader.failed.connect(self.show_error)

    def load(self) -> None:
        """Call it once the window is shown. Commands given before it has finished are carried out then."""
        self._loader.start(lambda progress: importlib.import_module("app.ui.desk").Desk)

    @Slot(object)
    def command(self, name: str) -> None:
        self._when_loaded(lambda desk: desk.command(name))

    def open_files(self, paths: Sequence[Path]) -> None:
        """A survey, or logger files."""
        self._when_loaded(lambda desk: desk.importing.take(paths))

    @Slot(object)
    def show_error(self, error: BaseException) -> None:
        unforeseen = f"That did not work: {error!r}\n\nThe details are in the log, in {USER.user_log_path}."
        tell(self, str(error) if isinstance(error, InputError) else unforeseen, QMessageBox.Icon.Warning)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths(event.mimeData()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        _accept_as_copy(event)
        self.open_files(_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.desk and not self.desk.surveys.may_leave():
            event.ignore()
            return
        self.preferences.setValue("geometry", self.saveGeometry())
        self.preferences.sync()
        self.hide()  # a job may take a moment to notice that it should stop
        if self.desk:
            self.desk.session.close()
        for worker in self.findChildren(Worker):
            worker.stop()

    def _when_loaded(self, act: Callable[["Desk"], None]) -> None:
        if self.desk:
            act(self.desk)
        else:
            self._waiting.append(act)

    @Slot(object)
    def _set_up_desk(self, new_desk: type["Desk"]) -> None:
        self.statusBar().clearMessage()
        self.desk = new_desk(self)
        while self._waiting:
            self._waiting.pop(0)(self.desk)
        self.loaded.emit()

    @Slot()
    def _restyle(self) -> None:
        if self.look != self.preferences.theme:
            self.look = self.preferences.theme
            apply_theme(self._app, self.look)
        if self.desk:
            self.desk.restyle()


def _paths(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


def _accept_as_copy(event: QDropEvent) -> None:
    """After a move, a file manager would delete the file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
