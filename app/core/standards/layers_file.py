"""A CSV of an element's layers, one a row from the room outward, as people type it or a spreadsheet saves it."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from charset_normalizer import from_bytes

from app.core.errors import InputError
from app.core.standards.layers import Flow, Layer
from app.core.standards.limits import LAYER_LIMITS, require_within
from app.core.standards.materials import find_material
from app.core.units import INCH_M

MAX_BYTES = 100_000
EXAMPLE = "material,thickness_mm,conductivity,density,specific_heat"
# In the order tried, on a heading's words.
HEADINGS = {
    "specific_heat": r"(specific heat|cp?|heat capacity.* k?j kg ?k?)\b",
    "heat_capacity": r"((vol\w* )?heat capacity|(rho|ρ) ?cp?)\b",
    "thickness": r"(layer )?(thickness|d)\b",
    "conductivity": r"(thermal )?(conductivity|lambda|λ|k)\b",
    "density": r"(density|rho|ρ)\b",
    "name": r"(material|name|description)\b",
    "label": r"layer\b",
}
JOULES = {"j": 1.0, "kj": 1e3, "mj": 1e6}
SCALES = {
    "thickness": {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "in": INCH_M, "inch": INCH_M, "inches": INCH_M},
    "conductivity": {"w": 1.0, "mw": 1e-3},
    "density": {"kg": 1.0, "g": 1e3},
    "specific_heat": JOULES,
    "heat_capacity": JOULES,
}
NUMBER_AND_UNIT = re.compile(r"([-+]?[\d.,' ]*\d\.?(?:[eE][-+]?\d+)?)(.*)")
GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*(?!\1)([.,]\d+)?")
GAS = re.compile(r"air|gap|cavity|void|gas|argon|krypton", re.IGNORECASE)
LIGHTEST_SOLID = 5e3  # J/(m³·K)


@dataclass(frozen=True)
class _Table:
    headings: list[str]
    columns: dict[str, int]  # by role
    rows: dict[int, list[str]]  # by line number

    def cell(self, line: int, role: str) -> str:
        index = self.columns.get(role)
        return "" if index is None or index >= len(self.rows[line]) else self.rows[line][index]

    @property
    def decimal_marks(self) -> set[str]:
        """As shown by the numbers that can be read in only one way."""
        cells = [NUMBER_AND_UNIT.match(self.cell(line, role)) for line in self.rows for role in SCALES]
        return {mark for cell in cells if cell and not GROUPED.fullmatch(cell[1]) for mark in ".," if mark in cell[1]}


def read_layers(path: Path, flow: Flow = "horizontal") -> tuple[Layer, ...]:
    table, layers = _table(path), []
    marks = table.decimal_marks
    for line in table.rows:
        try:
            layers.append(_layer(table, line, marks, flow))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not layers:
        raise InputError(f"{path} has no layers under its heading. Add one row a layer, from the room outward.")
    return tuple(layers)


def _table(path: Path) -> _Table:
    """The heading also shows which separator is used."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1000} kB, too large for a list of layers. Check the file name.")
    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    lines = str(text or "").splitlines()
    for number, line in enumerate(lines, 1):
        for separator in ";\t,|":
            reader = csv.reader(
                (f"{line}\n" for line in lines[number - 1 :]), delimiter=separator, skipinitialspace=True
            )
            headings = _tidy(next(reader)) if separator in line else []
            if "thickness" in _columns(headings) and len(_columns(headings)) > 1:
                return _under(headings, [(number - 1 + reader.line_num, _tidy(cells)) for cells in reader])
    raise InputError(f"{path} has no heading that names the layers' columns. Save it as CSV, starting with {EXAMPLE}")


def _under(headings: list[str], rows: list[tuple[int, list[str]]]) -> _Table:
    """Keep the rows that hold a layer. A row of units joins the headings."""
    layers: dict[int, list[str]] = {}
    thickness = _columns(headings)["thickness"]
    for line, cells in rows:
        first_text = next(filter(None, cells), "")
        if not _words(" ".join(cells)) or cells == headings or re.match(r"#|(total|sum)\b", first_text.lower()):
            continue
        if not layers and " ".join(_words("".join(cells[thickness : thickness + 1]))) in SCALES["thickness"]:
            headings = [" ".join(pair) for pair in zip_longest(headings, cells, fillvalue="")]
        else:
            layers[line] = cells
    return _Table(headings, _columns(headings), layers)


def _tidy(cells: list[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


def _columns(headings: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, heading in enumerate(headings):
        roles = [role for role, pattern in HEADINGS.items() if re.match(pattern, " ".join(_words(heading)))]
        if roles:
            columns.setdefault(roles[0], index)
    return columns


def _layer(table: _Table, line: int, marks: set[str], flow: Flow) -> Layer:
    if any(table.rows[line][len(table.headings) :]):
        raise InputError("it has more cells than the heading. Put quotes round names and numbers that hold a comma.")
    name = table.cell(line, "name") or table.cell(line, "label")
    values = {
        role: _number(cell, table.headings[table.columns[role]], role, marks)
        for role in SCALES
        if (cell := table.cell(line, role))
    }
    if "thickness" not in values:
        raise InputError("the thickness is missing. Give it, or remove the row.")
    if "density" in values and "specific_heat" in values:
        values.setdefault("heat_capacity", values["density"] * values["specific_heat"])
    if material := find_material(name):
        typical = material.layer(values["thickness"], flow)
        values = {"conductivity": typical.conductivity, "heat_capacity": typical.heat_capacity} | values
    if "conductivity" not in values or "heat_capacity" not in values:
        raise InputError(
            f"{name!r} is not in the table of materials. Give its conductivity, density and specific heat."
        )
    # A slip of a thousand in a unit would otherwise turn a wall into a light element without a word.
    if values["heat_capacity"] < LIGHTEST_SOLID and not GAS.search(name):
        raise InputError(
            f"{name!r} holds {values['heat_capacity']:g} J/(m³·K), as little as a gas. "
            "Check the units of its density and specific heat, or put 'air' or 'gas' in its name."
        )
    return Layer(values["thickness"], values["conductivity"], values["heat_capacity"], name)


def _number(cell: str, heading: str, role: str, marks: set[str]) -> float:
    what, match = f"the {role.replace('_', ' ')}", NUMBER_AND_UNIT.fullmatch(cell)
    if not match or (match[2] and not SCALES[role].keys() & _words(match[2])):
        raise InputError(f"{what} is {cell!r}. Give a plain number.")
    words = _words(f"{heading} {match[2]}")
    if {"btu", "lb", "ft", "feet"} & set(words):
        raise InputError(f"{what} is in imperial units. Give it in SI units.")
    # The last unit wins, as in "thickness in mm".
    scale = next((SCALES[role][word] for word in reversed(words) if word in SCALES[role]), None)
    try:
        value = float(_plain(re.sub("[ ']", "", match[1]), marks)) * (scale or 1)
    except ValueError:
        raise InputError(f"{what} is {cell!r}. Give a plain number, without a thousands separator.") from None
    if role == "thickness" and scale is None and value > 1:
        raise InputError(
            f"{what} is {cell}, in no stated unit. Name its column thickness_mm, thickness_cm or thickness_m."
        )
    require_within(what, value, *LAYER_LIMITS[role])
    return value


def _plain(number: str, marks: set[str]) -> str:
    """Without thousands separators. 1,300 is read as the file's other numbers suggest, and refused if they do not."""
    if grouped := GROUPED.fullmatch(number):
        if grouped[2] or grouped[3] or marks == {".", ","} - {grouped[1]}:
            number = number.replace(grouped[1], "")
        elif marks != {grouped[1]}:
            raise ValueError(number)
    return number.replace(",", ".")
