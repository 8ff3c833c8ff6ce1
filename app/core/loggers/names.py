"""What a column's name suggests. Names never do more than suggest."""

import re
import unicodedata
from functools import lru_cache

from app.core.loggers.sources import Role

_TIME = re.compile(r"\b(date|time|timestamp|datetime|datum|zeit\w*|uhrzeit|heure|fecha|hora|tijd|epoch|elapsed)\b")
_FLUX = re.compile(r"\b(q|qin|qout|hf[a-z]?|shf|phi|φ|plate)\b|flux|heat ?flow|w(ä|ae)rmestrom|flusso|flujo")
_TEMPERATURE = re.compile(r"\b(t|tc|ta|ts|θ|theta|air|ambient|probe)\b|temp|thermo")
_DIFFERENCE = re.compile(r"\b(d ?t|δ ?t|deltat?|t?diff\w*)\b(?! \d* ?temp)")
_INDOOR = re.compile(
    r"\b((t|temp|θ|theta) ?i|(t|temp|tair)?(in|int|ai|si))\b|(indoor|inside|int[eé]r[in]|inner|innen|binnen)\w*"
)
_OUTDOOR = re.compile(
    r"\b((t|temp|θ|theta) ?[eo]|(t|temp|tair)?(out|ext|ae|se|so))\b"
    r"|(outdoor|outside|ext[eé]r|outer|aussen|außen|buiten)\w*"
)
_ROOM = re.compile(r"\w*(room|raum)")
_SURFACE = re.compile(r"\b(t ?s[ieo]?|s[ieo])\b|(surf|oberfl)\w*")
_ON_THE_WALL = re.compile(r"\bt?(wall|wand)")
_IN_THE_AIR = re.compile(r"air\b|luft|ambient|room|raum|(in|out)door")
_FILLER = re.compile(r"\b(avg|ave|mean|smp|wall|ch|\d+)\b")
_BY_PRODUCT = re.compile(
    r"\b(std|sd|stdev|dev|(?<!\d )min|minimum|max|maximum|low|high|alarm|virtual|predicted|setpoint|sensitivity"
    r"|bat+\w*|bv|supply|panel|ptemp|p temp|cjc?|junction|serial|rh|humid\w*|dew\w*|taupunkt|wet ?bulb"
    r"|sw|lw|solar|rad|radiation|irradiance|pyran\w*|ghi|global)\b"
)

# Every position on a wide logger asks about all of its columns again.
_remembered = lru_cache(maxsize=4096)


@_remembered
def words_of(name: str) -> str:
    """Lower case, one space between words: `TempOut2_Avg` gives `temp out 2 avg`."""
    name = unicodedata.normalize("NFKC", name).replace("∆", "Δ")
    name = re.sub(r"(?i)(?<=\w\w\w) in (?=°|deg|celsius|fahrenheit|kelvin)", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def is_time_name(name: str) -> bool:
    return bool(_TIME.search(words_of(name)))


@_remembered
def is_flux_name(name: str) -> bool:
    return bool(_FLUX.search(words_of(name))) and "temp" not in name.lower()


@_remembered
def is_temperature_name(name: str) -> bool:
    """`Outside` alone is a temperature; `Wind outside` is not."""
    words = rest = words_of(name)
    for known in (_DIFFERENCE, _INDOOR, _OUTDOOR, _ROOM, _SURFACE, _FILLER):
        rest = known.sub("", rest)
    return not is_flux_name(name) and bool(_TEMPERATURE.search(words) or (side_of(name) and not rest.strip()))


def is_surface_name(name: str) -> bool:
    """`T_wall_in` is more often on the wall than beside it."""
    words = words_of(name)
    return bool(_SURFACE.search(words) or (_ON_THE_WALL.search(words) and not _IN_THE_AIR.search(words)))


@_remembered
def is_by_product(name: str) -> bool:
    """Dew point, radiation, a standard deviation: what shares a unit with a reading and is none."""
    return bool(_BY_PRODUCT.search(words_of(name)))


@_remembered
def side_of(name: str) -> Role | None:
    """Which temperature the name points to."""
    words = words_of(name)
    indoor, outdoor = _INDOOR.search(words), _OUTDOOR.search(words)
    if _DIFFERENCE.search(words):
        return "delta_t"
    if indoor and outdoor:
        return None
    return "t_out" if outdoor else "t_in" if indoor or _ROOM.search(words) else None
