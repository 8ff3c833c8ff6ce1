"""The TCN's rivals in its paper's Table 1, on (time, batch, channel). The paper gives no sizes: these match the TCN."""

import torch
from torch import Tensor, nn

from app.core.sensors.published.features import FEATURES
from app.core.sensors.published.protocol import DROPOUT, WIDTH

LAYERS = 2
LSTM_UNITS, GRU_UNITS = 106, 123
HEADS, FEED_FORWARD = 4, 168
REACH = 31  # steps back in each layer, so that the Transformer has the TCN's field of 63 steps
_STEPS_AT_ONCE = 512


class Recurrent(nn.Module):
    def __init__(self, cell: type[nn.LSTM] | type[nn.GRU], units: int) -> None:
        super().__init__()
        self.layers = cell(len(FEATURES), units, LAYERS, dropout=DROPOUT)
        self.read_out = nn.Linear(units, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.read_out(self.layers(x)[0])


def lstm() -> Recurrent:
    return Recurrent(nn.LSTM, LSTM_UNITS)


def gru() -> Recurrent:
    return Recurrent(nn.GRU, GRU_UNITS)


class Transformer(nn.Module):
    """It knows how long ago a step was, not where it lies: trained on 12 h windows, it must continue whole records."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(len(FEATURES), WIDTH)
        self.layers = nn.ModuleList(_encoder_layer() for _ in range(LAYERS))
        self.read_out = nn.Linear(WIDTH, 1)

    def forward(self, x: Tensor) -> Tensor:
        # Attention over a whole record would take gigabytes. Overlapping pieces give the same result.
        pieces = []
        for first in range(0, len(x), _STEPS_AT_ONCE):
            context = min(first, LAYERS * REACH)
            pieces.append(self._encode(x[first - context : first + _STEPS_AT_ONCE])[context:])
        return self.read_out(torch.cat(pieces))

    def _encode(self, x: Tensor) -> Tensor:
        bias = _attention_bias(len(x), x.device).to(x.dtype).repeat(x.shape[1], 1, 1)
        x = self.project(x)
        for layer in self.layers:
            x = layer(x, bias)
        return x


def _encoder_layer() -> nn.TransformerEncoderLayer:
    layer = nn.TransformerEncoderLayer(WIDTH, HEADS, FEED_FORWARD, DROPOUT, "gelu")
    layer.self_attn.dropout = 0.0  # it would rule out torch's fused attention
    return layer


def _attention_bias(steps: int, device: torch.device) -> Tensor:
    """(head, step, earlier step). Each head discounts age at its own linear rate, as in ALiBi."""
    age = torch.arange(steps, device=device)[:, None] - torch.arange(steps, device=device)
    slopes = 0.25 ** torch.arange(HEADS, device=device)
    return (-slopes[:, None, None] * age).masked_fill((age < 0) | (age > REACH), -torch.inf)
