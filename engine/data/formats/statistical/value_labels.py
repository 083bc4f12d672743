"""Decides whether the cells of a numeric SPSS, Stata or SAS variable are written as labels, as numbers or as missing.

A value label is a name for one number, its code, as in 1 = healthy. The same device serves three ends:

- It names classes or the steps of a scale. The cells then hold the labels, and the codes give their order.
- It remarks on a few values of a measurement, as in 0 = none. The cells keep their numbers.
- It marks a code for no value, as in 999 = not measured, which the author never declared missing.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.base.array_types import Floats
from engine.data.missing import is_missing, says_no_result
from engine.data.missing_codes import likely_codes
from engine.data.positive import fold_text

_MOST_STEPS = 20  # of a scale. A variable with more values is a measurement, which may well pass through its code 99.
# These match a label without its accents, in English, Portuguese or Spanish.
_NO_VALUE = re.compile(
    r"(?:(?:data|value|dados?|valor|system|user)[ -])?"
    r"(?:missing|unknown|refused|refusal|skipped|omitted|blank|dk|nr|ns/n[rc]|(?:don.?t|do not|does not) know"
    r"|no (?:answer|response|data|information|sample)|inapplicable"
    r"|not (?:measured|assessed|recorded|reported|stated|known|asked|answered|applicable|collected|rated|evaluable)"
    r"|ignorad[oa]|desconhecid[oa]|desconocid[oa]|perdid[oa]s?|faltantes?|omiss[oa]|recus(?:a|ou)|em branco"
    r"|(?:nao|no) (?:sabe|respondeu|responde|contesta|(?:se )?aplica|(?:medid|informad|avaliad|evaluad|coletad)[oa])"
    r"|s[ei][mn] (?:informacao|informacion|dados?|datos?|resposta|respuesta|amostra|muestra))\b.*"
)
_MEASURING_LIMIT = re.compile(r"[<>≤≥]=?\s*(?:\d+(?:\.\d+)?|lo[dq])")  # which a score may hold as it stands
# A label with a digit, or a word such as "detected", "none" or "above", describes a measured amount.
_AN_AMOUNT = re.compile(
    r"[\d<>≤≥]|detec|quantif|cuantif|limit|\b(?:lo[dq]|neg|pos|none|never|nunca|nenhum|zero|high|low|alt[oa]|ba[ij]x?[oa]"
    r"|below|above|over|under|less|more|abaixo|acima|menor|ma[iy]or|menos|mais)"
)


@dataclass(frozen=True)
class LabelUse:
    """How a variable's labelled values are written. Any other value stays a number."""

    shown: Mapping[float, str] = field(default_factory=dict)  # the codes that are written as their labels
    missing: tuple[float, ...] = ()  # the codes whose cells are left empty
    codes: tuple[
        tuple[str, float], ...
    ] = ()  # each class's label with its code, from the lowest, which gives their order


def use_of_labels(values: Floats, different: Floats, labels: Mapping[float, str]) -> LabelUse:
    """Decide on a variable's labels, given each row's value and the `different` values, sorted and without NaN.

    If the labels name classes, every labelled code is shown as its label. Otherwise the variable is a measurement:
    codes for no value become missing, and only labels such as "invalid" or `<0.01` replace their numbers.
    """
    if not labels:
        return LabelUse()
    present = different.tolist()
    used = {code: labels[code].strip() for code in present if labels.get(code, "").strip()}
    if not used:
        return LabelUse()
    no_value = [code for code in _codes_for_no_value(values, present, labels) if code in used]
    ordinary = {code: label for code, label in used.items() if code not in no_value}
    if _name_classes(list(ordinary), [value for value in present if value not in used]):
        return LabelUse(shown=used, codes=_codes_in_order(ordinary))
    # Among measurements, a word such as "invalid" and a limit such as <0.01 are what a CSV file would hold too.
    shown = {
        code: label
        for code, label in used.items()
        if (code in no_value and says_no_result(label)) or _MEASURING_LIMIT.fullmatch(label.lower())
    }
    return LabelUse(shown=shown, missing=tuple(code for code in no_value if code not in shown))


def _codes_for_no_value(values: Floats, present: list[float], labels: Mapping[float, str]) -> list[float]:
    """Return the codes that stand for no value. A scale's middle step is a value, even if it is called equivocal."""
    suspects = likely_codes(values)  # extreme values, such as 999 or -1, that are written like missing-value codes
    # The -1 of a scale -1, 0, 1 is written like a code, but has an ordinary neighbour.
    far_off = [
        code for code in suspects if all(near in suspects or near not in present for near in (code - 1, code + 1))
    ]
    codes = [code for code, label in labels.items() if _means_no_value(label, is_far_off=code in far_off)]
    steps = {*present, *labels} - set(codes) if len(present) <= _MOST_STEPS else set()
    return [code for code in codes if not (code - 1 in steps and code + 1 in steps)]


def _means_no_value(label: str, *, is_far_off: bool) -> bool:
    """Tell whether a label says that there is no value, or sits on a code such as 999 and names no amount.

    A code such as -1 = not detected is left as it is, so that the user is asked about it if it is used.
    """
    words = fold_text(label)
    if is_missing(label) or says_no_result(label) or _NO_VALUE.fullmatch(words):
        return True
    return is_far_off and not _AN_AMOUNT.search(words)


def _name_classes(labelled: list[float], unlabelled: list[float]) -> bool:
    """Tell whether the labels name the variable's classes, perhaps with a stray code or two that lack one.

    Labelled values must outnumber the unlabelled ones, and none of those may lie between two labelled values:
    that shows a scale that has names only for its ends.
    """
    if not unlabelled:
        return bool(labelled)
    return len(unlabelled) < len(labelled) and not any(labelled[0] < value < labelled[-1] for value in unlabelled)


def _codes_in_order(labels: Mapping[float, str]) -> tuple[tuple[str, float], ...]:
    """Return each label with its code, from the lowest. Neighbouring codes with one label are one step, the lower.

    Where another label stands between two such codes, the labels have no order, and nothing is returned.
    """
    steps: list[tuple[str, float]] = []
    for code, label in labels.items():
        if not steps or steps[-1][0] != label:
            steps.append((label, code))
    return tuple(steps) if len(dict(steps)) == len(steps) else ()
