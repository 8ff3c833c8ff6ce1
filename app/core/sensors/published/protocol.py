"""The TCN paper's network, its loss (equation 2) and one epoch of its training."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from app.core.sensors.layers import Tcn
from app.core.sensors.published.features import FEATURES, Windows

WIDTH = 96
DILATIONS = (1, 2, 4, 8, 16)
DROPOUT = 0.08
WEIGHT_DECAY = 2e-5
MAX_GRADIENT_NORM = 1.0


@dataclass(frozen=True)
class Protocol:
    epochs: int
    learning_rate: float
    batch: int
    integral_weight: float
    smoothness_weight: float


PRETRAINING = Protocol(epochs=260, learning_rate=8e-4, batch=64, integral_weight=0.01, smoothness_weight=0.02)
CALIBRATION = Protocol(epochs=10_000, learning_rate=3e-5, batch=32, integral_weight=0.02, smoothness_weight=0.03)


def new_network() -> Tcn:
    return Tcn(len(FEATURES), WIDTH, 1, DILATIONS, DROPOUT)


def loss(predicted: Tensor, windows: Windows, protocol: Protocol) -> Tensor:
    error = (predicted - windows.z) * windows.labelled
    ratio_error = error.sum(0, keepdim=True) * windows.ratio_per_z
    # Huber with δ = 1 and Smooth-L1 are the same function.
    pointwise = functional.huber_loss(error, torch.zeros_like(error), reduction="sum") / windows.labelled.sum()
    integral = functional.huber_loss(ratio_error, torch.zeros_like(ratio_error), reduction="sum")
    integral = integral / windows.ratio_per_z.count_nonzero().clamp(min=1)
    smoothness = functional.mse_loss(predicted[1:], predicted[:-1])
    return pointwise + protocol.integral_weight * integral + protocol.smoothness_weight * smoothness


class Trainer:
    """AdamW with clipping. All weights share one buffer, so each of those is a single operation."""

    def __init__(self, network: nn.Module, protocol: Protocol) -> None:
        self.network, self.protocol = network, protocol
        self._parameters = list(network.parameters())
        self.weights = nn.utils.parameters_to_vector(self._parameters).detach()
        nn.utils.vector_to_parameters(self.weights, self._parameters)
        self.optimiser = torch.optim.AdamW(
            [self.weights], protocol.learning_rate, weight_decay=WEIGHT_DECAY, fused=True
        )

    def epoch(self, windows: Windows) -> None:
        self.network.train()
        if len(windows) <= self.protocol.batch:
            self._step(windows)
        else:
            for chosen in torch.randperm(len(windows)).to(self.weights.device).split(self.protocol.batch):
                self._step(windows[chosen])

    def _step(self, windows: Windows) -> None:
        error = loss(self.network(windows.inputs).squeeze(-1), windows, self.protocol)
        gradient = torch.cat([part.reshape(-1) for part in torch.autograd.grad(error, self._parameters)])
        self.weights.grad = gradient.mul_((MAX_GRADIENT_NORM / (gradient.norm() + 1e-6)).clamp(max=1))
        self.optimiser.step()
