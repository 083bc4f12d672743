"""Text as a value: built anywhere, translated and formatted only when shown."""

import numbers
import re
import string
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, cast

from engine.base.language import catalogue
from engine.base.number_format import Number, Style, decimal_mark
from engine.base.vocabulary import current_wording

LONGEST_QUOTE = 60
LONGEST_LIST = 8
_COMMA_IN_NUMBER = re.compile(r"\d,\d")
# The proper names that open a message in some language, and so keep their capital after a colon.
_PROPER_NAMES = {"Brier", "Clopper", "Cohen", "Excel", "Gabarito", "Gini", "Kolmogorov", "Matthews", "Wilson", "Youden"}
_withheld = ContextVar("withheld", default=False)


class Text:
    """A message and its values. `str()` gives it in the current language, and in the current field's words.

    The message must be a literal, so that it can be extracted. A placeholder may name a style:
    any of `Number`'s (`{share:percent}`), `q` to quote the user's own text (`{label:q}`), or `clause` for a whole
    sentence that follows a colon, and so loses its capital (`{finding:clause}`).
    Whole numbers are counts by default, and a list or tuple reads "a, b and c".
    """

    __slots__ = ("message", "values")

    def __init__(self, message: str, /, **values: object) -> None:
        self.message = message
        self.values = values

    def __str__(self) -> str:
        return "".join(
            [
                words + _formatted(self.values[name], style or "") if name else words
                for words, name, style, _ in _parsed(self._translated())
            ]
        )

    def __repr__(self) -> str:
        return f"Text({self.message!r}, {self.values!r})"

    def _translated(self) -> str:
        return catalogue(current_wording()).gettext(self.message)


class Plural(Text):
    """A message whose wording follows the count `{n}`."""

    __slots__ = ("count", "many")

    def __init__(self, one: str, many: str, count: int, /, **values: object) -> None:
        super().__init__(one, n=count, **values)
        self.many = many
        self.count = int(count)

    def _translated(self) -> str:
        return catalogue(current_wording()).ngettext(self.message, self.many, self.count)


class Joined(Text):
    """Several texts shown as one, such as the sentences of a paragraph."""

    __slots__ = ("between", "parts")

    def __init__(self, *parts: object, between: str = " ") -> None:
        super().__init__("")
        self.parts = tuple(part for part in parts if part is not None)
        self.between = between

    def __str__(self) -> str:
        parts = (part for part in self.parts if not (isinstance(part, Private) and part.shown is None))
        return self.between.join(map(str, parts))


_WITHHELD = Text("(withheld)")


class Private(Text):
    """Words that name a person or an id. The window shows them, and a report has the stand-in in their place.

    With `None` for a stand-in, the paragraph that holds them goes on without them.
    """

    __slots__ = ("stand_in", "words")

    def __init__(self, words: object, stand_in: Text | None = _WITHHELD) -> None:
        super().__init__("")
        self.words = words
        self.stand_in = stand_in

    @property
    def shown(self) -> object:
        return self.stand_in if _withheld.get() else self.words

    def __str__(self) -> str:
        return "" if self.shown is None else str(self.shown)

    def __repr__(self) -> str:
        return f"Private({self.words!r})"


@contextmanager
def withholding(withheld: bool = True) -> Iterator[None]:
    """Have every `Private` text give its stand-in within this block alone, so that the window goes on as it was."""
    token = _withheld.set(withheld)
    try:
        yield
    finally:
        _withheld.reset(token)


def shorten(text: str, longest: int = LONGEST_QUOTE) -> str:
    """Return one line of at most `longest` characters. The middle goes, since labels often differ at the end."""
    text = " ".join(text.splitlines())
    if len(text) <= longest:
        return text
    tail = longest // 3
    return f"{text[: longest - tail - 1]}…{text[len(text) - tail :]}"


@cache
def _parsed(message: str) -> tuple[tuple[str, str | None, str | None, str | None], ...]:
    return tuple(string.Formatter().parse(message))


def _formatted(value: Any, style: str) -> str:
    """Write one placeholder's value in the style that the message names for it."""
    if isinstance(value, list | tuple):
        return _listed(value, style)
    if isinstance(value, Private) and _withheld.get():
        return str(value)  # a stand-in is no quotation
    if style == "q":
        return f"“{shorten(str(value))}”"
    if style == "clause":
        words = str(value)
        return words[0].lower() + words[1:] if _opens_with_a_common_word(value) else words
    if isinstance(value, str | Text):  # which is quicker to tell than whether it is a number
        return str(value)
    if value is None or isinstance(value, numbers.Real):
        default = "count" if isinstance(value, numbers.Integral) else "amount"
        return str(Number(cast("float | None", value), cast("Style", style or default)))
    return str(value)


def _opens_with_a_common_word(text: object) -> bool:
    """Tell whether a text's first capital only marks a sentence: it is not a name's, an acronym's or the user's."""
    if isinstance(text, Joined):
        return bool(text.parts) and _opens_with_a_common_word(text.parts[0])
    if not isinstance(text, Text) or isinstance(text, Private):
        return False
    word = re.split(r"\W", text._translated(), maxsplit=1)[0]  # empty if a placeholder comes first
    return word.isalpha() and word.istitle() and word not in _PROPER_NAMES


def _listed(values: list[Any] | tuple[Any, ...], style: str) -> str:
    """Write values as "a, b and c", and only count those beyond the first few."""
    items = [_formatted(value, style) for value in values[:LONGEST_LIST]]
    if len(values) > LONGEST_LIST:
        items.append(str(Text("{n} more", n=len(values) - LONGEST_LIST)))
    if len(items) < 2:
        return "".join(items)
    # "0,5, 2 e 3" could be three numbers or four.
    decimal_commas = style != "q" and decimal_mark() == "," and any(map(_COMMA_IN_NUMBER.search, items))
    between = "; " if decimal_commas else ", "
    return str(Text("{first} and {last}", first=between.join(items[:-1]), last=items[-1]))
