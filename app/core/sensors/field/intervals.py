"""Half-widths of the 90 % intervals: the posterior's own, corrected by quantile regression on simulated cases."""

import torch
from torch import Tensor, nn

from app.core.record import STEPS_PER_DAY
from app.core.sensors.field import columns as physical
from app.core.sensors.field.network import HIDDEN, Design, masked_mean, squash
from app.core.sensors.field.site import Site

COVERAGE = 0.915  # a little over 90 %, since real sites hold what the simulator lacks
CONTEXT = 48
SITE_CUES = 8
WEATHER_CUES = 7
# The heads have seen continuations up to this long. Beyond it, only the weather widens the interval.
HORIZON_DAYS = 14


def _head(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 48), nn.GELU(), nn.Linear(48, 1))


class Intervals(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.from_summary = nn.Sequential(nn.LayerNorm(HIDDEN), nn.Linear(HIDDEN, CONTEXT), nn.GELU())
        self.steady_head = _head(CONTEXT + SITE_CUES)
        self.band_head, self.mean_head = (_head(CONTEXT + SITE_CUES + WEATHER_CUES + 1) for _ in range(2))

    def steady(self, site: Site) -> Tensor:
        """Of the steady ratio."""
        return torch.hypot(site.steady_sd, 0.03 * site.conductance) * self.steady_head(self._context(site))[:, 0].exp()

    def band(self, site: Site, design: Design, age: Tensor) -> Tensor:
        """Of the flux at each step. `age` counts the steps since the calibration."""
        return self._half_width(self.band_head, site, design.columns, age, design.unrest, site.noise)

    def mean(self, site: Site, design: Design, age: Tensor, steps: Tensor) -> Tensor:
        """Of the mean flux over the steps where `steps` is 1."""
        columns, length = masked_mean(design.columns, steps)[:, None], _days(steps.sum(1, keepdim=True))
        floor = 0.1 * site.noise + 0.005 * site.scale
        return self._half_width(self.mean_head, site, columns, masked_mean(age, steps)[:, None], length, floor)[:, 0]

    def _context(self, site: Site) -> Tensor:
        errors = [site.left_out_bias, site.left_out_rmse, site.steady_shift, site.daily_mismatch]
        sizes = [site.noise / site.scale, site.steady_sd / site.conductance, site.steady_ratio / site.conductance]
        cues = torch.stack([*errors, *sizes, site.scale / 100], dim=1)
        return torch.cat([self.from_summary(site.summary), 0.5 * (cues.abs() + 0.003).log() + 1.5], dim=1)

    def _half_width(self, head: nn.Module, site: Site, rows: Tensor, age: Tensor, cue: Tensor, floor: Tensor) -> Tensor:
        sd, away = site.posterior.sd(rows), rows - site.centre[:, None]
        novelty = (away / (site.spread[:, None] + 0.02)).square()
        cues = [
            (sd / site.noise[:, None] + 0.01).log(),
            (sd / site.scale[:, None] + 0.001).log() + 3,
            squash(site.posterior.flux(away).abs() / site.scale[:, None] * 3),
            squash(away[..., physical.DELTA_T].abs() / 3),
            *(0.5 * novelty[..., side].mean(-1).log1p() for side in (physical.INDOOR, physical.OUTDOOR)),
            _days(age),
            cue,
        ]
        context = self._context(site)[:, None].expand(-1, rows.shape[1], -1)
        stretch = head(torch.cat([context, torch.stack(cues, dim=-1)], dim=-1))[..., 0]
        return torch.hypot(sd, floor[:, None]) * stretch.exp()


def _days(steps: Tensor) -> Tensor:
    return ((steps / STEPS_PER_DAY).clamp(0, HORIZON_DAYS) + 0.2).log()


def quantile_loss(half_width: Tensor, error: Tensor) -> Tensor:
    """Least when the half-width holds the error with the chosen coverage. In logarithms, so all cases count alike."""
    excess = (error.abs() + 1e-6).log() - half_width.log()
    return torch.maximum(COVERAGE * excess, (COVERAGE - 1) * excess).mean()
