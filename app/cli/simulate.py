import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from app.cli.terminal import terminal_progress
from app.core.errors import InputError
from app.core.simulation import paper_corpus
from app.core.simulation.cases import simulate_case

MAX_COUNT, MAX_DAYS = 100_000, 365


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--simulator",
        choices=("paper", "layered"),
        default="paper",
        help="the TCN paper's two-node corpus (default), or the field model's layered elements",
    )
    parser.add_argument("--count", type=int, default=paper_corpus.SERIES, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=paper_corpus.SEED, help="default: %(default)s")
    parser.add_argument("--days", type=int, default=10, help="of each layered record (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    if not (1 <= args.count <= MAX_COUNT and 1 <= args.days <= MAX_DAYS and args.seed >= 0):
        raise InputError(f"--count takes 1 to {MAX_COUNT}, --days 1 to {MAX_DAYS}, and --seed 0 or more.")
    args.out.mkdir(parents=True, exist_ok=True)
    if any(args.out.iterdir()):
        raise InputError(f"{args.out} already holds files. Choose a new or empty folder.")
    progress, rows = terminal_progress(), []
    for number, (readings, facts) in enumerate(_records(args)):
        progress.report(number / args.count, "Simulating")
        name = f"simulated_{number:04}.csv"
        readings.to_csv(args.out / name, float_format="%.4f")
        rows.append({"file": name, **facts, "note": "simulated"})
    pd.DataFrame(rows).to_csv(args.out / "corpus.csv", index=False, float_format="%.4f")
    print(f"Wrote {args.count} simulated records and corpus.csv to {args.out}")


def _records(args: argparse.Namespace) -> Iterator[tuple[pd.DataFrame, dict[str, object]]]:
    for number in range(args.count):
        if args.simulator == "paper":
            series = paper_corpus.simulate_series(number, args.seed)
            yield series.readings, {"element": series.archetype, "weather": series.weather, "u_true": series.u}
        else:
            case = simulate_case(args.seed * MAX_COUNT + number, args.days)
            columns = {name: getattr(case.record, name) for name in ("t_in", "t_out", "q")}
            yield pd.DataFrame(columns, case.record.times.rename("time")), {"element": case.kind, "u_true": case.u}
