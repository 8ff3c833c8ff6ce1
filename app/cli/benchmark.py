import argparse
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from app.cli.terminal import terminal_progress
from app.core.benchmark.corpus_file import read_corpus
from app.core.benchmark.effort import PUBLISHED, SMOKE
from app.core.benchmark.folder import Folder
from app.core.benchmark.forecast import expected_seconds, in_words
from app.core.benchmark.jobs import Job, Pretraining, require_device
from app.core.benchmark.plan import Plan, make_plan
from app.core.benchmark.runner import KEPT, run_jobs
from app.core.benchmark.selection import (
    NETWORK_TITLES,
    PARTS,
    PUBLISHED_HOURS,
    PUBLISHED_SEEDS,
    TRANSFER_MODELS,
    Selection,
    abridged,
)
from app.core.benchmark.simulated_corpus import simulated_corpus
from app.core.benchmark.workers import cluster_workers, local_workers, usable_cores
from app.core.sensors.catalogue import MODELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "corpus", nargs="?", type=Path, metavar="CORPUS", help="a folder with a corpus.csv (default: simulated records)"
    )
    add(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="a new folder, or that of earlier runs to add to or resume",
    )
    add("--quick", action="store_true", help="a smoke run of a few epochs, whose figures are not results")
    add("--list", action="store_true", help="list the fits and the time expected, and stop")
    only = parser.add_mutually_exclusive_group().add_argument
    only("--report-only", action="store_true", help="train nothing, and report the fits that DIR holds")
    only("--forget", action="store_true", help="drop earlier runs from the report; their fits are kept")

    add = parser.add_argument_group("what to fit (default: everything, as published)").add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="the TCN paper's Table 2, its Table 1, the LSTM paper")
    add("--records", nargs="+", default=(), metavar="NAME", help="names, parts of names, or patterns with *")
    add("--roles", nargs="+", default=(), metavar="ROLE", help="only records with these in the column 'role'")
    add("--seeds", nargs="+", type=int, metavar="N", help="default: 42 43 44, or 42 43 with --quick")
    add("--hours", nargs="+", type=int, default=PUBLISHED_HOURS, metavar="H", help="for transfer (default: 48 72)")
    add("--models", nargs="+", choices=MODELS, default=TRANSFER_MODELS, help="for transfer (default: all but lstm)")
    add("--networks", nargs="+", choices=NETWORK_TITLES, default=tuple(NETWORK_TITLES), help="for networks")
    add("--development", metavar="NAME", help="the record for networks, left out of one aggregate; DIR remembers it")

    group = parser.add_argument_group("where to fit")
    add = group.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, default=usable_cores(), metavar="N", help="local processes (default: %(default)s)")
    add("--scheduler", metavar="ADDRESS", help="of a running Dask cluster, like tcp://127.0.0.1:8786")
    group.add_argument("--device", choices=("cpu", "cuda"), default="cpu", help="for training (cuda is untried)")


def run(args: argparse.Namespace) -> None:
    if not args.scheduler:
        require_device(args.device)
    selection = Selection(
        parts=() if args.report_only else args.parts,
        records=args.records,
        roles=args.roles,
        seeds=args.seeds or PUBLISHED_SEEDS[: 2 if args.quick else None],
        hours=args.hours,
        models=args.models,
        networks=args.networks,
        development=args.development,
        forget_earlier=args.forget,
    )
    corpus, folder = read_corpus(args.corpus) if args.corpus else simulated_corpus(), Folder(args.out)
    plan = make_plan(corpus, folder, SMOKE if args.quick else PUBLISHED, selection, args.device, bool(args.scheduler))
    jobs = plan.to_do()
    with cluster_workers(args.scheduler) if args.scheduler else local_workers(args.jobs) as workers:
        print(_listing(plan, jobs, workers.count), flush=True)
        if args.list:
            return
        with folder.locked():
            folder.write_ledger(plan.ledger)
            try:
                failures = run_jobs(jobs, folder, workers, terminal_progress())
            except KeyboardInterrupt:
                print(f"\nStopped. {KEPT}", file=sys.stderr)
                raise
    for failure in failures:
        print(f"Failed: {failure}", file=sys.stderr)

    from app.core.benchmark.results.writing import write_results

    print(f"Wrote {write_results(plan, failures)}" + ("" if plan.effort.is_result else " (a smoke run, not results)"))


def _listing(plan: Plan, jobs: Sequence[Job], workers: int) -> str:
    records = dict.fromkeys(case.record for case in plan.ledger.cases if case in plan.asked)
    lines = [f"The {plan.effort.name}, into {plan.folder.path}", *(f"Left out: {why}" for why in plan.left_out)]
    if records:
        lines += [f"Records: {abridged(list(records))}", f"Development record: {plan.ledger.development or 'none'}"]
    if not jobs:
        return "\n".join([*lines, "There is nothing left to fit."])
    kinds = defaultdict(list)
    for job in jobs:
        kinds[job.kind].append(expected_seconds(job))
    lines.append(f"  {'Still to do':44}{'fits':>6}{'each':>9}")
    lines += [f"  {kind:44}{len(each):6}{in_words(sum(each) / len(each)):>9}" for kind, each in sorted(kinds.items())]
    seconds = [one for each in kinds.values() for one in each]
    total = in_words(max(sum(seconds) / workers, *seconds))
    early = " Pretraining may stop early." * any(isinstance(job, Pretraining) for job in jobs) * plan.effort.is_result
    return "\n".join(
        [*lines, f"{len(jobs)} fits, {workers} at a time: about {total} of fitting at this processor's speed.{early}"]
    )
