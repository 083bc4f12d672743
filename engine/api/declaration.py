"""What the declaration of an option holds. The declarations themselves are in `options.py`."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

from engine.base.text import Text
from engine.settings import Settings

Command = Literal["evaluate", "learn", "plan"]
Effect = Callable[[Settings, Any], Settings]


class Kind(Enum):
    """How many values an option takes."""

    SWITCH = auto()  # none; True in Python
    SINGLE = auto()
    REPEATED = auto()  # in Python, a list or a single value
    PAIRS = auto()  # repeated KEY=VALUE, each key once; a dict in Python
    PAIR_LISTS = auto()  # the same, where a key may have several values


@dataclass(frozen=True, kw_only=True)
class Option:
    """One option, which is both a flag of the command line and a keyword of the Python calls."""

    section: "Section"
    kind: Kind
    help: Text
    commands: tuple[Command, ...]
    plan_help: Text | None = None  # with this, `plan` takes the option too, and explains it in these words
    metavar: str | None = None  # what stands for the value in --help
    choices: tuple[str, ...] | None = None
    parse: Callable[[str], object] = str  # reads a typed value. `Path` marks a file, for which a DataFrame may stand.
    listed_with: str | None = None  # another option whose list takes the typed values, to keep their order
    # Changes the settings before the file is read. An option with none works jointly with others, or needs the file,
    # and is read by name in `applying.py`, `model_options.py`, `run.py`, `planning.py` or `command_line.py`.
    effect: Effect | None = None
    name: str = ""  # this and the annotation come from the field that declares the option
    annotation: object = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def takes_files(self) -> bool:
        return self.parse is Path

    @property
    def takes_pairs(self) -> bool:
        return self.kind in (Kind.PAIRS, Kind.PAIR_LISTS)

    @property
    def default(self) -> object:
        """The value that means that the option was not given."""
        return {Kind.SWITCH: False, Kind.SINGLE: None, Kind.REPEATED: ()}.get(self.kind, {})

    def value_in(self, options: object) -> Any:
        """Return the value as an effect takes it, or None if it was not given.

        A repeated option gives a tuple, and one of pairs gives a tuple of (key, value).
        """
        value = getattr(options, self.name)
        match self.kind:
            case Kind.SWITCH:
                return True if value else None
            case Kind.REPEATED:
                return several(value) or None
            case Kind.PAIRS:
                return tuple(value.items()) or None
            case Kind.PAIR_LISTS:
                return tuple((key, one) for key, some in value.items() for one in several(some)) or None
        return value


@dataclass(frozen=True)
class Section:
    """A heading of --help. Each method declares an option under it, and `details` are further fields of `Option`."""

    title: Text
    commands: tuple[Command, ...] = ("evaluate", "learn")  # unless an option names its own
    in_python: bool = True

    def switch(self, help: Text, **details: Any) -> Any:
        return self._field(Kind.SWITCH, help, **details)

    def single(self, metavar: str, help: Text, **details: Any) -> Any:
        return self._field(Kind.SINGLE, help, metavar=metavar, **details)

    def choice(self, literal: object, help: Text, **details: Any) -> Any:
        choices = get_args(literal)
        return self._field(Kind.SINGLE, help, choices=choices, parse=partial(as_listed, choices), **details)

    def repeated(self, metavar: str, help: Text, **details: Any) -> Any:
        return self._field(Kind.REPEATED, help, metavar=metavar, **details)

    def pairs(self, metavar: str, help: Text, **details: Any) -> Any:
        return self._field(Kind.PAIRS, help, metavar=metavar, **details)

    def pair_lists(self, metavar: str, help: Text, **details: Any) -> Any:
        return self._field(Kind.PAIR_LISTS, help, metavar=metavar, **details)

    def _field(self, kind: Kind, help: Text, **details: Any) -> Any:
        details.setdefault("commands", self.commands)
        option = Option(section=self, kind=kind, help=help, **details)
        return dataclasses.field(default_factory=lambda: option.default, metadata={"option": option})


def declared_in(table: type) -> tuple[Option, ...]:
    """Return the options that the fields of a dataclass declare, in their order."""
    return tuple(
        dataclasses.replace(field.metadata["option"], name=field.name, annotation=field.type)
        for field in dataclasses.fields(table)
    )


def as_listed(choices: Iterable[str], typed: str) -> str:
    """Return the choice that was typed in any letter case, or else what was typed, for its reader to refuse."""
    return next((choice for choice in choices if choice.casefold() == typed.casefold()), typed)


def several(given: Any) -> tuple[Any, ...]:
    """Return the values of a repeated option, which may be a list or a single value, such as a DataFrame."""
    if isinstance(given, Iterable) and not isinstance(given, str) and getattr(given, "ndim", 1) == 1:
        return tuple(given)
    return () if given is None else (given,)
