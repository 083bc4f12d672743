"""The signatures and docstrings of the Python calls, made from the table of options."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import groupby
from typing import ParamSpec, TypeVar

from engine.api.declaration import Command, Kind, Option
from engine.api.options import keywords_of

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_FILE = "str | PathLike[str] | DataFrame"
_FLAG = re.compile(r"--([a-z][a-z-]*)")
_CONVENTIONS = """\
A refusal raises `engine.Problem`, and an option that the call does not have raises `TypeError`.
An option that is left out stays at its default, or as a saved analysis has it. A DataFrame may stand for any file."""


def with_options_of(*commands: Command) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Return a decorator that spells out a function's `**options` as these commands' keywords, and admits no others."""
    options = keywords_of(*commands)

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        written = inspect.signature(function)
        own = [parameter for parameter in written.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
        signature = written.replace(parameters=[*own, *map(_parameter, options)])

        @wraps(function)
        def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            for name in keywords:
                if name not in signature.parameters:
                    raise TypeError(f"{function.__name__}() has no option {name!r}")
            return function(*arguments, **keywords)

        call.__signature__ = signature  # type: ignore[attr-defined]
        call.__doc__ = "\n\n".join([inspect.getdoc(function) or "", _CONVENTIONS, *_sections(options)])
        return call

    return decorate


def _parameter(option: Option) -> inspect.Parameter:
    annotation = option.annotation
    if option.takes_files:
        annotation = f"{_FILE} | Sequence[{_FILE}]" if option.kind is Kind.REPEATED else f"{_FILE} | None"
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=option.default, annotation=annotation)


def _sections(options: Sequence[Option]) -> Iterator[str]:
    for section, its_options in groupby(options, key=lambda option: option.section):
        yield "\n".join([f"{str(section.title).capitalize()}:", *map(_help_line, its_options)])


def _help_line(option: Option) -> str:
    """Return the option's help as Python reads it: with keywords for flags, and with the form of its value."""
    help = _FLAG.sub(lambda flag: f"`{flag[1].replace('-', '_')}`", str(option.help))
    if option.choices:
        form = " | ".join(map(repr, option.choices))
    elif option.takes_pairs:
        form = "{" + str(option.metavar).replace("=", ": ") + "}"
    elif option.kind is Kind.REPEATED:
        form = f"{option.metavar}, or a list"
    else:
        form = option.metavar or "True"
    return f"    {option.name} ({form}): {help}"
