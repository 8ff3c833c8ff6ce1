"""The TCN paper's pretraining on its synthetic corpus (its section 2.4)."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from app.core.progress import SILENT, Progress
from app.core.record import Record
from app.core.sensors.published.features import FEATURES, Scaling, Windows, cut_windows
from app.core.sensors.published.protocol import PRETRAINING, Trainer, new_network
from app.core.sensors.weights import load_checkpoint, save_checkpoint, save_weights
from app.core.simulation.paper_corpus import simulate_series

SERIES_USED = 360
TRAINING_WINDOWS = 8192
VALIDATION_WINDOWS = 2048
PATIENCE = 60
MIN_IMPROVEMENT = 2e-5


def pretrain(
    seed: int, folder: Path, progress: Progress = SILENT, epochs: int = PRETRAINING.epochs, series: int = SERIES_USED
) -> Path:
    """Write the weights into `folder`. An interrupted run goes on from its checkpoint there, to the same result."""
    checkpoint = folder / f"tcn-{seed}-{series}.checkpoint"
    network, scaling, facts = train(new_network, seed, checkpoint, progress, epochs, series)
    entry = {
        "command": f"fluxhop pretrain tcn --seed {seed} --out models",
        "trained_on": "simulated data only",
        "scaling": {"of": [*FEATURES, "q"], "mean": scaling.mean.tolist(), "sd": scaling.sd.tolist()},
        "torch": torch.__version__,
    }
    path = save_weights(f"tcn-{seed}", network.state_dict(), entry | facts, folder)
    checkpoint.unlink()
    return path


def train(
    build: Callable[[], nn.Module],
    seed: int,
    checkpoint: Path,
    progress: Progress,
    epochs: int,
    series: int,
    device: str = "cpu",
) -> tuple[nn.Module, Scaling, dict[str, float]]:
    """Any network at its best epoch, its scaling, and how the training went."""
    rng = np.random.default_rng(seed)
    records = [simulate_series(int(identifier)).on_grid() for identifier in rng.permutation(series)]
    training_end, validation_end = round(0.70 * series), round(0.85 * series)
    scaling = Scaling.fitted_to(records[:training_end])
    training = _capped(records[:training_end], scaling, TRAINING_WINDOWS, rng).to(device)
    validation = _capped(records[training_end:validation_end], scaling, VALIDATION_WINDOWS, rng).to(device)

    torch.manual_seed(seed)
    trainer = Trainer(build().to(device), PRETRAINING)
    best, best_rmse, best_epoch, epoch = trainer.weights.clone(), np.inf, 0, 0
    if checkpoint.exists():
        saved = load_checkpoint(checkpoint, trainer.optimiser)
        trainer.weights.copy_(saved["weights"])
        best, best_rmse, (best_epoch, epoch) = saved["best"], saved["best_rmse"].item(), saved["epochs"].tolist()

    while epoch < epochs and epoch - best_epoch < PATIENCE:
        progress.report(epoch / epochs, f"Seed {seed}, epoch {epoch}, best {best_rmse:.4f} at {best_epoch}")
        epoch += 1
        torch.manual_seed(seed * 1000 + epoch)
        trainer.epoch(training)
        rmse = _rmse(trainer.network, validation)
        if rmse < best_rmse - MIN_IMPROVEMENT:
            best, best_rmse, best_epoch = trainer.weights.clone(), rmse, epoch
        counters = {"best_rmse": torch.tensor(best_rmse), "epochs": torch.tensor([best_epoch, epoch])}
        save_checkpoint(checkpoint, {"weights": trainer.weights, "best": best} | counters, trainer.optimiser)

    trainer.weights.copy_(best)
    return trainer.network, scaling, {"epochs": epoch, "best_epoch": best_epoch, "validation_rmse_z": best_rmse}


def _capped(records: Sequence[Record], scaling: Scaling, cap: int, rng: np.random.Generator) -> Windows:
    windows = cut_windows(records, scaling)
    return windows[torch.tensor(rng.permutation(len(windows))[:cap])]


@torch.no_grad()
def _rmse(network: nn.Module, windows: Windows) -> float:
    network.eval()
    predicted = torch.cat([network(batch) for batch in windows.inputs.split(PRETRAINING.batch, dim=1)], dim=1)
    return (predicted.squeeze(-1) - windows.z).square().mean().sqrt().item()
