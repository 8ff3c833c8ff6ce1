"""Times the window as a user meets it. `app.core.benchmark.timings.window` runs this in a process of its own.

Arguments: the time at which the process was started, a logger file, and a saved survey. Prints the figures as JSON.
"""

import gc
import json
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from app.core.paths import USER
from app.ui.application import Housekeeping, show_window
from app.ui.worker import Worker

TRAINING_S = 5
UPDATES = 100


class Stopwatch:
    def __init__(self, started: float) -> None:
        self.window = show_window(QApplication([]))
        self.figures = [("Window on screen", time.time() - started, "s")]
        Housekeeping(self.window)
        self.longest_stall = 0.0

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

    def run(self, log: Path, survey: Path) -> None:
        self.settle()
        self.note_stall("loading the libraries")
        window, desk = self.window, self.window.desk
        assert desk
        session = desk.session
        self.time("File dropped to verdict", lambda: window.open_files([log]), lambda: session.analysis)
        self._follow(log)
        self._train()
        self.time("Open a survey", lambda: window.open_files([survey]), lambda: session.autosave.path == survey)
        session.select(session.survey.positions[0].id)
        self.settle()
        self.time("Change position", lambda: window.command("next_position"), lambda: True)
        window.close()

    def _follow(self, log: Path) -> None:
        assert self.window.desk
        session, held = self.window.desk.session, []
        lines = log.with_suffix(".later").read_bytes().splitlines(keepends=True)
        tracemalloc.start()
        for part in (lines[:UPDATES], lines[UPDATES : 2 * UPDATES]):  # the first fills the caches
            for line in part:
                with log.open("ab") as file:
                    file.write(line)
                session.poll()
                self.settle()
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        self.figures.append(
            ("Memory gained with each update of a followed file", (held[1] - held[0]) / UPDATES / 1e3, "kB")
        )

    def _train(self) -> None:
        assert self.window.desk
        session = self.window.desk.session
        self.window.desk.workspace.page.calibration.change("the model", model="tcn")
        self.settle()
        session.calibrate()
        until, self.longest_stall = time.perf_counter() + TRAINING_S, 0.0
        self.wait_until(lambda: time.perf_counter() > until)
        self.note_stall("training the published TCN")
        session.training.cancel()
        self.settle()


if __name__ == "__main__":
    # The user's own surveys and settings stay as they are.
    for kind in ("config", "data"):
        setattr(type(USER), f"user_{kind}_dir", str(Path(sys.argv[2]).parent))
    stopwatch = Stopwatch(float(sys.argv[1]))
    stopwatch.run(*map(Path, sys.argv[2:4]))
    print(json.dumps(stopwatch.figures))
