"""What the commands share: progress on stderr, results on stdout, and the check on where output goes."""

import json
import sys
import time
from pathlib import Path

from app.core.errors import InputError
from app.core.progress import Progress

QUIET_FOR_S = 2.0


def terminal_progress() -> Progress:
    """Silent for a job that ends quickly. A terminal gets one line rewritten; a log gets a line now and then."""
    live = sys.stderr.isatty()
    due = time.monotonic() + QUIET_FOR_S

    def show(share: float, activity: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (0.5 if live else 15)
            print(f"{activity}: {share:.0%}".ljust(78 * live), end="\r" if live else "\n", file=sys.stderr, flush=True)

    return Progress(show)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def check_output(path: Path | None, inputs: list[Path], ending: str = "") -> None:
    """Before the work, which can take minutes. The ending keeps a slip from replacing another kind of file."""
    if path is None:
        return
    if not path.absolute().parent.is_dir():
        raise InputError(f"{path}: there is no such folder. Make it, or choose another.")
    if path.exists() and any(path.samefile(source) for source in inputs):
        raise InputError(f"{path} is one of the logger files or the survey. Choose another name for the output.")
    if not path.name.lower().endswith(ending):
        raise InputError(f"{path}: the name of this output must end with {ending}.")
