"""The opening of the report's Methods paragraph, ready to paste into a paper. It names only what was used.

`shown` is the selected model's result. `evaluation.cases` is None if the user typed a confusion matrix in place of
opening a file. `analysis.fitted` is a model that the program itself trained, if there is one.
"""

from collections.abc import Iterator

from engine.analysis import Analysis
from engine.base.text import Joined, Plural, Text
from engine.base.version import VERSION
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.no_result import no_result
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import describe_rule, positive_title
from engine.features.rows.account import method_sentences
from engine.settings import Goal


def common_methods(analysis: Analysis) -> Iterator[Text]:
    """Yield the sentences that open the paragraph: on the cases, the decisions, the costs and the intervals."""
    evaluation = analysis.evaluation
    assert evaluation
    shown = evaluation.shown
    if fitted := analysis.fitted:
        yield Joined(*fitted.methods(), *fitted.methods_of_validation())
    yield from _on_cases(evaluation)
    yield from method_sentences(analysis)
    yield from _on_scales(evaluation)
    if evaluation.positive:
        yield Text("The positive class was {label:q}.", label=positive_title(shown))
    if analysis.settings.vocabulary == "agreement":
        yield Text("The comparator was not a reference standard, so the results are given as percent agreement.")
    yield from _on_decisions(evaluation)
    yield from _on_costs(evaluation)
    yield evaluation.uncertainty.methods_on_intervals(shown.one_vs_rest, _for_the_drawn_metrics())
    if shown.model.ranking or shown.model.class_rankings:
        yield evaluation.uncertainty.methods_on_auc


def _for_the_drawn_metrics() -> Text:
    """Name the metrics whose intervals are drawn from a posterior, but for those that the field puts away."""
    if is_put_away("f1"):
        return Text("with a correction for bias for balanced accuracy, Matthews correlation, kappa and class averages")
    if is_put_away("mcc"):
        return Text("for F1 and, with a correction for bias, for balanced accuracy, kappa and class averages")
    return Text(
        "for F1 and, with a correction for bias, for balanced accuracy, Matthews correlation, kappa and class averages"
    )


def _on_cases(evaluation: Evaluation) -> Iterator[Text]:
    """Say how many cases there were, whether they were tabulated or came from subjects, and which column is true."""
    yield Text(
        "Performance on {n} cases was evaluated with Gabarito {version}.",
        n=evaluation.shown.matrix.cases,
        version=VERSION,
    )
    cases = evaluation.cases
    if cases is None:
        return
    if cases.setup.count is not None:
        yield Text("They were tabulated, with their frequencies in {column:q}.", column=cases.setup.count)
    if subjects := cases.design.subject_total:
        yield Plural(
            "They came from {n} subject, identified by {column:q}.",
            "They came from {n} subjects, identified by {column:q}.",
            subjects,
            column=cases.setup.subject,
        )
    yield Text("The reference was the column {column:q}.", column=cases.setup.truth)


def _on_decisions(evaluation: Evaluation) -> Iterator[Text]:
    """Say how cases were classified, and where each cut-off came from, which decides if the results are optimistic.

    A rule `is_tuned` if these cases helped to choose its cut-off, and `learnt` if only training cases did. `kept_from`
    and `chosen_on` record that a cut-off was carried over from an earlier choice.
    """
    shown = evaluation.shown
    models = evaluation.model_results
    if evaluation.cases and len(models) > 1:
        yield Text(
            "{models:q} were compared. Unless another is named, the results are those of {name:q}, by {rule}.",
            models=[model.name for model in models],
            name=shown.name,
            rule=describe_rule(shown),
        )
    elif evaluation.cases:
        yield Text("Cases were classified by {rule}.", rule=describe_rule(shown))
    if lower := [model.score_name for model in evaluation.sample.models if model.sweep and model.sweep.sign < 0]:
        yield Text("Lower values of {columns:q} were taken to point to the positive class.", columns=lower)
    tuned = [model.name for model in models if model.rule.is_tuned]
    if tuned and len(models) > 1:
        yield Text(
            "For {models:q}, the cut-off was selected on the same cases, so the estimates at it are optimistic.",
            models=tuned,
        )
    elif tuned and shown.rule.chosen_on:
        yield Text("The cut-off was selected on some or all of these cases, so the estimates at it are optimistic.")
    elif tuned:
        yield Text("The cut-off was selected on the same cases, so the estimates at that cut-off are optimistic.")
    if len(tuned) > 1 and all(model.rule.aim == Goal("youden") for model in models if model.rule.is_tuned):
        yield Text("Each of those cut-offs maximised Youden's index.")
    if any(model.rule.learnt for model in models):
        yield Text("Each fitted model's cut-off was selected on its training cases alone, again in any fold.")
    if not shown.rule.is_tuned and (shown.rule.kept_from or shown.rule.chosen_on):
        yield Text("The cut-off had been selected beforehand, and was not tuned again.")


def _on_costs(evaluation: Evaluation) -> Iterator[Text]:
    """Define the total cost, if the user gave costs. `shares` are costs given as a percentage of a case's amount."""
    matrix = evaluation.shown.matrix
    if evaluation.cases and matrix.shares is not None:
        yield Text(
            "Total cost is the sum of each case's stated cost, where a percentage is that share of the case's "
            "{column:q}. A negative total is a profit.",
            column=evaluation.cases.setup.amount,
        )
    elif matrix.has_own_costs:
        yield Text("Total cost is the sum, over the confusion matrix, of each count times its stated cost.")


def _on_scales(evaluation: Evaluation) -> Iterator[Text]:
    """Say how values that are not plain numbers were treated: no result, limits such as ">500", and ordered grades."""
    if any(map(no_result, evaluation.model_results)):
        yield Text(
            "Cases with no result were excluded from the main estimates, and counted as errors in a worst-case "
            "analysis."
        )
    scales = {model.score_name: model.sweep.scale for model in evaluation.sample.models if model.sweep}
    if any(scale and scale.limits for scale in scales.values()):
        yield Text("Values beyond a measuring limit were ranked just beyond it, with equal limits tied.")
    if (grading := evaluation.classes.grading) and grading.is_evident:
        yield Text("The classes were analysed as equally spaced grades: {grades}.", grades=grading.in_order)
        yield from filter(None, [grading.on_unused])
    yield from (finding.text for finding in evaluation.sample.findings if finding.code == "risks_censored")
    for name, scale in scales.items():
        if scale and scale.grades:
            yield Text("{column:q} was analysed as ordered grades: {grades}.", column=name, grades=scale.in_order)
