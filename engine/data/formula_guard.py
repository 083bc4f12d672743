"""The apostrophe that keeps a spreadsheet from running a cell of text as a formula.

This prevents CSV injection: a label such as `=1+1` is exported or copied as `'=1+1`. `FORMULA` matches text that
starts, after any apostrophes, with a tab or a carriage return or, after any spaces too, with = or @, or with + or - and
more text (full-width signs included). A plain signed number such as `-0.5` needs no guard.
"""

import re

GUARD = "'"
# Both patterns also run in Arrow. Text that only looks guarded gets a guard too, so removing one is exact.
FORMULA = r"^(?:'*[\t\r]|['\s]*(?:[=@＝＠]|[-+－＋][\s\S]))"
SIGNED_NUMBER = r"^ *[-+][.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+|%)? *$"
_FORMULA = re.compile(FORMULA)
_SIGNED_NUMBER = re.compile(SIGNED_NUMBER)


def guarded(text: str) -> str:
    """Return the text with an apostrophe in front if a spreadsheet could take it for a formula."""
    return GUARD + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    """Return the text without the apostrophe that `guarded` would have added."""
    rest = text[1:]
    was_guarded = text != rest and guarded(rest) == text
    return rest if was_guarded else text
