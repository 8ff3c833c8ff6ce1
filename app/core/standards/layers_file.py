"""A CSV of an element's layers, one a row from the room outward, as people type it or a spreadsheet saves it."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from app.core.errors import InputError
from app.core.standards.layers import Flow, Layer
from app.core.standards.limits import require_within
from app.core.standards.materials import find_material
from app.core.units import INCH_M

MAX_BYTES = 100_000
EXAMPLE = "material,thickness_mm,conductivity,density,specific_heat"
# In the order tried. Headings are in lower case, with spaces for punctuation.
HEADINGS = {
    "specific_heat": r"specific heat.*|(cp?|heat capacity.*(?=\bk?j kg))\b.*",
    "heat_capacity": r"(vol\w* )?heat capacity.*|(rho|ρ) ?cp?\b.*",
    "thickness": r"(layer )?(thickness|d)\b.*",
    "conductivity": r"(thermal )?(conductivity|lambda|λ|k)\b.*",
    "density": r"(density|rho|ρ)\b.*",
    "name": r"(material|name|description)\b.*",
    "label": r"layer\b.*",
}
PREFIXES = {"j": 1.0, "kj": 1e3, "mj": 1e6}
UNITS = {
    "thickness": {"mm": 1e-3, "cm": 1e-2, "m": 1.0, "in": INCH_M, "inch": INCH_M, "inches": INCH_M},
    "specific_heat": PREFIXES,
    "heat_capacity": PREFIXES,
}
# From a foil to a castle wall, from a vacuum panel to copper, from air to water.
LIMITS = {
    "thickness": (1e-5, 3.0, "m"),
    "conductivity": (0.002, 400.0, "W/(m·K)"),
    "density": (0.5, 12e3, "kg/m³"),
    "specific_heat": (100.0, 5e3, "J/(kg·K)"),
    "heat_capacity": (500.0, 5e6, "J/(m³·K)"),
}


@dataclass(frozen=True)
class _Column:
    index: int
    scale: float | None  # to SI, where the heading names a unit


def read_layers(path: Path, flow: Flow = "horizontal") -> tuple[Layer, ...]:
    header_line, columns, rows = _table(path)
    layers = []
    for line, cells in enumerate(rows, header_line + 1):
        if _holds_layer(cells, columns):
            try:
                layers.append(_layer(cells, columns, flow))
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from None
    if not layers:
        raise InputError(f"{path} has no layers under its heading. Add one row a layer, from the room outward.")
    return tuple(layers)


def _table(path: Path) -> tuple[int, dict[str, _Column], list[list[str]]]:
    """The heading's line number, its columns and the rows under it. The heading shows which separator is used."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1000} kB, too large for a list of layers. Check the file name.")
    text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    lines = unicodedata.normalize("NFKC", str(text or "")).splitlines()
    for number, line in enumerate(lines, 1):
        for separator in ";\t,|":
            headings = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            columns = _columns(headings)
            if "thickness" in columns and len(columns) > 1:
                if "btu" in line.lower():
                    raise InputError(f"{path}, line {number}: give the materials' properties in SI units.")
                return number, columns, list(csv.reader(lines[number:], delimiter=separator, skipinitialspace=True))
    raise InputError(f"{path} has no heading that names the layers' columns. Save it as CSV, starting with {EXAMPLE}")


def _columns(headings: list[str]) -> dict[str, _Column]:
    columns: dict[str, _Column] = {}
    for index, heading in enumerate(headings):
        words = re.findall(r"[^\W_]+", heading.lower())
        role = next((role for role, pattern in HEADINGS.items() if re.fullmatch(pattern, " ".join(words))), None)
        if role:
            # The last word wins, as in "thickness in mm".
            scales = [UNITS[role][word] for word in words if word in UNITS.get(role, {})]
            columns.setdefault(role, _Column(index, scales[-1] if scales else None))
    return columns


def _cell(cells: list[str], columns: dict[str, _Column], role: str) -> str:
    return "".join(cells[columns[role].index :][:1]).strip() if role in columns else ""


def _holds_layer(cells: list[str], columns: dict[str, _Column]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    return bool(filled) and not re.match(r"#|(total|sum)\b", filled[0], re.IGNORECASE) and _columns(cells) != columns


def _layer(cells: list[str], columns: dict[str, _Column], flow: Flow) -> Layer:
    name = _cell(cells, columns, "name") or _cell(cells, columns, "label")
    values = {role: _number(text, role, columns[role]) for role in LIMITS if (text := _cell(cells, columns, role))}
    if "thickness" not in values:
        raise InputError("the thickness is missing.")
    if "density" in values and "specific_heat" in values:
        values.setdefault("heat_capacity", values["density"] * values["specific_heat"])
    if material := find_material(name):
        typical = material.layer(values["thickness"], flow)
        values = {"conductivity": typical.conductivity, "heat_capacity": typical.heat_capacity} | values
    if "conductivity" not in values or "heat_capacity" not in values:
        raise InputError(
            f"{name!r} is not in the table of materials. Give its conductivity, density and specific heat."
        )
    return Layer(values["thickness"], values["conductivity"], values["heat_capacity"], name)


def _number(text: str, role: str, column: _Column) -> float:
    try:
        value = float(text.replace(",", ".")) * (column.scale or 1)
    except ValueError:
        raise InputError(f"{text!r} is not a number.") from None
    require_within(f"the {role.replace('_', ' ')}", value, *LIMITS[role])
    return value
