"""Pretrained weights and training checkpoints: safetensors, with a manifest that holds each file's hash."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch
from torch import Tensor, nn

from app.core import paths
from app.core.errors import InputError
from app.core.files import write_whole

MANIFEST = "manifest.json"
Network = TypeVar("Network", bound=nn.Module)


def manifest(folder: Path = paths.MODELS) -> dict[str, dict[str, Any]]:
    path = folder / MANIFEST
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def load_weights(name: str, folder: Path = paths.MODELS) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The tensors and their entry in the manifest."""
    entry, path = manifest(folder).get(name), folder / f"{name}.safetensors"
    if entry is None or not path.exists():
        raise InputError(f"{path}: these weights are missing. Install fluxhop again, or run fluxhop pretrain.")
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != entry["sha256"]:
        raise InputError(f"{path}: the weights do not match their manifest. Install fluxhop again.")
    return safetensors.torch.load(content), entry


def with_weights(build: Callable[[], Network], weights: dict[str, Tensor]) -> Network:
    """A network ready to predict. Building it draws no random numbers, so a running calibration is not disturbed."""
    with torch.device("meta"):
        network = build()
    network.load_state_dict(weights, assign=True)
    return network.eval()


def save_weights(name: str, tensors: dict[str, Tensor], entry: dict[str, Any], folder: Path) -> Path:
    content = safetensors.torch.save({key: tensor.clone() for key, tensor in tensors.items()})
    path = folder / f"{name}.safetensors"
    path.write_bytes(content)
    entries = manifest(folder) | {name: entry | {"sha256": hashlib.sha256(content).hexdigest()}}
    (folder / MANIFEST).write_text(json.dumps(entries, indent=2, sort_keys=True) + "\n", encoding="utf-8")
    return path


def save_checkpoint(path: Path, tensors: dict[str, Tensor], optimiser: torch.optim.Optimizer) -> None:
    state = optimiser.state_dict()["state"]
    moments = {f"optimiser/{index}/{key}": value for index, held in state.items() for key, value in held.items()}
    write_whole(path, safetensors.torch.save({key: value.clone() for key, value in (tensors | moments).items()}))


def load_checkpoint(path: Path, optimiser: torch.optim.Optimizer) -> dict[str, Tensor]:
    """Restore the optimiser, and return the other tensors."""
    tensors = safetensors.torch.load(path.read_bytes())
    state: dict[int, dict[str, Tensor]] = {}
    for name in [name for name in tensors if name.startswith("optimiser/")]:
        _, index, key = name.split("/")
        state.setdefault(int(index), {})[key] = tensors.pop(name)
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return tensors
