"""Numbers as loggers and spreadsheets write them, and the markers that stand for no reading."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from app.core.loggers.units import unit_in
from app.core.record import Floats, Mask

MISSING_WORDS = ("", "NAN", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "-", "--", "---")
_MISSING_NUMBERS = (7999, -7999, 6999, -6999, -999, -999.9, -999.99, 9999, -9999, -9999.9, 99999, -99999, -888.88)
_OVERLOAD = 1e30  # meters write ±9.9E+37

_NUMBER = re.compile(
    r"(?P<sign>[-+(]?) ?(?P<digits>\d{1,3}(?:[,. ']\d{3})+(?:[.,]\d*)?|\d+(?:[.,]\d*)?|[.,]\d+)"
    r"(?P<power>[eE][-+]?\d+)?(?P<after>[-)]?) ?(?P<unit>[^\d\s.,:/-].{0,11})?"
)
# A mark that groups thousands has one to three digits before it and exactly three after.
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")


def match_number(cell: str) -> re.Match[str] | None:
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).replace("−", "-").strip())
    return None if not found or (found["unit"] and not unit_in(found["unit"])) else found


def decimal_mark(numbers: Iterable[re.Match[str] | None], default: str) -> str:
    """The mark that most of the numbers prove to be the decimal one."""
    votes = {".": 0, ",": 0}
    for digits in (number["digits"] for number in numbers if number):
        marks = re.findall("[.,]", digits)
        if marks and (len(set(marks)) == 2 or not _GROUPED.fullmatch(digits)):
            votes[marks[-1]] += 1
    return default if votes["."] == votes[","] else max(votes, key=votes.__getitem__)


def to_numbers(cells: pd.Series, decimal: str) -> tuple[Floats, Mask]:
    """The column's values, NaN where there is none; and the cells that hold something other than a number."""
    if cells.dtype.kind in "fiu":
        return cells.to_numpy(float), np.zeros(len(cells), bool)
    codes, texts = pd.factorize(cells.astype(str).str.strip().fillna(""))
    values = np.full(len(texts), np.nan)
    if decimal == ".":
        values = np.array(pd.to_numeric(texts, errors="coerce"), float)
    hard = np.flatnonzero(np.isnan(values))
    numbers = [match_number(text) for text in texts[hard]]
    decimal = decimal_mark(numbers, decimal) if decimal == "," or len(hard) > len(texts) / 2 else decimal
    values[hard] = [_value(number, decimal) if number else np.nan for number in numbers]
    return values[codes], (np.isnan(values) & ~texts.isin(MISSING_WORDS))[codes]


def _value(number: re.Match[str], decimal: str) -> float:
    digits = re.sub("[ ']", "", number["digits"])
    marks = re.findall("[.,]", digits)
    if marks and len(set(marks)) == 1 and _GROUPED.fullmatch(digits) and (len(marks) > 1 or marks[0] != decimal):
        digits = digits.replace(marks[0], "")
    elif marks:
        whole, _, fraction = digits.rpartition(marks[-1])
        digits = f"{re.sub('[.,]', '', whole)}.{fraction}"
    negative = number["sign"] in ("-", "(") or number["after"] == "-"
    return float(digits + (number["power"] or "")) * (-1 if negative else 1)


def is_marker(values: Floats) -> Mask:
    marked = np.abs(values) > 800  # spares nearly every reading the comparison with the list
    marked[marked] = np.isin(values[marked], _MISSING_NUMBERS) | (np.abs(values[marked]) > _OVERLOAD)
    return marked
