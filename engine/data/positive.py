"""Which of two classes the analyst is looking for. Alphabetical order never decides."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from engine.base.text import Text
from engine.data.labels import label_key


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    return tuple((pair.split("/")[0], pair.split("/")[1]) for pair in text.split())


# Negative/positive. A word's first pair gives its opposite. An answer outranks a condition.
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
# What departs from one of these is the thing looked for, however the departure is spelt.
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
    index: int
    reason: Text
    arbitrary: bool = False


def plain(text: str) -> str:
    """Without letter case, accents and surrounding spaces."""
    letters = unicodedata.normalize("NFKD", text.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words_of(name: str) -> tuple[str, ...]:
    """`probNão_2` is prob, nao, 2."""
    return tuple(_WORD.findall(plain(_CAMEL_HUMP.sub(" ", name))))


def without_index(label: str) -> str:
    """Weka writes each class after its place in the list of classes: `2:yes`."""
    index = _WEKA_INDEX.match(label := label.strip())
    return label[index.end() :] if index else label


_PLAIN_ANSWERS, _PLAIN_CONDITIONS = (
    tuple((plain(negative), plain(positive)) for negative, positive in pairs) for pairs in (_ANSWERS, _CONDITIONS)
)


def guess_positive(names: Sequence[str], counts: Sequence[int], score_names: Sequence[str]) -> PositiveGuess:
    """`names` are in the order first seen, and `counts` are their numbers of rows."""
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
    if (index := _by_word(names)) is not None or (index := _departure(names)) is not None:
        return PositiveGuess(index, Text("its name"))
    if (index := _beside_its_negation(names)) is not None:
        return PositiveGuess(index, Text("the other class is its negation"))
    return None


def is_negative(name: str) -> bool:
    return _leaning(name) < 0


def opposite(name: str) -> str | None:
    """The class that a file with only this one lacks, written in the same style."""
    word, typed = _word(name), without_index(name)
    for negative, positive in (*_ANSWERS, *_CONDITIONS):
        if word in (plain(negative), plain(positive)) and word not in _INITIALS:
            other = positive if word == plain(negative) else negative
            return other.upper() if typed.isupper() else other.capitalize() if typed.istitle() else other
    return None


def _word(name: str) -> str:
    word = plain(label_key(without_index(name)))
    whole = _WHOLE_NUMBER.fullmatch(word)
    return whole[1] if whole else word


def _leaning(name: str) -> int:
    """Above zero for a positive word and below for a negative one; the further, the surer."""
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
    words = [_word(name) for name in names]
    if len(names) == 2:
        for index in (0, 1):
            if (words[1 - index], words[index]) in _PLAIN_ANSWERS:
                return index
    if all(_WHOLE_NUMBER.fullmatch(word) for word in words):
        # Beside 2, a 1 is only a code: some files mean "yes" by it and as many mean "no".
        return 1 - words.index("0") if len(names) == 2 and "0" in words else None
    leanings = [_leaning(name) for name in names]
    top = max(leanings)
    if leanings.count(top) == 1 and (top > 0 or (len(names) == 2 and min(leanings) < 0 <= top)):
        return leanings.index(top)
    return None


def _departure(names: Sequence[str]) -> int | None:
    """`abnorm` beside `norm`, and `atypical` beside `typical`."""
    words = ["".join(words_of(without_index(name))) for name in names]
    for index in (0, 1) if len(names) == 2 else ():
        usual = words[1 - index]
        if _USUAL.match(usual) and any(words[index] == prefix + usual for prefix in _DEPARTURES):
            return index
    return None


def _beside_its_negation(names: Sequence[str]) -> int | None:
    if len(names) != 2:
        return None
    first, second = (words_of(without_index(name)) for name in names)
    return 0 if _negates(second, first) else 1 if _negates(first, second) else None


def _negates(longer: tuple[str, ...], words: tuple[str, ...]) -> bool:
    kept = tuple(word for word in longer if word not in _NEGATIONS)
    stem = tuple(word for word in words if word not in ("com", "con", "with"))
    return bool(words) and (
        (kept != longer and kept == stem)
        or any("".join(longer) == prefix + "".join(words) for prefix in _NEGATING_PREFIXES)
    )


def named_by_score(names: Sequence[str], score_names: Sequence[str]) -> int | None:
    """The one class that the score columns name. A letter or number must not be a model's: `score_a`."""
    named = set()
    labels = [words_of(without_index(name)) for name in names]
    for score in map(words_of, score_names):
        for index, label in enumerate(labels):
            starts = [at for at in range(len(score)) if label and score[at : at + len(label)] == label]
            is_short = len("".join(label)) == 1
            if starts and (not is_short or (starts[-1] > 0 and score[starts[-1] - 1] in _BEFORE_A_CLASS)):
                named.add(index)
    return named.pop() if len(named) == 1 else None
