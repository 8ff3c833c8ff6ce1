"""The options that edit a record: the command line's form of the window's remedies."""

import argparse
from datetime import datetime
from typing import get_args

import pandas as pd

from app.core.errors import InputError
from app.core.quality.edits import Channel, Decision, Edits, Exclusion, FaultKind
from app.core.quality.review import CUTTING_DOES_NOT_MEND
from app.core.quality.screening import screen
from app.core.record import Mask, Record, Span

KINDS = [kind for kind in get_args(FaultKind) if kind not in ("gap", "clock")]
PERIOD = "START/END[/REASON]"
EXAMPLE = "2026-01-12T14:00/2026-01-12T16:30/window open"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("faults and exclusions")
    group.add_argument("--reverse-flux", action="store_true", help="the plate was fixed or wired the wrong way round")
    group.add_argument("--swap-probes", action="store_true", help="the indoor and outdoor probes were swapped")
    group.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar=PERIOD,
        help=f"leave out all readings of a period on the input's clock, as in '{EXAMPLE}'; an empty START or END "
        "is the record's own",
    )
    group.add_argument("--exclude-flux", action="append", default=[], metavar=PERIOD, help="the same for the flux only")
    for option, kinds, job in (
        ("--accept", [kind for kind in KINDS if kind not in CUTTING_DOES_NOT_MEND], "agree, and cut their readings"),
        ("--keep", KINDS, "disagree, and keep their readings"),
    ):
        text = f"for the faults found of one kind: {job} ({', '.join(kinds)})"
        group.add_argument(option, action="append", default=[], choices=kinds, metavar="KIND", help=text)


def edits_from(args: argparse.Namespace, record: Record, night: Mask | None = None) -> Edits:
    if both := set(args.accept) & set(args.keep):
        raise InputError(f"--accept and --keep both name {min(both)}. Give one of them.")
    exclusions = [_exclusion("--exclude", text, "all", record) for text in args.exclude]
    exclusions += [_exclusion("--exclude-flux", text, "q", record) for text in args.exclude_flux]
    edits = Edits(tuple(exclusions), args.reverse_flux, args.swap_probes)
    if not (args.accept or args.keep):
        return edits
    # Keeping is said of the whole record, so that it holds for whatever a part of it shows too.
    whole = record.span(0, len(record))
    kept = [Decision(kind, channel, whole, accepted=False) for kind in args.keep for channel in get_args(Channel)]
    edits = edits.then(Edits(decisions=tuple(kept)))
    found = [fault for fault in screen(record, edits, night).faults if fault.kind in args.accept]
    return edits.then(Edits(decisions=tuple(Decision(f.kind, f.channel, f.span, accepted=True) for f in found)))


def _exclusion(option: str, text: str, channel: Channel, record: Record) -> Exclusion:
    whole = record.span(0, len(record))
    try:
        start, end, *reason = text.split("/", 2)
        span = Span(_time(start, whole.start), _time(end, whole.end))
    except ValueError:
        raise InputError(f"{option} is {text!r}. Write it as {PERIOD}, such as '{EXAMPLE}'.") from None
    if not (span.start < whole.end and span.end > whole.start):
        raise InputError(
            f"{option} {text!r} lies outside the record, which runs from {whole.start:%Y-%m-%d %H:%M} to "
            f"{whole.end:%Y-%m-%d %H:%M}. Check the dates."
        )
    if span.end <= span.start:
        raise InputError(f"{option} {text!r} does not end after it starts. Give the earlier time first.")
    return Exclusion(span, "".join(reason).strip(), channel)


def _time(text: str, default: pd.Timestamp) -> pd.Timestamp:
    """ISO 8601 only, as any other spelling leaves the date order open. Where the input has no offset, none counts."""
    if not text.strip():
        return default
    time = pd.Timestamp(datetime.fromisoformat(text.strip()))
    return time.tz_convert(default.tz) if time.tz and default.tz else time.tz_localize(default.tz)
