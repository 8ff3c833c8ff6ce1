"""The options that edit a record: the command line's form of the window's remedies."""

import argparse

import pandas as pd

from app.core.quality.edits import Edits, Exclusion
from app.core.record import Record, Span


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("faults and exclusions")
    group.add_argument("--exclude", action="append", default=[], metavar="START/END[/REASON]")
    group.add_argument("--reverse-flux", action="store_true", help="the plate was fixed or wired the wrong way round")
    group.add_argument("--swap-probes", action="store_true", help="the indoor and outdoor probes were swapped")


def edits_from(args: argparse.Namespace, record: Record) -> Edits:
    exclusions = []
    for text in args.exclude:
        start, end, *reason = text.split("/", 2)
        exclusions.append(Exclusion(Span(pd.Timestamp(start), pd.Timestamp(end)), "".join(reason), "all"))
    return Edits(tuple(exclusions), args.reverse_flux, args.swap_probes)
