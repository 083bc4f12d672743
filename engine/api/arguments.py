"""The parsers of the command line, made from the table of options."""

import argparse
import re
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, NoReturn

from engine.api.declaration import Command, Kind, Option, as_listed
from engine.api.options import COMMANDS, Options, flags_of
from engine.api.syntax import parse_pair
from engine.base.language import LANGUAGES
from engine.base.problems import Problem
from engine.base.text import Joined, Text
from engine.base.version import VERSION

_NEGATIVE = re.compile(r"-([\d.,=]|inf)", re.IGNORECASE)
_FLAG = re.compile(r"--[a-z-]+")
_FILE_HELP = Text("A table or a saved analysis.")
_ARGPARSE_MESSAGES = (
    Text("usage: "),
    Text("argument %(argument_name)s: %(message)s"),
    Text("the following arguments are required: %s"),
    Text("unrecognized arguments: %s"),
    Text("expected one argument"),
    Text("ignored explicit argument %r"),
    Text("invalid %(type)s value: %(value)r"),
    Text("invalid choice: %(value)r (choose from %(choices)s)"),
)
_METAVARS = (
    *(Text("FILE"), Text("FILE.gabarito"), Text("DIR"), Text("LABEL"), Text("LABEL=COL"), Text("OLD=NEW")),
    *(Text("TEXT"), Text("NAME"), Text("CHAR"), Text("MARK"), Text("LIST"), Text("COL=NAME")),
)
_TRANSLATABLE = {text.message: text for text in (*_ARGPARSE_MESSAGES, *_METAVARS)}


class Parser(argparse.ArgumentParser):
    """A parser that refuses by raising `Problem`, and takes no abbreviations, which a new option could break."""

    def __init__(self, prog: str, description: Text | None = None) -> None:
        # argparse asks gettext, which finds only compiled catalogues and follows the environment, not --language.
        vars(argparse)["_"] = _translated
        super().__init__(prog, description=str(description or ""), add_help=False, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        text = Text(
            "The command was not understood: {message}. See “{command} --help”.", message=message, command=self.prog
        )
        raise Problem(text)


def split_language(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """Return the language that --language names, if it is given, and the other arguments."""
    parser = Parser("gabarito")
    parser.add_argument("--language", choices=LANGUAGES, type=partial(as_listed, LANGUAGES))
    parsed, others = parser.parse_known_args(arguments)
    return parsed.language, others


def window_parser() -> Parser:
    """Return the parser for when no command is named, which opens the window."""
    description = Text(
        "Opens the window. Without it, “gabarito evaluate FILE” judges the predictions in a file, "
        "and “gabarito learn FILE --target COL” grows and validates a tree. Each has its own --help."
    )
    parser = Parser("gabarito", Joined(description, Text("So has “gabarito plan”, which sizes a study.")))
    general = _add_general_section(parser)
    general.add_argument("file", help=_help(_FILE_HELP), type=Path, nargs="?", metavar=_translated("FILE"))
    about = Text("Try every part of the program, and leave the results in this folder.")
    general.add_argument("--self-check", help=_help(about), type=Path, metavar=_translated("DIR"))
    return parser


def command_parser(command: Command) -> Parser:
    """Return the parser of a command, with a flag for each of its options."""
    parser = Parser(f"gabarito {command}", COMMANDS[command])
    general = _add_general_section(parser)
    if command != "plan":
        general.add_argument("file", help=_help(_FILE_HELP), type=Path, metavar=_translated("FILE"))
    for section, options in groupby(flags_of(command), key=lambda option: option.section):
        group = parser.add_argument_group(str(section.title))
        for option in options:
            group.add_argument(option.flag, help=_help(option.help), **_how_to_parse(option))
    return parser


def parse_command(command: Command, arguments: Sequence[str]) -> tuple[Path | None, Options]:
    """Return the file and the options that follow a command's name. Only `plan` has no file."""
    parsed = vars(command_parser(command).parse_args(_with_negative_values(arguments)))
    values: dict[str, Any] = {}
    for option in flags_of(command):
        value = parsed.get(option.name)
        if value is not None:
            values[option.name] = _as_dict(option, value) if option.takes_pairs else value
    return parsed.get("file"), Options(**values)


def _add_general_section(parser: Parser) -> "argparse._ArgumentGroup":
    general = parser.add_argument_group(str(Text("general")))
    general.add_argument("-h", "--help", help=_help(Text("Show these options.")), action="help")
    version = f"Gabarito {VERSION}"
    general.add_argument("--version", help=_help(Text("Show the version.")), action="version", version=version)
    about = Text("The language of all text. By default, the system's.")
    general.add_argument("--language", help=_help(about), choices=LANGUAGES)
    return general


def _how_to_parse(option: Option) -> dict[str, Any]:
    """Return the keywords that tell argparse how to read the option."""
    if option.kind is Kind.SWITCH:
        return {"action": "store_true"}
    return {
        "action": "store" if option.kind is Kind.SINGLE else "append",
        "dest": option.listed_with or option.name,
        "type": parse_pair if option.takes_pairs else option.parse,
        "choices": option.choices,
        "metavar": option.metavar and _translated(option.metavar),
    }


def _as_dict(option: Option, pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Return an option's pairs as the dict that a Python call would give."""
    lists: dict[str, list[str]] = {}
    for key, value in pairs:
        lists.setdefault(key, []).append(value)
    if option.kind is Kind.PAIR_LISTS:
        return lists
    for key, values in lists.items():
        distinct = list(dict.fromkeys(values))
        if len(distinct) > 1:
            raise Problem(Text("{label:q} is given twice, with {both:q}. Keep one.", label=key, both=distinct[:2]))
    return {key: values[0] for key, values in lists.items()}


def _with_negative_values(arguments: Sequence[str]) -> list[str]:
    """Join `--threshold -1e-3` or `--map -1=no` into one word, since argparse takes such a value for an option."""
    joined: list[str] = []
    for argument in arguments:
        if _NEGATIVE.match(argument) and joined and _FLAG.fullmatch(joined[-1]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _help(text: Text) -> str:
    return str(text).replace("%", "%%")  # argparse formats its help with %


def _translated(english: str) -> str:
    return str(_TRANSLATABLE.get(english, english))
