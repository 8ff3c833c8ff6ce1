"""When it is night: by typed hours, or by the sun at the site."""

import re
from dataclasses import dataclass
from datetime import date, timedelta, timezone
from itertools import pairwise

import pandas as pd

from app.core.errors import InputError
from app.core.record import Record, Span
from app.core.standards.limits import require_within

DAY = pd.Timedelta(days=1)
AFTER_SUNSET = pd.Timedelta(hours=1)


@dataclass(frozen=True)
class NightHours:
    """HH:MM on the logger's clock."""

    start: str = "21:00"
    end: str = "05:00"

    def __post_init__(self) -> None:
        if not self.length:
            raise InputError(f"The night starts and ends at {self.start}. Give two times, such as 21:00-05:00.")
        noon_from_start = (DAY / 2 - _since_midnight(self.start)) % DAY
        if pd.Timedelta(0) < noon_from_start < self.length:
            raise InputError(
                f"A night from {self.start} to {self.end} includes noon. Give the evening first, as in 21:00-05:00."
            )

    @property
    def length(self) -> pd.Timedelta:
        return (_since_midnight(self.end) - _since_midnight(self.start)) % DAY

    def nights(self, record: Record) -> list[Span]:
        starts = _midnights(record) + _since_midnight(self.start)
        return [Span(start, start + self.length) for start in starts]


@dataclass(frozen=True)
class Site:
    latitude: float = 0.0  # degrees north
    longitude: float = 0.0  # degrees east
    utc_offset: float = 0.0  # hours that the logger's clock is ahead of UTC, where its file does not say

    def __post_init__(self) -> None:
        require_within("The latitude", self.latitude, -90, 90, "degrees")
        require_within("The longitude", self.longitude, -180, 180, "degrees")
        require_within("The clock's offset from UTC", self.utc_offset, -12, 14, "h")

    def nights(self, record: Record) -> list[Span]:
        """From an hour after sunset to sunrise."""
        clock = record.start.tz or timezone(timedelta(hours=self.utc_offset))
        days = [
            [event.tz_convert(clock).tz_localize(None) if record.start.tz is None else event for event in events]
            for events in map(self._sunrise_and_sunset, _midnights(record).date)
        ]
        nights = [Span(sunset + AFTER_SUNSET, sunrise) for (_, sunset), (sunrise, _) in pairwise(days)]
        return [night for night in nights if night.hours > 0]

    def _sunrise_and_sunset(self, day: date) -> tuple[pd.Timestamp, pd.Timestamp]:
        from astral import Observer, sun

        observer = Observer(self.latitude, self.longitude)
        # By local solar time both fall on the same date, whatever the logger's clock shows.
        solar_time = timezone(timedelta(minutes=round(4 * self.longitude)))
        try:
            sunrise, sunset = sun.daylight(observer, day, solar_time)
        except ValueError:  # polar day or night
            noon = pd.Timestamp(day).tz_localize(solar_time) + DAY / 2
            half_day = DAY / 2 * int(sun.elevation(observer, noon.to_pydatetime()) > 1)
            return noon - half_day, noon + half_day
        return pd.Timestamp(sunrise), pd.Timestamp(sunset)


def _since_midnight(clock_time: str) -> pd.Timedelta:
    match = re.fullmatch(r"([01]?\d|2[0-3]|24(?=:00)):([0-5]\d)", clock_time)
    if not match:
        raise InputError(f"{clock_time!r} is not a time of day. Write the night as HH:MM-HH:MM, such as 21:00-05:00.")
    return pd.Timedelta(hours=int(match[1]), minutes=int(match[2]))


def _midnights(record: Record) -> pd.DatetimeIndex:
    return pd.date_range(record.start.normalize() - 2 * DAY, record.time_at(len(record)) + 2 * DAY, freq=DAY)
