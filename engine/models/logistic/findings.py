"""What a reader must know before trusting a logistic regression that could be fitted.

A finding is a note or a warning shown beside the results, and its remedy is a button that changes the settings. A
marker is a predictor column. A term is what one coefficient multiplies: a marker's number, or whether it has one
category. `learner.picking` is set where the user picked the markers from a ranking made on these same rows. A fold is
penalised where its rows have no finite maximum-likelihood fit, so its coefficients were shrunk slightly to 0.
"""

from collections.abc import Iterator

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Plural, Text
from engine.models.logistic.learner import LogisticFolds, LogisticLearner
from engine.models.logistic.markers import Markers
from engine.models.logistic.refusals import class_sizes
from engine.models.logistic.regression import terms_of
from engine.models.validation import Validation
from engine.settings import Settings

# Both are the textbooks' rules of thumb.
_STEADY_CASES_A_TERM = 10  # of the rarer class
_HIGH_INFLATION = 10  # a variance inflation factor, 1 / (1 − R²) of one term on the others


def marker_findings(markers: Markers, learner: LogisticLearner) -> Iterator[Finding]:
    """Yield the findings on markers that are constant, too many for the cases, or nearly collinear."""
    data = markers.data
    terms = terms_of(data.encoded.attributes)
    if markers.constant:
        text: Text = Plural(
            "{names:q} was left out of the regression: it has one value, or none.",
            "{names:q} were left out of the regression: each has one value, or none.",
            len(markers.constant),
            names=markers.constant,
        )
        yield Finding("marker_constant", Severity.NOTE, text)
    sizes = class_sizes(data)
    if sizes.min() < _STEADY_CASES_A_TERM * len(terms):
        text = Plural(
            "{cases} cases of {label:q} are few for {n} coefficient: it takes about {wanted}. "
            "The odds ratio is unsteady, and tends to lie too far from 1.",
            "{cases} cases of {label:q} are few for {n} coefficients: it takes about {wanted}. "
            "The odds ratios are unsteady, and tend to lie too far from 1.",
            len(terms),
            cases=int(sizes.min()),
            label=data.classes[int(sizes.argmin())],
            wanted=_STEADY_CASES_A_TERM * len(terms),
        )
        yield Finding("few_cases_per_marker", Severity.WARNING, text)
    # The variance inflation factors are the diagonal of the inverse of the terms' correlation matrix.
    inflation = np.linalg.inv(learner.correlations).diagonal()
    inflated = [terms[place].marker.name for place in np.flatnonzero(inflation > _HIGH_INFLATION)]
    if inflated:
        text = Text(
            "Other markers say nearly the same as {names:q} (nearly collinear), so those odds ratios are unsteady. "
            "The probabilities are little affected.",
            names=list(dict.fromkeys(inflated)),
        )
        yield Finding("markers_collinear", Severity.WARNING, text)


def fold_findings(learner: LogisticLearner, validation: Validation[LogisticFolds]) -> Iterator[Finding]:
    """Yield the findings on how the folds were fitted, or on there being none."""
    if validation.plan.method == "training":
        text: Text = Text(
            "The regression was tested on the rows that it learned from, so these numbers are optimistic. "
            "Cross-validation shows how it would do on new rows."
        )
        remedy = Remedy(Text("Cross-validate"), _cross_validated)
        yield Finding("tested_on_training_rows", Severity.WARNING, text, remedy)
    if learner.picking and not validation.tests_the_final_model:
        text = Text(
            "{picked} of {n} markers were picked after their ranking was seen, so each fold picks again, at the "
            "same places in its own ranking. That keeps the choice from flattering the result.",
            picked=learner.picking.picked,
            n=len(learner.picking.candidates),
        )
        yield Finding("markers_picked", Severity.NOTE, text, Remedy(Text("I chose them beforehand"), _not_picked))
    if penalised := penalised_folds(validation):
        text = Plural(
            "In {n} fold the training rows were separated or collinear, so its fit was penalised slightly. "
            "The odds ratios rest on very few cases.",
            "In {n} folds the training rows were separated or collinear, so their fits were penalised slightly. "
            "The odds ratios rest on very few cases.",
            penalised,
        )
        yield Finding("folds_penalised", Severity.WARNING, text)


def penalised_folds(validation: Validation[LogisticFolds]) -> int:
    """Return how many folds of the first repeat had no maximum-likelihood fit."""
    return sum(fit.is_penalised for batch in validation.first_repeat for fit in batch.answers.fits)


def _cross_validated(settings: Settings) -> Settings:
    return settings.but(logistic=settings.logistic and settings.logistic.validating_by("cv"))


def _not_picked(settings: Settings) -> Settings:
    return settings.but(logistic=settings.logistic and settings.logistic.but(picked_from=()))
