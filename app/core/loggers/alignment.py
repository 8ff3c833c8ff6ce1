"""Brings several files' clocks onto one."""

from collections.abc import Sequence
from datetime import timedelta, timezone

from app.core.errors import InputError
from app.core.loggers.clock import MAX_RECORD, Timeline, duration, timeline_of
from app.core.loggers.roles import Casting
from app.core.loggers.sources import Question
from app.core.loggers.stamps import HOUR, MAX_UTC_OFFSET_H, written


def aligned(files: Sequence[Casting]) -> tuple[list[Timeline], timezone | None]:
    """Each file's timeline on the record's clock, and that clock's zone if any stamps carry one."""
    lines = [timeline_of(file.source, file.table) for file in files]
    _follow_daylight_saving(files, lines)
    zone = _join_zones(files, lines)
    for file, line in zip(files, lines, strict=True):
        if offset := file.source.choices.offset:
            if not abs(offset) * HOUR < 50 * MAX_RECORD:
                raise InputError(f"{file.source.name}: {offset} is no clock offset.", usage="Give --offset in hours.")
            line.shift(round(offset * HOUR))
            line.notes.append(f"{offset:+g} h was added to its clock, as chosen")
    first, last = min(line.times[0] for line in lines), max(line.times[-1] for line in lines)
    if last - first > MAX_RECORD:
        raise InputError(
            f"The readings run from {written(first)} to {written(last)}, and a record can span "
            f"{duration(MAX_RECORD)}. If a logger's clock was wrong, give the true time of its first reading: "
            f"{periods(files, lines)}.",
            usage="The option is --start FILE:TIME.",
        )
    return lines, zone


def periods(files: Sequence[Casting], lines: Sequence[Timeline]) -> str:
    return "; ".join(
        f"{file.source.name} runs from {written(line.times[0])} to {written(line.times[-1])}"
        for file, line in zip(files, lines, strict=True)
    )


def _follow_daylight_saving(files: Sequence[Casting], lines: Sequence[Timeline]) -> None:
    """A download that begins after the clocks changed is on the new time, and the record on the old."""
    changes = {(at // (24 * HOUR), by): at for line in lines for at, by in line.seasonal}
    spans = [(line.times[0], line.times[-1]) for line in lines]
    for (_, by), at in changes.items():
        through = [start < at < end for start, end in spans]
        changing = {file.table.signature for file, line in zip(files, lines, strict=True) if line.seasonal}
        fixed = {file.table.signature for file, spans_it in zip(files, through, strict=True) if spans_it} - changing
        for file, line, (start, _) in zip(files, lines, spans, strict=True):
            began_after = start >= at and not any(abs(own - at) < 24 * HOUR for own, _ in line.seasonal)
            if began_after and file.table.zones is None and file.table.signature not in fixed:
                line.shift(-by)
                line.notes.append("it begins after the clocks changed, and was moved 1 h onto the record's clock")


def _join_zones(files: Sequence[Casting], lines: Sequence[Timeline]) -> timezone | None:
    carried = [
        None if file.table.zones is None else file.table.zones[file.table.times.argmin()] / HOUR for file in files
    ]
    chosen = [file.source.choices.utc_offset for file in files]
    if any(hours is not None and not abs(hours) <= MAX_UTC_OFFSET_H for hours in chosen):
        raise InputError(f"A clock is at most {MAX_UTC_OFFSET_H} h from UTC.", usage="Give --utc-offset in hours.")
    stated = [file.table.stated_zone if zone is None else zone for file, zone in zip(files, carried, strict=True)]
    any_carried = any(zone is not None for zone in carried)
    # Headings often state a wrong zone, so they matter only where they disagree or say UTC.
    in_doubt = len(set(stated) - {None}) > 1 or (0 in stated and None in stated)
    if not any_carried and not in_doubt:
        return None
    zones = []
    for file, own, answer, heading in zip(files, carried, chosen, stated, strict=True):
        zone = next((hours for hours in (own, answer, 0 if heading == 0 else None) if hours is not None), None)
        if zone is None:
            likely = dict.fromkeys(hours for hours in (heading, *stated, 0, 1, 2) if hours is not None)
            raise Question(
                file.source,
                "The files are not all on the same time zone, or do not all say. "
                "How many hours is this file's clock ahead of UTC?",
                "utc_offset",
                [(float(hours), f"{hours:+g}") for hours in likely],
            )
        zones.append(zone)
    # The site's own clock if the user gave it, and else the plate's: its moves are timed by one clock on all walls.
    ranked = zip(chosen, zones, lines, files, strict=True)
    *_, home = min(
        (answer is None, "q" not in file.channels, line.times[0] - zone * HOUR, zone if answer is None else answer)
        for answer, zone, line, file in ranked
    )
    for zone, line in zip(zones, lines, strict=True):
        if zone != home:
            line.shift(round((home - zone) * HOUR))
            line.notes.append(f"its times were moved from UTC{zone:+g} to UTC{home:+g}")
    return timezone(timedelta(hours=float(home))) if any_carried else None
