"""Which logger a file comes from, and how it joins that logger's earlier downloads."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from app.core.errors import InputError
from app.core.loggers.conversion import stated_unit
from app.core.loggers.names import side_of
from app.core.loggers.roles import Casting, cast
from app.core.loggers.sources import ROLES, Source
from app.core.loggers.stamps import MINUTE
from app.core.loggers.table import read_table
from app.core.record import Temperatures
from app.core.survey.model import Channel, Column, Logger, Survey, new_id, with_item

# What holds for a logger's next file too. The true times of its first reading and of its restarts do not.
_OF_THE_LOGGER = ("sheet", "date_order", "elapsed_unit", "utc_offset", "offset")
_SAME_READING = 0.006  # two exports may round differently
_TELLING_ROWS = 3  # fewer rows in common could agree, or differ, by chance
_LONGEST_RESTART = 30 * MINUTE  # after a longer break the logger may well be on another wall


def matching_loggers(survey: Survey, source: Source) -> tuple[Logger, ...]:
    """The loggers that a file is a download of: it has their header, and repeats their readings or follows on.

    None means that the user must import it. Several are sheets of one workbook, or loggers that only the user can
    tell apart.
    """
    if grown := [logger for logger in survey.loggers if any(_is_part(old, source) for old in logger.downloads)]:
        return tuple(grown)
    agreement = {logger: _agrees(logger, source) for logger in survey.loggers if _has_header(logger, source)}
    if proven := [logger for logger, agrees in agreement.items() if agrees]:
        return tuple(proven)
    possible = [logger for logger, agrees in agreement.items() if agrees is None and _follows_on(logger, source)]
    return tuple([logger for logger in possible if logger.name == source.name] or possible)


def held_source(survey: Survey, source: Source) -> Source | None:
    """The survey's copy of a file, with its present answers and any readings that it has gained since."""
    downloads = (held for logger in survey.loggers for held in logger.downloads)
    return next((held for held in downloads if held.name == source.name and _is_part(source, held)), None)


def with_download(logger: Logger, source: Source) -> Logger:
    """A file that holds all of an earlier one takes its place, and one that adds nothing changes nothing."""
    source = _read_like(logger, source)
    if _columns(source) != logger.columns:
        raise InputError(f"{source.name} has other columns than {logger.name}. Import it as a new logger.")
    grew = any(old.content != source.content and _is_part(old, source) for old in logger.downloads)
    if any(_holds_all(old, source) for old in logger.downloads if not (grew and _is_part(old, source))):
        return logger
    if not grew and _agrees(logger, source) is False:
        raise InputError(
            f"{source.name} and {logger.name} hold different readings for the same times, so they come from two "
            "loggers. Choose another logger, or import it as a new one."
        )
    return replace(logger, downloads=(*(old for old in logger.downloads if not _holds_all(source, old)), source))


def with_sources(
    survey: Survey, sources: Sequence[Source], temperatures: Temperatures, own: Collection[Channel] = ()
) -> tuple[Survey, tuple[Channel, ...]]:
    """The survey holding these files, and the channels that their roles name. `own` were in use for them before."""
    sources = sorted(sources, key=lambda source: not any(_holds(logger, source) for logger in survey.loggers))
    loggers, known, channels = survey.loggers, {logger.id for logger in survey.loggers}, list[Channel]()
    for file in cast(sources, [read_table(source) for source in sources], temperatures):
        for question in file.questions.values():
            raise question
        source = file.source
        logger = _logger_of(file, loggers, known, {*own, *channels})
        logger = logger or Logger(new_id("logger", loggers), _columns(source), ())
        # The user has seen the answers of their own files, and may have cleared one. Other positions rely on the rest.
        answered = _holds(logger, source) and any(channel.logger == logger.id for channel in own)
        if not answered and logger.id in known:
            source = _read_like(survey.logger(logger.id), source)
        # Only files from before give way: those given together are read together, as `fluxhop analyse` reads them.
        kept = [old for old in logger.downloads if any(map(old.is_same_file, sources)) or not _holds_all(source, old)]
        downloads = (*(old for old in kept if not old.is_same_file(source)), source)
        loggers = with_item(loggers, replace(logger, downloads=downloads))
        channels += _channels(file, logger)
    return replace(survey, loggers=loggers), tuple(dict.fromkeys(channels))


def _logger_of(file: Casting, loggers: Sequence[Logger], known: set[str], in_use: set[Channel]) -> Logger | None:
    """One that holds the file, a known one with the same readings, or one whose columns serve these very roles."""
    source, sheet = file.source, file.table.sheet
    alike = [each for each in loggers if each.columns == _columns(source) and (each.sheet or sheet) == sheet]
    for logger in alike:
        if _holds(logger, source):
            return logger
    agreement = {logger: _agrees(logger, source) for logger in alike}
    proven = [logger for logger in alike if agreement[logger] and logger.id in known]
    serving = [
        logger
        for logger in alike
        if agreement[logger] is not False and {*_channels(file, logger)} == {c for c in in_use if c.logger == logger.id}
    ]
    return next(iter(proven + serving), None)


def _channels(file: Casting, logger: Logger) -> list[Channel]:
    return [
        Channel(
            role, logger.id, column.name, stated_unit(file, role) if role == "q" else file.source.choices.unit(role)
        )
        for role in ROLES
        if (column := file.channels.get(role))
    ]


def _columns(source: Source) -> tuple[Column, ...]:
    return tuple(Column(channel.name, channel.unit) for channel in read_table(source).channels)


def _has_header(logger: Logger, source: Source) -> bool:
    try:
        return _columns(_read_like(logger, source)) == logger.columns
    except InputError:
        return False  # the import dialog will ask or explain


def _follows_on(logger: Logger, source: Source) -> bool:
    # Two loggers of one make are often read out together; `indoor` or `outdoor` in the file's name tells them apart.
    if side_of(PurePath(logger.name).stem) != side_of(PurePath(source.name).stem):
        return False
    new = read_table(_read_like(logger, source))
    return any(
        max(new.times.min() - old.times.max(), old.times.min() - new.times.max()) <= old.step + _LONGEST_RESTART
        for old in map(read_table, logger.downloads)
    )


def _read_like(logger: Logger, source: Source) -> Source:
    """With the answers given for the logger's earlier files, where it has none of its own."""

    def like(old: Source, names: Iterable[str]) -> Source:
        return source.choosing(**{n: getattr(old.choices, n) for n in names if not getattr(source.choices, n)})

    for old in logger.downloads:
        if old.choices.start or old.choices.restarts:
            extending = like(old, (*_OF_THE_LOGGER, "start", "restarts"))
            if _holds_all(extending, old) and read_table(extending).times[0] == read_table(old).times[0]:
                return extending
    return like(logger.downloads[-1], _OF_THE_LOGGER)


def _holds(logger: Logger, source: Source) -> bool:
    return any(old.is_same_file(source) for old in logger.downloads)


def _is_part(old: Source, new: Source) -> bool:
    return new.content.startswith(old.content)


def _holds_all(whole: Source, part: Source) -> bool:
    if _is_part(part, whole):
        return True
    big, small = read_table(whole), read_table(part)
    first = int(np.argmax(big.times == small.times[0]))
    rows = slice(first, first + len(small.times))
    return (
        big.signature == small.signature
        and np.array_equal(big.times[rows], small.times)
        and all(
            np.array_equal(one.values[rows], other.values, equal_nan=True)
            for one, other in zip(big.channels, small.channels, strict=True)
        )
    )


def _agrees(logger: Logger, source: Source) -> bool | None:
    """Whether a file with the logger's header repeats its readings. None where they share no period."""
    new = read_table(_read_like(logger, source))
    for old in map(read_table, reversed(logger.downloads)):
        _, old_rows, new_rows = np.intersect1d(old.times, new.times, return_indices=True)
        if len(new_rows) >= _TELLING_ROWS:
            same = [
                np.isclose(one.values[old_rows], other.values[new_rows], rtol=0, atol=_SAME_READING, equal_nan=True)
                for one, other in zip(old.channels, new.channels, strict=True)
            ]
            return bool(np.all(same, axis=0).mean() > 0.5)
        if ((new.times > old.times.min()) & (new.times < old.times.max())).sum() >= _TELLING_ROWS:
            return False  # one logger does not keep two sets of times
    return None
