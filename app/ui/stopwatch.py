"""Times the window as a user meets it. `app.core.benchmark.timings.window` runs this in a process of its own.

Arguments: the time at which the process was started, `use` or `follow`, and their files. Prints JSON.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from app.core.benchmark.timings.timing import resident_megabytes
from app.core.paths import USER
from app.ui.application import Housekeeping, show_window
from app.ui.worker import Worker

TRAINING_S = 5


class Stopwatch:
    def __init__(self, started: float) -> None:
        self.window = show_window(QApplication([]))
        self.figures = [("Window on screen", time.time() - started, "s")]
        Housekeeping(self.window)
        self.longest_stall = 0.0
        self.settle()
        assert self.window.desk
        self.desk = self.window.desk

    def wait_until(self, done: Callable[[], object]) -> None:
        loop, timer, last = QEventLoop(), QTimer(interval=2), time.perf_counter()

        def tick() -> None:
            nonlocal last
            self.longest_stall, last = max(self.longest_stall, time.perf_counter() - last), time.perf_counter()
            if done():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()

    def settle(self) -> None:
        workers = self.window.findChildren
        self.wait_until(lambda: self.window.desk and not any(worker.busy for worker in workers(Worker)))

    def time(self, what: str, act: Callable[[], object], done: Callable[[], object]) -> None:
        began, self.longest_stall = time.perf_counter(), 0.0
        act()
        self.longest_stall = time.perf_counter() - began
        self.wait_until(done)
        self.window.repaint()
        self.figures.append((what, time.perf_counter() - began, "s"))
        self.settle()
        self.note_stall(what.lower())

    def note_stall(self, during: str) -> None:
        self.figures.append((f"Longest stall: {during}", self.longest_stall, "s"))

    def use(self, survey: Path, *logs: Path) -> None:
        """The last log is the one panned."""
        window, session = self.window, self.desk.session
        self.note_stall("loading the libraries")
        for log in logs:
            self.desk.command("close_survey")
            self.time(
                f"File dropped to verdict, {log.stem}", partial(window.open_files, [log]), lambda: session.analysis
            )
        self._pan(logs[-1].stem)
        self.time("Open a survey", lambda: window.open_files([survey]), lambda: session.autosave.path == survey)
        session.select(session.survey.positions[0].id)
        self.settle()
        self.time("Change position", lambda: window.command("next_position"), lambda: True)
        self._train()

    def follow(self, log: Path, later: Path) -> None:
        """The rows of `later` arrive one by one."""
        self.window.open_files([log])
        self.settle()
        rows, began, self.figures = later.read_bytes().splitlines(keepends=True), time.perf_counter(), []
        for number, row in enumerate(rows, start=1):
            with log.open("ab") as file:
                file.write(row)
            self.desk.session.poll()
            self.settle()
            if number % (len(rows) // 5) == 0:
                self.figures.append((f"Memory after {number:,} updates", resident_megabytes(), "MB"))
        self.figures.append(("One update", (time.perf_counter() - began) / len(rows), "s"))

    def _pan(self, what: str) -> None:
        plots = self.desk.workspace.page.plots
        actions = {action.text(): action for action in plots.actions()}
        moves = ["Zoom in", "Later", "Earlier", "Earlier", "Later", "Zoom out"] * 25
        began = time.perf_counter()
        for move in moves:
            actions[move].trigger()
            QApplication.processEvents()
        self.figures.append((f"Pan and zoom, {what}", len(moves) / (time.perf_counter() - began), "frames/s"))

    def _train(self) -> None:
        session = self.desk.session
        self.desk.workspace.page.calibration.change("the model", model="tcn")
        self.settle()
        session.calibrate()
        until, self.longest_stall = time.perf_counter() + TRAINING_S, 0.0
        self.wait_until(lambda: time.perf_counter() > until)
        self.note_stall("training the published TCN")
        session.training.cancel()
        self.settle()


if __name__ == "__main__":
    started, script, *files = sys.argv[1:]
    # The user's own surveys and settings stay as they are.
    for kind in ("config", "data"):
        setattr(type(USER), f"user_{kind}_dir", str(Path(files[0]).parent))
    stopwatch = Stopwatch(float(started))
    getattr(stopwatch, script)(*map(Path, files))
    stopwatch.window.close()
    print(json.dumps(stopwatch.figures))
