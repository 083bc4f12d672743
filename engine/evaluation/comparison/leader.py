"""Ranking several models for the comparison page, and estimating the winner's curse of the one that leads.

The input is one `Verdict` for each pair of models. Its `question` is what decides the pair: cost, AUC, `RATES`
(sensitivity with specificity) or accuracy. Its `deciding` leads say which model is ahead on that question, by however
little, and `better` is the model that is significantly ahead, if either is.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.evaluation.baseline import accuracy_flatters
from engine.evaluation.comparison.winner import RATES, DecidingQuestion, Verdict
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Conclusion, conclude
from engine.evaluation.direction import auc_of, differs_from_chance
from engine.evaluation.model_result import ModelResult
from engine.evaluation.uncertainty.intervals import Z

_DRAWS = 4000
_FOLDS = 5


def shared_question(verdicts: Sequence[Verdict]) -> DecidingQuestion | None:
    """Return the question that decides every pair, or None if they are decided by different ones."""
    questions = {verdict.question for verdict in verdicts}
    return questions.pop() if len(questions) == 1 else None


def ranked(verdicts: Sequence[Verdict]) -> list[ModelResult]:
    """Return the models with the best first. A score that runs backwards stands where it would once reversed.

    The order comes from the pairs, since models on different rows cannot be ranked by their own figures.

    Models are sorted by how many leads they hold, and then by how many pairs they win significantly. Wins come first
    where the question has two measures, or differs between pairs. If the AUC decides and some score runs backwards, the
    order is by AUC instead, with 1 − AUC for such a score.
    """
    models = _models(verdicts)
    question = shared_question(verdicts)
    backwards = {model for verdict in verdicts for model in verdict.backwards}
    if question == "auc" and backwards:

        def distance_from_perfect(model: ModelResult) -> float:
            auc = auc_of(model).value or 0
            return auc if model in backwards else 1 - auc

        return sorted(models, key=distance_from_perfect)
    wins = Counter(verdict.better for verdict in verdicts)
    ahead = Counter(lead.ahead for verdict in verdicts for lead in verdict.deciding if lead.margin)
    if question in (RATES, None):
        return sorted(models, key=lambda model: (-wins[model], -ahead[model]))
    return sorted(models, key=lambda model: (-ahead[model], -wins[model]))


def beats_no_model(model: ModelResult, question: DecidingQuestion) -> Conclusion[ModelResult]:
    """Conclude whether a model does better, by one question, than giving every case the same answer."""
    if question == "auc":
        is_useful = (auc_of(model).value or 0) > 0.5 and differs_from_chance(model)
        return conclude("useful", model, obstacles.of_scores(model), supports=is_useful)
    if question == "cost":
        is_useful = model.matrix.total_cost < min(model.matrix.fixed_answer_costs)
    elif question == RATES:
        is_useful = sum(model.metric(key).value or 0 for key in ("sensitivity", "specificity")) > 1
    else:
        is_useful = not accuracy_flatters(model)
    return conclude("useful", model, obstacles.of_decisions(model), supports=is_useful)


def optimism_of_best_auc(verdicts: Sequence[Verdict]) -> float | None:
    """Return by how much the highest of several AUCs overstates the score that has it, or None if that is unknown.

    It is what a five-fold cross-validation of picking the best would show, without a pass over the rows. AUCs are
    nearly normal. With e drawn from their covariance, AUC + e / 2 stands for four folds and AUC − 2 e for the fifth,
    and those two are independent. The first picks a score, and the second judges it.
    """
    models = _models(verdicts)
    aucs = []
    standard_errors = []
    for auc in map(auc_of, models):
        if auc.value is None or auc.interval is None:
            return None
        aucs.append(auc.value)
        standard_errors.append(max(auc.value - auc.interval[0], auc.interval[1] - auc.value) / Z)
    correlations = np.eye(len(models))
    places = {model: place for place, model in enumerate(models)}
    for pair in (verdict.pair for verdict in verdicts):
        overlap = pair.cases / (pair.first.matrix.cases * pair.second.matrix.cases) ** 0.5
        first = places[pair.first]
        second = places[pair.second]
        correlations[first, second] = correlations[second, first] = (
            pair.delong.correlation * overlap if pair.delong else 0
        )
    # Draw normal errors with these correlations, through the eigenvectors. Each line is one draw for every model.
    variances, directions = np.linalg.eigh(correlations)
    independent = np.random.default_rng(0).standard_normal((_DRAWS, len(models))) * np.sqrt(variances.clip(0))
    noise = np.einsum("dk,mk->dm", independent, directions) * standard_errors
    noise = np.concatenate([noise, -noise])  # antithetic draws, so that a clear leader's optimism is exactly 0
    spread = (_FOLDS - 1) ** 0.5
    picked = np.argmax(aucs + noise / spread, axis=1)
    held_out = (aucs - noise * spread)[np.arange(len(picked)), picked]
    return max(0.0, max(aucs) - float(held_out.mean()))


def _models(verdicts: Sequence[Verdict]) -> list[ModelResult]:
    return list(dict.fromkeys(model for verdict in verdicts for model in verdict.pair.models))
