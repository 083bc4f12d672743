"""Decide whether a confusion matrix has the true class in its rows or in its columns (its two "sides").

The evidence is a title such as "Actual" or "Predicted", in the corner cell, beside the labels or within them.

Reading it the wrong way round would swap sensitivity and precision. Each of these says that the rows are true:

    Actual / Predicted   cat  dog                       Predicted cat  Predicted dog
    cat                   40   10         Actual cat               40             10

`read_name_hints` rates words as naming the true class or a prediction, from `Hint.NONE` through FAIR to CLEAR.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from engine.data.guessing.names import Hint, read_name_hints
from engine.data.positive import words_of

Role = Literal["truth", "prediction"]

_BETWEEN_WORDS = re.compile(r"[\s_.:=(]+|(?<=\w)-(?=[^\W\d])|(?<=[^\W\d_])(?=[-+−\d])|(?<=[a-z])(?=[A-Z])")
_ROWS_THEN_COLUMNS = re.compile(r"[\\/|]|\s{2,}")
_EITHER_ORDER = re.compile(r"\s(?:x|×|vs?\.?)\s", re.IGNORECASE)
_DOWN = re.compile(r"[↓⬇▼]|\b(?:rows?|linhas?|filas?)\b", re.IGNORECASE)
_ACROSS = re.compile(r"[→➡►]|->|\b(?:col(?:umn)?s?|colunas?|columnas?)\b", re.IGNORECASE)
_PLURAL_ENDINGS = (("coes", "cao"), ("soes", "sao"), ("iones", "ion"), ("ales", "al"), ("sses", "ss"), ("s", ""))
_FILLER = frozenset({"class", "classe", "clase", "label", "value", "valor", "valore"})
_TRUTH = frozenset({"obs", "ref", "observation", "observacao", "observacion"})
# "Expected" is the right answer to a programmer, and the model's to a statistician.
_LIKELY_TRUTH = frozenset({"condition", "condicao", "expected", "esperado", "target", "alvo"})
_MOST_WORDS = 3


@dataclass(frozen=True)
class Title:
    """What a title says of one side."""

    role: Role
    is_sure: bool  # it settles the sides with no help from the other side's title


@dataclass(frozen=True)
class Side:
    """The labels of a matrix's rows or of its columns."""

    labels: Sequence[str]
    title: Title | None = None

    @property
    def role(self) -> Role | None:
        return self.title.role if self.title else None


def truth_is_in_columns(rows: Side, columns: Side) -> bool:
    """Return the likelier reading. With nothing to go by, the rows are true."""
    return rows.role != columns.role and (rows.role == "prediction" or columns.role == "truth")


def are_surely_named(rows: Side, columns: Side) -> bool:
    """Tell whether the two titles bear each other out, or the only one leaves no doubt."""
    if rows.title and columns.title:
        return rows.role != columns.role
    only = rows.title or columns.title
    return only is not None and only.is_sure


def corner_titles(corner: str) -> tuple[Title | None, Title | None]:
    """Return what the corner cell says of the rows and of the columns.

    `Actual / Predicted` names the rows and then the columns, unless arrows or words such as "rows" say otherwise.
    `Actual vs Predicted` could be in either order. A lone word is never sure: pandas means the rows by it, and people
    often mean the columns.
    """
    if _EITHER_ORDER.search(corner):
        return _unsure(read_title(_EITHER_ORDER.split(corner)[0])), None
    first, *others = _ROWS_THEN_COLUMNS.split(corner, maxsplit=1)
    second = "".join(others)
    if _ACROSS.search(first) or _DOWN.search(second):
        return read_title(second), read_title(first)
    if second or _DOWN.search(first):
        return read_title(first), read_title(second)
    return _unsure(read_title(first)), None


def heading_title(cells: Sequence[str], left: int) -> Title | None:
    """Return what the line above the header says of the columns. Over the labels, it may be about the rows.

    `left` is the position of the column that holds the rows' labels.
    """
    return agreed_title(*map(read_title, cells[left + 1 :])) or _unsure(agreed_title(*map(read_title, cells)))


def agreed_title(*titles: Title | None) -> Title | None:
    """Return the surest of several titles of one side, or None if they contradict each other."""
    given = [title for title in titles if title]
    if len({title.role for title in given}) != 1:
        return None
    return max(given, key=lambda title: title.is_sure)


def side_readings(labels: Sequence[str], title: Title | None) -> Iterator[Side]:
    """Yield the labels as they stand, and without an opening or an ending that they share, such as `Predicted`."""
    yield Side(labels, title)
    if all(re.fullmatch(r"X\d+", label) for label in labels):  # R's names cannot start with a digit
        yield Side([label[1:] for label in labels], title)
    for gap in _BETWEEN_WORDS.finditer(labels[0][:100]):
        start = labels[0][: gap.end()]
        end = labels[0][gap.start() :]
        if all(label.startswith(start) for label in labels) and (shared_title := read_title(start)):
            closing = ")" if start.endswith("(") else ""
            yield Side([label.removeprefix(start).removesuffix(closing) for label in labels], shared_title)
        if all(label.endswith(end) for label in labels) and (shared_title := read_title(end)):
            yield Side([label.removesuffix(end) for label in labels], shared_title)


@lru_cache(256)  # the search for a matrix's corner reads the same few lines many times
def read_title(text: str) -> Title | None:
    """Return the role that a title names, in the singular or the plural."""
    text = _ACROSS.sub("", _DOWN.sub("", text)).strip()
    if _ROWS_THEN_COLUMNS.search(text) or _EITHER_ORDER.search(text):
        return None
    return _title_as_written(text) or _title_as_written(" ".join(map(_singular, words_of(text))))


def _title_as_written(text: str) -> Title | None:
    """Return the role that these very words name, or None."""
    name = read_name_hints(text)
    if name.prediction >= Hint.FAIR and len(name.words) <= _MOST_WORDS:
        return Title("prediction", is_sure=name.prediction == Hint.CLEAR)
    words = set(name.words) - _FILLER
    if name.truth == Hint.CLEAR or (words and words <= _TRUTH):
        return Title("truth", is_sure=True)
    if name.names_an_event or (words and words <= _LIKELY_TRUTH):
        return Title("truth", is_sure=False)
    return None


def _singular(word: str) -> str:
    for plural, singular in _PLURAL_ENDINGS:
        if word.endswith(plural) and not word.endswith("ss"):
            return word.removesuffix(plural) + singular
    return word


def _unsure(title: Title | None) -> Title | None:
    """Return the same title as one that cannot settle the sides alone."""
    return title and Title(title.role, is_sure=False)
