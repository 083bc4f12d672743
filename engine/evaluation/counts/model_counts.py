"""What is counted once for each model. After this, costs and cut-offs never touch the rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from engine.array_types import Floats, Ints
from engine.data.cases import Cases
from engine.data.predictions import Predictions
from engine.data.threads import in_parallel
from engine.evaluation.counts.ranking import Ranking, placements, rank
from engine.evaluation.counts.sweep import Sweep
from engine.progress import Checkpoint
from engine.text import Text

_BLOCK = 1 << 16


@dataclass(frozen=True)
class Losses:
    """Sums over the rows, for scores that are probabilities."""

    squared: float
    logarithmic: float  # infinite when some row's true class was given no chance


@dataclass(frozen=True, eq=False)
class ModelCounts:
    name: str
    counts: Ints | None  # the matrix of its own answers; None for a score alone
    predictions: Predictions | None = None  # None for a typed matrix
    answers: Ints | None = None  # the predicted column, else the class with the best score
    sweep: Sweep | None = None  # the positive class against the rest
    ranking: Ranking | None = None
    class_sweeps: Mapping[int, Sweep] = field(default_factory=dict)
    class_rankings: Mapping[int, Ranking] = field(default_factory=dict)
    mean_auc_variance: float | None = None
    losses: Losses | None = None
    is_tree: bool = False
    caveat: Text | None = None  # shown beside its numbers wherever they appear

    @property
    def score_name(self) -> str | None:
        return self.predictions.score_name if self.predictions else None

    @property
    def gives_probabilities(self) -> bool:
        return self.losses is not None


def count_model(cases: Cases, predictions: Predictions, checkpoint: Checkpoint) -> ModelCounts:
    classes, truth, lower = cases.classes, cases.truth, predictions.columns.lower_is_positive
    sorting = Text("Sorting the scores of {name:q}", name=predictions.name)
    class_sweeps = {}
    for done, (place, score) in enumerate(sorted(predictions.class_scores.items())):
        checkpoint(sorting, done / len(predictions.class_scores))
        class_sweeps[place] = Sweep.of(score, truth == place, lower)

    sweep = None
    if predictions.score is not None and classes.positive is not None:
        checkpoint(sorting)
        sweep = class_sweeps.get(classes.positive) or Sweep.of(predictions.score, truth == classes.positive, lower)
    checkpoint(Text("Counting"))
    answers = predictions.predicted
    if answers is None and not classes.two_way:
        answers = _best_scored(predictions.class_scores, lower, truth)
    counts = None if answers is None else confusion(truth, answers, len(classes.names))
    return ModelCounts(
        predictions.name,
        counts,
        predictions,
        answers,
        sweep,
        rank(sweep) if sweep else None,
        class_sweeps,
        {place: rank(class_sweep) for place, class_sweep in class_sweeps.items()},
        _mean_auc_variance(truth, predictions, class_sweeps, checkpoint),
        _losses(cases, predictions, sweep),
    )


def _mean_auc_variance(
    truth: Ints, predictions: Predictions, sweeps: Mapping[int, Sweep], checkpoint: Checkpoint
) -> float | None:
    """DeLong's variance of a mean of AUCs that share their rows: add up each row's pull on every one."""
    occurring = {place: sweep for place, sweep in sweeps.items() if sweep.has_both_classes}
    if not occurring or any(sweep.positives < 2 for sweep in occurring.values()):
        return None
    pull = np.zeros(len(truth))
    for done, (place, sweep) in enumerate(occurring.items()):
        checkpoint(Text("Counting"), done / len(occurring))
        is_positive = truth == place
        shares = placements(sweep, predictions.class_scores[place], is_positive)
        pull += shares / np.where(is_positive, sweep.positives, sweep.negatives) / len(occurring)
    return sum(float(pull[truth == place].var(ddof=1)) * sweep.positives for place, sweep in occurring.items())


def confusion(truth: Ints, decided: Ints, classes: int) -> Ints:
    counts = np.zeros(classes * classes, np.int64)
    block = max(_BLOCK, len(counts))
    for start in range(0, len(truth), block):
        rows = slice(start, start + block)
        counts += np.bincount(truth[rows].astype(np.intp) * classes + decided[rows], minlength=len(counts))
    return counts.reshape(classes, classes)


def least_cost_decisions(class_scores: Mapping[int, Floats], costs: Floats, like: Ints) -> Ints:
    """For each row, the answer whose expected cost is least."""
    places, decided = list(class_scores), np.empty_like(like)
    for start in range(0, len(like), _BLOCK):
        rows = slice(start, start + _BLOCK)
        chances = np.column_stack([score[rows] for score in class_scores.values()])
        decided[rows] = np.array(places)[np.argmin(chances @ costs[np.ix_(places, places)], axis=1)]
    return decided


def _best_scored(class_scores: Mapping[int, Floats], lower: bool, like: Ints) -> Ints:
    best, answers = np.full(len(like), -np.inf), np.full_like(like, next(iter(class_scores)))
    for place, score in class_scores.items():
        thresholds = -score if lower else score
        answers[thresholds > best] = place
        np.maximum(best, thresholds, out=best)
    return answers


def _losses(cases: Cases, predictions: Predictions, sweep: Sweep | None) -> Losses | None:
    if predictions.class_scores and not cases.classes.two_way:
        return _losses_over_classes(cases.truth, predictions)
    if sweep is None or predictions.score is None:
        return None
    if not all(0 <= rank * sweep.sign <= 1 for rank in (sweep.thresholds[0], sweep.thresholds[-1])):
        return None
    scores = predictions.score

    def of_block(start: int) -> Losses:
        # Where lower means positive, the score is the probability of the other class.
        scored_class_is_true = (cases.truth[start : start + _BLOCK] == cases.classes.positive) == (sweep.sign > 0)
        chance = np.abs(scores[start : start + _BLOCK] - ~scored_class_is_true)
        return Losses(float(((1 - chance) ** 2).sum()), _log_loss_sum(chance))

    blocks = list(in_parallel(of_block, range(0, len(cases), _BLOCK)))
    return Losses(sum(block.squared for block in blocks), sum(block.logarithmic for block in blocks))


def _losses_over_classes(truth: Ints, predictions: Predictions) -> Losses | None:
    scores = predictions.class_scores
    if predictions.columns.lower_is_positive or any(s.min() < 0 or s.max() > 1 for s in scores.values()):
        return None
    # Probabilities printed with two decimals can each be off by 0.005.
    if np.abs(sum(scores.values()) - 1).max() > min(0.1, 0.005 * len(scores) + 1e-9):
        return None
    squared = sum(float(((score - (truth == place)) ** 2).sum()) for place, score in scores.items())
    return Losses(squared, sum(_log_loss_sum(score[truth == place]) for place, score in scores.items()))


def _log_loss_sum(chances: Floats) -> float:
    with np.errstate(divide="ignore"):
        return float(-np.log(chances).sum()) + 0.0
