"""A model's counts among some of the rows, such as a group's.

The breakdown by group and the search for weak spots use it to get the same metrics for a part as for the whole. A
`OneVsRest` is a confusion matrix with its positive class and the model's scores. `places` are indices of rows.
"""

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

    The part keeps the whole's costs, and the whole's reading of the score as a probability or not.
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
    """Count some rows in a smaller matrix, which saves memory where there are many classes.

    It has only the classes that are true or predicted in these rows, and the positive one, renumbered from 0 in order.
    """
    matrix = whole.matrix
    kept_classes = np.unique(np.concatenate([rows.truth, answers, [whole.positive or 0]]))
    cells = np.ix_(kept_classes, kept_classes)
    names = tuple(matrix.names[place] for place in kept_classes)
    recoded_rows = replace(rows, truth=np.searchsorted(kept_classes, rows.truth))
    recoded_answers = np.searchsorted(kept_classes, answers)
    positive = None if whole.positive is None else int(np.searchsorted(kept_classes, whole.positive))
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
