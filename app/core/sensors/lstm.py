"""The model of Gumbarević et al. (Energies 15(14) 5029): an LSTM from ΔT alone to q, trained on site."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from app.core.progress import Progress
from app.core.record import STEP_S, STEPS_PER_HOUR, Floats, Record, bridged
from app.core.sensors.interface import Prediction, State
from app.core.sensors.weights import with_weights

# The paper gives neither of these.
SEQUENCE = 12 * STEPS_PER_HOUR
LEARNING_RATE = 1e-3
_PREDICTED_AT_ONCE = 1024


class _Network(nn.Module):
    """From sequences of ΔT, as (time, batch, 1), to the flux at the last step of each."""

    def __init__(self, units: int, dropout: float) -> None:
        super().__init__()
        self.lstm, self.dropout, self.read_out = nn.LSTM(1, units), nn.Dropout(dropout), nn.Linear(units, 1)

    def forward(self, sequences: Tensor) -> Tensor:
        _, (last, _) = self.lstm(sequences)
        return self.read_out(self.dropout(last)).flatten()


@dataclass(frozen=True)
class Lstm:
    """One row of the paper's Table 3."""

    units: int  # of one layer: the paper calls this number both layers and units
    batch_minutes: int  # its batches count rows of 1 min
    dropout: float
    l2: float
    epochs: int
    device: str = "cpu"

    @property
    def batch(self) -> int:
        """In steps, so that an epoch makes as many updates as it does in the paper."""
        return round(self.batch_minutes * 60 / STEP_S)

    def build(self) -> nn.Module:
        return _Network(self.units, self.dropout)

    def calibrate(self, record: Record, seed: int, progress: Progress) -> State:
        torch.manual_seed(seed)
        delta_t, q = record.delta_t[record.measured], record.q[record.measured]
        scaling = np.array([(values.mean(), max(values.std(), 1e-3)) for values in (delta_t, q)])
        sequences = _sequences(record, scaling[0])[:, torch.tensor(record.measured)].to(self.device)
        z, network = _z_scores(q, scaling[1]).to(self.device), self.build().to(self.device)
        optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, weight_decay=self.l2, fused=True)
        for epoch in range(self.epochs):
            progress.report(epoch / self.epochs, "Calibrating")
            for chosen in torch.randperm(len(z)).split(self.batch):
                optimiser.zero_grad()
                functional.mse_loss(network(sequences[:, chosen]), z[chosen]).backward()
                optimiser.step()
        return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()} | {"scaling": scaling}

    @torch.no_grad()
    def predict(self, state: State, record: Record) -> Prediction:
        network = with_weights(self.build, {name: torch.tensor(state[name]) for name in state.keys() - {"scaling"}})
        delta_t_scaling, (q_mean, q_sd) = state["scaling"]
        z = torch.cat([network(part) for part in _sequences(record, delta_t_scaling).split(_PREDICTED_AT_ONCE, dim=1)])
        return Prediction(z.double().numpy() * q_sd + q_mean)


def _z_scores(values: Floats, scaling: Floats) -> Tensor:
    mean, sd = scaling
    return torch.tensor((values - mean) / sd, dtype=torch.float32)


def _sequences(record: Record, scaling: Floats) -> Tensor:
    """For each step, the ΔT that led up to it. The first reading stands for the time before the record."""
    history = np.pad(bridged(record.delta_t), (SEQUENCE - 1, 0), mode="edge")
    return _z_scores(history, scaling).unfold(0, SEQUENCE, 1).T[..., None]


# The paper's settings in the field. It gives no epochs for them; 100 is the commonest number in its Table 3.
PILOT = Lstm(units=8, batch_minutes=512, dropout=0.5, l2=0.05, epochs=100)
