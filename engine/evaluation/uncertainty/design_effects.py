"""Design effects: how many times greater a statistic's variance is than if every case were independent.

The counts divided by it go through the usual methods (Rao and Scott's correction). Each is None with fewer than
two subjects to tell it from. With one case a subject it is 1, and with copies it is about their number.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from engine.base.array_types import Floats
from engine.base.text import Text
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.counts.rows import Rows
from engine.evaluation.statistic import Proportion, RatioOfProportions
from engine.evaluation.uncertainty.cost_intervals import cost_moments
from engine.evaluation.uncertainty.subject_sums import (
    TALLIES,
    by_subject,
    class_sizes,
    crowding,
    squared_cost_sums,
    squared_sums,
    tally_products,
)

_FEWEST = 1.5  # subjects. Two of unequal sizes are worth less than 2.
_MOST_CLASSES_DIFFERENTIATED = 200
_RIGHT_OF_F_SCORE = Proportion(lambda t: (t.tp, t.tp + t.fn + t.fp), lambda _: Text("there are no rows"))
_UNIT = dict(zip(TALLIES, np.eye(len(TALLIES)), strict=True))
# Put through a proportion's counts, these give the weights with which it adds up the tallies.
WEIGHTS = SimpleNamespace(**_UNIT, cases=1 - _UNIT["right"])
Kind = tuple[Floats, float, float]  # of cases: the weights that count them, their number, and the influence of each


def t_allowance(subjects: float, cases: float) -> float | None:
    """Korn and Graubard's, for a variance that was told from few subjects where the method expects many cases."""
    from scipy.special import stdtrit

    if subjects > cases - 1e-6:
        return 1.0
    return None if subjects < _FEWEST else float(stdtrit(subjects - 1, 0.975) / stdtrit(cases - 1, 0.975)) ** 2


def allowance(subjects: float, cases: float) -> float | None:
    """That, and the degree of freedom that the subjects' mean takes."""
    widening = t_allowance(subjects, cases)
    return widening if widening is None or widening == 1 else widening * (1 - 1 / cases) / (1 - 1 / subjects)


def rarest_allowance(rows: Rows) -> float | None:
    """For a statistic that is as unsure as its rarest class. With many classes, each bears on it but little."""
    cases, subjects = class_sizes(rows)
    if np.count_nonzero(cases) > 2:
        return allowance(rows.cases / crowding(rows), rows.cases)
    rarest = int(np.argmin(np.where(cases > 0, subjects, np.inf)))
    return allowance(float(subjects[rarest]), float(cases[rarest]))


def design_effect(
    clustered: float, independent: float, largest: float, crowded: float, extra: float | None
) -> float | None:
    """From the squared influences, summed by subject and by case.

    A few mistakes cannot show whether mistakes come in runs, so one case with the `largest` influence is added,
    as if its subject's `crowded` cases were all alike.
    """
    one = largest**2 or 1.0
    return extra and extra * max(1.0, (clustered + one * crowded) / (independent + one))


def subjects_among(t: OneVsRest, weights: Floats, cases: float) -> float:
    """The number of equally large subjects that some cases are worth."""
    return float(cases**2 / (weights @ tally_products(t) @ weights)) if cases else 0.0


def of_proportion(share: Proportion, t: OneVsRest) -> float | None:
    whole, of_whole = share.counts(t)[1], share.counts(WEIGHTS)[1]
    return _of_kinds(t, _kinds(share, t, 1), allowance(subjects_among(t, of_whole, whole), whole))


def of_ratio(ratio: RatioOfProportions, t: OneVsRest) -> float | None:
    """Of its logarithm."""
    top, bottom = ratio.top, ratio.bottom
    kinds = [*_kinds(top, t, 1 / top.counts(t)[0]), *_kinds(bottom, t, -1 / bottom.counts(t)[0])]
    sizes = [(subjects_among(t, s.counts(WEIGHTS)[1], s.counts(t)[1]), s.counts(t)[1]) for s in (top, bottom)]
    return _of_kinds(t, kinds, allowance(*min(sizes)))


def of_f_score(t: OneVsRest) -> float | None:
    """It rises with the share of true positives among them, the misses and the false alarms."""
    return of_proportion(_RIGHT_OF_F_SCORE, t)


def of_margins(measure: Callable[[Margins], Floats], matrix: ConfusionMatrix) -> float | None:
    """A cell's influence is the measure's slope in it."""
    rows, margins, classes = matrix.source, matrix.margins, len(matrix.names)
    assert rows
    if classes > _MOST_CLASSES_DIFFERENTIATED:
        return design_effect(0, 0, 1, crowding(rows), rarest_allowance(rows))
    own = np.concatenate([margins.right, margins.true, margins.predicted])
    steps = 1e-4 * np.maximum(own, 1)
    above, below = (
        measure(replace(margins, right=right, true=true, predicted=predicted))
        for right, true, predicted in (np.split(own + sign * np.diag(steps), 3, axis=1) for sign in (1, -1))
    )
    by_right, by_true, by_predicted = np.split(np.nan_to_num((above - below) / (2 * steps)), 3)
    influences = np.diag(by_right) + by_true[:, None] + by_predicted
    sums = squared_sums(matrix, influences), float((matrix.counts * influences**2).sum())
    largest = float(np.abs(influences[margins.occurs][:, margins.occurs | (margins.predicted > 0)]).max())
    return design_effect(*sums, largest, crowding(rows), rarest_allowance(rows))


def of_cost(matrix: ConfusionMatrix) -> float | None:
    rows, mean = matrix.source, matrix.total_cost / matrix.cases
    assert rows
    if matrix.shares is None:
        independent = float((matrix.counts * (matrix.costs - mean) ** 2).sum())
    else:
        independent = max(0.0, matrix.cases * float(cost_moments(matrix)[1] - mean**2))
    largest = float(np.abs(matrix.possible - mean).max())
    return design_effect(squared_cost_sums(matrix), independent, largest, crowding(rows), rarest_allowance(rows))


def of_mean(rows: Rows, values: Floats, largest: float) -> float | None:
    """Of a value that each of a row's cases has."""
    centred, crowded = values - rows.weighted(values).sum() / rows.cases, crowding(rows)
    sums = float((by_subject(rows, centred) ** 2).sum()), float(rows.weighted(centred**2).sum())
    return design_effect(*sums, largest, crowded, allowance(rows.cases / crowded, rows.cases))


def of_discordance(rows: Rows, differences: Floats) -> float:
    """Of McNemar's test, whose variance is taken where neither model is the better."""
    discordant = float(rows.weighted(np.abs(differences)).sum())
    return max(1.0, float((by_subject(rows, differences) ** 2).sum()) / discordant) if discordant else 1.0


def of_contrast(share: Proportion, own: Floats, everyone: Floats) -> float | None:
    """Of a group's proportion less that of all the other cases, from each one's tallies by subjects."""
    of_part, of_whole = share.counts(WEIGHTS)
    sides = [(of_part @ tallies, of_whole @ tallies) for tallies in (own, everyone - own)]
    influences, independent, worst, sizes = 0.0, 0.0, [], []
    for sign, (parts, wholes) in zip((1, -1), sides, strict=True):
        whole, squares = float(wholes.sum()), float((wholes**2).sum())
        rate = float(parts.sum()) / whole
        influences += sign * (parts - rate * wholes) / whole
        independent += rate * (1 - rate) / whole
        worst.append((max(rate, 1 - rate) / whole, squares / whole))
        sizes.append((whole**2 / squares, whole))
    return design_effect(float(np.sum(np.square(influences))), independent, *max(worst), allowance(*min(sizes)))


def _kinds(share: Proportion, t: OneVsRest, scale: float) -> list[Kind]:
    (part, whole), (of_part, of_whole) = share.counts(t), share.counts(WEIGHTS)
    return [(of_part, part, scale * (1 - part / whole)), (of_whole - of_part, whole - part, -scale * part / whole)]


def _of_kinds(t: OneVsRest, kinds: Sequence[Kind], extra: float | None) -> float | None:
    weights, cases, influences = map(np.array, zip(*kinds, strict=True))
    sums, members, products = influences @ weights, weights.sum(axis=0), tally_products(t)
    crowded = float(members @ products @ members / cases.sum())
    largest = float(np.abs(influences).max())
    return design_effect(float(sums @ products @ sums), float(cases @ influences**2), largest, crowded, extra)
