"""The fields that have words of their own, and the wording (language and field) of the call that is running.

The wording belongs to a `with worded(...)` block, so that calls on different threads never share it, and none leaves
it behind. A new thread starts in general English, unless it is given a copy of its parent's context.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

Field = Literal["general", "laboratory", "credit", "campaign"]
Vocabulary = Literal[Field, "agreement"]  # agreement: a laboratory's, when the comparator is no gold standard


class Wording(NamedTuple):
    """The language and the vocabulary in which texts and numbers are shown."""

    language: str = "en"
    vocabulary: Vocabulary = "general"


_GENERAL_ENGLISH = Wording()
_wording = ContextVar("wording", default=_GENERAL_ENGLISH)
_currency = ContextVar("currency", default="")


def current_wording() -> Wording:
    """Return the wording of the innermost `worded` block, or general English outside any."""
    return _wording.get()


def current_vocabulary() -> Vocabulary:
    """Return the vocabulary of the innermost `worded` block."""
    return _wording.get().vocabulary


@contextmanager
def worded(language: str | None = None, vocabulary: Vocabulary | None = None) -> Iterator[None]:
    """Show texts in this language and vocabulary until the block ends. What is not given stays as it is."""
    token = _wording.set(_changed(language, vocabulary))
    try:
        with in_currency(current_currency()):  # so that no switch outlasts the block
            yield
    finally:
        _wording.reset(token)


def switch_wording(language: str | None = None, vocabulary: Vocabulary | None = None) -> None:
    """Change the wording for the rest of the enclosing `worded` block, on this thread alone.

    This is for the window only: its block holds the whole event loop, and a menu's slot cannot open one that lasts.
    """
    _wording.set(_changed(language, vocabulary))


def current_currency() -> str:
    """Return the sign that sums of money carry, which is empty outside any `in_currency` block."""
    return _currency.get()


@contextmanager
def in_currency(sign: str) -> Iterator[None]:
    """Write sums of money with this sign until the block ends."""
    token = _currency.set(sign)
    try:
        yield
    finally:
        _currency.reset(token)


def switch_currency(sign: str) -> None:
    """Change the sign for the rest of the enclosing block. Like `switch_wording`, this is for the window only."""
    _currency.set(sign)


def _changed(language: str | None, vocabulary: Vocabulary | None) -> Wording:
    current = _wording.get()
    return Wording(language or current.language, vocabulary or current.vocabulary)
