"""Pretraining through the calibration, on the error of the continuation. Simulated data only."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from app.core.progress import SILENT, Progress
from app.core.sensors.field.intervals import quantile_loss
from app.core.sensors.field.model import FieldWeights
from app.core.sensors.field.network import Design, FieldNetwork, masked_mean
from app.core.sensors.field.practice import Batch, Practice
from app.core.sensors.field.site import calibrate_site
from app.core.sensors.weights import load_checkpoint, save_checkpoint, save_weights

# Studies and tests use simulator seeds below this one.
FIRST_CASE = 1_000_000
CHECKPOINT_EVERY = 200
WARM_UP_STEPS = 50
# The earlier rounds are scored too, so that each hands the next a good fit.
ROUND_WEIGHTS = (0.1, 0.2, 1.0)


@dataclass(frozen=True)
class Recipe:
    cases: int = 24_000
    steps: int = 12_000
    interval_cases: int = 6_000  # others, so that the intervals are learnt from errors on cases not seen before
    interval_steps: int = 1_500
    batch: int = 24
    learning_rate: float = 1.5e-3
    use_tcn: bool = True


def pretrain(seed: int, folder: Path, progress: Progress = SILENT, recipe: Recipe | None = None) -> Path:
    """Write the weights into `folder`. An interrupted run goes on from its checkpoint there, to the same result."""
    recipe = recipe or Recipe()
    torch.manual_seed(seed)
    weights = FieldWeights(recipe.use_tcn)
    stem = "-".join(str(part) for part in ("field", seed, *asdict(recipe).values()))
    split = FIRST_CASE + recipe.cases
    phases = [
        (weights.network, range(FIRST_CASE, split), recipe.steps, 6, partial(continuation_loss, weights.network)),
        (
            weights.intervals,
            range(split, split + recipe.interval_cases),
            recipe.interval_steps,
            14,
            partial(interval_loss, weights),
        ),
    ]
    checkpoints = [folder / f"{stem}-{number}.checkpoint" for number in range(len(phases))]
    for checkpoint, (module, seeds, steps, longest_days, loss) in zip(checkpoints, phases, strict=True):
        _train(module, loss, seeds, steps, longest_days, seed, recipe, checkpoint, progress)

    entry = {
        "command": f"fluxhop pretrain field --seed {seed} --out models",
        "trained_on": "simulated data only",
        "scaling": "none stored: each calibration is scaled by its own flux and gradient",
        "torch": torch.__version__,
    }
    path = save_weights("field", weights.state_dict(), entry | asdict(recipe), folder)
    for checkpoint in checkpoints:
        checkpoint.unlink()
    return path


def continuation_loss(network: FieldNetwork, batch: Batch) -> Tensor:
    """Logarithms of the trace's error, its mean error and the steady ratio's error, so that all cases count alike."""
    design = network.design(batch.t_in, batch.t_out)
    fits = network.fit(design.first(batch.end), batch.q[:, : batch.end], batch.measured, batch.surface)
    later = design.columns[:, batch.end :] @ torch.stack([fit.posterior.mean for fit in fits], dim=-1)
    size = batch.steady_ratio * (batch.t_in - batch.t_out)[:, batch.end :].abs().mean(1)
    error = (later - batch.q[:, batch.end :, None]) / size[:, None, None]
    # Aimed at the true U, it would learn to correct real probes for where the simulator tends to hang them.
    steady_error = torch.stack([fit.steady_ratio - batch.settled_ratio for fit in fits], dim=-1)
    steady_error = steady_error / batch.steady_ratio[:, None]
    # The floors stop a lucky hit from counting for more than a result that is as good as anyone needs.
    terms = (error.square().mean(1) + 0.01**2).log()
    terms += 0.35 * (error.mean(1).square() + 0.02**2).log() + 0.35 * (steady_error.square() + 0.03**2).log()
    return 0.5 * terms.mean(0) @ torch.tensor(ROUND_WEIGHTS)


def interval_loss(weights: FieldWeights, batch: Batch) -> Tensor:
    end, intervals = batch.end, weights.intervals
    with torch.no_grad():
        design = weights.network.design(batch.t_in, batch.t_out)
        site = calibrate_site(weights.network, design.first(end), batch.q[:, :end], batch.measured, batch.surface)
    later = Design(design.columns[:, end:], design.unrest[:, end:])
    error = site.posterior.flux(later.columns) - batch.q[:, end:]
    age = torch.arange(1.0, error.shape[1] + 1).expand_as(error)
    some = slice(None, None, 17)  # neighbouring steps tell nothing new
    band = intervals.band(site, Design(later.columns[:, some], later.unrest[:, some]), age[:, some])
    loss = quantile_loss(band, error[:, some]) + quantile_loss(
        intervals.steady(site), site.steady_ratio - batch.steady_ratio
    )
    for share in (0.03, 0.15, 0.45, 1):
        steps = (age <= max(share * error.shape[1], 1)).float()
        loss += quantile_loss(intervals.mean(site, later, age, steps), masked_mean(error, steps)) / 2
    return loss


def _train(
    module: nn.Module,
    loss: Callable[[Batch], Tensor],
    seeds: range,
    steps: int,
    longest_days: float,
    seed: int,
    recipe: Recipe,
    checkpoint: Path,
    progress: Progress,
) -> None:
    optimiser = torch.optim.AdamW(module.parameters(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    done = 0
    if checkpoint.exists():
        saved = load_checkpoint(checkpoint, optimiser)
        done = int(saved.pop("steps"))
        module.load_state_dict(saved)
    if done == steps:
        return
    practice = Practice.simulated(seeds, progress)
    for step in range(done, steps):
        progress.report(step / steps, f"Training {type(module).__name__}")
        schedule = min(1, (step + 1) / WARM_UP_STEPS) * min(1, (1 - step / steps) / 0.7)
        optimiser.param_groups[0]["lr"] = recipe.learning_rate * schedule
        optimiser.zero_grad()
        loss(practice.batch(np.random.default_rng([seed, step]), recipe.batch, longest_days)).backward()
        nn.utils.clip_grad_norm_(module.parameters(), 1.0, error_if_nonfinite=True, foreach=True)
        optimiser.step()
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            save_checkpoint(checkpoint, module.state_dict() | {"steps": torch.tensor(step + 1)}, optimiser)
