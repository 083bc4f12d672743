"""A model's counts among some of the rows, such as a group's."""

from dataclasses import replace

import numpy as np

from engine.base.array_types import Ints
from engine.data.classes import Classes
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.model_counts import count_scores

_MANY_CLASSES = 50


def count_subset(whole: OneVsRest, classes: Classes, decided: Ints, places: Ints, by_class: bool = False) -> OneVsRest:
    """`decided` answers all the rows. Each class's own score is counted only when asked for `by_class`."""
    matrix, positive = whole.matrix, whole.positive
    assert matrix.source and whole.model and whole.model.predictions
    rows, answers, own = matrix.source.take(places), decided[places], whole.model.predictions
    score = None if own.score is None else own.score[places]
    class_scores = {place: of_class[places] for place, of_class in own.class_scores.items() if by_class}
    model = count_scores(rows, classes, replace(own, predicted=answers, score=score, class_scores=class_scores))
    names, costs, shares, possible = matrix.names, matrix.costs, matrix.shares, None
    if len(names) > _MANY_CLASSES:
        # A matrix grows with the square of the classes, so it holds only those that these rows meet.
        met = np.unique(np.concatenate([rows.truth, answers, [positive or 0]]))
        names, possible = tuple(names[p] for p in met), matrix.typical_costs[np.unique(rows.truth)]
        costs, shares = costs[np.ix_(met, met)], None if shares is None else shares[np.ix_(met, met)]
        rows, answers = replace(rows, truth=np.searchsorted(met, rows.truth)), np.searchsorted(met, answers)
        positive = None if positive is None else int(np.searchsorted(met, positive))
    counts = rows.confusion(answers, len(names))
    two_way = matrix.two_way and names[:2] == matrix.names[:2]
    subset = ConfusionMatrix(names, counts, costs, rows, lambda: answers, possible, shares, two_way=two_way)
    return OneVsRest(subset, positive, model)
