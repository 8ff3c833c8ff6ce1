"""A corpus on disk: logger files, listed in a corpus.csv."""

import csv
import hashlib
import re
from pathlib import Path, PurePosixPath
from typing import Any, cast

import numpy as np
import pandas as pd

from app.core.benchmark.corpus import Corpus, Site
from app.core.errors import InputError
from app.core.loggers.merging import build_record
from app.core.loggers.numbers import MISSING_WORDS, to_numbers
from app.core.loggers.sources import Choices, Question, load_source
from app.core.loggers.text import sheets_of
from app.core.record import Temperatures
from app.core.standards.element import DESIGN_U_RANGE
from app.core.standards.limits import require_within

LISTING = "corpus.csv"
READING_COLUMNS = ("q", "t_in", "t_out", "q_unit", "date_order", "sheet")
_SEPARATORS = "\t,;|"  # tab first: where `file` is the only column, a name may hold any of the others
_HEADER_WITHIN_LINES = 100

Row = dict[str, str]


def read_corpus(path: Path) -> Corpus:
    """From the folder, or from the listing itself. A record that cannot be read is set aside with the reason."""
    listing = path / LISTING if path.is_dir() else path
    if not listing.is_file():
        raise InputError(f"{listing}: there is no such file. A corpus is a folder with a {LISTING} that lists records.")
    sites: dict[str, Site] = {}
    unreadable: dict[str, str] = {}
    lines: dict[str, int] = {}
    for line, row, surplus in _rows(listing):
        place, name = f"{listing.name}, line {line}", _name(row["file"])
        if (earlier := lines.setdefault(name.casefold(), line)) != line and name:
            unreadable[f"{name} (line {line})"] = f"{place}: line {earlier} has the same name. Remove or rename one."
            continue
        try:
            if surplus:
                raise InputError("It has more cells than the header. Put quotes round a cell that holds the separator.")
            sites[name] = _site(name, row, listing.parent)
        except Question as question:
            unreadable[name] = f"{place}: {question} {_how_to_answer(question)}"
        except InputError as error:
            unreadable[name or f"line {line}"] = f"{place}: {error}"
    if not sites:
        first = next(iter(unreadable.values()), "Name one in each row below the header.")
        raise InputError(f"{listing} lists no record that can be read. {first}")
    return Corpus(sites, unreadable)


def _rows(listing: Path) -> list[tuple[int, Row, bool]]:
    """Each row that holds anything: its line, its cells by heading, and whether it has cells beyond the header."""
    try:
        for text in sheets_of(load_source(listing)).values():
            lines = text.splitlines(keepends=True)
            for above, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
                headers = {mark: _headings(line, mark) for mark in _SEPARATORS}
                if marks := [mark for mark, header in headers.items() if "file" in header]:
                    mark = max(marks, key=lambda mark: len(headers[mark]))
                    return _rows_below(lines, above + 1, mark, headers[mark])
    except csv.Error as error:
        raise InputError(f"{listing} cannot be read as a table ({error}). Check its quotation marks.") from None
    raise InputError(f"{listing} has no column headed 'file'. Add one that names each record's logger file.")


def _headings(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return ["_".join(re.findall(r"[^\W_]+", re.sub(r"[(\[].*", "", cell).lower())) for cell in cells]


def _rows_below(lines: list[str], skipped: int, separator: str, header: list[str]) -> list[tuple[int, Row, bool]]:
    reader, rows = csv.reader(lines[skipped:], delimiter=separator, skipinitialspace=True), []
    for cells in ([cell.strip() for cell in cells] for cells in reader):
        if any(cells) and not cells[0].startswith("#"):
            row = {"file": ""} | dict(zip(header, cells, strict=False))
            rows.append((skipped + reader.line_num, row, any(cells[len(header) :])))
    return rows


def _name(file: str) -> str:
    return re.sub(r"[^\w.-]+", "_", re.sub(r"\.[A-Za-z]\w{1,3}$", "", file)).strip("_.-")


def _site(name: str, row: Row, folder: Path) -> Site:
    if not name:
        raise InputError("It names no file.")
    temperatures = row.get("temperatures", "").lower() or "air"
    if temperatures not in ("air", "surface"):
        raise InputError(f"The temperatures are 'air' or 'surface', not '{row['temperatures']}'.")
    answers: dict[str, Any] = {column: row.get(column) or None for column in READING_COLUMNS}
    choices = Choices(**answers, sensitivity=_number(row, "sensitivity"))
    if (u_design := _number(row, "u_design")) is not None:
        require_within("u_design", u_design, *DESIGN_U_RANGE, "W/(m²·K)")
    source = load_source(folder / PurePosixPath(row["file"].replace("\\", "/")), choices)
    record = build_record([source], cast(Temperatures, temperatures))
    first, last = np.flatnonzero(record.measured)[[0, -1]]
    digest = hashlib.sha256(source.content).hexdigest()
    return Site(name, record[first : last + 1], row.get("role", "").lower(), u_design, row.get("note", ""), digest)


def _number(row: Row, column: str) -> float | None:
    if (cell := row.get(column, "")) in MISSING_WORDS:
        return None
    # Neither a U-value nor a sensitivity reaches the thousands, so a comma is a decimal one.
    (value,), _ = to_numbers(pd.Series([cell]), "," if "," in cell else ".")
    if not np.isfinite(value):
        raise InputError(f"{column} must be a number or empty, not '{cell}'.")
    return float(value)


def _how_to_answer(question: Question) -> str:
    if question.choice not in (*READING_COLUMNS, "sensitivity"):
        return "Save it with the columns time, t_in, t_out and q, in °C and W/m²."
    options = ", ".join(str(value) for value, _ in question.options)
    return f"Answer in a column headed '{question.choice}'" + (f": {options}." if options else ".")
