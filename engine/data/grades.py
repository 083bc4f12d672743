"""Turns ordinal grades written as text into numbers, so that they can be sorted or used as a score.

Three notations are known, in English, Portuguese and Spanish:

- crosses, as on a urine strip: `neg` is 0, `trace` 0.5, `+` 1, and `++` or `2+` 2;
- numerals: `III`, `grade 3`, `F3` or `CIN 3` is 3, and `IIIa` 3.2;
- levels in words: `none` is 0, `very low` 1, `low` 2, `medium` 3, `high` 4 and `very high` 5.

The numbers are fixed, so that a cut-off means the same in any file. A "ladder" lists a scale's grades from the lowest,
with a gap for each that the file lacks, so that the distance between two classes can be counted in steps.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from engine.data.positive import fold_text

UNUSED = ""  # on a ladder, a grade that no label stands for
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
# Scales for classes alone. As a score's grades they would be a guess, since "good" may stand for the lowest risk.
_RATINGS = (
    (
        "very (?:poor|bad)|terrible|pessim[oa]",
        "poor|bad|ruim|mau|mal[oa]",
        "fair|average|regular|razoavel",
        "good|bom|boa|buen[oa]",
        "very good|muito (?:bom|boa)|muy buen[oa]",
        "excellent|excelente|otim[oa]",
    ),
    (
        "never|nunca",
        "rarely|seldom|raramente",
        "sometimes|occasionally|as vezes|a veces",
        "often|frequently|frequentemente|a menudo",
        "always|sempre|siempre",
    ),
    (
        "strongly disagree|discordo totalmente",
        "disagree|discordo",
        "neutral|neutro|undecided|indiferente",
        "agree|concordo",
        "strongly agree|concordo totalmente",
    ),
    ("small|pequen[oa]", "medium|medi[oa]|median[oa]", "large|grande"),
    ("no|nao|sem", "mild|leve", "moderate|moderad[oa]", "severe|sever[oa]|grave"),
)
_TITLE = re.compile(
    r"^(?:grade|grau|grado|g(?=\d)|stage|estagio|estadio|level|nivel|risco|riesgo|(?:[blpt]i|lung|o)[ -]?rads)[\W_]*"
    r"|^(?:cin|nic|vin|ain|nyha|ecog|asa|isup|gleason|killip|bethesda|(?:metavir[ _-])?f(?=[0-4]$))[\W_]*(?=[\div])"
    r"|[ _-](?:risk|risco|riesgo)$"
    r"|(?<=\d)(?:st|nd|rd|th|[o°])[ _-](?:grade|degree|stage|grau|grado|estagio)$"  # 1st grade, 2º grau
)
_ROMAN = ("0", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_NUMBER = re.compile(r"[-+]?\d{1,9}(?:[.,]\d{1,6})?")
_NUMBERED = re.compile(r"(?P<prefix>[a-z]\D*?)[\W_]*(?P<number>\d{1,2})")  # as T2, or type 2
_SEVERITY = re.compile(r"mild|leve|moderate|moderad[oa]|severe|sever[oa]|grave")
_SEVERITY_LEVELS = (0, 2, 3, 4)  # none, mild, moderate and severe, among the `_LEVELS`
_MEDIUM = 3  # among the `_LEVELS`
_LONGEST_RATING = 10  # whole numbers up to this are taken to count grades one by one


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
    found = re.fullmatch(rf"({'|'.join(_ROMAN)}|10|\d)\s?([a-d]?)", text)
    if found is None:
        return None
    number = int(found[1]) if found[1].isdigit() else _ROMAN.index(found[1])
    return number + ("abcd".index(found[2]) + 1) / 5 if found[2] else number


def _level(text: str) -> float | None:
    """Return the number of a grade in words, from "none" and "very low" to "very high", or None."""
    return next((place for place, pattern in enumerate(_LEVELS) if re.fullmatch(pattern, text)), None)


_NOTATIONS: tuple[Callable[[str], float | None], ...] = (_crosses, _numeral, _level)


def _bare(label: str) -> str:
    """Return a label without letter case, accents or a title such as "grade"."""
    return _TITLE.sub("", fold_text(label))


def known_grades(labels: Iterable[str]) -> dict[str, float]:
    """Return the number of each label that is a grade, in the notation that fits most of the labels."""
    bare = {label: _bare(label) for label in labels}

    def numbers_in(notation: Callable[[str], float | None]) -> dict[str, float]:
        numbers = {label: notation(text) for label, text in bare.items()}
        return {label: float(number) for label, number in numbers.items() if number is not None}

    return max(map(numbers_in, _NOTATIONS), key=len)


def grade_order(labels: Iterable[str]) -> list[str] | None:
    """Return the labels from the lowest grade up, or None unless all are grades in one notation."""
    labels = list(labels)
    numbers = known_grades(labels)
    return sorted(labels, key=numbers.__getitem__) if labels and numbers.keys() == set(labels) else None


def is_plain_positive(label: str) -> bool:
    """Return whether a label says "positive" or "reactive", with no word of how strongly."""
    return bool(re.fullmatch(_POSITIVE, fold_text(label)))


def are_numbers(labels: Iterable[str]) -> bool:
    """Return whether every label is a bare number."""
    return all(_NUMBER.fullmatch(label.strip()) for label in labels)


def may_be_codes(labels: Sequence[str]) -> bool:
    """Return whether the labels are numbers, bare or after a prefix that names no known scale, as in `cluster 1`."""
    return are_numbers(labels) or _after_one_prefix({label: _bare(label) for label in labels}) is not None


def _after_one_prefix(bare: dict[str, str]) -> dict[str, str] | None:
    """Return each label's digits if all the bare forms are one prefix and a number, as `T1` and `T2` are."""
    parts = {label: found for label, text in bare.items() if (found := _NUMBERED.fullmatch(text))}
    if len(parts) < len(bare) or len({found["prefix"] for found in parts.values()}) > 1:
        return None
    return {label: found["number"] for label, found in parts.items()}


def _with_nothing_as_zero(bare: dict[str, str]) -> dict[str, str]:
    """Return the bare forms with a word such as "normal" as 0, if the rest are titled numbers such as `CIN 1`."""
    rest = {label: text for label, text in bare.items() if not re.fullmatch(_NOTHING, text)}
    if are_numbers(rest.values()) and not are_numbers(rest):
        return {label: rest.get(label, "0") for label in bare}
    return bare


def usual_ladder(labels: Sequence[str]) -> list[str] | None:
    """Return the labels from the lowest, with `UNUSED` for each grade that their notation has between them.

    So `I`, `II` and `IV` give `I`, `II`, `UNUSED`, `IV`. Among words, only none-mild-moderate-severe can have gaps.
    It is None unless all are numbers, bare or after one prefix, or grades in one notation, and no two mean the same.
    """
    bare = {label: _bare(label) for label in labels}
    bare = _after_one_prefix(bare) or _with_nothing_as_zero(bare)
    if are_numbers(bare.values()):
        numbers = {label: float(text.replace(",", ".")) for label, text in bare.items()}
        expected = _expected_numbers(sorted(numbers.values()))
    elif len(numbers := known_grades(labels)) < len(labels):
        return _in_order_of_rating(bare)
    elif any(_crosses(text) is None and _numeral(text) is None for text in bare.values()):  # they are words
        if {"low", "baixo", "baixa", "bajo", "baja"} & set(bare.values()) and _MEDIUM not in numbers.values():
            numbers |= {label: _MEDIUM for label, text in bare.items() if text == "normal"}  # low, normal, high
        expected = list(_SEVERITY_LEVELS) if any(map(_SEVERITY.fullmatch, bare.values())) else []
    else:
        # Crosses or numerals: expect each whole number that no label rounds down to, so IVa leaves no gap for IV.
        expected = [whole for whole in range(_LONGEST_RATING + 1) if whole not in map(int, numbers.values())]
    label_at = {number: label for label, number in numbers.items()}
    if len(label_at) < len(labels):
        return None
    between = (number for number in expected if min(label_at) < number < max(label_at))
    return [label_at.get(number, UNUSED) for number in sorted({*label_at, *between})]


def _in_order_of_rating(bare: dict[str, str]) -> list[str] | None:
    """Return the labels, given with their bare forms, from the lowest if each is another step of one rating."""
    for steps in _RATINGS:
        ladder = [label for step in steps for label, text in bare.items() if re.fullmatch(step, text)]
        used_steps = sum(any(re.fullmatch(step, text) for text in bare.values()) for step in steps)
        if used_steps == len(bare):
            return ladder
    return None


def _expected_numbers(used: Sequence[float]) -> list[float]:
    """Return the points that an evenly spaced scale would have among these sorted numbers, or none if it is no scale.

    A rating such as 1, 2, 5 counts one by one. For other numbers the step is their smallest difference, and they must
    fill more than two thirds of the scale, as 0, 25, 75, 100 do.
    Doublings such as the titres 1, 2, 4, 8 are one step each.
    """
    if len(used) > 3 and all(higher == 2 * lower for lower, higher in pairwise(used) if lower):
        return []
    are_small_integers = all(number.is_integer() and abs(number) <= _LONGEST_RATING for number in used)
    if are_small_integers and used[1] - used[0] != 10:  # -10, 0, 10 goes by tens
        return list(range(int(used[0]), int(used[-1])))
    step = min(higher - lower for lower, higher in pairwise(used))
    places = [round((number - used[0]) / step, 6) for number in used] if step else []
    if not places or not all(place.is_integer() for place in places) or places[-1] + 1 >= 1.5 * len(used):
        return []
    return [used[0] + place * step for place in range(int(places[-1])) if place not in places]
