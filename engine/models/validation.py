"""Testing any learner on rows that it did not learn from: by folds, on a test file or, as a last resort, on its own."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.problems import Question
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Plural, Text
from engine.data.table import Table
from engine.evaluation.folds import FoldAssignment, assign_folds
from engine.models.costs import AnswerCosts
from engine.models.interface import Learner, Tested
from engine.models.labelled_rows import LabelledRows, Sample, read_test_rows
from engine.settings.learning import ValidationPlan

SECONDS_WORTH_SAYING = 5
_ROWS_AT_ONCE = 60_000  # a learner is given small samples together, up to this many rows in all
_SECONDS_TO_TIME = 0.2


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


@dataclass(frozen=True, eq=False)
class Validation(Generic[Tested]):
    """Every answer that was given to a tested row."""

    plan: ValidationPlan
    data: LabelledRows  # those of the table that the tested rows are in
    batches: tuple[FoldBatch[Tested], ...]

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

    def revised(self, revise: Callable[[Tested], Tested]) -> "Validation[Tested]":
        """Return the same folds with their models changed in a way that needs no new fit."""
        return replace(self, batches=tuple(replace(batch, answers=revise(batch.answers)) for batch in self.batches))

    def losses(self, batch: FoldBatch[Tested], predicted: Ints, costs: AnswerCosts) -> Floats:
        """Return the cost of one case of each of a batch's rows."""
        amounts = self.data.design.take(batch.rows).given_amounts
        return costs.of_cases(self.data.truth[batch.rows], predicted, amounts)


def validate(
    learner: Learner[Tested],
    plan: ValidationPlan,
    test: Table | None = None,
    checkpoint: Checkpoint = unwatched,
    seconds_a_fit: float = 0,
) -> Validation[Tested]:
    """Test a learner as the plan says. With `seconds_a_fit`, the time left is told before any fold is done."""
    require_test_file(plan, test)
    data = learner.data
    if plan.method not in ("training", "test"):
        return cross_validate(learner, plan, _assign(data, plan), checkpoint, seconds_a_fit)
    tested = data if test is None or plan.method == "training" else read_test_rows(test, data)
    only_fold = np.zeros(len(tested.rows), np.int32)
    trained = np.full(len(tested.rows), data.cases)
    batch = FoldBatch(learner.test_final(tested), tested.rows, tested.counts, only_fold, trained)
    return Validation(plan, tested, (batch,))


def require_test_file(plan: ValidationPlan, test: Table | None) -> None:
    if plan.method == "test" and test is None:
        raise Question(Text("Choose the test file, or another way to validate the model."), "tree")


def cross_validate(
    learner: Learner[Tested],
    plan: ValidationPlan,
    repeats: Sequence[FoldAssignment],
    checkpoint: Checkpoint = unwatched,
    seconds_a_fit: float = 0,
) -> Validation[Tested]:
    """Test each of the given folds with a model that was fitted without it."""
    fold_count = repeats[0].fold_count
    total = fold_count * len(repeats)
    started = time.perf_counter()
    batches = []
    for repeat, assignment in enumerate(repeats):
        for folds in _fold_ranges(fold_count, len(learner.data.rows)):
            if done := repeat * fold_count + folds.start:
                seconds_a_fit = (time.perf_counter() - started) / done
            elif len(folds) > 1:
                seconds_a_fit = 0  # folds that are fitted together take far less than one at a time
            doing = _progress(done, total, (total - done) * seconds_a_fit)
            batch = _test_folds(learner, plan, assignment, folds, partial(checkpoint, doing, done / total))
            batches.append(replace(batch, repeat=repeat))
    return Validation(plan, learner.data, tuple(batches))


def estimate_time(learner: Learner[Tested], plan: ValidationPlan, checkpoint: Checkpoint) -> tuple[int, float]:
    """Return how many models a plan of one repeat fits, and about how many seconds that takes, from timing a few."""
    (assignment,) = _assign(learner.data, plan)
    total = assignment.fold_count
    shuffled = replace(assignment, fold=np.random.RandomState(0).permutation(total)[assignment.fold])
    check_cancelled = partial(checkpoint, Text("Estimating how long leave-one-out will take"), None)
    started = time.perf_counter()
    done = 0
    for folds in _fold_ranges(total, len(learner.data.rows)):
        _test_folds(learner, plan, shuffled, folds, check_cancelled)
        done = folds.stop
        if time.perf_counter() - started > _SECONDS_TO_TIME:
            break
    return total, (time.perf_counter() - started) * total / done


def duration(seconds: float) -> Text:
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


def _assign(data: LabelledRows, plan: ValidationPlan) -> list[FoldAssignment]:
    return assign_folds(data.truth[data.rows], plan, data.design.take(data.rows).renumbered())


def _fold_ranges(folds: int, rows: int) -> Iterator[range]:
    step = max(1, _ROWS_AT_ONCE // rows)
    return (range(start, min(start + step, folds)) for start in range(0, folds, step))


def _test_folds(
    learner: Learner[Tested],
    plan: ValidationPlan,
    assignment: FoldAssignment,
    folds: range,
    check_cancelled: Callable[[], None],
) -> FoldBatch[Tested]:
    data = learner.data
    pieces_by_fold = [np.flatnonzero(assignment.fold == fold) for fold in folds]
    samples = [_sample_without(pieces, data, plan, assignment) for pieces in pieces_by_fold]
    rows_by_fold = [data.rows[assignment.rows[pieces]] for pieces in pieces_by_fold]
    answers = learner.test_folds(samples, rows_by_fold, check_cancelled)
    pieces = np.concatenate(pieces_by_fold)
    counts = None if assignment.counts is None else assignment.counts[pieces]
    fold = assignment.fold[pieces]
    sizes = np.array([len(sample.rows) if sample.counts is None else sample.counts.sum() for sample in samples])
    return FoldBatch(answers, np.concatenate(rows_by_fold), counts, fold, sizes[fold - folds.start])


def _sample_without(pieces: Ints, data: LabelledRows, plan: ValidationPlan, assignment: FoldAssignment) -> Sample:
    """Return the cases that are left to learn from when some pieces are tested."""
    if data.counts is None or assignment.counts is None:
        return Sample(np.delete(data.rows, pieces))
    # Whichever case of a row is left out, the same model is fitted, so leave-one-out does it once for them all.
    one_at_a_time = plan.method == "loo" and not data.design.has_subjects
    counts = data.counts.copy()
    counts[assignment.rows[pieces]] -= 1 if one_at_a_time else assignment.counts[pieces]
    return Sample(data.rows[counts > 0], counts[counts > 0])
