"""Cross-validation of two combined tests whose cut-offs were tuned on the rows being judged.

Each tuned test meets its goal again without each fold, and the two tests' answers on that fold are then combined. That
needs each row's two answers, so it passes over the rows, which the cross-validation of one score does not.

The result estimates how the combination would do on new cases. Its two tests are its *parents*, and a *goal* is the
rule that chose a parent's cut-off. Answers are 0 for positive and 1 for negative. The combination gives the `settling`
answer if either test does: 0 for tests in parallel, and 1 in series. A *piece* is the part of a row that falls in one
fold, which is the whole row unless it stands for several cases.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.base.array_types import Ints
from engine.base.progress import Checkpoint
from engine.base.remembered import remembered
from engine.base.text import Text
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.counts.rows import Rows
from engine.evaluation.decision_rule import step_for_part
from engine.evaluation.folds import assign_folds
from engine.evaluation.model_result import ModelResult
from engine.settings import Goal
from engine.settings.learning import ValidationPlan

_PLAN = ValidationPlan()  # ten stratified folds


@remembered
def cross_validated_matrix(
    combined: ModelResult, /, *, goals: Sequence[Goal | None], checkpoint: Checkpoint
) -> ConfusionMatrix | None:
    """Return the matrix of the held-out answers, given the goal that tuned each parent, or None for one not tuned.

    There is none with too few cases for the folds. Nor is there where one test alone answered some of the rows, since
    under another cut-off those might need the answer that they lack.
    """
    rows = combined.sample.rows
    derivation = combined.model.derivation
    assert rows and derivation
    design = rows.design
    places = [_places_in(parent, combined) for parent in combined.parents]
    fewest = min(*combined.matrix.true_totals[:2], design.subject_total or design.total)
    if fewest < _PLAN.folds or any((parent_places < 0).any() for parent_places in places):
        return None
    (pieces,) = assign_folds(rows.truth, _PLAN, design)  # a row with a count is divided into one piece a fold
    tested = Rows(rows.truth[pieces.rows], replace(design.take(pieces.rows), counts=pieces.counts))
    is_settled = np.zeros(len(pieces.rows), np.bool_)
    for parent, parent_places, goal in zip(combined.parents, places, goals, strict=True):
        of_pieces = parent_places[pieces.rows]
        if goal:
            answers = _held_out_answers(parent, of_pieces, goal, tested, pieces.fold, checkpoint)
        else:
            answers = parent.decided()[of_pieces]
        is_settled |= answers == derivation.settling
    decided = np.where(is_settled, derivation.settling, 1 - derivation.settling)
    counts = tested.confusion(decided, len(combined.matrix.names))
    return replace(combined.matrix, counts=counts, rows=tested, decided=lambda: decided)


def _places_in(parent: ModelResult, combined: ModelResult) -> Ints:
    """Return the place of each of the combination's rows among a parent's, or -1 where the parent lacks it."""
    parent_cases = parent.sample.cases
    assert parent_cases and combined.sample.cases
    places = np.full(len(parent_cases.table), -1)
    places[parent_cases.left_out.used()] = np.arange(len(parent_cases))
    return places[combined.sample.cases.left_out.used()]


def _held_out_answers(
    parent: ModelResult, places: Ints, goal: Goal, tested: Rows, folds: Ints, checkpoint: Checkpoint
) -> Ints:
    """Return a score's answer for each piece, 0 for flagged and else 1, by the cut-off that the other folds chose."""
    ranking = parent.model.ranking
    assert ranking
    score = ranking.score[places]
    sign = ranking.sweep.sign
    answers = np.ones(len(places), np.int64)
    for fold in range(_PLAN.folds):
        checkpoint(Text("Counting"), fold / _PLAN.folds)
        training = np.flatnonzero(folds != fold)
        sweep = tested.take(training).sweep(score[training], ranking.positive, lower_is_positive=sign < 0)
        step = step_for_part(goal, parent.binary_costs, ranking.sweep, sweep) if sweep.has_both_classes else None
        if (cutoff := sweep.cutoff(step or 0)) is not None:
            answers[(folds == fold) & (sign * score >= sign * cutoff)] = 0
    return answers
