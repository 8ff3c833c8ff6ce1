import argparse
import importlib

from app.core.errors import InputError

USUAL = ("commands", "window", "analysis", "reading", "standards", "calibration", "survey", "report", "fits")
TOPICS = (*USUAL, "following")  # that one takes a quarter of an hour


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "topics",
        nargs="*",
        metavar="TOPIC",
        help=f"any of {', '.join(TOPICS)} (default: all but the last)",
    )


def run(args: argparse.Namespace) -> None:
    if unknown := [topic for topic in args.topics if topic not in TOPICS]:
        raise InputError(f"There is no topic '{unknown[0]}'. Choose from {', '.join(TOPICS)}.")
    for topic in args.topics or USUAL:
        print(f"{topic} (simulated input)", flush=True)
        for timing in importlib.import_module(f"app.core.benchmark.timings.{topic}").measure():
            print(f"  {timing.what:88}{timing.value:10.4g} {timing.unit}")
