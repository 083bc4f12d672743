"""Turn the cells of class columns into labels, merging different spellings and marking missing ones.

A spelling is a cell's exact text. Its key is its normalised form, so that `Yes` and ` yes` are equal. A label is all
the spellings with one key, and its code is its index in `Labels.names`, with -1 for a missing cell.

True and predicted classes are compared by these codes. For example, the cells `Yes, yes, no, NA` get the codes `0, 0,
1, -1`. `LabelRules` holds the user's choices: labels to rename, to treat as missing or to keep although they look
missing, and whether spellings must match exactly.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.base.array_types import Ints
from engine.data.missing import is_missing, says_no_result
from engine.data.table import Column, code_type
from engine.settings import LabelRules, Setup

EMPTY_LABEL = "∅"  # the name of empty cells, once the user has declared them a class
_WHOLE_NUMBER = re.compile(r"(?:\+|([-−]))?(0|[1-9]\d*)(?:[.,]0+(?:e\+?0+)?)?")
_INVISIBLE = {0x00A0: " ", 0x200B: None, 0xFEFF: None}
_BOOLEANS = {"true": "1", "verdadeiro": "1", "verdadero": "1", "false": "0", "falso": "0"}
_ANSWERS = (
    _BOOLEANS
    | dict.fromkeys(("1", "yes", "y", "sim", "sí", "si", "s", "positive", "positivo", "pos"), "1")
    | dict.fromkeys(("0", "no", "n", "não", "nao", "negative", "negativo", "neg"), "0")
)
_INITIALS = frozenset("ysn")
_WRAPPED = re.compile(r"(?:\[+|tensor\(\[*)\s*(-?\d+|true|false)(?:\.0*)?\s*[\])]+")  # as NumPy and PyTorch print one


def label_key(spelling: str, *, exact: bool = False) -> str:
    """Return the form in which two spellings of one label are equal. With `exact`, that is the spelling itself.

    Case, outer spaces and invisible characters are dropped, and `1.0`, `+1` and `tensor([1])` all become `1`.
    """
    if exact:
        return spelling
    key = unicodedata.normalize("NFC", spelling.translate(_INVISIBLE).strip().casefold())
    if wrapped := _WRAPPED.fullmatch(key):
        key = wrapped[1]
    whole = _WHOLE_NUMBER.fullmatch(key)
    return f"{'-' if whole[1] else ''}{whole[2]}" if whole else key


def answer_digit(key: str) -> str | None:
    """Return "1" for a label key that says yes, "0" for one that says no, and None for any other."""
    return _ANSWERS.get(key)


def are_answers(keys: Collection[str]) -> bool:
    """Return whether the keys are at most one yes and one no. A lone initial could stand for anything."""
    digits = {_ANSWERS.get(key) for key in keys}
    return None not in digits and len(digits) == len(keys) and (len(keys) == 2 or _INITIALS.isdisjoint(keys))


@dataclass(frozen=True, eq=False)
class Labels:
    """The labels of some columns that share them, in the order first seen."""

    columns: tuple[Column, ...]
    names: tuple[str, ...]
    keys: tuple[str, ...]
    spelling_codes: tuple[Ints, ...]  # for each column, each spelling's label; -1 is missing
    merged: dict[str, tuple[str, ...]]  # the spellings that became one label without being asked
    rules: LabelRules
    undecided: tuple[str, ...] = ()  # spellings in the first column, such as "pending", that are no true class

    def codes(self, column: int = 0) -> Ints:
        """Return each row's label in one of the columns, with -1 for a missing one."""
        return self.spelling_codes[column][self.columns[column].spellings.codes]

    @cached_property
    def find(self) -> "LabelFinder":
        """A function that gives the code of a spelling from outside the table."""
        return LabelFinder(self.names, self.rules)


class LabelFinder:
    """Finds a spelling from outside the table, such as an option's or a cost file's, among some labels."""

    def __init__(self, names: Sequence[str], rules: LabelRules) -> None:
        self._exact = rules.exact
        self._renames = _renames(rules)
        self._places = {label_key(name, exact=rules.exact): code for code, name in enumerate(names)}

    def __call__(self, spelling: str) -> int | None:
        """Return the index of the spelling's label, or None.

        It is tried as it is, and then as the user renamed it. Unless spellings must be exact, TRUE also finds 1 and,
        among labels that are just a yes and a no, any word for yes or no finds its like.
        """
        key = label_key(spelling, exact=self._exact)
        if key in self._places:
            return self._places[key]
        candidates = [label_key(self._renames.get(key, spelling or EMPTY_LABEL), exact=self._exact)]
        if not self._exact:
            digit = _BOOLEANS.get(key, key)
            candidates += [digit, *(word for word, value in _BOOLEANS.items() if value == digit)]
            if key in _ANSWERS and are_answers(self._places):
                candidates += [label for label in self._places if _ANSWERS[label] == _ANSWERS[key]]
        return next((self._places[key] for key in candidates if key in self._places), None)

    def same(self, first: str, second: str) -> bool:
        """Return whether two spellings are of one label."""
        return label_key(first, exact=self._exact) == label_key(second, exact=self._exact)


def find_label(spelling: str, names: Sequence[str], rules: LabelRules) -> int | None:
    """Return the index of a spelling's label among `names`, or None."""
    return LabelFinder(names, rules)(spelling)


def code_labels(columns: Sequence[Column], rules: LabelRules) -> Labels:
    """Give each spelling in the columns the code of its label.

    A label is named by its most frequent spelling in the first column that has it.
    """
    renames = _renames(rules)
    meanings = [_meanings(column, rules, renames) for column in columns]
    keys = _shared_keys(meanings, rules)

    code_of_key: dict[str, int] = {}
    names: list[str] = []
    spellings: dict[int, dict[str, None]] = defaultdict(dict)
    for column, texts, column_keys in zip(columns, meanings, keys, strict=True):
        for key, rows_by_text in _rows_by_key_and_text(column, texts, column_keys).items():
            if key not in code_of_key:
                code_of_key[key] = len(names)
                commonest = max(rows_by_text, key=rows_by_text.__getitem__)
                names.append(commonest if rules.exact else unicodedata.normalize("NFC", commonest.strip()))
            spellings[code_of_key[key]].update(dict.fromkeys(rows_by_text))

    dtype = code_type(len(names))
    codes = tuple(
        np.array([-1 if key is None else code_of_key[key] for key in column_keys], dtype) for column_keys in keys
    )
    merged = {names[code]: tuple(texts) for code, texts in spellings.items() if len(texts) > 1}
    return Labels(tuple(columns), tuple(names), tuple(code_of_key), codes, merged, rules)


def _shared_keys(meanings: list[list[str | None]], rules: LabelRules) -> list[list[str | None]]:
    """Return the key of each column's spellings, with TRUE and yes as 1 where the columns allow it."""
    keys = [[None if text is None else label_key(text, exact=rules.exact) for text in texts] for texts in meanings]
    if rules.exact:
        return keys
    if _booleans_meet_digits([set(filter(None, column_keys)) for column_keys in keys]):
        keys = [[key and _BOOLEANS.get(key, key) for key in column_keys] for column_keys in keys]
    verdicts = [{key for key in column_keys if key and not says_no_result(key)} for column_keys in keys]
    if _answers_meet_digits(verdicts):
        keys = [[key and _ANSWERS.get(key, key) for key in column_keys] for column_keys in keys]
    return keys


def _rows_by_key_and_text(column: Column, texts: list[str | None], keys: list[str | None]) -> dict[str, dict[str, int]]:
    """Count a column's rows by their label's key, and then by the way in which that label is written."""
    rows: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for text, key, count in zip(texts, keys, column.spellings.counts.tolist(), strict=True):
        if text is not None and key is not None:
            rows[key][text] += count
    return rows


def code_classes(columns: Sequence[Column], setup: Setup) -> Labels:
    """Code the true column and the predicted ones after it. A word such as "pending" is no true class.

    It stays one if the user keeps it, looks for it or gives it a score, or if it is one side of a plain pair,
    as in valid and invalid.
    """
    labels = code_labels(columns, setup.labels)
    scored = (label for model in setup.models for label, _ in model.class_scores)
    wanted = {labels.find(word) for word in (*setup.labels.keep, *scored, setup.positive) if word is not None}
    true_codes = labels.spelling_codes[0]
    true_classes = set(true_codes.tolist()) - {-1}
    no_result_codes = {code for code in true_classes - wanted if says_no_result(labels.names[code])}
    if not no_result_codes or (
        len(true_classes) == 2 and (not setup.models or _is_a_plain_pair(labels, true_classes, no_result_codes))
    ):
        return labels
    is_no_result = np.isin(true_codes, list(no_result_codes))
    spellings = tuple(text for text, flag in zip(columns[0].spellings.values, is_no_result, strict=True) if flag)
    codes = (np.where(is_no_result, -1, true_codes).astype(true_codes.dtype), *labels.spelling_codes[1:])
    return replace(labels, spelling_codes=codes, undecided=spellings)


def _is_a_plain_pair(labels: Labels, pair: set[int], no_result_codes: set[int]) -> bool:
    """Return whether one of two true classes negates the other, or a model chooses between just these two."""
    shorter, longer = sorted((labels.keys[code] for code in pair), key=len)
    answers = (set(codes.tolist()) - {-1} for codes in labels.spelling_codes[1:])
    return shorter in longer or any(no_result_codes <= answered <= pair for answered in answers)


def _renames(rules: LabelRules) -> dict[str, str]:
    """Return the user's new name for each renamed label, by the label's key."""
    return {label_key(old, exact=rules.exact): new for old, new in rules.renames}


def _meanings(column: Column, rules: LabelRules, renames: dict[str, str]) -> list[str | None]:
    """Return each of a column's spellings after the user's rules, with None for a missing one."""
    kept = {label_key(text, exact=rules.exact) for text in rules.keep}
    dropped = {label_key(text, exact=rules.exact) for text in rules.missing}

    def meaning(spelling: str) -> str | None:
        key = label_key(spelling, exact=rules.exact)
        if key in dropped:
            return None
        if key in renames:
            return renames[key] if renames[key].strip() else None
        if is_missing(key) and key not in kept:
            return None
        return spelling if key.strip() else EMPTY_LABEL

    return [meaning(spelling) for spelling in column.spellings.values]


def _booleans_meet_digits(columns: list[set[str]]) -> bool:
    """Return whether TRUE can be taken as 1. It cannot if a column uses both beside other labels."""
    digits = {"0", "1"}
    words = set(_BOOLEANS)
    return all(keys <= digits | words or not (keys & digits and keys & words) for keys in columns)


def _answers_meet_digits(columns: list[set[str]]) -> bool:
    """Return whether yes can be taken as 1: a column has only 0 and 1, and another only no and yes."""
    in_digits = [keys <= {"0", "1"} for keys in columns]
    return any(in_digits) and not all(in_digits) and all(map(are_answers, columns))
