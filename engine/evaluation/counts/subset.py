"""A model's counts among some of the rows, such as a group's."""

from dataclasses import replace

import numpy as np

from engine.base.array_types import Ints
from engine.data.classes import Classes
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.model_counts import count_scores
from engine.evaluation.counts.rows import Rows

_MANY_CLASSES = 50


def count_subset(
    whole: OneVsRest, classes: Classes, decided: Ints, places: Ints, *, by_class: bool = False
) -> OneVsRest:
    """Count the rows at some places, given the answers to all the rows.

    Each class's own score is counted only with `by_class`.
    """
    matrix = whole.matrix
    assert matrix.rows and whole.model and whole.model.predictions
    rows = matrix.rows.take(places)
    answers = decided[places]
    predictions = whole.model.predictions
    predictions = replace(predictions, columns=predictions.columns.but(is_probability=whole.model.gives_probabilities))
    score = None if predictions.score is None else predictions.score[places]
    class_scores = {place: of_class[places] for place, of_class in predictions.class_scores.items() if by_class}
    model = count_scores(rows, classes, replace(predictions, predicted=answers, score=score, class_scores=class_scores))
    if len(matrix.names) > _MANY_CLASSES:
        return replace(_among_classes_met(whole, rows, answers), model=model)
    counts = rows.confusion(answers, len(matrix.names))
    subset = replace(
        matrix, counts=counts, rows=rows, decided=lambda: answers, possible_costs=None, cut=None, delivered=None
    )
    return OneVsRest(subset, whole.positive, model)


def _among_classes_met(whole: OneVsRest, rows: Rows, answers: Ints) -> OneVsRest:
    """Count some rows in a matrix of only the classes that they meet, since it grows with the square of the classes."""
    matrix = whole.matrix
    met = np.unique(np.concatenate([rows.truth, answers, [whole.positive or 0]]))
    cells = np.ix_(met, met)
    names = tuple(matrix.names[place] for place in met)
    recoded_rows = replace(rows, truth=np.searchsorted(met, rows.truth))
    recoded_answers = np.searchsorted(met, answers)
    positive = None if whole.positive is None else int(np.searchsorted(met, whole.positive))
    subset = ConfusionMatrix(
        names,
        recoded_rows.confusion(recoded_answers, len(names)),
        matrix.costs[cells],
        recoded_rows,
        lambda: recoded_answers,
        possible_costs=matrix.typical_costs[np.unique(rows.truth)],
        shares=None if matrix.shares is None else matrix.shares[cells],
        two_way=matrix.two_way and names[:2] == matrix.names[:2],
        weights=matrix.weights and replace(matrix.weights, place=positive or 0),
        has_typed_costs=matrix.has_typed_costs,
    )
    return OneVsRest(subset, positive)
