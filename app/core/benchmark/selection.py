"""Which fits a run asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import product

from app.core.benchmark.corpus import NORMAL, Corpus, Site
from app.core.errors import InputError
from app.core.record import STEPS_PER_HOUR
from app.core.sensors.catalogue import MODELS
from app.core.settings import HOURS_RANGE

TRANSFER, NETWORKS, LSTM = PARTS = ("transfer", "networks", "lstm")
TRANSFER_MODELS = ("ratio", "tcn-site-only", "tcn", "dynamic", "field")
NETWORK_TITLES = {"tcn": "TCN", "lstm": "LSTM", "gru": "GRU", "transformer": "Transformer"}
PUBLISHED_SEEDS, PUBLISHED_HOURS = (42, 43, 44), (48, 72)
NETWORK_HOURS = FIELD_LSTM_HOURS = 72


@dataclass(frozen=True)
class Case:
    """One calibration, and the continuation that is scored."""

    part: str
    record: str
    hours: int | None  # None for the LSTM paper, whose rule depends on the record
    seed: int
    model: str  # a model's name; in NETWORKS, a network's

    def steps(self, site: Site) -> int:
        if self.hours is not None:
            return self.hours * STEPS_PER_HOUR
        return len(site.record) // 3 if site.in_chamber else FIELD_LSTM_HOURS * STEPS_PER_HOUR


@dataclass(frozen=True)
class Selection:
    parts: Sequence[str] = PARTS
    records: Sequence[str] = ()  # names, parts of names or patterns; none means all
    roles: Sequence[str] = ()
    seeds: Sequence[int] = PUBLISHED_SEEDS
    hours: Sequence[int] = PUBLISHED_HOURS
    models: Sequence[str] = TRANSFER_MODELS
    networks: Sequence[str] = tuple(NETWORK_TITLES)
    development: str | None = None
    forget_earlier: bool = False  # report these cases alone, and not those of the folder's earlier runs

    def __post_init__(self) -> None:
        for kind, chosen, known in (
            ("part", self.parts, PARTS),
            ("model", self.models, MODELS),
            ("network", self.networks, NETWORK_TITLES),
        ):
            if unknown := [name for name in chosen if name not in known]:
                raise InputError(f"There is no {kind} '{unknown[0]}'. Choose from {', '.join(known)}.")
        least, most = HOURS_RANGE
        if not all(least <= hours <= most for hours in self.hours):
            raise InputError(f"--hours takes {least} to {most}.")
        if not all(0 <= seed < 2**32 for seed in self.seeds):
            raise InputError("--seeds takes 0 to 4294967295.")
        if TRANSFER in self.parts and "tcn" in self.models and not set(self.seeds) <= set(PUBLISHED_SEEDS):
            raise InputError(
                "tcn is pretrained for seeds 42, 43 and 44. Choose among those, or leave it out of --models."
            )

    def sites(self, corpus: Corpus) -> list[Site]:
        names = {name for wanted in self.records for name in _matching(wanted, corpus)} or corpus.sites
        roles, known = {role.lower() for role in self.roles}, {site.role for site in corpus.sites.values()} - {""}
        if unknown := roles - known:
            raise InputError(
                f"No record has the role '{min(unknown)}'. Roles here: {', '.join(sorted(known)) or 'none'}."
            )
        return [site for site in corpus.sites.values() if site.name in names and (not roles or site.role in roles)]

    def development_site(self, corpus: Corpus, remembered: str | None) -> str | None:
        """The one named, else that of earlier runs, else the first that suits the comparison of networks."""
        if self.development is not None:
            names = _matching(self.development, corpus)
            if len(names) > 1:
                raise InputError(f"--development takes one record, and '{self.development}' fits {abridged(names)}.")
            if names[0] in corpus.unreadable:
                raise InputError(corpus.unreadable[names[0]])
            return names[0]
        if remembered in corpus.sites:
            return remembered
        long_enough = (site for site in self.sites(corpus) if not site.why_ineligible(NETWORK_HOURS * STEPS_PER_HOUR))
        return next((site.name for site in long_enough if site.stratum == NORMAL), None)

    def cases(self, sites: Sequence[Site], development: str | None) -> list[Case]:
        """Record by record, so that a run stopped early leaves whole comparisons."""
        names = [site.name for site in sites]
        grids: dict[str, tuple[Sequence[str], Sequence[int | None], Sequence[str]]] = {
            LSTM: (names, [None], ["lstm"]),
            TRANSFER: (names, self.hours, self.models),
            NETWORKS: ([development] if development else [], [NETWORK_HOURS], self.networks),
        }
        cases = (
            Case(part, record, duration, seed, model)
            for part, (records, hours, models) in grids.items()
            for record, seed, duration, model in product(records, self.seeds, hours, models)
            if part in self.parts
        )
        return list(dict.fromkeys(cases))


def _matching(wanted: str, corpus: Corpus) -> list[str]:
    names, pattern = [*corpus.sites, *corpus.unreadable], wanted.casefold().replace(" ", "_")
    exact = [name for name in names if name.casefold() in (pattern, pattern.rpartition(".")[0])]
    if found := exact or [name for name in names if fnmatchcase(name.casefold(), f"*{pattern}*")]:
        return found
    raise InputError(f"No record's name fits '{wanted}'. The corpus has {abridged(names)}.")


def abridged(names: Sequence[str], most: int = 24) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
