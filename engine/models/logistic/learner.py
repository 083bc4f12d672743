"""A logistic regression as a learner. The markers are read once, and each fold is fitted from the one design matrix.

Every logit here is that of the second class. A sample is given to the solver as the whole table, with no cases in the
rows that it lacks, which spares a copy of the matrix for each fold.

A learner is what validation asks to fit a model to each sample (a fold's training rows) and to test it. A marker is a
predictor column, and a term is what one coefficient multiplies. The design matrix `x` is stored transposed and
standardised, with one *line* for each coefficient and one column for each row of the table:

    line 0   1     1     1     the intercept
    line 1  -1.2   0     1.2   age
    line 2   0.7  -1.4   0.7   smoker = yes

Where the user picked the markers from a ranking, the others of that ranking (the substitutes) have the last lines, and
`picking` chooses again among them all in each fold. `maximise` is Newton's method. It returns the coefficients and
their covariance, or None where no finite coefficients fit best.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.calibration.pooling import expit
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.logistic_fit import cross_products, maximise
from engine.models.attributes import encode_like
from engine.models.labelled_rows import LabelledRows, Sample
from engine.models.logistic.markers import Markers
from engine.models.logistic.matrix import DesignMatrix
from engine.models.logistic.picking import Picking
from engine.models.logistic.refusals import check_collinearity, check_size, separation_problem
from engine.models.logistic.regression import EVEN_ODDS, Regression, term_values, terms_of
from engine.models.training_data import TrainingData
from engine.settings import LogisticSettings

SCORED_CLASS = 1


class FoldFit(NamedTuple):
    """One sample's coefficients, for some lines of the design matrix."""

    lines: Ints
    coefficients: Floats
    is_penalised: bool = False


@dataclass(frozen=True, eq=False)
class LogisticFolds:
    """Some folds' regressions, and the logit of each tested row. Other costs and prevalences need no new fit."""

    learner: "LogisticLearner"
    fits: tuple[FoldFit, ...]
    logits: Floats
    shift: float = 0  # added to every logit, for the prevalence of real use
    cutoff: float = EVEN_ODDS

    @property
    def predicted(self) -> Ints:
        return (expit(self.logits + self.shift) >= self.cutoff).astype(np.int8)

    def probabilities(self) -> Floats:
        logits = self.logits + self.shift
        return np.column_stack([expit(-logits), expit(logits)])

    def training_sweeps(self, samples: Sequence[Sample], positive: int) -> list[Sweep]:
        data = self.learner.data
        sign = 1 if positive == SCORED_CLASS else -1
        sweeps = []
        for sample, fit in zip(samples, self.fits, strict=True):
            # A fold may hold only some of a row's cases.
            rows = Rows(data.truth[sample.rows], replace(data.design.take(sample.rows), counts=sample.counts))
            logits = self.learner.logits(fit, sample.rows) + self.shift
            sweeps.append(rows.sweep(expit(sign * logits), positive, lower_is_positive=False))
        return sweeps


@dataclass(frozen=True, eq=False)
class LogisticLearner:
    """It holds the fit to all the rows, from which each fold's starts. Where a fit starts changes only its time."""

    data: TrainingData
    matrix: DesignMatrix  # the markers' terms, and then the substitutes'
    correlations: Floats  # of the markers' terms
    whole: FoldFit  # the fit to all the rows
    covariance: Floats  # of the whole fit's coefficients, were the cases independent
    picking: Picking | None

    @classmethod
    def of(cls, markers: Markers, settings: LogisticSettings) -> "LogisticLearner":
        """Fit all the rows, or raise a Problem that says why they give no regression."""
        data = markers.data
        check_size(data)
        terms = terms_of(data.encoded.attributes)
        matrix = DesignMatrix.of((*data.encoded.columns, *markers.substitutes), data.rows)
        x = matrix.x[: 1 + len(terms)]
        correlations = cross_products(x[1:], 1.0) / len(data.rows)
        check_collinearity(terms, correlations)
        positives, cases = cases_by_row(data, data.whole_sample)
        if (maximum := maximise(x, positives, cases)) is None:
            raise separation_problem(data)
        coefficients, covariance = maximum
        whole = FoldFit(np.arange(len(x)), coefficients)
        return cls(data, matrix, correlations, whole, covariance, Picking.of(markers, settings, positives, cases))

    @property
    def final(self) -> Regression:
        """The regression of all the rows."""
        return self._as_regression(self.whole)

    def fit(self, sample: Sample) -> Regression:
        """Fit the markers as they are given to a sample. Only `test_folds` picks them again."""
        return self._as_regression(self._fit_lines(self.whole.lines, *cases_by_row(self.data, sample)))

    def test_folds(
        self, samples: Sequence[Sample], tested: Sequence[Ints], check_cancelled: Callable[[], None]
    ) -> LogisticFolds:
        fits = []
        for sample in samples:
            check_cancelled()
            positives, cases = cases_by_row(self.data, sample)
            lines = self.picking.lines_for(positives, cases) if self.picking else self.whole.lines
            fits.append(self._fit_lines(lines, positives, cases))
        return LogisticFolds(self, tuple(fits), np.concatenate(list(map(self.logits, fits, tested))))

    def test_final(self, other: LabelledRows) -> LogisticFolds:
        if other is self.data:
            return LogisticFolds(self, (self.whole,), self.logits(self.whole, other.rows))
        final = self.final
        values = np.concatenate([term_values(encode_like(marker, other.table)) for marker in final.markers])
        logits = final.intercept + np.einsum("t,tr->r", final.coefficients, values[:, other.rows])
        return LogisticFolds(self, (self.whole,), logits)

    def logits(self, fit: FoldFit, rows: Ints) -> Floats:
        """Return a fit's logit for some rows of the training table."""
        return np.asarray(np.einsum("t,tr->r", fit.coefficients, self.matrix.x[np.ix_(fit.lines, rows)]))

    def _fit_lines(self, lines: Ints, positives: Floats, cases: Floats) -> FoldFit:
        """Fit some lines by maximum likelihood or, where that has no finite answer, with a slight penalty."""
        has_lines_of_whole = np.array_equal(lines, self.whole.lines)
        x = self.matrix.x[: len(lines)] if has_lines_of_whole else self.matrix.x[lines]
        if maximum := maximise(x, positives, cases, start=self.whole.coefficients if has_lines_of_whole else None):
            return FoldFit(lines, maximum[0])
        return FoldFit(lines, _penalised(x, positives, cases), is_penalised=True)

    def _as_regression(self, fit: FoldFit) -> Regression:
        """Return a fit as a model, with its coefficients converted from standardised terms to the markers' units."""
        in_own_units = self.matrix.to_own_units(len(fit.lines)) @ fit.coefficients
        data = self.data
        return Regression(
            data.target_name,
            data.classes,
            SCORED_CLASS,
            data.encoded.attributes,
            float(in_own_units[0]),
            in_own_units[1:],
        )


def cases_by_row(data: LabelledRows, sample: Sample) -> tuple[Floats, Floats]:
    """Return a sample's cases of the scored class, and all its cases, for each row of the table."""
    cases = np.zeros(len(data.truth))
    cases[sample.rows] = 1 if sample.counts is None else sample.counts
    return cases * (data.truth == SCORED_CLASS), cases


def _penalised(x: Floats, positives: Floats, cases: Floats) -> Floats:
    """Return finite coefficients for a fold whose rows are separated or collinear, though the whole table's are not.

    Each coefficient gets one made-up case, half positive, in which its term is 1 and every other is 0. That case is
    likeliest at a coefficient of 0, so it pulls weakly towards 0, and the fit always exists.
    """
    made_up = np.ones(len(x))
    maximum = maximise(np.hstack([x, np.diag(made_up)]), np.append(positives, made_up / 2), np.append(cases, made_up))
    # Among billions of counted cases one more is lost in the rounding. The fold then gives even odds.
    return maximum[0] if maximum else np.zeros(len(x))
