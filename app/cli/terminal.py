"""What the commands share: progress on stderr, and results on stdout."""

import json
import sys
import time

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
