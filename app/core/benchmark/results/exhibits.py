"""What goes into the results, finished fits, and what comes out: sections of tables and figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure

from app.core.benchmark.corpus import Site
from app.core.benchmark.jobs import Fit
from app.core.benchmark.metrics import continuation_errors
from app.core.benchmark.selection import Case
from app.core.record import STEPS_PER_HOUR, Floats


@dataclass(frozen=True, eq=False)
class Result:
    case: Case
    site: Site
    key: str
    fit: Fit

    @property
    def steps(self) -> int:
        return self.case.steps(self.site)

    @property
    def q(self) -> Floats:
        return self.fit.arrays["q"]

    def row(self) -> dict[str, object]:
        case, facts = self.case, {name: value for name, value in self.fit.facts.items() if name != "gate"}
        about = {"part": case.part, "record": case.record, "stratum": self.site.stratum}
        run = {"hours": case.hours or self.steps / STEPS_PER_HOUR, "model": case.model, "seed": case.seed}
        return about | run | continuation_errors(self.site.record, self.q, self.steps) | facts | {"key": self.key}


def scores(results: Sequence[Result]) -> pd.DataFrame:
    return pd.DataFrame([result.row() for result in results])


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # of its CSV
    title: str
    caption: str
    rows: pd.DataFrame
    shown: pd.DataFrame | None = None  # in the report, where the tidy rows would be hard to read


@dataclass(frozen=True, eq=False)
class Chart:
    name: str  # of its PNG
    title: str
    caption: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    exhibits: Sequence[Table | Chart]
