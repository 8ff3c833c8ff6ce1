from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app.core.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """How a long job tells its caller how far it is, and learns that it should stop."""

    on_step: Callable[[float, str], None] = lambda share, activity: None
    cancelled: Callable[[], bool] = lambda: False
    # Takes unfinished results, from jobs that have them. None spares a job the work of making them.
    on_preview: Callable[[Any], None] | None = None

    def report(self, share: float, activity: str) -> None:
        """Pass on the share done, from 0 to 1. Raises Cancelled if the caller has given up."""
        if self.cancelled():
            raise Cancelled
        self.on_step(share, activity)


SILENT = Progress()
