import argparse
import importlib

from app.core.errors import InputError

TOPICS = {
    name: f"app.core.benchmark.timings.{name}"
    for name in ("reading", "standards", "calibration", "survey", "report", "fits")
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)} (default: all)")


def run(args: argparse.Namespace) -> None:
    if unknown := [topic for topic in args.topics if topic not in TOPICS]:
        raise InputError(f"There is no topic '{unknown[0]}'. Choose from {', '.join(TOPICS)}.")
    for topic in args.topics or TOPICS:
        print(f"{topic} (simulated input)", flush=True)
        for timing in importlib.import_module(TOPICS[topic]).measure():
            print(f"  {timing.what:72}{timing.value:10.4g} {timing.unit}")
