"""What the user should know about the labels: spellings that were merged, and near misses that were not."""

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
_SHORTEST_WITH_A_TYPO = 5
_RARE = 0.1  # a mistyped label is much rarer than the one that was meant


def label_findings(*groups: Labels) -> Iterator[Finding]:
    """One finding of each kind, however many sets of labels (a tree has one an attribute)."""
    merges = [
        _about(labels, Text("{spellings:q} as {label:q}", spellings=[s for s in spellings if s != name], label=name))
        for labels in groups
        for name, spellings in labels.merged.items()
    ]
    if merges:
        text = Text("Spellings of one label were merged: {merges}.", merges=_some(merges))
        yield Finding("labels_merged", Severity.NOTE, text, Remedy(Text("Edit labels"), "labels"))

    alike = [(labels, rare, common) for labels in groups for rare, common in look_alikes(labels)]
    if alike:
        pairs = [
            _about(labels, Text("{rare:q} beside {common:q}", rare=labels.names[rare], common=labels.names[common]))
            for labels, rare, common in alike
        ]
        renames = tuple(
            (spelling, labels.names[common])
            for labels, rare, common in alike
            for spelling in _spellings_of(labels, rare)
        )
        text = Text("These labels look alike but are counted apart: {pairs}.", pairs=_some(pairs))
        remedy = Remedy(Text("Merge them"), partial(_renaming, renames))
        yield Finding("labels_look_alike", Severity.WARNING, text, remedy)


def _about(labels: Labels, text: Text) -> Text:
    return Private(text) if any(map(names_people, labels.columns)) else text


def look_alikes(labels: Labels) -> list[tuple[int, int]]:
    """Pairs (rarer, commoner) that differ in punctuation, accents, encoding or spacing, or by one slip of a key.

    Also two ways of saying yes, beside two of saying no.
    """
    counts = np.zeros(len(labels.names) + 1, np.int64)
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
        elif skeleton.isalpha() and _SHORTEST_WITH_A_TYPO <= len(skeleton) <= 40:
            # The first and last letters are left alone: they tell "typical" from "atypical", and
            # "group A" from "group B".
            inner = range(1, len(skeleton) - 1)
            forms = [skeleton, *(skeleton[:at] + skeleton[at + 1 :] for at in inner)]
            near = (by_deletion[form][0] for form in forms if form in by_deletion)
            meant = next((other for other in near if counts[code] <= _RARE * counts[other]), None)
            if meant is not None and not _differ_in_numeral(labels.names[code], labels.names[meant]):
                pairs.append((code, meant))
            for form in forms:
                by_deletion[form].append(code)
    return pairs


def _as_digits(keys: Sequence[str]) -> list[str] | None:
    """Where one month's file says yes and no, and the next one's 1 and 0."""
    digits = [answer_digit(key) or "" for key in keys]
    is_mixed = min(digits.count("0"), digits.count("1")) > 1
    return digits if is_mixed and digits.count("") <= 1 else None


def _skeleton(name: str) -> str:
    """Without accents, case, spacing and idle punctuation. Signs stay: A+ is not A-, nor 1.5 15."""
    letters = unicodedata.normalize("NFKD", _MARKUP.sub("", _as_typed(name)).casefold())
    plain = "".join(c for c in letters if not "\u0300" <= c <= "\u036f")
    plain = re.sub(r"(?<=[^\W\d])-(?=\w)", "", plain)
    return re.sub(r"(?<!\d)[\s_.,;:!'\"]+(?!\d)|[\s_.,;:!'\"]+$|(?<=[^\W\d])[\s_]+|(?<=\d)\s+(?!\d)", "", plain)


def _as_typed(name: str) -> str:
    """Where files in two encodings were joined, one half has nÃ£o for não."""
    try:
        return name.encode("cp1252").decode()
    except UnicodeError:
        return name


def _differ_in_numeral(first: str, second: str) -> bool:
    """Stage II and stage III are one key apart, and no slip."""
    words = set(re.findall(r"[^\W_]+", first.casefold())) ^ set(re.findall(r"[^\W_]+", second.casefold()))
    return all(re.fullmatch(r"[ivx]+|\w", word) for word in words)


def _spellings_of(labels: Labels, code: int) -> dict[str, None]:
    return {
        column.spellings.values[place]: None
        for column, codes in zip(labels.columns, labels.spelling_codes, strict=True)
        for place in np.flatnonzero(codes == code)
    }


def _renaming(renames: tuple[tuple[str, str], ...], settings: Settings) -> Settings:
    rules = settings.setup.labels
    return settings.with_labels(rules.but(renames=(*rules.renames, *renames)))


def _some(items: Sequence[Text]) -> Text:
    more = Text("{n} more", n=len(items) - _MOST_LISTED) if len(items) > _MOST_LISTED else None
    return Joined(*items[:_MOST_LISTED], more, between="; ")
