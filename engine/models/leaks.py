"""Columns that were most likely filled in once the true class was known, and so make any model look splendid.

Two signs of such target leakage are sought. One is a runs test: with the cases sorted by the column, the class
switches between neighbours far less often than by chance. The other is a column that is filled in for one class
alone. The thresholds below are heuristics.

A model that is offered such a column gets an alarm. Each column comes as `codes`: 0 for a missing value, and from 1 the
category or the number's rank. `numbers` gives the number of each code, or is None for categories.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.base.remembered import remembered
from engine.models.copies import find_copies
from engine.models.labelled_rows import AttributeCodes, LabelledRows

_MOST_CASES = 30_000  # a larger table is sampled, for speed
# A leak has at most this share of the switches that chance gives. That is about 1% of the cases in the wrong class.
_SWITCHES_LEFT = 0.04
_FEWEST_SWITCHES = 25  # the runs test needs chance to give this many, which takes 50 cases of two equal classes
_STRAYS = 0.03  # other classes may have the column filled in this many times as often as the one class
_LEAST_FILLED = 0.1  # the share of that one class that must have the column filled in
_LEAST_NOT_ZERO = 0.5  # the same, where zeros are taken as blanks
_LEAST_NOT_ZERO_ALONE = 0.25  # the same again, where every other class has only zeros
_FEWEST_AMOUNTS = 10  # different numbers, for a zero to be a blank and not one of a few codes
_LEAST_SURPRISE = 14  # -ln of the chance, about one in a million


@dataclass(frozen=True)
class Leak:
    """A column that gives away the true class, or is filled in for one class alone."""

    column: str
    filled_for: str | None = None  # that class


@remembered
def find_leaks(data: LabelledRows) -> tuple[Leak, ...]:
    """Return the attributes that leak, in the order of the columns."""
    rows = _independent_cases(data)
    truth = data.truth[rows].astype(np.int64)
    leaks = []
    for whole_column in data.attribute_codes():
        attribute = whole_column._replace(codes=whole_column.codes[rows])
        if (only_class := _filled_for(attribute, truth)) is not None:
            leaks.append(Leak(attribute.name, data.classes[only_class]))
        elif _gives_away(attribute, truth):
            leaks.append(Leak(attribute.name))
    return tuple(leaks)


def _independent_cases(data: LabelledRows) -> Ints:
    """Return the table row of each of up to _MOST_CASES cases, in random order, so that the file's order is no sign.

    A subject or a group of copies gives only its first row of each class. Otherwise cases are drawn without
    replacement, so a row that counts several cases may come several times.
    """
    random = np.random.default_rng(0)
    design = data.design.take(data.rows)
    copies = find_copies(data)
    units = copies.groups if copies else design.given_subjects
    if units is not None:
        _, firsts = np.unique(units.astype(np.int64) * len(data.classes) + data.truth[data.rows], return_index=True)
        return data.rows.take(random.permutation(firsts)[:_MOST_CASES])
    cases = random.choice(design.total, min(design.total, _MOST_CASES), replace=False)
    places = cases if design.counts is None else np.searchsorted(np.cumsum(design.counts), cases, "right")
    return np.asarray(data.rows[places])


def _gives_away(attribute: AttributeCodes, truth: Ints) -> bool:
    """Tell whether the class hardly ever switches from one case to the next, once they are sorted by the column.

    Categories have no order, so only neighbours of the same category count. A number may switch once a class.

    By chance, two neighbours differ with probability 1 - Σ share², over the classes. The switches that a perfect number
    would still need, one fewer than the classes, are taken off both counts. There is no verdict if chance gives too few
    switches, or if the pairs of neighbours are fewer than half the cases, as in a column of ids.
    """
    order = np.argsort(attribute.codes, kind="stable")
    switches = np.diff(truth[order]) != 0
    shares = np.bincount(truth) / len(truth)
    unavoidable = int(np.count_nonzero(shares)) - 1
    if attribute.numbers is None:
        switches = switches[np.diff(attribute.codes[order]) == 0]
        unavoidable = 0
    by_chance = len(switches) * (1 - float(np.sum(shares**2)))
    if by_chance < _FEWEST_SWITCHES or 2 * len(switches) < len(truth):
        return False
    return bool(np.count_nonzero(switches) - unavoidable <= _SWITCHES_LEFT * (by_chance - unavoidable))


def _filled_for(attribute: AttributeCodes, truth: Ints) -> int | None:
    """Return the class for which alone a column is filled in, if any. In a column of amounts, 0 is as good as empty."""
    only = _only_class(attribute.codes > 0, truth, _LEAST_FILLED)
    if only is not None or attribute.numbers is None or len(attribute.numbers) <= _FEWEST_AMOUNTS:
        return only
    is_filled = np.nan_to_num(attribute.numbers[attribute.codes]) != 0
    is_of_one_class = len(np.unique(truth[is_filled])) == 1
    return _only_class(is_filled, truth, _LEAST_NOT_ZERO_ALONE if is_of_one_class else _LEAST_NOT_ZERO)


def _only_class(is_filled: Flags, truth: Ints, least_share: float) -> int | None:
    """Return the class that has next to all the filled cells, if they are a fair share of it and no matter of luck.

    The candidate is the class with the greatest share of its cells filled, which must reach `least_share`. Strays are
    the filled cells of the other classes. They may be at most _STRAYS of the candidate's filled cells, and at most
    _STRAYS of what the other classes would have at its rate. Each stray cancels one filled cell in the test of luck.
    """
    sizes = np.bincount(truth)
    filled = np.bincount(truth[is_filled], minlength=len(sizes))
    candidate = int(np.argmax(filled / np.maximum(sizes, 1)))
    other_cases = len(truth) - sizes[candidate]
    if not (filled[candidate] and other_cases):
        return None
    share = filled[candidate] / sizes[candidate]
    strays = filled.sum() - filled[candidate]
    if share < least_share or strays > _STRAYS * min(share * other_cases, filled[candidate]):
        return None
    # The chance that so many cells, filled at random, would all fall in this class.
    drawn = np.arange(filled[candidate] - strays)
    surprise = -np.log((sizes[candidate] - drawn) / (len(truth) - drawn)).sum()
    return candidate if surprise >= _LEAST_SURPRISE else None
