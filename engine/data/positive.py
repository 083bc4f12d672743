"""Guess which class is the positive one, which the analyst is looking for. Alphabetical order never decides.

Sensitivity and specificity swap with this choice, so the guess comes with its reason, to be shown to the user. The
words are English, Portuguese and Spanish. *Folded* text has no letter case and no accents.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from engine.base.text import Text
from engine.data.labels import label_key


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    return tuple((pair.split("/")[0], pair.split("/")[1]) for pair in text.split())


# Pairs of negative/positive. A word's first pair gives its opposite. `_ANSWERS` (no/yes) are stronger evidence than
# `_CONDITIONS` (healthy/sick).
_ANSWERS = _pairs(
    "0/1 -1/1 false/true falso/verdadeiro falso/verdadero no/yes não/sim no/sí n/y n/s f/t f/v -/+ "
    "negative/positive negativo/positivo negativa/positiva neg/pos"
)
_CONDITIONS = _pairs(
    "healthy/sick well/ill healthy/diseased healthy/disease healthy/unhealthy saudável/doente sadio/doente "
    "são/doente sano/enfermo sana/enferma benign/malignant benigno/maligno benigna/maligna normal/abnormal "
    "normal/anormal normal/alterado normal/anomaly normal/anomalia normal/attack absent/present "
    "absence/presence ausente/presente control/case controle/caso legitimate/fraud legit/fraud "
    "genuine/fraudulent legítimo/fraude legítima/fraude ham/spam adimplente/inadimplente ok/defective "
    "ok/defect ok/defeito ok/defeituoso ok/defectuoso alive/dead alive/died vivo/óbito vivo/morto "
    "vivo/muerto "
    "retained/churned retained/churn uninfected/infected undetected/detected healthy/cancer healthy/tumor"
)
# Alone, these are as likely to be a sex, a grade or a diagnosis' initial: they count only as a pair.
_INITIALS = frozenset("nysftv")
_NEGATIONS = frozenset({"no", "non", "not", "nao", "sem", "sin", "without"})
_NEGATING_PREFIXES = ("non", "not", "no", "nao", "un")
# Stems of words for the usual state. The same word after one of `_DEPARTURES` (ab-normal) is the positive class.
_USUAL = re.compile(r"norm|t[iy]pic|regular|conform|complian|saud|healt")
_DEPARTURES = (*_NEGATING_PREFIXES, "ab", "a", "an", "ir", "in", "des", "dis", "para", "sub")
_BEFORE_A_CLASS = frozenset(
    {"p", "pr", "prob", "proba", "probability", "probabilidade", "probabilidad", "pred", "class", "classe"}
)
_WEKA_INDEX = re.compile(r"\d+:(?=.)")
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)(?:[.,]0+)?")
_WORD = re.compile(r"[^\W\d_]+|\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class PositiveGuess:
    """The index of the likeliest positive class, and why. It is `arbitrary` where nothing decided it."""

    index: int
    reason: Text
    arbitrary: bool = False


def fold_text(text: str) -> str:
    """Return the text without letter case, accents and surrounding spaces."""
    letters = unicodedata.normalize("NFKD", text.strip().casefold())
    if letters.isascii():
        return letters
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def word_set(text: str) -> frozenset[str]:
    """Return a list of words, written with spaces between them, as a set."""
    return frozenset(text.split())


def words_of(name: str) -> tuple[str, ...]:
    """Split a name into folded words and numbers, so that `probNão_2` gives prob, nao and 2."""
    return tuple(_WORD.findall(fold_text(_CAMEL_HUMP.sub(" ", name))))


def without_index(label: str) -> str:
    """Return a label without the number that Weka writes before each class, as in `2:yes`."""
    index = _WEKA_INDEX.match(label := label.strip())
    return label[index.end() :] if index else label


_PLAIN_ANSWERS, _PLAIN_CONDITIONS = (
    tuple((fold_text(negative), fold_text(positive)) for negative, positive in pairs)
    for pairs in (_ANSWERS, _CONDITIONS)
)


def guess_positive(names: Sequence[str], counts: Sequence[int], score_names: Sequence[str]) -> PositiveGuess:
    """Guess the positive class by its name, then by the score columns' names, and then by its rarity.

    `names` are in the order first seen, and `counts` are their numbers of rows.
    """
    if by_words := positive_by_words(names):
        return by_words
    if (index := named_by_score(names, score_names)) is not None:
        return PositiveGuess(index, Text("the score column's name"))
    fewest = min(counts)
    rarest = [index for index, count in enumerate(counts) if count == fewest]
    if len(rarest) == 1:
        return PositiveGuess(rarest[0], Text("the rarer class"))
    return PositiveGuess(rarest[0], Text("the first class in the file"), arbitrary=True)


def positive_by_words(names: Sequence[str]) -> PositiveGuess | None:
    """Return the positive class if the names alone tell it, and else None."""
    if (index := _by_word(names)) is not None or (index := _departure(names)) is not None:
        return PositiveGuess(index, Text("its name"))
    if (index := _beside_its_negation(names)) is not None:
        return PositiveGuess(index, Text("the other class is its negation"))
    return None


def is_negative(name: str) -> bool:
    """Return whether a class is named like "no" or "healthy"."""
    return _polarity(name) < 0


def opposite(name: str) -> str | None:
    """Return the usual opposite of a class, in the same letter case, or None if it has none."""
    word = _word(name)
    typed = without_index(name)
    for negative, positive in (*_ANSWERS, *_CONDITIONS):
        if word in (fold_text(negative), fold_text(positive)) and word not in _INITIALS:
            other = positive if word == fold_text(negative) else negative
            if typed.isupper():
                return other.upper()
            return other.capitalize() if typed.istitle() else other
    return None


def _word(name: str) -> str:
    """Return a class's name in the form that the lists of pairs use."""
    word = fold_text(label_key(without_index(name)))
    whole = _WHOLE_NUMBER.fullmatch(word)
    return whole[1] if whole else word


def _polarity(name: str) -> int:
    """Return 2 for a yes, 1 for a condition such as "sick", the negatives for their opposites, and else 0."""
    word = _word(name)
    if word in _INITIALS:
        return 0
    parts = words_of(without_index(name))
    # "tested_positive" leans as its last word does, but "not sick" is negative.
    last = parts[-1] if len(parts) > 1 and not parts[-1].isdigit() and parts[-1] not in _INITIALS else word
    negated = len(parts) > 1 and not _NEGATIONS.isdisjoint(parts[:-1])
    for strength, pairs in ((2, _PLAIN_ANSWERS), (1, _PLAIN_CONDITIONS)):
        for negative, positive in pairs:
            if positive in (word, last):
                return -strength if negated else strength
            if negative in (word, last):
                return strength if negated else -strength
    return 0


def _by_word(names: Sequence[str]) -> int | None:
    """Return the index of the one class that a known word or number marks as positive, or None.

    A known pair such as no/yes decides first. Of two whole numbers, the one beside 0 is positive. Otherwise the single
    class of the highest `_polarity` wins, if that is above 0 or if the only other class is negative.
    """
    words = [_word(name) for name in names]
    if len(names) == 2:
        for index in (0, 1):
            if (words[1 - index], words[index]) in _PLAIN_ANSWERS:
                return index
    if all(_WHOLE_NUMBER.fullmatch(word) for word in words):
        # Beside 2, a 1 is only a code: some files mean "yes" by it and as many mean "no".
        return 1 - words.index("0") if len(names) == 2 and "0" in words else None
    polarities = [_polarity(name) for name in names]
    top = max(polarities)
    is_beside_a_negative = len(names) == 2 and min(polarities) < 0 <= top
    if polarities.count(top) == 1 and (top > 0 or is_beside_a_negative):
        return polarities.index(top)
    return None


def _departure(names: Sequence[str]) -> int | None:
    """Return the index of a class such as `abnorm` beside `norm`, or `atypical` beside `typical`, or None."""
    words = ["".join(words_of(without_index(name))) for name in names]
    if len(names) != 2:
        return None
    for index in (0, 1):
        usual = words[1 - index]
        if _USUAL.match(usual) and any(words[index] == prefix + usual for prefix in _DEPARTURES):
            return index
    return None


def _beside_its_negation(names: Sequence[str]) -> int | None:
    """Return the index of a class such as `fraud` beside `not fraud`, or None."""
    if len(names) != 2:
        return None
    first, second = (words_of(without_index(name)) for name in names)
    if _negates(second, first):
        return 0
    return 1 if _negates(first, second) else None


def _negates(longer: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Return whether `longer` is `words` with a negating word or prefix. "Without pain" negates "with pain" too."""
    without_negations = tuple(word for word in longer if word not in _NEGATIONS)
    stem = tuple(word for word in words if word not in ("com", "con", "with"))
    return bool(words) and (
        (without_negations != longer and without_negations == stem)
        or any("".join(longer) == prefix + "".join(words) for prefix in _NEGATING_PREFIXES)
    )


def named_by_score(names: Sequence[str], score_names: Sequence[str]) -> int | None:
    """Return the index of the one class that the score columns name, or None.

    A lone letter or digit counts only after a word such as `prob`, since `score_a` may be model A's.
    """
    named = set()
    labels = [words_of(without_index(name)) for name in names]
    for score in map(words_of, score_names):
        for index, label in enumerate(labels):
            starts = [
                position for position in range(len(score)) if label and score[position : position + len(label)] == label
            ]
            is_short = len("".join(label)) == 1
            if starts and (not is_short or (starts[-1] > 0 and score[starts[-1] - 1] in _BEFORE_A_CLASS)):
                named.add(index)
    return named.pop() if len(named) == 1 else None
