"""How long the networks train: as published, or for a moment, to show that everything runs."""

from dataclasses import dataclass

from app.core.sensors.published.pretraining import SERIES_USED
from app.core.sensors.published.protocol import CALIBRATION, PRETRAINING


@dataclass(frozen=True)
class Effort:
    name: str
    is_result: bool
    calibration_epochs: int
    pretraining_epochs: int
    pretraining_series: int
    lstm_epochs: int | None  # None takes them from the LSTM paper's Table 3
    most_records: int | None = None


PUBLISHED = Effort("published protocol", True, CALIBRATION.epochs, PRETRAINING.epochs, SERIES_USED, None)
SMOKE = Effort("smoke run", False, 8, 1, 6, 2, most_records=24)
