"""The TCN's rivals in its paper's Table 1, on (time, batch, channel). The paper gives no sizes: these match the TCN."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from app.core.sensors.layers import dropout_mask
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
        self.layers = nn.ModuleList(EncoderLayer() for _ in range(LAYERS))
        self.read_out = nn.Linear(WIDTH, 1)

    def forward(self, x: Tensor) -> Tensor:
        # Attention over a whole record would take gigabytes. Overlapping pieces give the same result.
        pieces = []
        for first in range(0, len(x), _STEPS_AT_ONCE):
            context = min(first, LAYERS * REACH)
            pieces.append(self._encode(x[first - context : first + _STEPS_AT_ONCE])[context:])
        return self.read_out(torch.cat(pieces))

    def _encode(self, x: Tensor) -> Tensor:
        bias = _attention_bias(len(x), x.device).to(x.dtype)
        x = self.project(x)
        for layer in self.layers:
            x = cast(EncoderLayer, layer).encode(x, bias)
        return x


class EncoderLayer(nn.TransformerEncoderLayer):
    def __init__(self) -> None:
        super().__init__(WIDTH, HEADS, FEED_FORWARD, activation="gelu")

    def encode(self, x: Tensor, bias: Tensor) -> Tensor:
        """As `forward`, without the copies and fresh dropout masks that slow its training."""
        attention = self.self_attn
        projected = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias).unflatten(-1, (3, HEADS, -1))
        query, key, value = (part.permute(1, 2, 0, 3) for part in projected.unbind(2))
        attended = functional.scaled_dot_product_attention(query, key, value, bias[None]).permute(2, 0, 1, 3)
        x = self.norm1(x + self._dropped(attention.out_proj(attended.flatten(2))))
        return self.norm2(x + self._dropped(self.linear2(self._dropped(functional.gelu(self.linear1(x))))))

    def _dropped(self, x: Tensor) -> Tensor:
        return x * dropout_mask(x, DROPOUT) if self.training else x


def _attention_bias(steps: int, device: torch.device) -> Tensor:
    """(head, step, earlier step). Each head discounts age at its own linear rate, as in ALiBi."""
    age = torch.arange(steps, device=device)[:, None] - torch.arange(steps, device=device)
    slopes = 0.25 ** torch.arange(HEADS, device=device)
    return (-slopes[:, None, None] * age).masked_fill((age < 0) | (age > REACH), -torch.inf)
