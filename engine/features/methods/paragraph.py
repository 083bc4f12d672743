"""A paragraph on the methods, ready to paste into a paper. It names only what this analysis used."""

from collections.abc import Iterator

from engine.analysis import Analysis
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.direction import auc_of
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import no_result
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import describe_goal, describe_rule, positive_title
from engine.features.groups.methods import groups_methods
from engine.features.rows.account import method_sentences
from engine.features.tree.wording import methods_sentence
from engine.models.tree.fitted import FittedTree
from engine.settings import TreeSettings
from engine.text import Joined, Plural, Text
from engine.version import VERSION


def methods(analysis: Analysis) -> Text:
    return Joined(*_sentences(analysis))


def _on_scales(evaluation: Evaluation) -> Iterator[Text]:
    if any(map(no_result, evaluation.model_results)):
        yield Text(
            "Cases with no result were excluded from the main estimates, and counted as errors in a worst-case "
            "analysis."
        )
    scales = {model.score_name: model.sweep.scale for model in evaluation.sample.models if model.sweep}
    if any(scale and scale.limits for scale in scales.values()):
        yield Text("Values beyond a measuring limit were ranked just beyond it, with equal limits tied.")
    for name, scale in scales.items():
        if scale and scale.grades:
            yield Text("{column:q} was analysed as ordered grades: {grades}.", column=name, grades=scale.in_order)


def _sentences(analysis: Analysis) -> Iterator[Text]:
    evaluation = analysis.evaluation
    assert evaluation
    shown, cases, uncertainty = evaluation.shown, evaluation.cases, evaluation.uncertainty
    if analysis.tree:
        yield Joined(methods_sentence(analysis.tree), *_tree_settings(analysis.tree.settings))
    yield Text(
        "Performance on {n} cases was evaluated with Gabarito {version}.",
        n=shown.matrix.cases,
        version=VERSION,
    )
    if cases and cases.setup.count is not None:
        yield Text("They were tabulated, with their frequencies in {column:q}.", column=cases.setup.count)
    if cases and (subjects := cases.subject_total):
        yield Plural(
            "They came from {n} subject, identified by {column:q}.",
            "They came from {n} subjects, identified by {column:q}.",
            subjects,
            column=cases.setup.subject,
        )
    if cases:
        yield Text("The reference was the column {column:q}.", column=cases.setup.truth)
    yield from method_sentences(analysis)
    yield from _on_scales(evaluation)
    if evaluation.positive:
        yield Text("The positive class was {label:q}.", label=positive_title(shown))
    if analysis.settings.vocabulary == "agreement":
        yield Text("The comparator was not a reference standard, so the results are given as percent agreement.")
    if cases and len(evaluation.model_results) > 1:
        yield Text(
            "{models:q} were compared. Unless another is named, the results are those of {name:q}, by {rule}.",
            models=[result.name for result in evaluation.model_results],
            name=shown.name,
            rule=describe_rule(shown),
        )
    elif cases:
        yield Text("Cases were classified by {rule}.", rule=describe_rule(shown))
    if lower := [model.score_name for model in evaluation.sample.models if model.sweep and model.sweep.sign < 0]:
        yield Text("Lower values of {columns:q} were taken to point to the positive class.", columns=lower)
    tuned = [model_result.name for model_result in evaluation.model_results if model_result.rule.goal]
    if tuned and len(evaluation.model_results) > 1:
        yield Text(
            "For {models:q}, the cut-off was selected on the same cases, so the estimates at it are optimistic.",
            models=tuned,
        )
    elif tuned:
        yield Text("The cut-off was selected on the same cases, so the estimates at that cut-off are optimistic.")
    if not shown.rule.goal and shown.rule.kept_from:
        yield Text("The cut-off had been selected beforehand, and was not tuned again.")
    if cases and shown.matrix.shares is not None:
        yield Text(
            "Total cost is the sum of each case's stated cost, where a percentage is that share of the case's "
            "{column:q}. A negative total is a profit.",
            column=cases.setup.amount,
        )
    elif shown.matrix.has_own_costs:
        yield Text("Total cost is the sum, over the confusion matrix, of each count times its stated cost.")
    yield uncertainty.on_intervals(shown.one_vs_rest)
    if shown.model.ranking or shown.model.class_rankings:
        yield uncertainty.on_auc
    yield from _on_scores(shown)
    if analysis.tree:
        yield from _tree_cautions(analysis.tree)
    if cases and len(evaluation.model_results) > 1:
        yield from _comparison(evaluation)
    yield from groups_methods(evaluation)


def _on_scores(shown: ModelResult) -> Iterator[Text]:
    if (zone := grey_zone(shown)) and zone.goals:
        goals = list(map(describe_goal, zone.goals))
        yield Text("The limits of the grey zone were selected on the same cases, for a {goals}.", goals=goals)
    if shown.applies("calibration_slope") and not shown.model.is_tree:
        yield Text(
            "Calibration was assessed by the ratio of observed to expected cases, by the intercept and slope of "
            "logistic regressions on the logit of the probability (Wald intervals), and by a restricted cubic spline "
            "curve; utility was assessed by net benefit."
        )


def _comparison(evaluation: Evaluation) -> Iterator[Text]:
    models, uncertainty = evaluation.model_results, evaluation.uncertainty
    if sum(not model.rule.is_default for model in models) > 1:
        yield uncertainty.on_paired_accuracy
        if evaluation.shown.matrix.has_own_costs:
            yield Text("Costs were compared by the interval of their paired difference, from which p was derived.")
    if sum(auc_of(model).value is not None for model in models) > 1:
        yield uncertainty.on_paired_auc
    if len(models) > 2:
        yield Text("P-values were adjusted across pairs by Holm's method.")


def _tree_settings(tree: TreeSettings) -> Iterator[Text]:
    depths = [depth for depth in (tree.max_depth, tree.chosen_depth) if depth is not None]
    if depths:
        yield Text("Its depth was limited to {n}.", n=min(depths))
    if tree.min_leaf > 1:
        yield Text("A leaf needed at least {n} cases.", n=tree.min_leaf)
    if not depths and tree.min_leaf == 1:
        yield Text("No limit was set on its depth or on the size of a leaf.")
    if tree.ignored:
        yield Text("It was not offered {columns:q}.", columns=tree.ignored)
    if tree.validated_by in ("cv", "holdout") and tree.stratified:
        yield Text("The cases to test were drawn at random within each class, with seed {seed:plain}.", seed=tree.seed)
    elif tree.validated_by in ("cv", "holdout"):
        yield Text("The cases to test were drawn at random, with seed {seed:plain}.", seed=tree.seed)


def _tree_cautions(tree: FittedTree) -> Iterator[Text]:
    if tree.method == "training":
        yield Text("The tree was scored on the cases that it was grown on, so the estimates are optimistic.")
    elif tree.settings.chosen_depth is not None:
        yield Text("The tree's size was selected by the same validation, so the estimates are optimistic.")
    if tree.method in ("cv", "loo"):
        yield Text("Predictions were pooled over the folds, so the intervals are approximate.")
