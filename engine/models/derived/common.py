"""What the kinds of derived model share. A derived model is made from other judged models, its parents.

Examples are two tests combined in series, and a score that was recalibrated. To be judged is to be evaluated against
the true classes. `Cases` are the table's rows that are used for that, and `Rows` their true classes and weights.
"""

from typing import NamedTuple

import numpy as np

from engine.data.cases import Cases
from engine.data.unverified import Unverified, lacks_some_truth, unverified_among
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.rows import Rows
from engine.models.interface import UNDECIDED, Model


class Derived(NamedTuple):
    """A derived model's counts at the sample's own share of positives, with the rows that they were counted on."""

    counts: ModelCounts
    cases: Cases
    rows: Rows


def answered_without_truth(model: Model, cases: Cases) -> Unverified | None:
    """Return what a model of two classes says of the rows that have no true class, or None if it says nothing.

    Those "unverified" rows serve to correct for verification bias. A model with a score gives its scores for the
    positive class (class 0), and any other its answers. Rows for which it has none are dropped.
    """
    if not lacks_some_truth(cases):
        return None
    answers = model.predict(cases.table)
    predicted = np.full(len(cases.table), UNDECIDED)
    predicted[answers.rows] = answers.predicted
    score = None
    if (scores := answers.scores(0)) is not None:
        score = np.full(len(cases.table), np.nan)
        score[answers.rows] = scores
    unverified = unverified_among(cases, predicted, score)
    if unverified is None:
        return None
    if unverified.score is None:
        usable = unverified.among(predicted[unverified.rows] != UNDECIDED)
    else:
        scores_only = Unverified(unverified.rows, unverified.design, None, unverified.score)
        usable = scores_only.among(~np.isnan(unverified.score))
    return usable if usable.design.total else None
