"""A window with a user in front of it, and simulated downloads of two walls whose U-values are known."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QThread, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox

from app.core.simulation.conduction import Conduction, slice_layers
from app.core.standards.layers import Layer
from app.ui.application import show_window
from app.ui.worker import Worker

PATIENCE_MS = 30_000


class Site:
    """One plate, on a brick wall for 54 h and then on a lined one, logged with the room and the outdoor air."""

    MOVED_AT_H = 54
    U = (1 / (0.13 + 0.22 / 0.77 + 0.04), 1 / (0.13 + 0.03 / 0.04 + 0.1 / 0.77 + 0.04))

    def __init__(self, folder):
        self.folder, rng = folder, np.random.default_rng(0)
        hours = np.arange(-240 * 6, 120 * 6) / 6
        t_in = 20 + np.tanh(2 * np.sin(2 * np.pi * hours / 24)) + 0.2 * np.sin(hours / 7)
        t_out = 3 + 2.5 * np.sin(2 * np.pi * hours / 24 - 0.3) + np.sin(hours / 13) + 0.2 * np.sin(hours * 1.3)
        walls = ([Layer(0.22, 0.77, 1.4e6)], [Layer(0.03, 0.04, 3e4), Layer(0.1, 0.77, 1.4e6)])
        first, second = (Conduction(slice_layers(w, 0.13, 0.04), 600, len(hours)).fluxes(t_in, t_out)[0] for w in walls)
        self._stays = pd.DataFrame({"Heat flux (W/m²)": first, "Indoor (°C)": t_in, "Outdoor (°C)": t_out})[hours >= 0]
        self._stays += rng.normal(0, [0.2, 0.02, 0.02], self._stays.shape)
        self._stays.index = pd.date_range("2026-01-12 10:00", periods=len(self._stays), freq="10min", name="Time")
        self._change = np.where(hours >= self.MOVED_AT_H, second - first, 0)[hours >= 0]

    def download(self, hours, name="logger.csv", moved=False, sign=1):
        table = self._stays.copy()
        table["Heat flux (W/m²)"] = sign * (table["Heat flux (W/m²)"] + moved * self._change)
        table[: round(hours * 6)].to_csv(self.folder / name, float_format="%.2f")
        return self.folder / name


class User:
    def __init__(self, qtbot, app, monkeypatch):
        self._qtbot, self._app, self._monkeypatch = qtbot, app, monkeypatch
        self.start()

    def start(self):
        self.window = show_window(self._app)
        self.until(lambda: self.window.desk)
        self.session, self.workspace = self.window.desk.session, self.window.desk.workspace
        self.page, self.status = self.workspace.page, self.window.desk.status
        self.banner = self.page.banner
        self.settle()

    def quit(self):
        assert self.window.close()
        assert not any(thread.isRunning() for thread in self.window.findChildren(QThread))
        self.window.deleteLater()

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        """Until everything but a slow model's training is done."""
        self.until(lambda: all(w is self.session.training or not w.busy for w in self.window.findChildren(Worker)))

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        self._qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))
        self.settle()

    def choose(self, command):
        action = self.window.menus.actions[command]
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def select(self, row):
        positions = self.workspace.positions
        middle = positions.visualItemRect(positions.item(row)).center()
        self._qtbot.mouseClick(positions.viewport(), Qt.MouseButton.LeftButton, pos=middle)

    def drop(self, *paths):
        dragged = QMimeData()
        dragged.setUrls([QUrl.fromLocalFile(path) for path in paths])
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        event = QDropEvent(QPointF(), actions, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        self.window.dropEvent(event)
        assert event.dropAction() == Qt.DropAction.CopyAction
        self.settle()

    def will_pick(self, path):
        """In the next file dialog."""
        self._monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        self._monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
        self._monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])

    @property
    def dialog(self):
        self.until(self._app.activeModalWidget)
        self.settle()
        return self._app.activeModalWidget()

    @property
    def primary(self):
        return self.banner.buttons.shown[0]

    def dismiss_message(self):
        box = self.dialog
        assert isinstance(box, QMessageBox) and box.textFormat() == Qt.TextFormat.PlainText
        text = box.text()
        box.accept()
        return text

    def poll(self):
        self.session.poll()
        self.settle()


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture
def user(qtbot, qapp, monkeypatch):
    user = User(qtbot, qapp, monkeypatch)
    yield user
    user.quit()
