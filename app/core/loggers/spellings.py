"""Where the fields lie in a written date or time.

A cell's pattern is its text with every digit made 0. A column of a million stamps holds only a few patterns,
so each is worked out once here and the digits are then read in bulk.
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

TO_PATTERN = bytes.maketrans(b"123456789", b"000000000")
Place = tuple[int, int]
NOWHERE = (0, 0)


class DateForm(IntEnum):
    NONE = 0
    YEAR_FIRST = 1
    YEAR_LAST = 2
    SHORT_YEAR = 3
    MONTH_NAME = 4  # its fields are the day, none and the year


@dataclass(frozen=True)
class Spelling:
    form: DateForm
    date: tuple[Place, ...]  # three fields
    month: int  # where it is a name
    clock: tuple[Place, ...]  # hour, minute, second, fraction; empty for a date alone
    afternoon: bool | None  # None without AM or PM
    zone: tuple[int, Place, Place] | None  # sign, hours, minutes


_ZONE = rb"(?: ?(?P<utc>z\b|utc)| ?gmt(?=[-+]))?(?: ?(?P<sign>[-+])(?P<zh>00?):?(?P<zm>00)?(?!0))?"
_CLOCKS = [
    re.compile(clock + rb"(?P<half> ?[ap]\.? ?m\b\.?)?" + _ZONE)
    for clock in (
        rb"(?<!0)(?P<h>0{1,4}):(?P<m>00?)(?::(?P<s>00?)(?:[.,:](?P<f>0+))?)?(?![0:])",
        rb"(?<=00[ _t])(?P<h>00?)[-.h_](?P<m>00)(?:[-._](?P<s>00)(?:[.,](?P<f>0+))?)?(?![0.])",
        rb"(?:(?<=0{8}[ _t-])|(?<=^0{8})|(?<=0000-00-00[ t]))(?P<h>00)(?P<m>00)(?P<s>00)?(?P<f>)(?![0.,])",
    )
]
_MONTHS = (
    "jan|jän|gen|ene",
    "feb|fév|fev",
    "mar|mär|mrz|mrt|maa",
    "apr|avr|abr",
    "may|mai|mag|mei|maj",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aoû|aou|ago",
    "sep|set",
    "oct|okt|ott|out",
    "nov",
    "dec|dez|déc|dic",
)
_MORNING = re.compile(r"\b(a\.? ?m|dop|vorm|fm|de|πμ|π\.μ)\b\.?$|^am\b|上午|午前|오전")
_AFTERNOON = re.compile(r"\b(p\.? ?m|odp|nachm|em|du|μμ|μ\.μ)\b|下午|午後|오후")


@lru_cache(maxsize=4096)
def spelling_of(pattern: bytes) -> Spelling | None:
    """None where the text is no date, no time and not both."""
    pattern = pattern.lower()
    clock = next(filter(None, (form.search(pattern) for form in _CLOCKS)), None)
    first, stop = clock.span() if clock else NOWHERE
    rest = pattern[:first] + b" " * (stop - first) + pattern[stop:]
    text = rest.decode(errors="replace").strip()
    words = re.findall(r"[^\W\d_]{3,}", text)
    if re.search(r"[:;=|#\t]", text) or len(words) > 3:
        return None
    date = _date_fields([field.span() for field in re.finditer(b"0+", rest)], words)
    if date is None or (date[0] == DateForm.NONE and not clock):
        return None
    if not clock:
        return Spelling(*date, (), None, None)

    def place(group: str) -> Place:
        return clock.span(group) if clock[group] else NOWHERE

    half = (clock["half"] or b"").decode().strip() or text
    afternoon = True if _AFTERNOON.search(half) else False if _MORNING.search(half) else None
    zone = (-1 if clock["sign"] == b"-" else 1, place("zh"), place("zm")) if clock["utc"] or clock["sign"] else None
    return Spelling(*date, tuple(map(place, "hmsf")), afternoon, zone)


def _date_fields(fields: list[Place], words: list[str]) -> tuple[DateForm, tuple[Place, ...], int] | None:
    sizes = "".join(str(max(stop - first, 2)) for first, stop in fields)
    if not fields:
        return DateForm.NONE, (NOWHERE,) * 3, 0
    if sizes == "8":
        at = fields[0][0]
        return DateForm.YEAR_FIRST, ((at, at + 4), (at + 4, at + 6), (at + 6, at + 8)), 0
    if form := {"422": DateForm.YEAR_FIRST, "224": DateForm.YEAR_LAST, "222": DateForm.SHORT_YEAR}.get(sizes):
        return form, tuple(fields), 0
    months = [number for word in words for number, names in enumerate(_MONTHS, 1) if re.match(names, word)]
    if months and sizes in ("22", "24", "42"):
        day, year = reversed(fields) if sizes == "42" else fields
        return DateForm.MONTH_NAME, (day, NOWHERE, year), months[-1]  # a weekday's name may come before it
    return None
