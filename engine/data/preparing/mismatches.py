"""Noticing that an added file writes a column in use on another scale, or with other labels, than those before it.

One month may give risks as 0.15 and the next as 15, or classes as yes/no and then as 1/0. Pooled as written, they give
wrong metrics with no error, so each mismatch comes with the likely conversions for the analysis to apply or ask about.

"Ours" is the earlier files and "theirs" the added file, whose *place* is its index among the added ones. A label's
*spellings* are the ways it is written (Yes, YES), and its *key* is their normalised form. *Attributes* are the columns
from which a model is trained, when the user trains one (`settings.learning`).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pyarrow as pa

from engine.base.array_types import Floats
from engine.base.remembered import remembered
from engine.data.classes import natural_order
from engine.data.guessing.row_sample import RowSample
from engine.data.labels import answer_digit, are_answers, code_labels, label_key
from engine.data.missing import says_no_result
from engine.data.positive import guess_positive
from engine.data.preparing import Prepared
from engine.data.table import Column, Table, name_key
from engine.settings import AddedFile, LabelRules, Settings

Renames = tuple[tuple[str, str], ...]
"""Pairs of an added file's spelling and the earlier files' one."""

_MOST_LABELS = 100
_MOST_ATTRIBUTES = 200
_FEWEST_NUMBERS = 3
_FEWEST_FOR_A_RANGE = 10  # fewer numbers may well lie apart from the others by chance
_COMMON = 0.1  # of a file's rows. Among many classes, a rarer one may be absent from a month.
_FAR = 5  # one file's numbers must be this many times the other's to count as another scale
_FAR_FOR_PROBABILITIES = 30  # the same, where both lie between 0 and 1
_NEAR_A_POWER = 1.6  # a ratio within this factor of a power of ten suggests a change of unit


@dataclass(frozen=True)
class OtherScale:
    """A column whose numbers in an added file ("theirs") lie far from those in an earlier one ("ours")."""

    place: int  # among the added files
    column: str
    ours: tuple[float, float]  # the lowest and the highest number
    theirs: tuple[float, float]
    factors: tuple[float, ...]  # that would bring theirs to ours, the likeliest first


@dataclass(frozen=True)
class OtherLabels:
    """A column whose labels in an added file ("theirs") are not those of the earlier files ("ours")."""

    place: int
    column: str
    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    pairings: tuple[Renames, ...]  # the likeliest first
    is_sure: bool  # both say yes and no, each in its own way


@dataclass(frozen=True)
class _Label:
    """The spellings of one label in one file, and its number of rows."""

    spellings: tuple[str, ...]
    rows: int


def mismatches(prepared: Prepared, settings: Settings) -> list[OtherScale | OtherLabels]:
    """Return each mismatch. With many files the search is slow, so it is made once for the same columns in use."""
    if not settings.preparation.added:
        return []
    setup = settings.setup
    in_use = (settings.truth, tuple((m.predicted, m.score_columns) for m in setup.models), setup.amount, setup.derived)
    choices = (settings.preparation.added, setup.labels, settings.learning and settings.learning.ignored)
    # `in_use` and `choices` serve only as the cache's key.
    return _mismatches_found(prepared, in_use, choices, settings=settings)


@remembered
def _mismatches_found(prepared: Prepared, *_: object, settings: Settings) -> list[OtherScale | OtherLabels]:
    return list(_mismatches(prepared, settings))


def _mismatches(prepared: Prepared, settings: Settings) -> Iterator[OtherScale | OtherLabels]:
    """Yield each mismatch in a column that is in use and was not converted, in the order of the files.

    True and predicted classes are checked for their labels, and scores and the amount for their scale. An attribute is
    reported only in the plainest cases: yes and no in other words, or percentages against probabilities.
    """
    added = settings.preparation.added
    rules = settings.setup.labels
    truth = settings.truth
    models = settings.setup.models
    class_columns = _in_the_files([truth, *(model.predicted for model in models)], prepared, settings)
    scores = [name for model in models for name in model.score_columns]
    number_columns = _in_the_files([*scores, settings.setup.amount], prepared, settings)
    not_attributes = (
        {*class_columns, *number_columns, *map(name_key, settings.learning.ignored)} if settings.learning else set()
    )
    names = prepared.combined.names[:_MOST_ATTRIBUTES] if settings.learning else ()
    attributes = [name for name in map(name_key, names) if name not in not_attributes]
    for place, file in enumerate(prepared.files[1:]):
        for name in (*class_columns, *number_columns, *attributes):
            earlier = _files_to_compare(prepared, added, place, name)
            if not earlier:
                continue
            labels = None if name in number_columns else _other_labels(place, name, earlier, file, rules)
            if labels and (labels.is_sure or name in class_columns):
                yield labels
            elif name not in class_columns and not _holds_one_class((earlier[0], file), truth, rules, name):
                scale = other_scale(place, name, earlier[0], file, rules)
                # An attribute such as a running number may grow tenfold from one file to the next.
                if scale and (name in number_columns or _is_percent(scale)):
                    yield scale


def _files_to_compare(prepared: Prepared, added: Sequence[AddedFile], place: int, name: str) -> list[Table]:
    """Return the earlier files that hold this column unconverted, or none if the file at `place` needs no check."""
    how = added[place]
    # A joined column that disagrees with the table's own is kept apart from it.
    is_apart = how.ids is not None and prepared.combined.find(f"{name} (2)") is not None
    if is_apart or how.converts(name) or not prepared.files[place + 1].find(name):
        return []
    return [file for number, file in _unconverted(prepared, name) if number <= place]


@remembered
def _unconverted(prepared: Prepared, name: str) -> list[tuple[int, Table]]:
    """Return the files that have a column and do not convert it, each with its number."""
    each = enumerate(zip(prepared.files, (None, *prepared.preparation.added), strict=True))
    return [(number, file) for number, (file, how) in each if file.find(name) and not (how and how.converts(name))]


def _in_the_files(names: Sequence[str | None], prepared: Prepared, settings: Settings) -> list[str]:
    """Trace computed and per-model columns back to the files' own columns, and return their normalised names."""
    unstacking = prepared.unstacking.columns if prepared.unstacking else {}
    stacked = {own: name for name, columns in unstacking.items() for own in columns}
    sources = {name: derived.sources for derived in settings.setup.derived for name in derived.names}
    whole = (stacked.get(name, name) for name in names if name)
    return list(dict.fromkeys(name_key(source) for name in whole for source in sources.get(name, (name,))))


@remembered
def _labels(file: Table, name: str, rules: LabelRules) -> dict[str, _Label]:
    """Return a column's labels by key, less those that mean "no result". Too many to be classes give none."""
    column = file.column(name)
    if column.has_more_values_than(_MOST_LABELS):
        return {}
    labels = code_labels([column], rules)
    counts = column.spellings.counts.copy()
    np.subtract.at(counts, column.spellings.codes[list(file.totals_rows)], 1)
    by_key = {}
    for code, label in enumerate(labels.names):
        places = np.flatnonzero((labels.spelling_codes[0] == code) & (counts > 0))
        if len(places) and not says_no_result(label):
            spellings = {
                label_key(column.spellings.values[index]): column.spellings.values[index].strip() for index in places
            }
            by_key[label_key(label, exact=rules.exact)] = _Label(tuple(spellings.values()), int(counts[places].sum()))
    return by_key


def _other_labels(
    place: int, name: str, earlier: Sequence[Table], file: Table, rules: LabelRules
) -> OtherLabels | None:
    """Return the mismatch if the file has labels that the earlier ones lack, and lacks some that they have.

    With over two labels, the new ones and the lacking ones must each cover `_COMMON` of their side's rows.
    """
    if _has_only_spellings_of(file.column(name), _labels(earlier[0], name, rules)):
        return None
    theirs = _labels(file, name, rules)
    if theirs.keys() <= _labels(earlier[0], name, rules).keys():
        return None
    ours: dict[str, _Label] = {}
    for other in earlier:
        ours = _labels(other, name, rules) | ours
    new = [key for key in theirs if key not in ours]
    lacking = [key for key in ours if key not in theirs]
    if not (new and lacking):
        return None
    if max(len(ours), len(theirs)) > 2 and min(_share(theirs, new), _share(ours, lacking)) < _COMMON:
        return None
    by_digit = {answer_digit(key): key for key in ours}  # "1" for any word for yes, and "0" for no
    is_sure = are_answers(ours) and are_answers(theirs) and all(answer_digit(key) in by_digit for key in theirs)
    if len(ours) == len(theirs) == 1 and not is_sure:
        return None  # the cases in one file, and the controls in another
    pairings = [{key: by_digit[answer_digit(key)] for key in theirs}] if is_sure else _pairings(ours, theirs)
    renames = (
        tuple((old, ours[to].spellings[0]) for key, to in pairing.items() if key != to for old in theirs[key].spellings)
        for pairing in pairings
    )
    return OtherLabels(place, file.column(name).name, _shown(ours), _shown(theirs), tuple(renames), is_sure)


def _has_only_spellings_of(column: Column, labels: dict[str, _Label]) -> bool:
    """Tell whether a dictionary-encoded column holds nothing but these labels, without a pass over its rows."""
    if not pa.types.is_dictionary(column.cells.type):
        return False
    known = {"", *(spelling for label in labels.values() for spelling in label.spellings)}
    dictionaries = (chunk.dictionary for chunk in column.cells.chunks)
    return all(len(values) <= len(known) and known.issuperset(values.to_pylist()) for values in dictionaries)


def _share(labels: dict[str, _Label], keys: Sequence[str]) -> float:
    """Return the share of the rows that have one of these labels."""
    return sum(labels[key].rows for key in keys) / sum(label.rows for label in labels.values())


def _shown(labels: dict[str, _Label]) -> tuple[str, ...]:
    """Return one spelling of each label, in natural order."""
    return tuple(labels[key].spellings[0] for key in sorted(labels, key=natural_order))


def _pairings(ours: dict[str, _Label], theirs: dict[str, _Label]) -> list[dict[str, str]]:
    """Return the ways to map their labels to ours, the likeliest first.

    A word that both files have means the same in both. A digit may not: 1 and 2 can stand for 0 and 1. Up to two
    labels are paired in every way, positive with positive first, and more only in sorted order. Pairings in which one
    word abbreviates the other (pos, positive) are moved to the front.
    """
    are_digits = all(key.lstrip("-").isdigit() for key in (*ours, *theirs))
    their_unpaired = {key: label for key, label in theirs.items() if are_digits or key not in ours}
    our_unpaired = {key: label for key, label in ours.items() if are_digits or key not in theirs}
    if len(their_unpaired) <= len(our_unpaired) <= 2:
        their_keys = _positive_first(their_unpaired)
        pairings = [
            dict(zip(their_keys, order, strict=True))
            for order in permutations(_positive_first(our_unpaired), len(their_keys))
        ]
    elif len(their_unpaired) == len(our_unpaired):
        pairings = [
            dict(zip(sorted(their_unpaired, key=natural_order), sorted(our_unpaired, key=natural_order), strict=True))
        ]
    else:
        pairings = []
    return sorted(pairings, key=lambda pairing: -sum(map(_abbreviates, pairing, pairing.values())))


def _abbreviates(one: str, other: str) -> bool:
    """Return whether one of two words is the start of the other."""
    return one.isalpha() and (one.startswith(other) or other.startswith(one))


def _positive_first(labels: dict[str, _Label]) -> list[str]:
    """Return the keys of one or two labels, with the likelier positive one first."""
    keys = list(labels)
    if len(keys) < 2:
        return keys
    positive = guess_positive(keys, [label.rows for label in labels.values()], ()).index
    return [keys[positive], keys[1 - positive]]


def _holds_one_class(files: Sequence[Table], truth: str | None, rules: LabelRules, name: str) -> bool:
    """Return whether the files hold one class each and no probabilities, so that a good marker sets them apart."""
    if truth is None or not all(file.find(truth) and len(_labels(file, truth, rules)) == 1 for file in files):
        return False
    return not any(RowSample(file, rules).column(name).is_probability for file in files)


def other_scale(place: int, name: str, first: Table, file: Table, rules: LabelRules) -> OtherScale | None:
    """Return the mismatch if a sample of the column's numbers is on another scale in `file` than in `first`.

    It is if one side's numbers are many times the other's, or their ranges do not overlap, or one side lies between 0
    and 1 and the other mostly outside. The factors offered are a power of ten near their ratio, and 100 or 0.01 for
    percentages.
    """
    ours = _sampled_numbers(first, name, rules)
    theirs = _sampled_numbers(file, name, rules)
    if min(np.count_nonzero(ours), np.count_nonzero(theirs)) < _FEWEST_NUMBERS:
        return None
    # The median and the ninth decile must both have moved, which no outlier or missing code does.
    ratios = _median_and_ninth_decile(first, name, rules) / _median_and_ninth_decile(file, name, rules)
    decile_ratio = ratios[1]
    in_unit = [_within(values, 1) for values in (ours, theirs)]
    far = _FAR_FOR_PROBABILITIES if all(in_unit) else _FAR
    is_far = bool((ratios >= far).all() or (ratios <= 1 / far).all())
    is_disjoint = ours.min() > theirs.max() or theirs.min() > ours.max()
    is_apart = is_disjoint and min(len(ours), len(theirs)) >= _FEWEST_FOR_A_RANGE and not all(in_unit)
    leaves_unit = any(in_unit) and max(np.mean((values < 0) | (values > 1)) for values in (ours, theirs)) > 0.5
    if not (is_far or is_apart or leaves_unit):
        return None
    factors = []
    ours_are_fractions, theirs_are_fractions = in_unit
    if ours_are_fractions and _within(theirs, 100) and decile_ratio < 1 / _FAR:
        factors.append(0.01)
    if theirs_are_fractions and _within(ours, 100) and decile_ratio > _FAR:
        factors.append(100.0)
    power = 10.0 ** round(math.log10(decile_ratio))
    if is_far and power not in factors and 1 / _NEAR_A_POWER < decile_ratio / power < _NEAR_A_POWER:
        factors.insert(0, power)
    return OtherScale(place, file.column(name).name, _ends(ours), _ends(theirs), tuple(factors))


@remembered
def _sampled_numbers(file: Table, name: str, rules: LabelRules) -> Floats:
    values = RowSample(file, rules).column(name).filled
    return np.asarray(values[np.isfinite(values)])


def _is_percent(scale: OtherScale) -> bool:
    """Return whether one file has probabilities and the other percentages."""
    return bool({0.01, 100.0} & set(scale.factors)) and min(scale.ours[1], scale.theirs[1]) <= 1


@remembered
def _median_and_ninth_decile(file: Table, name: str, rules: LabelRules) -> Floats:
    """Return the median and the ninth decile of a column's sampled numbers that are not 0, whatever their signs."""
    values = _sampled_numbers(file, name, rules)
    return np.asarray(np.quantile(np.abs(values[values != 0]), (0.5, 0.9)))


def _within(values: Floats, highest: float) -> bool:
    """Return whether at least 95% of the values lie between 0 and `highest`."""
    return bool(np.mean((values >= 0) & (values <= highest)) >= 0.95)


def _ends(values: Floats) -> tuple[float, float]:
    return float(values.min()), float(values.max())
