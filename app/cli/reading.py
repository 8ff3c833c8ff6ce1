"""The options of every command that reads logger files."""

import argparse
from pathlib import Path

from app.core.loggers.sources import Choices, Source, load_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    for option in ("--q", "--t-in", "--t-out"):
        parser.add_argument(option, metavar="COL")


def sources_from(args: argparse.Namespace) -> list[Source]:
    return [load_source(path, Choices(args.q, args.t_in, args.t_out)) for path in args.files]
