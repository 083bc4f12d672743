"""The apostrophe that keeps a spreadsheet from running a cell of text as a formula."""

import re

GUARD = "'"
# Both patterns also run in Arrow. Text that only looks guarded gets a guard too, so removing one is exact.
FORMULA = r"^(?:[\t\r]|['\s]*(?:[=@＝＠]|[-+－＋][\s\S]))"
SIGNED_NUMBER = r"^ *[-+][.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+|%)? *$"
_FORMULA, _SIGNED_NUMBER = re.compile(FORMULA), re.compile(SIGNED_NUMBER)


def guarded(text: str) -> str:
    return GUARD + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if guarded(text[1:]) == text != text[1:] else text
