"""What is counted once for each model. After this, costs and cut-offs never touch the rows.

`Predictions` are a model's columns: its *answers* (predicted classes), one score, or a score for each class. From them
come a confusion matrix, a `Ranking` for each score (the score sorted into a `Sweep` of running counts, with its AUC),
and, for probabilities, the `Losses` behind the Brier score and the log loss. A class's *place* is its index.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.class_weights import ClassWeights
from engine.data.classes import Classes
from engine.data.guessing.confidence import as_shares
from engine.data.guessing.names import read_name_hints
from engine.data.predictions import Predictions
from engine.evaluation.counts.derivation import Derivation
from engine.evaluation.counts.fitting import Fitting, RepeatedAccuracy
from engine.evaluation.counts.losses import Losses, binary_losses, is_from_0_to_1, losses_over_classes
from engine.evaluation.counts.probability import is_probability
from engine.evaluation.counts.ranking import Ranking, rank
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep

_BLOCK = 1 << 16  # rows at a time, so that their probabilities are never copied whole


@dataclass(frozen=True, eq=False)
class ModelCounts:
    """One model's matrix, rankings and losses, each where its columns allow."""

    name: str
    counts: Ints | None  # the matrix of its own answers; None for a score alone
    predictions: Predictions | None = None  # None for a typed matrix
    answers: Ints | None = None  # the predicted column, else the class with the best score
    ranking: Ranking | None = None  # the positive class against the rest
    class_rankings: Mapping[int, Ranking] = field(default_factory=dict)
    losses: Losses | None = None
    fitting: Fitting | None = None  # where Gabarito made it, and these are its validated answers
    derivation: Derivation | None = None  # where it is made from other models
    own_rule: Text | None = None  # what gives a fitted or derived model's answers, to follow "decided by"
    has_stepped_scores: bool = False  # its probabilities take a few values, so no curve is fitted through them
    caveat: Text | None = None  # shown beside its numbers wherever they appear
    weights: ClassWeights | None = None  # to the prevalence of real use
    unweighted: "ModelCounts | None" = None  # the same model before it was given them
    repeated: RepeatedAccuracy | None = None

    @property
    def is_fitted(self) -> bool:
        return self.fitting is not None

    @property
    def identity(self) -> str:
        """What the settings know the model by. Its name is only for show."""
        return self.predictions.columns.id if self.predictions else self.name

    @property
    def sweep(self) -> Sweep | None:
        return self.ranking.sweep if self.ranking else None

    @property
    def class_sweeps(self) -> dict[int, Sweep]:
        return {place: ranking.sweep for place, ranking in self.class_rankings.items()}

    @property
    def score_name(self) -> str | None:
        return self.predictions.score_name if self.predictions else None

    @property
    def gives_probabilities(self) -> bool:
        return self.losses is not None

    @property
    def is_taken_as_measurement(self) -> bool:
        """Whether its one score lies from 0 to 1, but was guessed to be a measurement and not a probability.

        It is False where the user said which it is.
        """
        columns = self.predictions and self.predictions.columns
        if not columns or columns.score is None or columns.is_probability is not None or self.gives_probabilities:
            return False
        return self.sweep is not None and is_from_0_to_1(self.sweep)

    @property
    def even_odds(self) -> float | None:
        """The score at which both classes are as likely: 0.5, or 50 for what is named as a probability in percent."""
        if self.gives_probabilities:
            return 0.5
        sweep = self.sweep
        if sweep is None or sweep.scale or not read_name_hints(self.score_name or "").names_a_probability:
            return None
        scores = sweep.sign * sweep.thresholds[:: len(sweep.thresholds) // _BLOCK + 1]
        # `as_shares` returns the very same array unless enough of its values are above 1 to be percentages.
        is_in_percent = scores.min() >= 0 and scores.max() <= 100 and as_shares(scores) is not scores
        return 50.0 if is_in_percent else None


def count_model(rows: Rows, classes: Classes, predictions: Predictions, checkpoint: Checkpoint) -> ModelCounts:
    """Count a model's scores and answers. With many classes and no predicted column, the best-scored class answers."""
    model = count_scores(rows, classes, predictions, checkpoint)
    checkpoint(Text("Counting"))
    answers = predictions.predicted
    if answers is None and not classes.two_way:
        answers = _best_scored(predictions, rows.truth)
    if answers is None:
        return model
    return replace(model, answers=answers, counts=rows.confusion(answers, len(classes.names)))


def count_scores(
    rows: Rows, classes: Classes, predictions: Predictions, checkpoint: Checkpoint = unwatched
) -> ModelCounts:
    """Return a model's rankings and losses, without a matrix of its answers."""
    lower = predictions.columns.lower_is_positive
    sorting = Text("Sorting the scores of {name:q}", name=predictions.name)
    by_class = {}
    ranking = None
    for done, (place, score) in enumerate(sorted(predictions.class_scores.items())):
        checkpoint(sorting, done / len(predictions.class_scores))
        by_class[place] = rank(rows, score, place, lower_is_positive=lower)
    if predictions.score is not None and classes.positive is not None:
        checkpoint(sorting)
        ranking = by_class.get(classes.positive)
        if ranking is None:
            ranking = rank(rows, predictions.score, classes.positive, lower_is_positive=lower)
        if predictions.scale:
            ranking = replace(ranking, sweep=replace(ranking.sweep, scale=predictions.scale))
    if by_class and not classes.two_way:
        losses = losses_over_classes(list(by_class.values()))
    elif ranking and is_from_0_to_1(ranking.sweep) and is_probability(predictions, ranking.sweep):
        losses = binary_losses(ranking.sweep)
    else:
        losses = None
    return ModelCounts(
        predictions.name, None, predictions, None, ranking, by_class, losses, weights=rows.design.weights
    )


def least_cost_decisions(class_scores: Mapping[int, Floats], rows: Rows, costs: Floats, shares: Floats | None) -> Ints:
    """Return, for each row, the answer with the least Σ probability of a class × cost if it is true."""
    places = list(class_scores)
    decided = np.empty_like(rows.truth)
    for start in range(0, len(decided), _BLOCK):
        block = slice(start, start + _BLOCK)
        chances = np.column_stack([score[block] for score in class_scores.values()])
        expected = chances @ costs[np.ix_(places, places)]
        if shares is not None and rows.design.has_amounts:
            expected += chances @ shares[np.ix_(places, places)] * rows.design.amounts[block, None]
        decided[block] = np.array(places)[np.argmin(expected, axis=1)]
    return decided


def _best_scored(predictions: Predictions, like: Ints) -> Ints:
    """Return each row's best-scored class, in an array of the same type as `like`. A tie goes to the first."""
    best = np.full(len(like), -np.inf)
    answers = np.full_like(like, next(iter(predictions.class_scores)))
    for place, score in predictions.class_scores.items():
        signed = -score if predictions.columns.lower_is_positive else score
        answers[signed > best] = place
        np.maximum(best, signed, out=best)
    return answers
