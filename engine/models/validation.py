"""Testing any learner on rows that it did not learn from: by folds, on a test file or, as a last resort, on its own.

A plan's method is "cv" (k-fold cross-validation), "loo" (leave-one-out), "holdout", "test" or "training". A piece is
a row or, where a row stands for several cases, those of them that one fold tests.

A learner fits a model to a sample (some of the rows) and answers for other rows, in a type of its own, `Tested`. The
`Separation` says which rows may be tested, and which are copies that must share a fold. A repeat is one whole
cross-validation. For speed, a learner is given several folds at a time, and they make one batch. A `checkpoint` reports
progress and lets the user cancel.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Plural, Text
from engine.data.preparing.wording import describe
from engine.evaluation.folds import FoldAssignment, assign_folds
from engine.models.costs import AnswerCosts
from engine.models.interface import Learner, Tested
from engine.models.labelled_rows import LabelledRows, Sample
from engine.models.separation import Separation, separate
from engine.settings.learning import ValidationPlan

SECONDS_WORTH_SAYING = 5  # a shorter time left is not shown
_ROWS_AT_ONCE = 60_000  # a learner is given small samples together, up to this many rows in all
_SECONDS_TO_TIME = 0.2  # how long folds are run to estimate the time of them all
_OF_THE_FINAL_MODEL = ("training", "test")  # the methods that test the model of all the rows, and fit no folds


@dataclass(frozen=True, eq=False)
class FoldBatch(Generic[Tested]):
    """Some consecutive folds of one repeat, with their models' answers. Each array has one value a tested row."""

    answers: Tested
    rows: Ints
    counts: Ints | None  # the cases tested
    fold: Ints
    trained: Ints  # the cases that the row's model was fitted to
    repeat: int = 0

    @property
    def cases(self) -> Ints:
        return np.ones(len(self.rows), np.int64) if self.counts is None else self.counts

    def samples(self, data: LabelledRows) -> list[Sample]:
        """Return the cases that each of its folds left to learn from."""
        samples = []
        for fold in np.unique(self.fold):
            is_in_fold = self.fold == fold
            cases_left = data.design.take(data.rows).weighted(np.ones(len(data.rows), np.int64))
            cases_left[np.searchsorted(data.rows, self.rows[is_in_fold])] -= self.cases[is_in_fold]
            samples.append(
                Sample(data.rows[cases_left > 0], None if data.counts is None else cases_left[cases_left > 0])
            )
        return samples


@dataclass(frozen=True, eq=False)
class Validation(Generic[Tested]):
    """Every answer that was given to a tested row."""

    plan: ValidationPlan
    separation: Separation
    batches: tuple[FoldBatch[Tested], ...]

    @property
    def data(self) -> LabelledRows:
        """The rows of the table that the tested rows are in."""
        return self.separation.tested

    @property
    def tests_the_final_model(self) -> bool:
        """Whether the answers are those of the model of all the rows, and not of models fitted to a part."""
        return self.plan.method in _OF_THE_FINAL_MODEL

    @property
    def first_repeat(self) -> list[FoldBatch[Tested]]:
        return [batch for batch in self.batches if batch.repeat == 0]

    @property
    def description(self) -> Text:
        """What the model was tested on, as a phrase."""
        plan = self.plan
        match plan.method:
            case "training":
                return Text("the training rows")
            case "test" if plan.test_where:
                return Text("the rows where {conditions}", conditions=describe(plan.test_where, self.data.table))
            case "test" if self.separation.is_trained_here:
                return Text("the training rows, again in {file}", file=self.data.table.name)
            case "test":
                return Text("the test file {file}", file=self.data.table.name)
            case "holdout":
                return Text("a holdout of {share:percent} of the rows", share=plan.holdout)
            case "loo":
                return Text("leave-one-subject-out") if self.data.setup.subject else Text("leave-one-out")
            case "cv" if plan.repeats > 1:
                return Text(
                    "{folds}-fold cross-validation, first of {repeats} repeats", folds=plan.folds, repeats=plan.repeats
                )
            case "cv":
                return Text("{folds}-fold cross-validation", folds=plan.folds)

    def revised(self, revise: Callable[[FoldBatch[Tested]], Tested]) -> "Validation[Tested]":
        """Return the same folds with their models changed in a way that needs no new fit."""
        return replace(self, batches=tuple(replace(batch, answers=revise(batch)) for batch in self.batches))

    def losses(self, batch: FoldBatch[Tested], predicted: Ints, costs: AnswerCosts) -> Floats:
        """Return the cost of one case of each of a batch's rows."""
        amounts = self.data.design.take(batch.rows).given_amounts
        return costs.of_cases(self.data.truth[batch.rows], predicted, amounts)


def validate(
    learner: Learner[Tested],
    plan: ValidationPlan,
    separation: Separation,
    checkpoint: Checkpoint = unwatched,
    seconds_a_fit: float = 0,
) -> Validation[Tested]:
    """Test a learner as the plan says, on the rows that `separate` gave for that plan.

    With `seconds_a_fit`, the time left is told before any fold is done.
    """
    if plan.method not in _OF_THE_FINAL_MODEL:
        return cross_validate(learner, plan, separation, _assign(separation, plan), checkpoint, seconds_a_fit)
    tested = learner.data if plan.method == "training" else separation.tested
    only_fold = np.zeros(len(tested.rows), np.int32)
    trained = np.full(len(tested.rows), learner.data.cases)
    batch = FoldBatch(learner.test_final(tested), tested.rows, tested.counts, only_fold, trained)
    return Validation(plan, separation, (batch,))


def cross_validate(
    learner: Learner[Tested],
    plan: ValidationPlan,
    separation: Separation,
    repeats: Sequence[FoldAssignment],
    checkpoint: Checkpoint = unwatched,
    seconds_a_fit: float = 0,
) -> Validation[Tested]:
    """Test each of the given folds with a model that was fitted without it."""
    fold_count = repeats[0].fold_count
    total = fold_count * len(repeats)
    started = time.perf_counter()
    singly = _leaves_out_single_cases(plan, separation)
    batches = []
    for repeat, assignment in enumerate(repeats):
        for folds in _fold_ranges(fold_count, len(learner.data.rows)):
            done = repeat * fold_count + folds.start
            if done:
                seconds_a_fit = (time.perf_counter() - started) / done
            elif len(folds) > 1:
                seconds_a_fit = 0  # folds that are fitted together take far less than one at a time
            doing = _progress(done, total, (total - done) * seconds_a_fit)
            batch = _test_folds(learner, assignment, folds, partial(checkpoint, doing, done / total), singly=singly)
            batches.append(replace(batch, repeat=repeat))
    return Validation(plan, separation, tuple(batches))


def estimate_time(learner: Learner[Tested], plan: ValidationPlan, checkpoint: Checkpoint) -> tuple[int, float]:
    """Return how many models a plan of one repeat fits, and about how many seconds that takes, from timing a few."""
    separation = separate(learner.data, plan)
    (assignment,) = _assign(separation, plan)
    total = assignment.fold_count
    shuffled = replace(assignment, fold=np.random.RandomState(0).permutation(total)[assignment.fold])
    check_cancelled = partial(checkpoint, Text("Estimating how long leave-one-out will take"), None)
    started = time.perf_counter()
    done = 0
    for folds in _fold_ranges(total, len(learner.data.rows)):
        _test_folds(learner, shuffled, folds, check_cancelled, singly=_leaves_out_single_cases(plan, separation))
        done = folds.stop
        if time.perf_counter() - started > _SECONDS_TO_TIME:
            break
    return total, (time.perf_counter() - started) * total / done


def duration(seconds: float) -> Text:
    """Return a time in words, in the unit that suits it: up to 90 seconds, up to 90 minutes, or hours."""
    if seconds < 90:
        return Plural("{n} second", "{n} seconds", round(seconds))
    if seconds < 90 * 60:
        return Plural("{n} minute", "{n} minutes", round(seconds / 60))
    return Plural("{n} hour", "{n} hours", round(seconds / 3600))


def _progress(done: int, total: int, seconds_left: float) -> Text:
    return Joined(
        Text("Validating: fold {done} of {total}", done=done + 1, total=total),
        Text("about {time} left", time=duration(seconds_left)) if seconds_left >= SECONDS_WORTH_SAYING else None,
        between=", ",
    )


def _assign(separation: Separation, plan: ValidationPlan) -> list[FoldAssignment]:
    data = separation.tested
    return assign_folds(data.truth[data.rows], plan, separation.design)


def _leaves_out_single_cases(plan: ValidationPlan, separation: Separation) -> bool:
    """Tell whether each fold holds out one case, and not a whole subject or group of copies."""
    return plan.method == "loo" and not (separation.copies or separation.tested.design.has_subjects)


def _fold_ranges(folds: int, rows: int) -> Iterator[range]:
    """Part the folds into batches whose samples have about _ROWS_AT_ONCE rows in all, with at least one fold each."""
    step = max(1, _ROWS_AT_ONCE // rows)
    return (range(start, min(start + step, folds)) for start in range(0, folds, step))


def _test_folds(
    learner: Learner[Tested],
    assignment: FoldAssignment,
    folds: range,
    check_cancelled: Callable[[], None],
    *,
    singly: bool,
) -> FoldBatch[Tested]:
    """Fit a model without each of some folds, and gather its answers for that fold's pieces."""
    data = learner.data
    pieces_by_fold = [np.flatnonzero(assignment.fold == fold) for fold in folds]
    samples = [_sample_without(pieces, data, assignment, singly=singly) for pieces in pieces_by_fold]
    rows_by_fold = [data.rows[assignment.rows[pieces]] for pieces in pieces_by_fold]
    answers = learner.test_folds(samples, rows_by_fold, check_cancelled)
    pieces = np.concatenate(pieces_by_fold)
    counts = None if assignment.counts is None else assignment.counts[pieces]
    fold = assignment.fold[pieces]
    sizes = np.array([len(sample.rows) if sample.counts is None else sample.counts.sum() for sample in samples])
    return FoldBatch(answers, np.concatenate(rows_by_fold), counts, fold, sizes[fold - folds.start])


def _sample_without(pieces: Ints, data: LabelledRows, assignment: FoldAssignment, *, singly: bool) -> Sample:
    """Return the cases that are left to learn from when some pieces are tested.

    Without counts, the pieces are rows, which are removed. With counts, each piece's cases are taken off its row or, if
    `singly` (leave-one-out), just one case is.
    """
    if data.counts is None or assignment.counts is None:
        return Sample(np.delete(data.rows, pieces))
    # Whichever case of a row is left out, the same model is fitted, so leave-one-out does it once for them all.
    counts = data.counts.copy()
    counts[assignment.rows[pieces]] -= 1 if singly else assignment.counts[pieces]
    return Sample(data.rows[counts > 0], counts[counts > 0])
