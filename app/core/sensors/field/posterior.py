"""Bayesian least squares under noise that is correlated on every time scale."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

LEVELS = 9  # blocks of 2, 4, ... 512 steps


@dataclass(frozen=True)
class Posterior:
    mean: Tensor  # (case, column)
    root: Tensor  # (case, any, column); rootᵀ·root is the covariance

    def flux(self, columns: Tensor) -> Tensor:
        return (columns @ self.mean[..., None])[..., 0]

    def sd(self, rows: Tensor) -> Tensor:
        """Of the weighted sum of each of (case, row, column)."""
        return torch.linalg.vector_norm(rows @ self.root.mT, dim=-1)


def contrasts(table: Tensor, precision: Tensor, block_variance: Tensor) -> list[tuple[Tensor, Tensor]]:
    """Turn (case, step, column) into independent rows, each with its precision, from the finest scale up.

    Each step has its own noise, and each block of 2, 4, 8, ... steps shares one more term, of variance
    `block_variance[:, level]`. Differences between neighbouring blocks, and the means of the largest, are then
    independent. That is exact for any pattern of gaps (precision 0), and takes time in proportion to the steps.
    """
    levels = []
    for variance in block_variance.unbind(1):
        if table.shape[1] % 2:
            table, precision = functional.pad(table, (0, 0, 0, 1)), functional.pad(precision, (0, 1))
        (early, late), (early_precision, late_precision) = (
            x.unflatten(1, (-1, 2)).unbind(2) for x in (table, precision)
        )
        both = early_precision + late_precision
        late_share = late_precision / (both + 1e-12)
        difference = late - early
        levels.append((difference, early_precision * late_share))
        table = torch.addcmul(early, late_share[..., None], difference)
        precision = both / (1 + both * variance[:, None])
    return [*levels, (table, precision)]


def solve(levels: list[tuple[Tensor, Tensor]], prior_mean: Tensor, prior_root: Tensor) -> Posterior:
    """The rows' last column is the flux. Double precision, as neighbouring lags are nearly collinear."""
    rows, precision = (torch.cat(parts, dim=1) for parts in zip(*levels, strict=True))
    rows = (rows * (precision[..., None] + 1e-12).sqrt()).double()
    products = rows.mT @ rows
    gram, moment = products[:, :-1, :-1], products[:, :-1, -1:]
    mean, root = prior_mean.double()[..., None], prior_root.double()
    factor = torch.linalg.cholesky(root @ gram @ root.mT + torch.eye(root.shape[1], dtype=root.dtype))
    pull = torch.cholesky_solve(root @ (moment - gram @ mean), factor)
    posterior_root = torch.linalg.solve_triangular(factor.detach(), root.detach(), upper=False)
    return Posterior((mean + root.mT @ pull)[..., 0].to(prior_mean.dtype), posterior_root.to(prior_mean.dtype))
