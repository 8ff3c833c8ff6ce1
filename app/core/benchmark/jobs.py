"""The two kinds of work that a worker does. Each carries all that it needs, so it can run on another computer."""

import hashlib
import platform
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import nn

import app.core
from app.core.benchmark.corpus import Site
from app.core.benchmark.gate_record import gate_record
from app.core.errors import InputError
from app.core.progress import SILENT
from app.core.sensors import lstm, other_networks
from app.core.sensors.catalogue import DEFAULT_MODEL, DEFAULT_SEED, load_model
from app.core.sensors.interface import State
from app.core.sensors.lstm import Lstm
from app.core.sensors.published import features, pretraining, protocol
from app.core.sensors.published.site import PublishedTcn, state_of
from app.core.sensors.weights import manifest
from app.core.simulation.paper_corpus import simulate_series

BUILDERS: dict[str, Callable[[], nn.Module]] = {
    "tcn": protocol.new_network,
    "lstm": other_networks.lstm,
    "gru": other_networks.gru,
    "transformer": other_networks.Transformer,
}
# torch has one random generator for a process, and a cluster's worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, eq=False)
class Fit:
    arrays: State  # `q` for every step of the record, or a pretrained network's state
    facts: dict[str, Any]


@dataclass(frozen=True)
class Pretraining:
    network: str
    epochs: int
    series: int
    device: str
    checkpoints: Path | None  # None where the worker cannot see the output folder

    @property
    def kind(self) -> str:
        return f"networks: pretraining of {self.network}"

    title = kind

    @property
    def settings(self) -> str:
        constants = _constants(features, protocol, pretraining, other_networks)
        return f"{self.network} {self.epochs} {self.series} {DEFAULT_SEED} {constants}"

    @cached_property
    def key(self) -> str:
        return _digest(self.settings, simulate_series(0).readings.round(3).to_numpy().tobytes())

    def run(self) -> Fit:
        with tempfile.TemporaryDirectory() as scratch:
            checkpoint = (self.checkpoints or Path(scratch)) / f"{self.key}.checkpoint"
            network, scaling, facts = pretraining.train(
                BUILDERS[self.network], DEFAULT_SEED, checkpoint, SILENT, self.epochs, self.series, self.device
            )
        return Fit(state_of(network, scaling), facts)


@dataclass(frozen=True, eq=False)
class Calibration:
    kind: str  # what it has in common with other jobs, in words
    site: Site
    steps: int
    seed: int
    model: PublishedTcn | Lstm | str  # a name stands for a model that takes only a moment
    after: Pretraining | None = None  # until that is done, the model lacks its start

    @property
    def title(self) -> str:
        return f"{self.kind}, {self.site.name}, seed {self.seed}"

    @property
    def device(self) -> str:
        return "cpu" if isinstance(self.model, str) else self.model.device

    @property
    def settings(self) -> str:
        """With what the installation adds to the job: named constants and bundled weights."""
        model = self.model
        if isinstance(model, str):
            return f"{model} {manifest().get(model, {}).get('sha256')}"
        if isinstance(model, Lstm):
            return f"{replace(model, device='')} {_constants(lstm)}"
        modules = (features, protocol) if model.build is protocol.new_network else (features, protocol, other_networks)
        return f"{model.build.__name__} {model.pretrained} {model.epochs} {_constants(*modules)}"

    @cached_property
    def key(self) -> str:
        """Quick models rest on the whole pipeline and cost little, so any change to the code renews them."""
        start = (self.model.start or {}) if isinstance(self.model, PublishedTcn) else {}
        weights = (start[name].tobytes() for name in sorted(start))
        code = code_digest() if isinstance(self.model, str) else ""
        return _digest(f"{self.settings} {self.site.digest} {self.steps} {self.seed} {code}", *weights)

    def starting_from(self, start: State) -> "Calibration":
        assert isinstance(self.model, PublishedTcn)
        return replace(self, model=replace(self.model, start=start), after=None)

    def run(self) -> Fit:
        record, model = self.site.record, load_model(self.model) if isinstance(self.model, str) else self.model
        q = model.predict(model.calibrate(record[: self.steps], self.seed, SILENT), record.without_flux()).q
        if not np.isfinite(q[record.measured]).all():
            raise InputError("The model gave no number for some steps. Check the record with fluxhop analyse.")
        facts = {"gate": gate_record(record, self.steps)} if self.model == DEFAULT_MODEL else {}
        return Fit({"q": np.where(np.isfinite(record.delta_t), q, np.nan)}, facts)


Job = Pretraining | Calibration


def execute(job: Job, settings: str) -> Fit:
    """On a worker. `settings` are the job's as the caller's installation sees them."""
    if job.settings != settings:
        raise InputError("The worker has other settings or weights. Install the same fluxhop on every computer.")
    require_device(job.device)
    with _ONE_AT_A_TIME:
        # These batches gain little from more threads, and sums then add up in one order however many cores there are.
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        began = time.perf_counter()
        fit = job.run()
        seconds = time.perf_counter() - began
    made_with = {"device": job.device, "torch": str(torch.__version__), "platform": platform.platform()}
    return Fit(fit.arrays, fit.facts | {"seconds": seconds} | made_with)


def require_device(device: str) -> None:
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError(f"torch {torch.__version__} finds no CUDA device on this computer. Leave out --device cuda.")


@cache
def code_digest() -> str:
    """Of all that a quick model's result can depend on."""
    core = Path(app.core.__file__).parent
    folders = (core / name for name in ("quality", "sensors", "standards"))
    files = [*core.glob("*.py"), *(file for folder in folders for file in folder.rglob("*.py"))]
    return _digest("", *(file.read_bytes() for file in sorted([*files, *core.glob("benchmark/gate_record.py")])))


def _constants(*modules: ModuleType) -> dict[str, object]:
    return {
        f"{module.__name__}.{name}": value
        for module in modules
        for name, value in sorted(vars(module).items())
        if name.isupper() and name[0] != "_" and isinstance(value, int | float | tuple | protocol.Protocol)
    }


@cache
def _version() -> str:
    return metadata.version("fluxhop")


def _digest(text: str, *contents: bytes) -> str:
    return hashlib.sha256(b"".join([f"{_version()} {text}".encode(), *contents])).hexdigest()[:32]
