import argparse
from pathlib import Path

from app.cli.terminal import terminal_progress
from app.core.errors import InputError
from app.core.sensors.catalogue import DEFAULT_SEED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", choices=("field", "tcn"))
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="for the weights; the same command resumes from there"
    )
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED, help="default: %(default)s")
    parser.add_argument("--steps", type=int, help="of the field model's training (default: as for the bundled one)")
    parser.add_argument("--without-tcn", action="store_true", help="the field model with its physical columns alone")


def run(args: argparse.Namespace) -> None:
    import torch

    from app.core.sensors.field import pretraining as field
    from app.core.sensors.published import pretraining as published

    if not 0 <= args.seed < 2**32 or (args.steps is not None and args.steps < 1):
        raise InputError("--seed takes 0 to 4294967295, and --steps 1 or more.")
    if args.model == "tcn" and (args.steps or args.without_tcn):
        raise InputError("--steps and --without-tcn are for the field model. The published protocol is fixed.")
    args.out.mkdir(parents=True, exist_ok=True)
    # The batches are too small to gain from more threads, and sums then add up in the same order on any machine.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    if args.model == "tcn":
        path = published.pretrain(args.seed, args.out, terminal_progress())
    else:
        recipe = field.Recipe(steps=args.steps or field.Recipe.steps, use_tcn=not args.without_tcn)
        path = field.pretrain(args.seed, args.out, terminal_progress(), recipe)
    print(f"Wrote {path}")
