"""What the user should know about the labels: spellings that were merged, and near misses that were not.

A spelling is a cell's exact text, and a label is the spellings that count as one class, such as `Yes` and `yes`. A
label's code is its index in `Labels.names`. A near miss, such as `positve` beside `positive`, would be counted as a
class of its own and distort every figure, so it gets a warning with a remedy that merges the two.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Private, Text
from engine.data.labels import Labels, answer_digit
from engine.data.personal import names_people
from engine.settings import Settings

_MARKUP = re.compile(r"</?[a-z]+>|\*\*|(?<=[^\W\d]{3})\*$")  # left by a web page, or a footnote's star
_MOST_LISTED = 4
_SHORTEST_WITH_A_TYPO = 5  # letters
_LONGEST_WITH_A_TYPO = 40
_RARE = 0.1  # a mistyped label is much rarer than the one that was meant


def label_findings(*groups: Labels) -> Iterator[Finding]:
    """Yield at most one finding of each kind, however many sets of labels there are."""
    merges = [
        _private_if_personal(
            labels, Text("{spellings:q} as {label:q}", spellings=[s for s in spellings if s != name], label=name)
        )
        for labels in groups
        for name, spellings in labels.merged.items()
    ]
    if merges:
        text = Text("Spellings of one label were merged: {merges}.", merges=_first_few(merges))
        yield Finding("labels_merged", Severity.NOTE, text, Remedy(Text("Edit labels"), "labels"))

    alike = [(labels, rare, common) for labels in groups for rare, common in look_alikes(labels)]
    if alike:
        pairs = [
            _private_if_personal(
                labels, Text("{rare:q} beside {common:q}", rare=labels.names[rare], common=labels.names[common])
            )
            for labels, rare, common in alike
        ]
        renames = tuple(
            (spelling, labels.names[common])
            for labels, rare, common in alike
            for spelling in _spellings_of(labels, rare)
        )
        text = Text("These labels look alike but are counted apart: {pairs}.", pairs=_first_few(pairs))
        remedy = Remedy(Text("Merge them"), partial(_with_renames, renames))
        yield Finding("labels_look_alike", Severity.WARNING, text, remedy)


def _private_if_personal(labels: Labels, text: Text) -> Text:
    """Mark the text as private if the labels name people."""
    return Private(text) if any(map(names_people, labels.columns)) else text


def look_alikes(labels: Labels) -> list[tuple[int, int]]:
    """Return pairs of label codes, the rarer first, that probably mean the same.

    The two differ in punctuation, accents, encoding or spacing, or by one slip of a key. Two ways of saying yes are a
    pair too, where there are also two ways of saying no.

    Labels are visited from the commonest down. One pairs with an earlier label that has the same skeleton. Failing
    that, a typo is a much rarer label that equals an earlier one once at most one inner letter is deleted from each.
    """
    counts = np.zeros(len(labels.names) + 1, np.int64)  # rows of each label; the last entry takes the missing ones (-1)
    for column, codes in zip(labels.columns, labels.spelling_codes, strict=True):
        np.add.at(counts, codes, column.spellings.counts)
    skeletons = _as_digits(labels.keys) or [_skeleton(name) for name in labels.names]
    commonest: dict[str, int] = {}
    by_deletion: dict[str, list[int]] = defaultdict(list)
    pairs = []
    for code in np.argsort(-counts[:-1], kind="stable").tolist():
        skeleton = skeletons[code]
        if skeleton and commonest.setdefault(skeleton, code) != code:
            pairs.append((code, commonest[skeleton]))
        elif skeleton.isalpha() and _SHORTEST_WITH_A_TYPO <= len(skeleton) <= _LONGEST_WITH_A_TYPO:
            # The first and last letters are left alone: they tell "typical" from "atypical", and
            # "group A" from "group B".
            inner = range(1, len(skeleton) - 1)
            forms = [skeleton, *(skeleton[:index] + skeleton[index + 1 :] for index in inner)]
            near = (by_deletion[form][0] for form in forms if form in by_deletion)
            meant = next((other for other in near if counts[code] <= _RARE * counts[other]), None)
            if meant is not None and not _differ_in_numeral(labels.names[code], labels.names[meant]):
                pairs.append((code, meant))
            for form in forms:
                by_deletion[form].append(code)
    return pairs


def _as_digits(keys: Sequence[str]) -> list[str] | None:
    """Return the labels as 1 and 0 if they mix ways of saying yes and no, as files of two months may."""
    digits = [answer_digit(key) or "" for key in keys]
    is_mixed = min(digits.count("0"), digits.count("1")) > 1
    return digits if is_mixed and digits.count("") <= 1 else None


def _skeleton(name: str) -> str:
    """Return a label without accents, case, spacing and idle punctuation. Signs stay, since A+ is not A-."""
    letters = unicodedata.normalize("NFKD", _MARKUP.sub("", _repair_encoding(name)).casefold())
    plain = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    plain = re.sub(r"(?<=[^\W\d])-(?=\w)", "", plain)  # a hyphen inside a word
    # Spaces and punctuation go, except where they are part of a number, as in 1.5.
    return re.sub(r"(?<!\d)[\s_.,;:!'\"]+(?!\d)|[\s_.,;:!'\"]+$|(?<=[^\W\d])[\s_]+|(?<=\d)\s+(?!\d)", "", plain)


def _repair_encoding(name: str) -> str:
    """Repair UTF-8 that was read as Windows-1252, such as nÃ£o for não in files that were joined."""
    try:
        return name.encode("cp1252").decode()
    except UnicodeError:
        return name


def _differ_in_numeral(first: str, second: str) -> bool:
    """Return whether two labels differ only in a numeral or a letter, as stage II and stage III do."""
    words = set(re.findall(r"[^\W_]+", first.casefold())) ^ set(re.findall(r"[^\W_]+", second.casefold()))
    return all(re.fullmatch(r"[ivx]+|\w", word) for word in words)


def _spellings_of(labels: Labels, code: int) -> dict[str, None]:
    """Return the spellings of one label in all the columns, as the keys of a dictionary."""
    return {
        column.spellings.values[place]: None
        for column, codes in zip(labels.columns, labels.spelling_codes, strict=True)
        for place in np.flatnonzero(codes == code)
    }


def _with_renames(renames: tuple[tuple[str, str], ...], settings: Settings) -> Settings:
    rules = settings.setup.labels
    return settings.with_labels(rules.but(renames=(*rules.renames, *renames)))


def _first_few(items: Sequence[Text]) -> Text:
    """Join the first few items, and say how many more there are."""
    more = Text("{n} more", n=len(items) - _MOST_LISTED) if len(items) > _MOST_LISTED else None
    return Joined(*items[:_MOST_LISTED], more, between="; ")
