"""How often the ISO 9869-1 verdicts and methods are wrong, on simulated elements of known U with perfect sensors."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from app.core.progress import SILENT, Progress
from app.core.record import STEPS_PER_DAY
from app.core.simulation.cases import Case, simulate_case
from app.core.standards.assessment import assess
from app.core.standards.element import Element
from app.core.standards.nights import NightHours

DAYS = (3, 4, 5, 7, 10, 14)
FIRST_SEED = 100_000  # the acceptance rules were chosen on seeds under 2,000
WRONG = 0.1
RULES = ("three usual checks", "complete")


def run(elements: int = 1000, seed: int = FIRST_SEED, progress: Progress = SILENT) -> pd.DataFrame:
    """One row for each rule or method, with and without layers, by test length.

    A rule counts the results that it passes, a method all that it gives. Besides the days, `test` is "any" for
    all lengths together, and "first" for a surveyor who stops at the first pass.
    """
    rows: list[tuple] = []
    for number in range(elements):
        progress.report(number / elements, "Assessing simulated elements")
        rows += [(number, *row) for row in _results(simulate_case(seed + number, DAYS[-1], perfect_sensors=True))]
    results = pd.DataFrame(rows, columns=["element", "layers_given", "what", "test", "error", "covered"])
    first = results[results["what"].isin(RULES)].drop_duplicates(["element", "layers_given", "what"])
    results = pd.concat([results, results.assign(test="any"), first.assign(test="first")])
    return (
        results.assign(wrong=results["error"] > WRONG)
        .groupby(["layers_given", "what", "test"], sort=False)
        .agg(
            results=("error", "size"),
            wrong=("wrong", "sum"),
            wrong_share=("wrong", "mean"),
            median_error=("error", "median"),
            error_90=("error", lambda errors: errors.quantile(0.9)),
            within_own_uncertainty=("covered", "mean"),
        )
        .reset_index()
    )


def _results(case: Case) -> Iterator[tuple[bool, str, str, float, bool]]:
    known = Element(layers=case.layers, night=NightHours())
    # Even without the layers, a surveyor can tell glazing from a wall.
    unknown = replace(known, layers=(), mass="light" if known.is_light else "heavy")
    for element in (unknown, known):
        for days in DAYS:
            iso = assess(case.record[: days * STEPS_PER_DAY], element)
            passed = zip(RULES, (iso.average if iso.average.accepted else None, iso.basis), strict=True)
            for what, method in (*passed, *((method.name, method) for method in iso.methods)):
                if method and method.u and method.own_uncertainty:
                    miss = abs(method.u - case.u)
                    yield bool(element.layers), what, f"{days} days", miss / case.u, miss <= method.own_uncertainty
