"""Opens the window. `fluxhop --help` imports this, so Qt is imported only on running."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from app.core.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

WITHOUT_A_WINDOW = "`fluxhop analyse` and `fluxhop report` work without a window."
# By the library's name, where Debian's package is not simply that name with its version.
PACKAGES = {"libglib-2.0": "libglib2.0-0", "libgthread-2.0": "libglib2.0-0"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="logger files, or one .fluxhop survey")
    parser.add_argument("--demo", action="store_true", help="open a simulated survey that shows every verdict")


def run(args: argparse.Namespace) -> None:
    if args.demo and args.files:
        raise InputError("--demo opens a simulated survey, and takes no files. Give one or the other.")
    for path in args.files:
        path.stat()
    if sys.platform == "win32":
        import torch  # noqa: F401  (its libraries can fail to load after Qt's)
    app = _start_qt()
    from app.ui.application import run_window

    run_window(app, [path.absolute() for path in args.files], args.demo)


def missing_libraries(complaint: str) -> str:
    """What to install, from the loader's or ldd's words. Empty if they name no library."""
    found = re.findall(r"(lib[\w.+-]+?)\.so\.(\d+)(?:: cannot open| => not found)", complaint)
    packages = {
        PACKAGES.get(name, f"{name.lower()}{'-' * name[-1].isdigit()}{version}"): f"{name}.so.{version}"
        for name, version in found
    }
    if not packages:
        return ""
    return (
        f"The window needs {', '.join(packages.values())}. "
        f"On Debian or Ubuntu: sudo apt install {' '.join(packages)}. {WITHOUT_A_WINDOW}"
    )


def _start_qt() -> "QApplication":
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(
            missing_libraries(str(error)) or f"Qt cannot be loaded: {error}. Install fluxhop again."
        ) from None

    def leave_if_fatal(kind: QtMsgType, context: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            print(f"fluxhop: {_why_no_window(text)}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(leave_if_fatal)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    return app


def _why_no_window(qt_says: str) -> str:
    from PySide6.QtCore import QLibraryInfo

    if sys.platform != "linux":
        return qt_says
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        # Qt blames xcb-cursor whichever library is missing.
        plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
        if advice := missing_libraries(subprocess.run(["ldd", plugin], capture_output=True, text=True).stdout):
            return advice
    return f"There is no display to open the window on. Start fluxhop from a desktop. {WITHOUT_A_WINDOW}"
