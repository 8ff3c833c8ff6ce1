"""Which logger a file comes from, and how it joins that logger's earlier downloads."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from app.core.errors import InputError
from app.core.loggers.conversion import stated_unit
from app.core.loggers.names import side_of
from app.core.loggers.roles import Casting, cast
from app.core.loggers.sources import ROLES, Source
from app.core.loggers.table import read_table
from app.core.record import Temperatures
from app.core.survey.model import Channel, Column, Logger, Survey, new_id, with_item

# What holds for a logger's next file too. The true times of its first reading and of its restarts do not.
_OF_THE_LOGGER = ("sheet", "date_order", "elapsed_unit", "utc_offset", "offset")
_SAME_READING = 0.006  # two exports may round differently
_TELLING_ROWS = 3  # fewer rows in common could agree, or differ, by chance


def matching_loggers(survey: Survey, source: Source) -> tuple[Logger, ...]:
    """The loggers that a file could be a download of: none for a new logger, and several where the user must say.

    Loggers of one make write the same header, so readings in common decide, and failing those the file's name.
    """
    if extended := [logger for logger in survey.loggers if any(_is_part(old, source) for old in logger.downloads)]:
        return tuple(extended)
    agreement = {logger: _agrees(logger, source) for logger in survey.loggers if _has_header(logger, source)}
    if proven := [logger for logger, agrees in agreement.items() if agrees]:
        return tuple(proven)
    possible = [logger for logger, agrees in agreement.items() if agrees is None and _same_side(logger, source)]
    named = [logger for logger in possible if logger.name == source.name]
    return tuple(named or possible)


def with_download(logger: Logger, source: Source) -> Logger:
    """A file that holds all of an earlier one takes its place, and one that adds nothing changes nothing."""
    source = _read_like(logger, source)
    if any(_holds_all(old, source) for old in logger.downloads):
        return logger
    if _columns(source) != logger.columns:
        raise InputError(f"{source.name} has other columns than {logger.name}. Import it as a new logger.")
    if _agrees(logger, source) is False:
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
    loggers, channels = survey.loggers, list[Channel]()
    for file in cast(sources, [read_table(source) for source in sources], temperatures):
        for question in file.questions.values():
            raise question
        source = file.source
        logger = _logger_of(file, loggers, {*own, *channels}) or Logger(new_id("logger", loggers), _columns(source), ())
        # Only files from before give way: those given together are read together, as `fluxhop analyse` reads them.
        kept = [old for old in logger.downloads if old in sources or not _holds_all(source, old)]
        downloads = (*(old for old in kept if not old.is_same_file(source)), source)
        loggers = with_item(loggers, replace(logger, downloads=downloads))
        channels += _channels(file, logger)
    return replace(survey, loggers=loggers), tuple(dict.fromkeys(channels))


def _logger_of(file: Casting, loggers: Sequence[Logger], in_use: set[Channel]) -> Logger | None:
    """One with the same readings, or one whose columns already serve these very roles."""
    agreement = {logger: _agrees(logger, file.source) for logger in loggers if logger.columns == _columns(file.source)}
    proven = [logger for logger, agrees in agreement.items() if agrees or _holds(logger, file.source)]
    alike = [logger for logger, agrees in agreement.items() if agrees is None and {*_channels(file, logger)} <= in_use]
    return next(iter(proven + alike), None)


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


def _same_side(logger: Logger, source: Source) -> bool:
    return side_of(PurePath(logger.name).stem) == side_of(PurePath(source.name).stem)


def _read_like(logger: Logger, source: Source) -> Source:
    """With the answers given for the logger's earlier files, where it has none of its own."""
    extended = next((old for old in logger.downloads if _is_part(old, source)), None)
    answers = (
        vars(extended.choices) if extended else {n: getattr(logger.downloads[-1].choices, n) for n in _OF_THE_LOGGER}
    )
    return source.choosing(**{name: answer for name, answer in answers.items() if not getattr(source.choices, name)})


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
