"""The field network: a TCN adds columns, and small networks set the prior for a few rounds of least squares."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from app.core.sensors.field import columns as physical
from app.core.sensors.field.posterior import LEVELS, Posterior, contrasts, solve
from app.core.sensors.layers import Tcn

TCN_WIDTH = 16
TCN_DILATIONS = (1, 3, 9, 27, 81)  # sees 40 h, besides what the lags among its inputs remember
# The physical columns that it reads, each with its usual size in K: ΔT, then the room's side, then the far side.
TCN_INPUTS = {
    0: 10,
    1: 0.1,
    2: 0.1,
    3: 0.1,
    4: 0.5,
    5: 0.5,
    6: 0.5,
    8: 0.5,
    10: 0.5,
    11: 0.5,
    12: 2,
    13: 2,
    14: 2,
    19: 2,
}
# Learnt gains on these physical columns stand for a film that changes with the heating or the wind.
MODULATED = [physical.DELTA_T, physical.INDOOR.start + 3, physical.INDOOR.start + 5]
FREE_COLUMNS = 4
COLUMNS = physical.COUNT + len(MODULATED) + FREE_COLUMNS

HIDDEN = 192
RANK = 3
ROUNDS = 3
STEP_CUES = 5


@dataclass(frozen=True)
class Design:
    """All that the network draws from the temperatures alone."""

    columns: Tensor  # (case, step, column)
    unrest: Tensor  # (case, step): the log of how noisy the flux is likely to be, up to a constant

    def first(self, steps: int) -> "Design":
        return Design(self.columns[:, :steps], self.unrest[:, :steps])


@dataclass(frozen=True)
class Fit:
    posterior: Posterior
    steady: Tensor  # (case, column): the columns under a held ΔT of 1 K
    noise: Tensor  # (case,): RMS residual, W/m²
    scale: Tensor  # (case,): a size for the flux that stays positive, W/m²
    summary: Tensor  # (case, HIDDEN): what the network made of the calibration

    @property
    def steady_ratio(self) -> Tensor:
        return (self.steady * self.posterior.mean).sum(-1)


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """Over the steps of (case, step) or (case, step, column)."""
    share = mask / mask.sum(1, keepdim=True).clamp(min=1)
    return (values * share).sum(1) if values.dim() == 2 else (share[:, None] @ values)[:, 0]


def rms(values: Tensor, mask: Tensor) -> Tensor:
    return (masked_mean(values.square(), mask) + 1e-6).sqrt()


class _Round(nn.Module):
    """Reads what is known so far, and proposes a prior and a noise model."""

    SIZES = (COLUMNS, COLUMNS, RANK * COLUMNS, 1 + LEVELS, STEP_CUES, COLUMNS)

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.read = nn.Linear(inputs, HIDDEN)
        self.think = nn.Sequential(
            nn.LayerNorm(HIDDEN), nn.Linear(HIDDEN, 2 * HIDDEN), nn.GELU(), nn.Linear(2 * HIDDEN, HIDDEN)
        )
        self.norm = nn.LayerNorm(HIDDEN)
        self.propose = nn.Linear(HIDDEN, sum(self.SIZES))
        self.correlation = nn.Parameter(torch.zeros(COLUMNS, COLUMNS))
        nn.init.zeros_(self.propose.weight)

    def forward(self, summary: Tensor | float, evidence: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
        summary = summary + self.read(evidence)
        summary = summary + self.think(summary)
        return summary, self.propose(self.norm(summary)).split(self.SIZES, dim=1)


class FieldNetwork(nn.Module):
    def __init__(self, use_tcn: bool = True) -> None:
        super().__init__()
        outputs = len(MODULATED) + FREE_COLUMNS + 1
        self.tcn = Tcn(len(TCN_INPUTS), TCN_WIDTH, outputs, TCN_DILATIONS, dropout=0) if use_tcn else None
        first, later = 3 * physical.KELVIN + 6, 2 * COLUMNS + LEVELS + 6
        self.rounds = nn.ModuleList(_Round(later if done else first) for done in range(ROUNDS))

    def design(self, t_in: Tensor, t_out: Tensor) -> Design:
        columns = physical.physical_columns(t_in, t_out)
        if self.tcn is None:
            return Design(nn.functional.pad(columns, (0, COLUMNS - physical.COUNT)), torch.zeros_like(t_in))
        inputs = squash(columns[..., list(TCN_INPUTS)] / t_in.new_tensor(list(TCN_INPUTS.values())))
        learnt = self.tcn(inputs.transpose(0, 1)).transpose(0, 1)
        gains, free, unrest = learnt.split([len(MODULATED), FREE_COLUMNS, 1], dim=-1)
        return Design(torch.cat([columns, gains * columns[..., MODULATED], free], dim=-1), unrest[..., 0])

    def fit(self, design: Design, q: Tensor, measured: Tensor, surface: Tensor) -> list[Fit]:
        """Calibrate on the steps where `measured` is 1. Each round builds on the one before; the last counts."""
        q = q * measured
        table = torch.cat([design.columns, q[..., None]], dim=-1)
        evidence, scale, gradient = _describe(design.columns.detach(), q, measured, surface)
        unit, start = _units(scale, scale / gradient), torch.zeros(COLUMNS)
        start[physical.DELTA_T] = 1
        level = masked_mean(design.columns, measured)
        level = level * (level[:, physical.DELTA_T] / gradient.square())[:, None]
        level[:, : physical.KELVIN - len(physical.SUN_DOUBLE_LAGS_H)] = 0
        level[:, physical.DECAYS.start : physical.COUNT - 1] = 0
        setting_up = design.columns[..., physical.DECAYS.start]
        residual, noise = torch.zeros_like(q), 0.2 * scale
        summary: Tensor | float = 0.0
        fits = []
        for layer in self.rounds:
            summary, (mean, spread, low_rank, noise_levels, cue_weights, kept) = layer(summary, evidence)
            root = (torch.eye(COLUMNS) + layer.get_parameter("correlation")) * _bounded_exp(spread - 1.5)[:, None]
            root = torch.cat([root, 0.3 * low_rank.unflatten(1, (RANK, COLUMNS))], dim=1) * unit[:, None]
            variance = (noise[:, None] * _bounded_exp(noise_levels - 1)).square()
            cues = _step_cues(residual / noise[:, None], measured, setting_up, design.unrest)
            cue_weights = cue_weights + cue_weights.new_tensor([0.3, 0.3, 0, 3, 0.5])
            precision = measured / (variance[:, :1] * _bounded_exp((cues * cue_weights[:, None]).sum(-1)))
            posterior = solve(contrasts(table, precision, variance[:, 1:]), (start + 0.3 * mean) * unit, root)

            residual = (q - posterior.flux(design.columns)).detach() * measured
            noise = rms(residual, measured) + 0.002 * scale
            fits.append(Fit(posterior, start + level * (0.7 + kept), noise, scale, summary))
            if len(fits) < ROUNDS:
                evidence = _review(fits[-1], residual, measured, unit)
        return fits


def squash(values: Tensor) -> Tensor:
    """Linear near zero and logarithmic far from it."""
    return values.sign() * values.abs().log1p()


def _bounded_exp(power: Tensor) -> Tensor:
    return torch.exp(8 * torch.tanh(power / 8))


def _describe(columns: Tensor, q: Tensor, measured: Tensor, surface: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Statistics of the calibration; then the sizes of the flux and of ΔT."""
    kelvin = columns[..., : physical.KELVIN]
    mean, q_mean = masked_mean(kelvin, measured), masked_mean(q, measured)
    varying, q_varying = kelvin - mean[:, None], q - q_mean[:, None]
    sd, q_sd = rms(varying, measured), rms(q_varying, measured)
    correlation = masked_mean(varying * q_varying[..., None], measured) / (sd * q_sd[:, None])
    delta_t = mean[:, physical.DELTA_T]
    gradient = (delta_t.square() + 0.5).sqrt()
    scale = (q_mean.square() + (0.3 * q_sd).square() + (0.03 * gradient).square()).sqrt()
    ratio = q_mean * delta_t / gradient.square()
    sizes = [scale / gradient, q_sd / scale, gradient / 10, measured.sum(1).clamp(min=1) / 360]
    overall = torch.stack([*(size.log() for size in sizes), ratio * gradient / scale, surface], dim=1)
    evidence = torch.cat(
        [overall, squash(10 * mean / gradient[:, None]), 0.5 * (sd + 0.003).log(), 2 * correlation], dim=1
    )
    return evidence, scale, gradient


def _units(scale: Tensor, conductance: Tensor) -> Tensor:
    """A natural size for each column's weight. The room side stores heat alike on good and poor walls."""
    unit = (0.2 * scale)[:, None].repeat(1, COLUMNS)
    unit[:, : physical.KELVIN] = conductance[:, None]
    unit[:, physical.INDOOR] = 3
    unit[:, physical.DECAYS] += 1
    unit[:, physical.COUNT] = 0.2 * conductance
    unit[:, physical.COUNT + 1 :] = 0.5
    return unit


def _step_cues(residual: Tensor, measured: Tensor, setting_up: Tensor, unrest: Tensor) -> Tensor:
    """What tells that a step's flux deserves less weight."""
    jump = residual.diff(prepend=residual[:, :1]) * measured * measured.roll(1, dims=1)
    jump = (jump / rms(jump, measured)[:, None]).square()
    nearby = nn.functional.avg_pool1d(jump[:, None], 13, stride=1, padding=6)[:, 0]
    return torch.stack([residual.square().log1p(), (nearby + 0.1).log(), jump.log1p(), setting_up, unrest], dim=-1)


def _review(fit: Fit, residual: Tensor, measured: Tensor, unit: Tensor) -> Tensor:
    """The outcome of one round, as evidence for the next: the weights, their certainty, and the residual by scale."""
    standard = residual / fit.noise[:, None]
    levels = contrasts(standard[..., None], measured, standard.new_zeros(len(standard), LEVELS))[:-1]
    power = [(rows[..., 0].square() * held).sum(1) / (held > 0).sum(1).clamp(min=1) for rows, held in levels]
    steady_sd = fit.posterior.sd(fit.steady.detach()[:, None])[:, 0] / unit[:, physical.DELTA_T]
    sizes = [*power, fit.noise / fit.scale, fit.noise, masked_mean(standard**4, measured), steady_sd]
    signed = [masked_mean(standard, measured), fit.steady_ratio / unit[:, physical.DELTA_T] - 1]
    sd = torch.linalg.vector_norm(fit.posterior.root, dim=1) / unit
    overall = torch.stack([*(0.5 * (size + 1e-3).log() for size in sizes), *(squash(3 * x) for x in signed)], dim=1)
    return torch.cat([overall, squash(5 * fit.posterior.mean / unit), 0.5 * (sd + 1e-3).log() + 1], dim=1)
