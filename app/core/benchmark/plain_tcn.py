"""The published protocol as anyone would first write it: the yardstick for speed, and a check on the fast network."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from app.core.sensors.layers import Tcn
from app.core.sensors.published import protocol
from app.core.sensors.published.features import FEATURES, Windows


class PlainTcn(nn.Module):
    """On (batch, time, channel)."""

    def __init__(self) -> None:
        super().__init__()
        width = protocol.WIDTH
        self.project = nn.Linear(len(FEATURES), width)
        self.convs = nn.ModuleList(nn.Conv1d(width, width, 3, dilation=dilation) for dilation in protocol.DILATIONS)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in protocol.DILATIONS)
        self.dropout = nn.Dropout(protocol.DROPOUT)
        self.norm = nn.LayerNorm(width)
        self.read_out = nn.Linear(width, 1)

    def forward(self, x: Tensor) -> Tensor:
        x = self.project(x)
        for dilation, conv, norm in zip(protocol.DILATIONS, self.convs, self.norms, strict=True):
            update = conv(functional.pad(x.transpose(1, 2), (2 * dilation, 0)))
            x = norm(x + self.dropout(functional.gelu(update)).transpose(1, 2))
        return self.read_out(self.norm(x))


def plain_copy(network: Tcn) -> PlainTcn:
    weights, plain = network.state_dict(), PlainTcn()
    for number in range(len(protocol.DILATIONS)):
        weights[f"convs.{number}.weight"] = weights.pop(f"blocks.{number}.conv.taps").flip(0).permute(2, 1, 0)
        weights[f"convs.{number}.bias"] = weights.pop(f"blocks.{number}.conv.bias")
        for part in ("weight", "bias"):
            weights[f"norms.{number}.{part}"] = weights.pop(f"blocks.{number}.norm.{part}")
    plain.load_state_dict(weights)
    return plain


class PlainTrainer:
    """For a calibration of up to 74 h, whose windows make one batch."""

    def __init__(self, network: PlainTcn, windows: Windows) -> None:
        self.network, self.windows, self.inputs = network, windows, windows.inputs.transpose(0, 1).contiguous()
        rate = protocol.CALIBRATION.learning_rate
        self.optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=protocol.WEIGHT_DECAY)

    def epoch(self) -> None:
        self.optimiser.zero_grad()
        protocol.loss(self.network(self.inputs).squeeze(-1).T, self.windows, protocol.CALIBRATION).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), protocol.MAX_GRADIENT_NORM)
        self.optimiser.step()
