"""The TCN paper's seven causal inputs, their scaling, and its 12 h training windows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from app.core.record import STEPS_PER_DAY, STEPS_PER_HOUR, Floats, Record, bridged

FEATURES = ("delta_t", "delta_t_rate", "t_in_rate", "t_out_rate", "delta_t_anomaly", "day_sin", "day_cos")
WINDOW = 12 * STEPS_PER_HOUR
STRIDE = 2 * STEPS_PER_HOUR


def features(record: Record) -> Floats:
    """One row per step. Rates are backward differences in K/h."""
    t_in, t_out = bridged(record.t_in), bridged(record.t_out)
    delta_t = t_in - t_out
    rates = [np.diff(t, prepend=t[0]) * STEPS_PER_HOUR for t in (delta_t, t_in, t_out)]
    anomaly = delta_t - pd.Series(delta_t).rolling(6 * STEPS_PER_HOUR, min_periods=1).mean().to_numpy()
    phase = 2 * np.pi * np.arange(len(record)) / STEPS_PER_DAY
    return np.column_stack([delta_t, *rates, anomaly, np.sin(phase), np.cos(phase)])


@dataclass(frozen=True, eq=False)
class Scaling:
    """z scores: the seven features, then q."""

    mean: Floats
    sd: Floats

    @classmethod
    def fitted_to(cls, records: Sequence[Record]) -> Self:
        rows = np.concatenate([np.column_stack([features(record), record.q])[record.measured] for record in records])
        sd = rows.std(axis=0)
        return cls(rows.mean(axis=0), np.where(sd > 1e-8, sd, 1.0))

    def inputs(self, record: Record) -> Tensor:
        return torch.tensor((features(record) - self.mean[:-1]) / self.sd[:-1], dtype=torch.float32)

    def to_z(self, q: Floats) -> Floats:
        return (q - self.mean[-1]) / self.sd[-1]

    def to_q(self, z: Floats) -> Floats:
        return z * self.sd[-1] + self.mean[-1]


@dataclass(frozen=True)
class Windows:
    """Tensors of (step, window, ...)."""

    inputs: Tensor
    z: Tensor
    labelled: Tensor  # 1 where q was measured
    ratio_per_z: Tensor  # what one unit of z adds to the window's Σq/ΣΔT; 0 where the ratio is undefined

    def __len__(self) -> int:
        return self.z.shape[1]

    def __getitem__(self, chosen: Tensor) -> "Windows":
        return Windows(*(part.index_select(1, chosen) for part in vars(self).values()))

    def to(self, device: str) -> "Windows":
        return Windows(*(part.to(device) for part in vars(self).values()))


def cut_windows(records: Sequence[Record], scaling: Scaling) -> Windows:
    """Every window that holds measured flux."""
    pieces = []
    for record in records:
        labels = np.column_stack([scaling.to_z(record.q), np.ones(len(record)), record.delta_t])
        rows = torch.cat([scaling.inputs(record), torch.tensor(np.where(record.measured[:, None], labels, 0))], dim=1)
        pieces.append(rows.float().unfold(0, WINDOW, STRIDE).permute(2, 0, 1))
    table = torch.cat(pieces, dim=1)
    z, labelled, delta_t = table[..., len(FEATURES) :].unbind(-1)
    total = delta_t.sum(0, keepdim=True)
    ratio_per_z = torch.where(total.abs() > 1e-4, scaling.sd[-1] / total, 0.0)
    return Windows(table[..., : len(FEATURES)], z, labelled, ratio_per_z)[labelled.any(0).nonzero()[:, 0]]
