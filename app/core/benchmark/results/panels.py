"""Groups of fits that can be averaged fairly, when records have been run with different seeds or models."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from app.core.benchmark.results.exhibits import Result
from app.core.benchmark.selection import TRANSFER_MODELS

MODEL_ORDER = (*TRANSFER_MODELS, "lstm")


@dataclass(frozen=True)
class Panel:
    """At each duration, every record in it has a fit for each of these models and seeds."""

    models: tuple[str, ...]
    seeds: tuple[int, ...]
    results: Sequence[Result]

    @property
    def title(self) -> str:
        seeds = f"seed{'s' * (len(self.seeds) > 1)} {', '.join(map(str, self.seeds))}"
        return seeds if self.models == TRANSFER_MODELS else f"{seeds}; {', '.join(self.models)}"

    @property
    def name(self) -> str:
        return "-".join(self.title.replace(",", "").replace(";", "").split())


def panels(results: Sequence[Result]) -> list[Panel]:
    """One for each combination of models and seeds that some record has in full, the fullest first."""
    cells: dict[tuple[str, int | None], dict[tuple[str, int], Result]] = defaultdict(dict)
    for result in results:
        cells[result.case.record, result.case.hours][result.case.model, result.case.seed] = result

    shapes = set()
    for cell in cells.values():
        models_by_seed = {seed: {model for model, other in cell if other == seed} for _, seed in cell}
        for models in models_by_seed.values():
            seeds = sorted(seed for seed, fitted in models_by_seed.items() if fitted >= models)
            shapes.add((tuple(sorted(models, key=MODEL_ORDER.index)), tuple(seeds)))

    found = []
    for ordered, seed_set in sorted(shapes, key=lambda shape: (-len(shape[0]), -len(shape[1]), shape)):
        wanted = [(model, seed) for model in ordered for seed in seed_set]
        whole = (cell for cell in cells.values() if cell.keys() >= set(wanted))
        found.append(Panel(ordered, seed_set, [cell[pair] for cell in whole for pair in wanted]))
    return found
