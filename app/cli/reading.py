"""The options of every command that reads logger files."""

import argparse
import math
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from app.core.errors import InputError
from app.core.loggers.conversion import units_for
from app.core.loggers.sources import ROLES, Role, Source, load_source, option_for
from app.core.loggers.stamps import DATE_ORDERS, ELAPSED_UNITS
from app.core.loggers.table import read_table
from app.core.loggers.units import unit_in


def _number(text: str) -> float:
    try:
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    except ValueError:
        pass
    raise ValueError("a number")


def _one_of(allowed: Collection[str], respell: Callable[[str], str | None] = str.lower) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if (value := respell(text)) is None or value not in allowed:
            raise ValueError("one of " + ", ".join(allowed))
        return value

    return parse


# For each field of Choices: what the value is, its help, and its parser.
_OPTIONS: dict[str, tuple[str, str, Callable[[str], Any]]] = {
    **{role: ("COL", f"the column of the {title}", str) for role, title in ROLES.items()},
    "q_unit": ("UNIT", "W/m2, Btu, uV, mV or V", _one_of(units_for("q"), unit_in)),
    **{f"{role}_unit": ("UNIT", "C, F or K", _one_of(units_for(role), unit_in)) for role in ROLES if role != "q"},
    "sensitivity": ("S", "the plate's, in microvolts per W/m2", _number),
    "sheet": ("NAME", "the workbook's sheet", str),
    "date_order": ("ORDER", "dmy, mdy or ymd", _one_of(DATE_ORDERS)),
    "offset": ("HOURS", "added to the file's clock", _number),
    "utc_offset": ("HOURS", "how far the site's clock is ahead of UTC", _number),
    "start": ("TIME", "the true time of the first reading, like 2025-01-31T14:30", str),
    "restarts": ("TIME", "the true time of the first reading after a clock reset; once for each", str),
    "elapsed_unit": ("UNIT", "what a time column of bare numbers counts: ms, s, min, h or d", _one_of(ELAPSED_UNITS)),
}


def add_arguments(parser: argparse.ArgumentParser, several: bool = True) -> None:
    parser.add_argument("files", nargs="+" if several else 1, type=Path, metavar="FILE", help="delimited text or xlsx")
    group = parser.add_argument_group(
        "reading",
        "Needed only where a file is ambiguous. To answer for one file of several, put its name first, as in "
        "--offset outdoor.csv:-1.",
    )
    for choice, (value, description, _) in _OPTIONS.items():
        group.add_argument(option_for(choice), dest=choice, action="append", metavar=value, help=description)


def sources_from(args: argparse.Namespace) -> list[Source]:
    paths = list(dict.fromkeys(args.files))
    answers: dict[Path, dict[str, Any]] = {path: {} for path in paths}
    columns: dict[Role, list[str]] = {role: [] for role in ROLES}  # named for no file in particular
    for choice in _OPTIONS:
        scoped = [_scope(text, paths) for text in getattr(args, choice) or ()]
        for named, text in sorted(scoped, key=lambda pair: bool(pair[0])):  # an answer for one file wins
            value = _parse(choice, text)
            if not named and choice in columns and len(paths) > 1:
                columns[choice].append(value)
                continue
            for path in named or paths:
                answers[path][choice] = (*answers[path].get(choice, ()), value) if choice == "restarts" else value
    names = [path.name for path in paths]
    sources = [
        Source(path.name if names.count(path.name) == 1 else str(path), load_source(path).content).choosing(**chosen)
        for path, chosen in answers.items()
    ]
    for role, wanted in columns.items():
        sources = _with_columns(sources, role, wanted)
    return sources


def _scope(text: str, paths: list[Path]) -> tuple[list[Path], str]:
    """The files that `FILE:VALUE` names, and the value."""
    for at in (at for at, character in enumerate(text) if character == ":"):
        if named := [path for path in paths if Path(text[:at]) in (path, Path(path.name))]:
            return named, text[at + 1 :]
    return [], text


def _parse(choice: str, text: str) -> Any:
    try:
        return _OPTIONS[choice][2](text)
    except ValueError as wanted:
        raise InputError(
            f"{option_for(choice)} {text}: give {wanted}, alone or after the name of one of the files and a colon."
        ) from None


def _with_columns(sources: list[Source], role: Role, wanted: list[str]) -> list[Source]:
    """A column named for no file in particular is taken from every file that has it."""
    for name in wanted:
        if not any(read_table(source).channel(name) for source in sources):
            found = "; ".join(f"{source.name} has {', '.join(read_table(source).signature)}" for source in sources)
            raise InputError(f"{option_for(role)} {name}: no file has that column. Choose another: {found}.")
    return [
        source
        if source.choices.column(role) is not None
        else source.choosing(**{role: next((name for name in wanted if read_table(source).channel(name)), None)})
        for source in sources
    ]
