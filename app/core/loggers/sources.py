"""A logger file as the user gave it, and their answers on how to read it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from app.core.errors import InputError

Role = Literal["q", "t_in", "t_out", "delta_t"]
ROLES: dict[Role, str] = {
    "q": "heat flux",
    "t_in": "indoor temperature",
    "t_out": "outdoor temperature",
    "delta_t": "temperature difference",
}
NOT_HERE = ""  # in place of a column's name: this file supplies no such role
MAX_MEGABYTES = 250
MAX_BYTES = MAX_MEGABYTES * 10**6


@dataclass(frozen=True)
class Choices:
    """Every answer for one file. None asks for a suggestion."""

    q: str | None = None
    t_in: str | None = None
    t_out: str | None = None
    delta_t: str | None = None
    q_unit: str | None = None
    t_in_unit: str | None = None
    t_out_unit: str | None = None
    delta_t_unit: str | None = None
    sensitivity: float | None = None  # of the plate, µV per W/m²
    sheet: str | None = None
    date_order: str | None = None  # dmy, mdy or ymd
    elapsed_unit: str | None = None  # s, min, h or d, where the time is a bare number
    start: str | None = None  # the true time of the first reading, ISO 8601
    restarts: tuple[str, ...] = ()  # the true time of the first reading after each reset of the clock
    utc_offset: float | None = None  # hours by which the site's clock is ahead of UTC
    offset: float = 0.0  # hours added to this file's clock

    def column(self, role: Role) -> str | None:
        return getattr(self, role)

    def unit(self, role: Role) -> str | None:
        return getattr(self, f"{role}_unit")


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes = field(repr=False)
    choices: Choices = Choices()

    def is_same_file(self, other: "Source") -> bool:
        return (self.name, self.content) == (other.name, other.content)

    def choosing(self, **answers: Any) -> Self:
        return replace(self, choices=replace(self.choices, **answers))


class Question(InputError):
    """A file can be read in several ways. Setting the field `choice` of its Choices settles which."""

    def __init__(self, source: Source, question: str, choice: str, options: Sequence[tuple[Any, str]] = ()) -> None:
        self.source = source
        self.question = question
        self.choice = choice
        self.options = tuple(options)  # each a value for the field, and its label
        self.among_several = False  # whether the answer must name the file
        super().__init__(question)

    def __str__(self) -> str:
        return f"{self.source.name}: {self.question}"

    @property
    def with_usage(self) -> str:
        option = option_for(self.choice) + f" {self.source.name}:VALUE" * self.among_several
        listed = ": " + "; ".join(label for _, label in self.options) if self.options else ""
        return f"{super().with_usage} Answer with {option}{listed}."


def option_for(choice: str) -> str:
    """The command-line option that sets a field of Choices."""
    return "--restart" if choice == "restarts" else "--" + choice.replace("_", "-")


def refuse_oversize(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name} holds {size / 1e6:.0f} MB, and the limit is {MAX_MEGABYTES} MB a file. "
            "Export a shorter period, fewer channels or a longer interval."
        )


def load_source(path: Path | str, choices: Choices = Choices()) -> Source:
    path = Path(path)
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose the logger files inside it.")
        refuse_oversize(path.name, path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe states no size
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check the name, and that its drive is plugged in.") from None
    except OSError as error:
        raise InputError(
            f"{path} cannot be opened: {error.strerror}. Close any program that holds it, or open a copy."
        ) from None
    refuse_oversize(path.name, len(content))
    return Source(path.name, content, choices)
