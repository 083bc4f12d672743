"""A validation's answers, scored fold by fold, and what a reader must know before trusting them.

A validation tests a fitted model on rows that it did not learn from. It has one or more repeats, each of some folds,
and holds the answers in batches of consecutive folds. A holdout or a test file is one repeat of one fold. The
accuracies here are shown beside the model, and the first repeat's answers go on to the full evaluation. The prevalence
of real use is a class's share in the population, if the user gave it, to which the classes are weighted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.findings import Finding, Severity
from engine.base.text import Plural, Text
from engine.evaluation.counts.fitting import RepeatedAccuracy
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.intervals import wilson
from engine.evaluation.uncertainty.refitted import REFIT_EFFECT
from engine.models.costs import AnswerCosts
from engine.models.interface import Tested
from engine.models.prevalence import Prevalence
from engine.models.validation import FoldBatch, Validation


@dataclass(frozen=True)
class FoldScore:
    """How many cases were answered rightly, of those tested."""

    right: int
    tested: int

    @property
    def accuracy(self) -> float:
        return self.right / self.tested


@dataclass(frozen=True)
class AccuracySummary:
    """How the accuracy varies over folds or repeats."""

    mean: float
    deviation: float  # the sample standard deviation
    lowest: float
    highest: float

    @classmethod
    def of(cls, values: Floats) -> "AccuracySummary | None":
        """Summarise some accuracies, or return None if there are fewer than two."""
        if len(values) < 2:
            return None
        return cls(float(values.mean()), float(values.std(ddof=1)), float(values.min()), float(values.max()))


@dataclass(frozen=True, eq=False)
class ValidationResult(Generic[Tested]):
    """The scores of every fold, and the answers of the first repeat by piece.

    A piece is a row or, where the row has a count, those of its cases that one fold tests.
    """

    validation: Validation[Tested]
    right: Ints  # repeat × fold, in cases
    tested: Ints  # repeat × fold, in cases
    trained: Ints  # repeat × fold, in cases
    cost: Floats  # by repeat, the mean of a tested case; 0 without costs
    predicted_by_batch: tuple[Ints, ...]  # of the first repeat
    real_accuracy: Floats  # by repeat, at the prevalence of real use if there is one
    weights: Floats | None  # by class, which give the tested cases that prevalence. The cost is at it too.

    @classmethod
    def of(
        cls, validation: Validation[Tested], costs: AnswerCosts | None, prevalence: Prevalence | None = None
    ) -> "ValidationResult[Tested]":
        """Add up, batch by batch, each fold's cases and right answers, and each repeat's weighted cost and accuracy."""
        weights = prevalence.weights(_tested_by_class(validation)) if prevalence else None
        last = validation.batches[-1]
        right, tested, trained = np.zeros((3, last.repeat + 1, int(last.fold[-1]) + 1), np.int64)
        cost, real_right = np.zeros((2, len(right)))
        first_repeat = []
        for batch in validation.batches:
            predicted = batch.answers.predicted
            cases = batch.cases
            np.add.at(tested[batch.repeat], batch.fold, cases)
            is_right = predicted == validation.data.truth[batch.rows]
            np.add.at(right[batch.repeat], batch.fold, cases * is_right)
            weighted = cases * case_weights(validation, batch, weights)
            real_right[batch.repeat] += (weighted * is_right).sum()
            trained[batch.repeat, batch.fold] = batch.trained
            if costs is not None:
                cost[batch.repeat] += (weighted * validation.losses(batch, predicted, costs)).sum()
            if batch.repeat == 0:
                first_repeat.append(predicted)
        totals = tested.sum(axis=1)
        return cls(validation, right, tested, trained, cost / totals, tuple(first_repeat), real_right / totals, weights)

    @property
    def score(self) -> FoldScore:
        """The score of the first repeat alone, so that no row counts twice."""
        return FoldScore(int(self.right[0].sum()), int(self.tested[0].sum()))

    @property
    def over_folds(self) -> AccuracySummary | None:
        return AccuracySummary.of(self.right[0] / self.tested[0])

    @property
    def over_repeats(self) -> AccuracySummary | None:
        return AccuracySummary.of(self.right.sum(axis=1) / self.tested.sum(axis=1))

    @property
    def accuracy_interval(self) -> Interval:
        """The 95% interval of the mean accuracy over the repeats.

        Repeats test the same cases again, so they do not narrow it. A subject, or a group of copies, counts once.
        """
        validation = self.validation
        independent_cases = self.score.tested / validation.separation.design.mean_cluster_size
        # This is the effective sample size. Refitting in each fold adds variance, which REFIT_EFFECT allows for.
        effective_cases = independent_cases if validation.tests_the_final_model else independent_cases / REFIT_EFFECT
        return wilson(effective_cases * float(self.right.sum() / self.tested.sum()), effective_cases)

    @property
    def repeated(self) -> RepeatedAccuracy | None:
        """The mean accuracy with its interval, or None for one repeat or at another prevalence than the sample's."""
        spread = self.over_repeats if self.weights is None else None
        return RepeatedAccuracy(len(self.right), spread.mean, *self.accuracy_interval) if spread else None

    @cached_property
    def shown(self) -> Ints:
        """The pieces that were tested or, to be listed as left out, have no class."""
        return np.flatnonzero((self.fold >= 0) | (self.validation.data.truth[self.rows] < 0))

    @property
    def rows(self) -> Ints:
        """Each piece's row of the tested table. A row that was not tested is one piece."""
        return self._pieces[0]

    @property
    def extra_pieces(self) -> int:
        """How many more pieces there are than rows."""
        return len(self.rows) - len(self.validation.data.truth)

    @property
    def predicted(self) -> Ints:
        """Each piece's answer, or -1 if it was not tested."""
        return self.by_piece(self.predicted_by_batch, -1)

    @cached_property
    def fold(self) -> Ints:
        """Each piece's fold, or -1 if it was not tested."""
        return self.by_piece([batch.fold for batch in self.validation.first_repeat], -1)

    def probabilities(self) -> Floats | None:
        """Return an array of piece × class, or None if the model gives none. A class new in the test file gets 0."""
        by_batch = []
        for batch in self.validation.first_repeat:
            if (known := batch.answers.probabilities()) is None:
                return None
            new_classes = len(self.validation.data.classes) - known.shape[1]
            by_batch.append(np.pad(known, ((0, 0), (0, new_classes))))
        return self.by_piece(by_batch, np.nan)

    def by_piece(self, by_batch: Sequence[np.ndarray], untested: float) -> np.ndarray:
        """Put the values of the first repeat's batches in the order of the pieces, and fill in the untested ones."""
        values = np.concatenate(by_batch)
        rest = np.full((len(self.rows) - len(values), *values.shape[1:]), untested, values.dtype)
        return np.concatenate([values, rest]).take(self._pieces[1], axis=0)

    @cached_property
    def _pieces(self) -> tuple[Ints, Ints]:
        """The pieces in the order of the table's rows: each one's row, and its place before that sorting.

        Before it, the tested pieces come as the batches have them, and then the untested rows. If rows 2 and 0 were
        tested, in that order, and row 1 was not, this is ([0, 1, 2], [1, 2, 0]).
        """
        tested = np.concatenate([batch.rows for batch in self.validation.first_repeat])
        untested = np.flatnonzero(np.bincount(tested, minlength=len(self.validation.data.truth)) == 0)
        rows = np.concatenate([tested, untested])
        order = np.argsort(rows, kind="stable")
        return rows[order], order


def case_weights(validation: Validation[Tested], batch: FoldBatch[Tested], weights: Floats | None) -> Floats | float:
    """Return how many cases in real use each of a batch's cases stands for, given the weight of each class."""
    return 1.0 if weights is None else weights[validation.data.truth[batch.rows]]


def _tested_by_class(validation: Validation[Tested]) -> Floats:
    data = validation.data
    sizes = np.zeros(len(data.classes))
    for batch in validation.first_repeat:
        np.add.at(sizes, data.truth[batch.rows], batch.cases)
    return sizes


def validation_findings(validation: Validation[Tested]) -> Iterator[Finding]:
    """Yield the limits of a way to validate, which hold for any model."""
    method = validation.plan.method
    if method == "loo":
        text = Text(
            "Leave-one-out gives no ROC curve. Taking a row out makes its own class rarer in training, which "
            "pushes its score the wrong way: even pure noise would get an AUC far below 0.5."
        )
        yield Finding("no_roc_for_leave_one_out", Severity.NOTE, text)
    if method == "test" and len(validation.data.left_out):
        yield validation.data.left_out.finding()
    if method == "cv":
        yield from _rare_classes(validation)


def _rare_classes(validation: Validation[Tested]) -> Iterator[Finding]:
    """Yield a note on the classes that have fewer cases than there are folds."""
    data = validation.data
    folds = validation.plan.folds
    sizes = np.bincount(data.truth[data.rows], data.counts).tolist()
    if rare := [name for name, size in zip(data.classes, sizes, strict=True) if size < folds]:
        text = Plural(
            "{names:q} has fewer rows than there are folds ({folds}), so some folds test none of it and "
            "single folds vary widely. Every row is still tested once.",
            "{names:q} have fewer rows than there are folds ({folds}), so some folds test none of them and "
            "single folds vary widely. Every row is still tested once.",
            len(rare),
            names=rare,
            folds=folds,
        )
        yield Finding("class_rarer_than_folds", Severity.NOTE, text)
