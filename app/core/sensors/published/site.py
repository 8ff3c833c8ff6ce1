"""Site calibration by the TCN paper's protocol, from pretrained or from random weights."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import nn

from app.core.progress import Progress
from app.core.record import Record
from app.core.sensors.interface import Prediction, State
from app.core.sensors.published.features import Scaling, cut_windows
from app.core.sensors.published.protocol import CALIBRATION, Trainer, new_network
from app.core.sensors.weights import load_weights, with_weights

PREVIEW_EVERY_S = 1.0


@dataclass(frozen=True)
class PublishedTcn:
    pretrained: bool
    epochs: int = CALIBRATION.epochs
    # The benchmark puts other networks, and their pretrained states, through the same protocol.
    build: Callable[[], nn.Module] = new_network
    start: State | None = field(default=None, compare=False, repr=False)
    device: str = "cpu"

    def calibrate(self, record: Record, seed: int, progress: Progress) -> State:
        torch.manual_seed(seed)
        network, scaling = self.starting_point(record, seed)
        windows, trainer = cut_windows([record], scaling).to(self.device), Trainer(network.to(self.device), CALIBRATION)
        previewed = -np.inf
        for epoch in range(self.epochs):
            progress.report(epoch / self.epochs, "Calibrating")
            if progress.on_preview and time.monotonic() - previewed > PREVIEW_EVERY_S:
                progress.on_preview(state_of(network, scaling))
                previewed = time.monotonic()
            trainer.epoch(windows)
        return state_of(network, scaling)

    def starting_point(self, record: Record, seed: int) -> tuple[nn.Module, Scaling]:
        if not self.pretrained:
            return self.build(), Scaling.fitted_to([record])
        return self._restored(self.start or bundled_state(seed))

    @torch.no_grad()
    def predict(self, state: State, record: Record) -> Prediction:
        network, scaling = self._restored(state)
        z = network(scaling.inputs(record)[:, None])
        return Prediction(scaling.to_q(z.flatten().double().numpy()))

    def _restored(self, state: State) -> tuple[nn.Module, Scaling]:
        weights = {name: torch.tensor(array) for name, array in state.items() if not name.startswith("scaling.")}
        return with_weights(self.build, weights), Scaling(state["scaling.mean"], state["scaling.sd"])


def bundled_state(seed: int) -> State:
    weights, entry = load_weights(f"tcn-{seed}")
    scaling = Scaling(np.array(entry["scaling"]["mean"]), np.array(entry["scaling"]["sd"]))
    return state_of(with_weights(new_network, weights), scaling)


def state_of(network: nn.Module, scaling: Scaling) -> State:
    weights = {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}
    return weights | {"scaling.mean": scaling.mean, "scaling.sd": scaling.sd}


PRETRAINED = PublishedTcn(pretrained=True)
SITE_ONLY = PublishedTcn(pretrained=False)
