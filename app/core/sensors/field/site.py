"""One calibration of the field network, with the tests that say how far to trust it."""

from dataclasses import dataclass

import torch
from torch import Tensor

from app.core.record import STEPS_PER_DAY
from app.core.sensors.field.columns import DELTA_T
from app.core.sensors.field.network import Design, FieldNetwork, masked_mean, rms
from app.core.sensors.field.posterior import Posterior


@dataclass(frozen=True)
class Site:
    """One row a case. Errors are shares of the calibration's flux."""

    weights: Tensor
    root: Tensor  # of the weights' covariance
    summary: Tensor
    noise: Tensor  # W/m²
    scale: Tensor  # W/m²
    centre: Tensor  # the mean of each column in the calibration
    spread: Tensor  # and its standard deviation
    steady_ratio: Tensor
    steady_sd: Tensor
    left_out_bias: Tensor  # predicted minus measured, on the last day when it is left out
    left_out_rmse: Tensor
    steady_shift: Tensor  # how far that day moved the steady ratio
    daily_mismatch: Tensor  # the largest difference between a day's fitted and measured heat

    @property
    def posterior(self) -> Posterior:
        return Posterior(self.weights, self.root)

    @property
    def conductance(self) -> Tensor:
        """A size for the steady ratio that stays positive."""
        return self.scale / (self.centre[:, DELTA_T].square() + 0.5).sqrt()


def calibrate_site(network: FieldNetwork, design: Design, q: Tensor, measured: Tensor, surface: Tensor) -> Site:
    steps = measured.shape[1]
    last_day = (torch.arange(steps) >= _last_day_start(measured)[:, None]) * measured
    # The whole calibration and the one without its last day go through as one batch.
    doubled = Design(design.columns.repeat(2, 1, 1), design.unrest.repeat(2, 1))
    both = network.fit(doubled, q.repeat(2, 1), torch.cat([measured, measured - last_day]), surface.repeat(2))[-1]
    whole = slice(len(q))
    error, left_out_error = (both.posterior.flux(doubled.columns) - q.repeat(2, 1)).chunk(2)
    steady_ratio, earlier_ratio = both.steady_ratio.chunk(2)
    scale, centre = both.scale[whole], masked_mean(design.columns, measured)

    days = torch.nn.functional.pad(torch.stack([error * measured, measured]), (-steps % STEPS_PER_DAY, 0))
    daily_error, daily_steps = days.unflatten(-1, (-1, STEPS_PER_DAY)).sum(-1)
    return Site(
        weights=both.posterior.mean[whole],
        root=both.posterior.root[whole],
        summary=both.summary[whole],
        noise=both.noise[whole],
        scale=scale,
        centre=centre,
        spread=rms(design.columns - centre[:, None], measured),
        steady_ratio=steady_ratio,
        steady_sd=both.posterior.sd(both.steady[:, None])[whole, 0],
        left_out_bias=masked_mean(left_out_error, last_day) / scale,
        left_out_rmse=rms(left_out_error, last_day) / scale,
        steady_shift=(steady_ratio - earlier_ratio) * (centre[:, DELTA_T].square() + 0.5).sqrt() / scale,
        daily_mismatch=daily_error.abs().amax(1) / daily_steps.amax(1) / scale,
    )


def _last_day_start(measured: Tensor) -> Tensor:
    """A day before the last reading, or later if that would leave out more than half of the readings."""
    so_far = measured.cumsum(1)
    last, middle = ((so_far < share * so_far[:, -1:]).sum(1) for share in (1, 0.5))
    return torch.maximum(last + 1 - STEPS_PER_DAY, middle + 1)
