from dataclasses import dataclass, field

import pandas as pd

from app.core.errors import InputError
from app.core.quality.edits import NO_EDITS, Edits
from app.core.record import Span
from app.core.sensors.catalogue import DEFAULT_MODEL, DEFAULT_SEED, MODELS
from app.core.standards.element import Element

HOURS_RANGE = (24, 336)


@dataclass(frozen=True)
class Settings:
    """All that the user chose for one position's analysis."""

    hours: float | None = None  # of calibration, from the first flux; None finds the earliest window that will do
    return_visits: tuple[Span, ...] = ()  # later flux to calibrate on as well
    returned_at: pd.Timestamp | None = None  # when a plate first came back: from then on, only return visits calibrate
    model: str = DEFAULT_MODEL
    overlays: tuple[str, ...] = ()  # further models to run beside it
    seed: int = DEFAULT_SEED
    element: Element = field(default_factory=Element)
    edits: Edits = NO_EDITS
    best_window: bool = False

    def __post_init__(self) -> None:
        least, most = HOURS_RANGE
        if self.hours is not None and not least <= self.hours <= most:
            raise InputError(f"A calibration lasts from {least} to {most} hours, not {self.hours:g}.")
        for name in self.models:
            if name not in MODELS:
                raise InputError(f"There is no model '{name}'. Choose from {', '.join(MODELS)}.")

    @property
    def models(self) -> tuple[str, ...]:
        """The chosen one, then the overlays."""
        return tuple(dict.fromkeys((self.model, *self.overlays)))
