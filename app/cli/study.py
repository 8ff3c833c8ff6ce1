import argparse
import importlib

from app.cli.terminal import terminal_progress

STUDIES = {
    "field": "the field model's errors, intervals and gate",
    "iso": "how often `complete` is wrong",
    "fault": "rates of detection and false alarm",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("topic", choices=STUDIES, help="; ".join(f"{name}: {what}" for name, what in STUDIES.items()))


def run(args: argparse.Namespace) -> None:
    table = importlib.import_module(f"app.core.benchmark.{args.topic}_study").run(progress=terminal_progress())
    print(f"On simulated data: {STUDIES[args.topic]}\n{table.round(3).to_string()}")
