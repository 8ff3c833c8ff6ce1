"""Site calibration by the TCN paper's protocol, from pretrained or from random weights."""

import time
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from app.core.progress import Progress
from app.core.record import Record
from app.core.sensors.interface import Prediction, State
from app.core.sensors.layers import Tcn
from app.core.sensors.published.features import Scaling, cut_windows
from app.core.sensors.published.protocol import CALIBRATION, Trainer, new_network
from app.core.sensors.weights import load_weights, with_weights

PREVIEW_EVERY_S = 1.0


@dataclass(frozen=True)
class PublishedTcn:
    pretrained: bool
    epochs: int = CALIBRATION.epochs

    def calibrate(self, record: Record, seed: int, progress: Progress) -> State:
        torch.manual_seed(seed)
        network, scaling = self.starting_point(record, seed)
        windows, trainer = cut_windows([record], scaling), Trainer(network, CALIBRATION)
        previewed = -np.inf
        for epoch in range(self.epochs):
            progress.report(epoch / self.epochs, "Calibrating")
            if progress.on_preview and time.monotonic() - previewed > PREVIEW_EVERY_S:
                progress.on_preview(_state(network, scaling))
                previewed = time.monotonic()
            trainer.epoch(windows)
        return _state(network, scaling)

    def starting_point(self, record: Record, seed: int) -> tuple[Tcn, Scaling]:
        if not self.pretrained:
            return new_network(), Scaling.fitted_to([record])
        weights, entry = load_weights(f"tcn-{seed}")
        scaling = Scaling(np.array(entry["scaling"]["mean"]), np.array(entry["scaling"]["sd"]))
        return with_weights(new_network, weights), scaling

    @torch.no_grad()
    def predict(self, state: State, record: Record) -> Prediction:
        weights = {name: torch.tensor(array) for name, array in state.items() if not name.startswith("scaling.")}
        scaling = Scaling(state["scaling.mean"], state["scaling.sd"])
        z = with_weights(new_network, weights)(scaling.inputs(record)[:, None])
        return Prediction(scaling.to_q(z.flatten().double().numpy()))


def _state(network: nn.Module, scaling: Scaling) -> State:
    weights = {name: tensor.numpy().copy() for name, tensor in network.state_dict().items()}
    return weights | {"scaling.mean": scaling.mean, "scaling.sd": scaling.sd}


PRETRAINED = PublishedTcn(pretrained=True)
SITE_ONLY = PublishedTcn(pretrained=False)
