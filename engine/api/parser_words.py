"""The words that argparse writes itself, in the user's language."""

import argparse

from engine.base.text import Text

_WORDS = (
    Text("usage: "),
    Text("argument %(argument_name)s: %(message)s"),
    Text("the following arguments are required: %s"),
    Text("unrecognized arguments: %s"),
    Text("expected one argument"),
    Text("ignored explicit argument %r"),
    Text("invalid %(type)s value: %(value)r"),
    Text("invalid choice: %(value)r (choose from %(choices)s)"),
    # What stands for an option's value.
    *(Text("FILE"), Text("FILE.gabarito"), Text("DIR"), Text("LABEL"), Text("LABEL=COL"), Text("OLD=NEW")),
    *(Text("TEXT"), Text("NAME"), Text("CHAR"), Text("MARK"), Text("LIST"), Text("COL=NAME")),
)
_BY_ENGLISH = {word.message: word for word in _WORDS}


def translated(word: str) -> str:
    return str(_BY_ENGLISH.get(word, word))


def translate_argparse() -> None:
    """argparse asks gettext, which finds only compiled catalogues and follows the environment, not --language."""
    vars(argparse)["_"] = translated
