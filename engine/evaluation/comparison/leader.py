"""The leader of several models, and how much being picked from among them flatters it."""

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
    """
    models = _models(verdicts)
    question = shared_question(verdicts)
    backwards = {model for verdict in verdicts for model in verdict.backwards}
    if question == "auc" and backwards:
        return sorted(models, key=lambda model: abs((model not in backwards) - (auc_of(model).value or 0)))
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
    errors = []
    for auc in map(auc_of, models):
        if auc.value is None or auc.interval is None:
            return None
        aucs.append(auc.value)
        errors.append(max(auc.value - auc.interval[0], auc.interval[1] - auc.value) / Z)
    correlations = np.eye(len(models))
    places = {model: place for place, model in enumerate(models)}
    for pair in (verdict.pair for verdict in verdicts):
        overlap = pair.cases / (pair.first.matrix.cases * pair.second.matrix.cases) ** 0.5
        a = places[pair.first]
        b = places[pair.second]
        correlations[a, b] = correlations[b, a] = pair.delong.correlation * overlap if pair.delong else 0
    variances, directions = np.linalg.eigh(correlations)
    independent = np.random.default_rng(0).standard_normal((_DRAWS, len(models))) * np.sqrt(variances.clip(0))
    noise = np.einsum("dk,mk->dm", independent, directions) * errors
    noise = np.concatenate([noise, -noise])  # antithetic draws, so that a clear leader's optimism is exactly 0
    spread = (_FOLDS - 1) ** 0.5
    picked = np.argmax(aucs + noise / spread, axis=1)
    held_out = (aucs - noise * spread)[np.arange(len(picked)), picked]
    return max(0.0, max(aucs) - float(held_out.mean()))


def _models(verdicts: Sequence[Verdict]) -> list[ModelResult]:
    return list(dict.fromkeys(model for verdict in verdicts for model in verdict.pair.models))
