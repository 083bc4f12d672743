"""What the kinds of derived model share. A derived model is made from other judged models, its parents."""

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
    """Return what a model of two classes says of the rows that have no true class, or None if it says nothing."""
    if not lacks_some_truth(cases):
        return None
    answers = model.predict(cases.table)
    predicted = np.full(len(cases.table), UNDECIDED)
    predicted[answers.rows] = answers.predicted
    score = None
    if (scores := answers.scores(0)) is not None:
        score = np.full(len(cases.table), np.nan)
        score[answers.rows] = scores
    found = unverified_among(cases, predicted, score)
    if found is None:
        return None
    if found.score is None:
        found = found.among(predicted[found.rows] != UNDECIDED)
    else:
        found = Unverified(found.rows, found.design, None, found.score).among(~np.isnan(found.score))
    return found if found.design.total else None
