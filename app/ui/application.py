"""Starts Qt, shows the window, and runs until it is closed."""

import ctypes
import gc
import importlib.util
import logging
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from app.core.paths import RESOURCES
from app.ui.main_window import MainWindow
from app.ui.worker import Worker

COLLECT_EVERY_MS = 1000
COLLECTIONS_TO_A_FULL_ONE = 30
# A job in Python holds the interpreter for this long at a time, and the window asks for it many times a frame.
SWITCH_INTERVAL_S = 0.0005


class Housekeeping(QObject):
    """Keeps the window smooth: the default model is loaded ahead of need, and garbage is collected between frames.

    Left to itself, the collector could run on a worker, where destroying a widget crashes Qt.
    """

    crashed = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        gc.disable()
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        sys.excepthook = self._report
        self.crashed.connect(window.show_error, Qt.ConnectionType.QueuedConnection)
        self._worker, self._timer, self._collections = Worker(self), QTimer(self, interval=COLLECT_EVERY_MS), 0
        window.loaded.connect(self._warm_up)
        self._worker.ended.connect(self._begin_collecting)
        self._timer.timeout.connect(self._collect)

    @Slot()
    def _warm_up(self) -> None:
        self._worker.start(_load_default_model)

    @Slot()
    def _begin_collecting(self) -> None:
        gc.freeze()  # or each full collection would walk all of torch
        self._timer.start()

    @Slot()
    def _collect(self) -> None:
        self._collections += 1
        gc.collect(1 if self._collections % COLLECTIONS_TO_A_FULL_ONE else 2)

    def _report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.error("The window met an error", exc_info=(kind, error, trace))
        self.crashed.emit(error)


def _load_default_model(progress: object) -> None:
    from app.core.sensors.catalogue import DEFAULT_MODEL, load_model

    # An import holds the interpreter while a library loads: 0.25 s for torch's. A call through ctypes does not.
    if sys.platform == "linux" and (torch := importlib.util.find_spec("torch")) and torch.origin:
        for name, mode in (("libtorch_global_deps.so", os.RTLD_GLOBAL), ("libtorch.so", os.RTLD_LOCAL)):
            ctypes.CDLL(None).dlopen(bytes(Path(torch.origin).parent / "lib" / name), os.RTLD_NOW | mode)
    load_model(DEFAULT_MODEL)


def show_window(app: QApplication) -> MainWindow:
    app.setApplicationName("fluxhop")
    app.setDesktopFileName("fluxhop")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
    window = MainWindow(app)
    window.show()
    app.processEvents()
    window.load()
    return window


def run_window(app: QApplication, paths: Sequence[Path], demo: bool) -> None:
    window = show_window(app)
    Housekeeping(window)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, app.quit))
    if demo:
        window.command("open_demo")
    elif paths:
        window.open_files(paths)
    app.exec()
