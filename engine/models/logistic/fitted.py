"""From a labelled table to a logistic regression with its validation, at the user's costs and prevalence.

`learn_logistic` reads the markers (the predictor columns), fits all the rows and each fold, and gathers the warnings.
Two settings then apply with no new fit: the prevalence of real use shifts the intercept, and the costs of mistakes set
the cut-off, at the probability where both answers cost the same, or else at 0.5.

The fitted logit is that of the second class, SCORED_CLASS. A term is what one coefficient multiplies. Copies are rows
that are equal beyond chance. `methods` and `cautions` yield sentences for a paper's methods section.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.missing_codes import check_codes
from engine.data.sample_design import SampleDesign
from engine.data.table import Table
from engine.models.attributes import EncodedTable, encode_like
from engine.models.costs import AnswerCosts
from engine.models.findings import sample_findings
from engine.models.fitted import FittedModel, LearningTask
from engine.models.labelled_rows import learning_setup
from engine.models.logistic.findings import fold_findings, marker_findings, penalised_folds
from engine.models.logistic.learner import SCORED_CLASS, LogisticFolds, LogisticLearner
from engine.models.logistic.markers import Markers, read_markers, without_gaps
from engine.models.logistic.refusals import class_sizes
from engine.models.logistic.regression import EVEN_ODDS, Regression
from engine.models.logistic.wald import Coefficient, wald_coefficients
from engine.models.prevalence import Prevalence
from engine.models.separation import Separation, require_test_file, separate
from engine.models.training_data import TrainingData, training_data_findings
from engine.models.validation import Validation, validate
from engine.models.validation_result import ValidationResult, validation_findings
from engine.settings import LogisticSettings


@dataclass(frozen=True, eq=False)
class _Fits:
    """The regressions of all the rows and of the folds. They hold for any costs and any prevalence."""

    markers: Markers
    learner: LogisticLearner
    validation: Validation[LogisticFolds]
    test: Table | None
    test_columns: EncodedTable | None  # the markers of the test rows, if they are not the table's own


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedLogistic(FittedModel):
    """`model` and `validated` are at the prevalence of real use, while the `coefficients` are the sample's."""

    settings: LogisticSettings
    data: TrainingData
    model: Regression
    validated: ValidationResult[LogisticFolds]
    fits: _Fits
    shift: float  # of the intercept, to that prevalence
    has_rivals: bool  # the file's own models are judged beside it

    def coefficients(self, positive: int) -> list[Coefficient]:
        """Return the intercept and then each term's coefficient, for the logit of one class."""
        sign = 1 if positive == SCORED_CLASS else -1
        return [coefficient._replace(value=sign * coefficient.value) for coefficient in self._coefficients]

    @property
    def deviations(self) -> list[float]:
        """The standard deviation of each term over the rows."""
        return list(self.fits.learner.matrix.deviations[: len(self.model.coefficients)].tolist())

    @property
    def subject(self) -> str | None:
        """The column of independent units in the validated table.

        Groups of copies usually serve as subjects. They do not beside the file's own models, whose intervals that would
        change too.
        """
        return self.tested.setup.subject if self.has_rivals else super().subject

    @cached_property
    def delivered(self) -> LogisticFolds:
        """The final regression's answers for its own training rows, in the form of one fold."""
        return replace(self.fits.learner.test_final(self.data), shift=self.shift, cutoff=self.model.cutoff)

    def methods(self) -> Iterator[Text]:
        yield Text(
            "The model {name:q} is a logistic regression on {markers}, fitted by maximum likelihood to the cases that "
            "had every marker, and judged by {how}.",
            name=str(self.answer_columns[0].predicted),
            markers=", ".join(self.attributes),
            how=self.tested_on,
        )
        if any(marker.categories for marker in self.model.markers):
            yield Text("Each category was set against its marker's commonest value.")
        if not self._clusters.has_subjects:
            yield Text("Its odds ratios have Wald intervals.")
        elif self._coefficients[0].error is not None:
            yield Text("Its odds ratios have Wald intervals from a cluster-robust covariance.")
        if self.data.setup.subject and self.method in ("cv", "holdout"):
            yield Text("Each subject's rows stayed in one fold.")
        if (picking := self.fits.learner.picking) and not self.fits.validation.tests_the_final_model:
            yield Text(
                "{picked} of its markers were selected from {n} on the same cases, so each fold selected those at the "
                "same ranks of AUC in its own training cases.",
                picked=picking.picked,
                n=len(picking.candidates),
            )
        if penalised_folds(self.fits.validation):
            yield Text("A fold with no maximum-likelihood fit was given one pseudo-case for each coefficient.")
        if self.shift:
            yield Text("Its intercept was shifted to the prevalence of real use.")

    def cautions(self) -> Iterator[Text]:
        if self.is_trained_here:
            yield Text("The regression was scored on the cases that it was fitted to, so the estimates are optimistic.")
        yield from super().cautions()

    @cached_property
    def _coefficients(self) -> list[Coefficient]:
        return wald_coefficients(self.fits.learner, self._clusters)

    @property
    def _clusters(self) -> SampleDesign:
        """The design of the training rows. Copies of a row are one cluster, unless the file gives them as a count."""
        separation = self.fits.validation.separation
        if separation.copies and self.data.counts is None:
            return separation.design
        return self.data.design.take(self.data.rows)


def learn_logistic(
    task: LearningTask, settings: LogisticSettings, previous: FittedModel | None, checkpoint: Checkpoint
) -> FittedLogistic:
    """Fit and validate a regression, or take the fits of `previous` if only the costs or the prevalence differ."""
    require_test_file(settings.plan, task.test)
    setup = task.setup
    prevalence = task.prevalence
    if isinstance(previous, FittedLogistic) and _fits_alike(previous, task, settings):
        markers = previous.fits.markers
        fits = previous.fits
    else:
        markers = read_markers(task.table, settings, learning_setup(setup), checkpoint)
        fits = None
    data = markers.data
    # One 999 that stands for a missing result would bend every coefficient, so it is asked about before any fit.
    numbers = [column for column in data.encoded.columns if column.attribute.categories is None]
    code_findings = check_codes(setup, {column.attribute.name: column.numbers[column.codes] for column in numbers})
    fits = fits or _fit(markers, settings, task.test, checkpoint)

    answer_costs = AnswerCosts.of(task.costs, fits.validation.data.classes, setup.labels)
    cutoff = (answer_costs.break_even(SCORED_CLASS) if answer_costs else None) or EVEN_ODDS
    shift = _shift_to(prevalence, data)
    final = fits.learner.final
    validation = fits.validation.revised(lambda batch: replace(batch.answers, shift=shift, cutoff=cutoff))
    findings = (
        *sample_findings(settings, data, validation.separation),
        *training_data_findings(data, fits.test_columns),
        *code_findings,
        *marker_findings(markers, fits.learner),
        *fold_findings(fits.learner, validation),
        *validation_findings(validation),
    )
    return FittedLogistic(
        settings=settings,
        data=data,
        model=replace(final, intercept=final.intercept + shift, cutoff=cutoff),
        validated=ValidationResult.of(validation, answer_costs, prevalence),
        attributes=tuple(marker.name for marker in final.markers),
        findings=findings,
        prevalence=prevalence,
        fits=fits,
        shift=shift,
        has_rivals=bool(setup.models),
    )


def _fits_alike(previous: FittedLogistic, task: LearningTask, settings: LogisticSettings) -> bool:
    """Tell whether an earlier regression had the same tables, settings and roles of columns."""
    same_tables = previous.data.table is task.table and previous.fits.test is task.test
    return same_tables and previous.settings == settings and previous.data.setup == learning_setup(task.setup)


def _fit(markers: Markers, settings: LogisticSettings, test: Table | None, checkpoint: Checkpoint) -> _Fits:
    """Fit all the rows, and validate. A test file's markers are coded as the training rows' are."""
    checkpoint(Text("Fitting the regression"))
    learner = LogisticLearner.of(markers, settings)
    data = markers.data
    separation = separate(data, settings.plan, test)
    test_columns = None
    if separation.tested is not data:
        table = separation.tested.table
        test_columns = EncodedTable([encode_like(marker, table) for marker in data.encoded.attributes], len(table))
        separation = _with_complete_test_rows(separation, test_columns)
    return _Fits(markers, learner, validate(learner, settings.plan, separation, checkpoint), test, test_columns)


def _with_complete_test_rows(separation: Separation, columns: EncodedTable) -> Separation:
    """Leave out the test rows that have a gap, or a category that no training row has."""
    tested = without_gaps(separation.tested, columns.columns)
    if not len(tested.rows):
        text = Text("No row of {file} can be decided: {why}.", file=tested.table.name, why=tested.left_out.reasons())
        raise Problem(text)
    return replace(separation, tested=tested)


def _shift_to(prevalence: Prevalence | None, data: TrainingData) -> float:
    """Return what a prevalence adds to every logit: the log of the ratio of the classes' weights.

    Sampling by the true class changes a logistic regression's intercept alone, so the odds ratios stay.
    """
    weights = prevalence.weights(class_sizes(data)) if prevalence else None
    return 0.0 if weights is None else math.log(weights[SCORED_CLASS] / weights[1 - SCORED_CLASS])
