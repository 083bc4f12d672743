"""What is counted once for each model. After this, costs and cut-offs never touch the rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.classes import Classes
from engine.data.guessing.confidence import as_shares
from engine.data.guessing.names import read_name
from engine.data.predictions import Predictions
from engine.evaluation.counts.losses import Losses, binary_losses, losses_over_classes
from engine.evaluation.counts.ranking import Ranking, rank
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep

_BLOCK = 1 << 16  # rows at a time, so that their probabilities are never copied whole


@dataclass(frozen=True, eq=False)
class ModelCounts:
    name: str
    counts: Ints | None  # the matrix of its own answers; None for a score alone
    predictions: Predictions | None = None  # None for a typed matrix
    answers: Ints | None = None  # the predicted column, else the class with the best score
    ranking: Ranking | None = None  # the positive class against the rest
    class_rankings: Mapping[int, Ranking] = field(default_factory=dict)
    losses: Losses | None = None
    is_fitted: bool = False  # Gabarito made it, and these are its validated answers
    own_rule: Text | None = None  # what gives a fitted model's answers, to follow "decided by"
    has_stepped_scores: bool = False  # its probabilities take a few values, so no curve is fitted through them
    caveat: Text | None = None  # shown beside its numbers wherever they appear
    repeated: tuple[int, float, float] | None = None  # a validation's repeats, and their accuracy's mean and deviation

    @property
    def identity(self) -> str:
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
    def even_odds(self) -> float | None:
        """The score at which both classes are as likely: 0.5, or 50 for what is named as a probability in percent."""
        if self.gives_probabilities:
            return 0.5
        sweep = self.sweep
        if sweep is None or sweep.scale or not read_name(self.score_name or "").names_a_probability:
            return None
        scores = sweep.sign * sweep.thresholds[:: len(sweep.thresholds) // _BLOCK + 1]
        is_in_percent = scores.min() >= 0 and scores.max() <= 100 and as_shares(scores) is not scores
        return 50.0 if is_in_percent else None


def count_model(rows: Rows, classes: Classes, predictions: Predictions, checkpoint: Checkpoint) -> ModelCounts:
    model, answers = count_scores(rows, classes, predictions, checkpoint), predictions.predicted
    checkpoint(Text("Counting"))
    if answers is None and not classes.two_way:
        answers = _best_scored(predictions.class_scores, predictions.columns.lower_is_positive, rows.truth)
    return (
        model
        if answers is None
        else replace(model, answers=answers, counts=rows.confusion(answers, len(classes.names)))
    )


def count_scores(
    rows: Rows, classes: Classes, predictions: Predictions, checkpoint: Checkpoint = unwatched
) -> ModelCounts:
    lower, sorting = (
        predictions.columns.lower_is_positive,
        Text("Sorting the scores of {name:q}", name=predictions.name),
    )
    by_class, ranking = {}, None
    for done, (place, score) in enumerate(sorted(predictions.class_scores.items())):
        checkpoint(sorting, done / len(predictions.class_scores))
        by_class[place] = rank(rows, score, place, lower)
    if predictions.score is not None and classes.positive is not None:
        checkpoint(sorting)
        ranking = by_class.get(classes.positive) or rank(rows, predictions.score, classes.positive, lower)
        if predictions.scale:
            ranking = replace(ranking, sweep=replace(ranking.sweep, scale=predictions.scale))
    if by_class and not classes.two_way:
        losses = losses_over_classes(list(by_class.values()))
    else:
        losses = binary_losses(ranking.sweep) if ranking else None
    return ModelCounts(predictions.name, None, predictions, None, ranking, by_class, losses)


def least_cost_decisions(class_scores: Mapping[int, Floats], rows: Rows, costs: Floats, shares: Floats | None) -> Ints:
    """For each row, the answer whose expected cost is least."""
    places, decided = list(class_scores), np.empty_like(rows.truth)
    for start in range(0, len(decided), _BLOCK):
        block = slice(start, start + _BLOCK)
        chances = np.column_stack([score[block] for score in class_scores.values()])
        expected = chances @ costs[np.ix_(places, places)]
        if shares is not None and rows.amounts is not None:
            expected += chances @ shares[np.ix_(places, places)] * rows.amounts[block, None]
        decided[block] = np.array(places)[np.argmin(expected, axis=1)]
    return decided


def _best_scored(class_scores: Mapping[int, Floats], lower: bool, like: Ints) -> Ints:
    best, answers = np.full(len(like), -np.inf), np.full_like(like, next(iter(class_scores)))
    for place, score in class_scores.items():
        signed = -score if lower else score
        answers[signed > best] = place
        np.maximum(best, signed, out=best)
    return answers
