"""A counted sample at the prevalence of real use. No row is read or sorted again.

A study may have 50% positives where real use has 2%. Precision, costs and calibration depend on that share, so each
case gets a *class weight*: the number of real cases that it stands for. The counts stay as they are. This module
attaches the weights to copies of them, and works out again the average precision and the losses (the sums behind the
Brier score and the log loss).
"""

from dataclasses import replace

from engine.data.class_weights import ClassWeights
from engine.evaluation.counts.counting import Counts
from engine.evaluation.counts.losses import binary_losses, losses_over_classes
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.probability import is_probability
from engine.evaluation.counts.ranking import Ranking, average_precision
from engine.evaluation.counts.rows import Rows


def at_prevalence(sample: Counts, prevalence: float | None, population: int | None) -> Counts:
    """Return the sample with the class weights of a prevalence, which then travel with its rows, sweeps and matrices.

    It has no weights without a prevalence, a positive class, and cases of both that class and another. A sample that
    already has these weights is returned as it is, so that a drag keeps every cached result.
    """
    unweighted = sample.as_sampled
    weights = [_weights(model, unweighted.classes.positive, prevalence, population) for model in unweighted.models]
    if weights == [model.weights for model in sample.models]:
        return sample
    if not any(weights):
        return unweighted
    # Models that share their rows have the same weights, and go on sharing them.
    own_rows = [unweighted.of(model).rows for model in unweighted.models]
    weighted_rows = {
        rows: rows and rows.with_weights(own_weights) for rows, own_weights in zip(own_rows, weights, strict=True)
    }
    models = tuple(map(_reweighted, unweighted.models, (weighted_rows[rows] for rows in own_rows), weights))
    apart = {name: (cases, weighted_rows[rows] or rows) for name, (cases, rows) in unweighted.apart.items()}
    return replace(unweighted, models=models, rows=weighted_rows[unweighted.rows], apart=apart, unweighted=unweighted)


def _weights(
    model: ModelCounts, place: int | None, prevalence: float | None, population: int | None
) -> ClassWeights | None:
    """Return a model's class weights, or None without a positive class (`place`), a prevalence and both classes."""
    if place is None or prevalence is None:
        return None
    if model.sweep:
        positives = model.sweep.positives
        negatives = model.sweep.negatives
    else:
        assert model.counts is not None
        positives = int(model.counts[place].sum())
        negatives = int(model.counts.sum()) - positives
    return ClassWeights(place, prevalence, positives, negatives, population) if positives and negatives else None


def _reweighted(model: ModelCounts, rows: Rows | None, weights: ClassWeights | None) -> ModelCounts:
    """Return a model with class weights, and with its rankings and losses worked out under them.

    A score that was guessed to be a measurement, and not a probability, is guessed again at the new prevalence.
    """
    if weights is None:
        return model
    weighted = replace(model, weights=weights, unweighted=model)
    if rows is None:
        return weighted
    ranking = model.ranking and _reweighted_ranking(model.ranking, rows, weights)
    by_class = {place: _reweighted_ranking(own, rows, weights) for place, own in model.class_rankings.items()}
    if model.is_taken_as_measurement and model.predictions and model.sweep and ranking:
        # Right risks look far too low in a sample that is rich in positives.
        losses = binary_losses(model.sweep) if is_probability(model.predictions, ranking.sweep) else None
        model = replace(model, losses=losses)
    losses = model.losses
    if losses and losses.over_classes:
        losses = losses_over_classes(list(by_class.values()))
    elif losses and ranking:
        losses = binary_losses(ranking.sweep)
    return replace(weighted, ranking=ranking, class_rankings=by_class, losses=losses, unweighted=model)


def _reweighted_ranking(ranking: Ranking, rows: Rows, weights: ClassWeights) -> Ranking:
    """Return a ranking of the weighted rows. Only the positive class's sweep has one weight on each of its sides."""
    if ranking.positive != weights.place:
        return replace(ranking, rows=rows)
    sweep = replace(ranking.sweep, weights=weights)
    return replace(ranking, rows=rows, sweep=sweep, average_precision=average_precision(sweep))
