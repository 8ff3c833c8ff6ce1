"""The field model behind the interface that all continuation models share."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from app.core import paths
from app.core.progress import Progress
from app.core.record import STEPS_PER_DAY, Floats, Mask, Record, bridged
from app.core.sensors.field.intervals import Intervals
from app.core.sensors.field.network import Design, FieldNetwork
from app.core.sensors.field.site import Site, calibrate_site
from app.core.sensors.interface import Estimate, Prediction, State
from app.core.sensors.weights import load_weights, with_weights

# Temperatures from before the plate went on tell what heat the element already held. Pretraining gave up to this many.
HISTORY = 3 * STEPS_PER_DAY


class FieldWeights(nn.Module):
    def __init__(self, use_tcn: bool = True) -> None:
        super().__init__()
        self.network, self.intervals = FieldNetwork(use_tcn), Intervals()


@cache
def _pretrained(folder: Path) -> FieldWeights:
    weights, entry = load_weights("field", folder)
    return with_weights(lambda: FieldWeights(entry["use_tcn"]), weights).requires_grad_(False)


@dataclass(frozen=True)
class FieldModel:
    folder: Path = paths.MODELS

    def calibrate(self, record: Record, seed: int, progress: Progress) -> State:
        pretrained = _pretrained(self.folder)
        first, last = np.flatnonzero(record.measured)[[0, -1]]
        origin = max(first - HISTORY, int(np.isfinite(record.delta_t).argmax()))
        record = record[origin:]
        q, surface = np.where(record.measured, record.q, 0), np.array(record.temperatures == "surface")
        site = calibrate_site(
            pretrained.network, self._design(record), _case(q), _case(record.measured), _case(surface)
        )
        extras = {"steady_half_width": pretrained.intervals.steady(site).numpy(), "steps": np.array([origin, last])}
        return {name: tensor.numpy() for name, tensor in vars(site).items()} | extras

    def predict(self, state: State, record: Record) -> Prediction:
        intervals = _pretrained(self.folder).intervals
        site = Site(**{field.name: torch.tensor(state[field.name]) for field in fields(Site)})
        origin, last = state["steps"].tolist()
        design, age = self._design(record[origin:]), _case(np.arange(origin, len(record)) - last)

        def whole(values: Tensor) -> Floats:
            return np.concatenate([np.full(origin, np.nan), values[0].numpy()])

        def mean_half_width(steps: Mask) -> float:
            return intervals.mean(site, design, age, _case(steps[origin:])).item()

        ratio, half_width = site.steady_ratio.item(), state["steady_half_width"].item()
        return Prediction(
            whole(site.posterior.flux(design.columns)),
            whole(intervals.band(site, design, age)),
            mean_half_width,
            Estimate(ratio, ratio - half_width, ratio + half_width),
        )

    def _design(self, record: Record) -> Design:
        return _pretrained(self.folder).network.design(_case(bridged(record.t_in)), _case(bridged(record.t_out)))


def _case(values: np.ndarray) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)[None]


FIELD = FieldModel()
