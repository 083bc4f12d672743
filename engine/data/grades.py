"""The usual ways of writing grades. Each has a fixed number, so that a cut-off means the same in any file."""

import re
from collections.abc import Callable, Iterable

from engine.data.positive import fold_text

_NOTHING = r"neg|negativ[eoa]|absent|ausentes?|none|nenhuma?|nil|normal|(?:non|not|nao|no)[ -]?rea(?:ctive|gente|ctivo)"
_POSITIVE = r"(?:pos|positiv[eoa]|reactiv[eo]|reagente)"
_WEAK = r"(?:weak(?:ly)?|frac[oa]|fracamente|debil)"
_STRONG = r"(?:strong(?:ly)?|forte|fortemente|fuerte)"
_LOW = r"(?:low|mild|slight|weak|few|baix[oa]|baj[oa]|leve|frac[oa]|discret[oa]|pouc[oa]s|debil)"
_HIGH = r"(?:high|severe|strong|marked|many|alt[oa]|elevad[oa]|grave|sever[oa]|forte|intens[oa]|acentuad[oa]|muit[oa]s)"
_VERY = r"(?:very|extremely|muito|muy)[ _-]?"
_LEVELS = (
    _NOTHING,
    rf"{_VERY}{_LOW}|minimal|minim[oa]|rare|rar[oa]s",
    rf"{_LOW}|{_WEAK} {_POSITIVE}|{_POSITIVE} {_WEAK}",
    rf"medium|mid|moderate|intermediate|medi[oa]|moderad[oa]s?|intermediari[oa]|intermedi[oa]|{_POSITIVE}",
    rf"{_HIGH}|{_STRONG} {_POSITIVE}|{_POSITIVE} {_STRONG}",
    rf"{_VERY}{_HIGH}|critical|extreme|critic[oa]|extrem[oa]|gravissim[oa]|altissim[oa]",
)
_TITLE = re.compile(
    r"^(?:grade|grau|grado|g(?=\d)|stage|estagio|estadio|level|nivel|risco|riesgo|bi-?rads)\W*"
    r"|[ _-](?:risk|risco|riesgo)$"
)
_ROMAN = ("0", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


def _crosses(text: str) -> float | None:
    """Return the number of a grade such as `neg`, `trace`, `++`, `2+` or `positive (++)`, or None."""
    text = re.sub(rf"^{_POSITIVE}\W*?(?=[+\d])|[()\s']", "", text).replace("−", "-")
    if re.fullmatch(rf"{_NOTHING}|-|0", text):
        return 0
    if re.fullmatch(r"tr|traces?|tracos?|trazas?|vestigios?|±|\+/?-", text):
        return 0.5
    if counted := re.fullmatch(r"([1-6])\+|\+([1-6])", text):
        return int(counted[1] or counted[2])
    return len(text) if re.fullmatch(r"\+{1,6}", text) else None


def _numeral(text: str) -> float | None:
    """Return the number of a grade such as `III` or `3`, or None. `IIIa` and `IIIb` come just after `III`."""
    found = re.fullmatch(rf"({'|'.join(_ROMAN)}|\d)\s?([a-d]?)", text)
    if found is None:
        return None
    number = int(found[1]) if found[1].isdigit() else _ROMAN.index(found[1])
    return number + ("abcd".index(found[2]) + 1) / 5 if found[2] else number


def _level(text: str) -> float | None:
    """Return the number of a grade in words, from "none" and "very low" to "very high", or None."""
    return next((place for place, pattern in enumerate(_LEVELS) if re.fullmatch(pattern, text)), None)


_NOTATIONS: tuple[Callable[[str], float | None], ...] = (_crosses, _numeral, _level)


def known_grades(labels: Iterable[str]) -> dict[str, float]:
    """Return the number of each label that is a grade, in the notation that fits most of the labels."""
    bare = {label: _TITLE.sub("", fold_text(label)) for label in labels}
    readings = ({label: notation(text) for label, text in bare.items()} for notation in _NOTATIONS)
    return max(({label: float(n) for label, n in read.items() if n is not None} for read in readings), key=len)


def grade_order(labels: Iterable[str]) -> list[str] | None:
    """Return the labels from the lowest grade up, or None unless all are grades in one notation."""
    labels = list(labels)
    numbers = known_grades(labels)
    return sorted(labels, key=numbers.__getitem__) if labels and numbers.keys() == set(labels) else None
