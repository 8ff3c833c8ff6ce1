"""`fluxhop inspect`: what is read from a logger file."""

import argparse
from datetime import timedelta, timezone
from typing import Any

from app.cli import reading
from app.cli.terminal import print_json
from app.core.errors import InputError
from app.core.loggers.clock import duration, timeline_of
from app.core.loggers.conversion import impossible_notes
from app.core.loggers.roles import cast
from app.core.loggers.sources import ROLES, Source
from app.core.loggers.stamps import SECOND, moment
from app.core.loggers.table import Table, read_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_arguments(parser, several=False)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    (source,) = reading.sources_from(args)
    found = _summary(source)
    if args.json:
        print_json(found)
    else:
        print(_as_text(source.name, found))


def _summary(source: Source) -> dict[str, Any]:
    table = read_table(source)
    (casting,) = cast([source], [table], "air")
    roles = {channel: role for role, channel in casting.channels.items()}
    try:
        clock_notes = timeline_of(source, table).notes
    except InputError as error:  # the rows as written are still worth seeing
        clock_notes = [error.with_usage.removeprefix(f"{source.name}: ")]
    notes = [*table.notes, *clock_notes, *casting.notes]
    for channel in table.channels:
        notes += [f"in “{channel.name}”, {note}" for note in (*channel.notes, *impossible_notes(table, channel))]
    notes += [question.with_usage.removeprefix(f"{source.name}: ") for question in casting.questions.values()]
    newest_first = (table.times[1:] < table.times[:-1]).mean() > 0.5 if len(table.times) > 1 else False
    first, last = (-1, 0) if newest_first else (0, -1)
    return {
        "rows": len(table.times),
        "first": _stamp(table, first),
        "last": _stamp(table, last),
        "interval_s": table.step / SECOND or None,
        "channels": [
            {"name": channel.name, "unit": channel.unit, "mean": channel.mean, "role": roles.get(channel)}
            for channel in table.channels
        ],
        "notes": [note[0].upper() + note[1:].rstrip(".") + "." for note in notes],
    }


def _stamp(table: Table, row: int) -> str:
    zone = None if table.zones is None else timezone(timedelta(milliseconds=int(table.zones[row])))
    return moment(table.times[row]).tz_localize(zone).isoformat()


def _as_text(name: str, found: dict[str, Any]) -> str:
    every = f", every {duration(found['interval_s'] * SECOND)}" if found["interval_s"] else ""
    width = max(len("Channel"), *(len(channel["name"]) for channel in found["channels"]))
    lines = [
        f"{name}: {found['rows']} rows from {found['first']} to {found['last']}{every}",
        "",
        f"{'Channel':{width}}  {'Unit':11}  {'Mean':>10}  Suggested role",
    ]
    for channel in found["channels"]:
        mean = "empty" if channel["mean"] is None else f"{channel['mean']:.5g}"
        role = ROLES.get(channel["role"], "")
        lines.append(f"{channel['name']:{width}}  {channel['unit'] or '-':11}  {mean:>10}  {role}".rstrip())
    return "\n".join([*lines, "", *found["notes"]]).rstrip()
