"""Phrases for costs, classes, cut-offs and decision rules, which findings, tabs and reports share.

A `ModelResult` is one model under one decision `rule`, which is `by` its own answers, a cut-off on its score, or the
least expected cost. To "flag" a case is to predict it positive. A `place` is a class's index, and of two classes 0 is
the positive one. A `Sweep` holds a score's counts at every cut-off. Its `sign` is −1 where low scores are positive, and
its `scale` describes scores that the file gives as grades ("++") or measuring limits (">500"). The vocabulary is the
user's field, such as credit, whose words are used. A negative cost is a profit.
"""

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.evaluation.model_result import ModelResult
from engine.settings import Decision, Goal

_MOST_TYPED_DIGITS = 6  # a cut-off with more significant digits is taken to be calculated, and not typed


def cost_or_profit(cost: float) -> Text:
    return Text("a profit of {gain:money}", gain=-cost) if cost < 0 else Text("a cost of {cost:money}", cost=cost)


def money(cost: float, *beside: float) -> Text | Number:
    """Return a cost as a bare sum, or in words if it or one that it stands beside is a profit."""
    return cost_or_profit(cost) if min((cost, *beside)) < 0 else Number(cost, "money")


def costs(cost: float) -> Text:
    return Text("makes a profit of {gain:money}", gain=-cost) if cost < 0 else Text("costs {cost:money}", cost=cost)


def would_cost(cost: float) -> Text:
    if cost < 0:
        return Text("would make a profit of {gain:money}", gain=-cost)
    return Text("would cost {cost:money}", cost=cost)


def price(matrix: ConfusionMatrix, true: int, predicted: int) -> Number | Text:
    """Return a cell's cost as it is typed. A share is text, so that it keeps its % sign in every exported table."""
    if matrix.shares is None or not matrix.shares[true, predicted]:
        return Number(float(matrix.costs[true, predicted]), "exact")
    return Joined(Number(float(matrix.shares[true, predicted]), "share"))


def cases_title(model_result: ModelResult) -> Text:
    """Return the heading for counts: "Cases" where a row may stand for several, and otherwise "Rows"."""
    return Text("Cases") if model_result.is_counted else Text("Rows")


def class_title(model_result: ModelResult, place: int) -> str:
    """Return a class's name, with its column if it is only a code: “Survived = 1”."""
    name = model_result.matrix.names[place]
    cases = model_result.sample.cases
    is_code = name.lstrip("+-").isdigit() or name.casefold() in ("true", "false")
    return f"{cases.setup.truth} = {name}" if cases and is_code else name


def score_title(model_result: ModelResult) -> str:
    """Return the name under which the results of a model's score, such as its AUC, are shown.

    A model with the columns `predicted` and `risk` is named "predicted", but its AUC is that of "risk". So the score
    column's name is used where the model is named after its predicted column, unless the model was fitted here, the
    score is only a confidence in the answer, or another model has the same score.
    """
    model = model_result.model
    columns = model.predictions and model.predictions.columns
    if not columns or columns.score is None or columns.is_confidence or model.is_fitted:
        return model.name
    if model.name != columns.predicted:
        return model.name
    is_shared = sum(other.score_name == columns.score for other in model_result.sample.models) > 1
    return model.name if is_shared else columns.score


def decision_title(model_result: ModelResult) -> str:
    """Return the name that a model's answers carry: the score's, where a cut-off overrules its predicted column."""
    return model_result.name if model_result.rule.by == "answers" else score_title(model_result)


def positive_title(model_result: ModelResult) -> str:
    return class_title(model_result, model_result.one_vs_rest.place)


def is_stated_by_complement(goal: Goal) -> bool:
    """Tell whether a goal is stated as 1 − its target, as lenders do: flagging 20% is approving 80%."""
    return current_vocabulary() == "credit" and goal.kind in ("flag_share", "as_today", "npv")


def describe_goal(goal: Goal) -> Text:
    match goal.kind:
        case "cheapest":
            return Text("cheapest")
        case "cheapest_at":
            return Text("cheapest where {target:percent} are positive", target=goal.target)
        case "youden":
            return Text("Youden's best")
        case "f1":
            return Text("best F1")
        case "sensitivity":
            return Text("sensitivity of at least {target:percent}", target=goal.target)
        case "specificity":
            return Text("specificity of at least {target:percent}", target=goal.target)
        case "precision":
            return Text("precision of at least {target:percent}", target=goal.target)
        case "npv" if is_stated_by_complement(goal):
            return Text("a bad rate of at most {target:percent} among the approved", target=1 - goal.target)
        case "flag_share" if is_stated_by_complement(goal):
            return Text("an approval rate of at least {target:percent}", target=1 - goal.target)
        case "npv":
            return Text("negative predictive value of at least {target:percent}", target=goal.target)
        case "flag_share":
            return Text("at most {target:percent} of the cases flagged", target=goal.target)
        case "as_today" if is_stated_by_complement(goal):
            return Text("as many approved as today")
        case "as_today":
            return Text("as many as today")
        case "flag_at_most":
            return Plural("at most {n} case flagged", "at most {n} cases flagged", int(goal.target))


def shown_score(sweep: Sweep, score: float | None) -> Number | Text | str:
    """Return a score as the file has it: a number, a grade or a measuring limit."""
    words = sweep.scale.words(score, sweep.sign) if sweep.scale and score is not None else None
    return Number(score, "exact") if words is None else words


def shown_cutoff(model_result: ModelResult, cutoff: float | None) -> Number | Text | str:
    """Return a cut-off as it should be printed.

    A grade or a measuring limit is given in the file's words. The cut-off in use keeps its digits if it was typed,
    carried over from other rows, or learnt in training. Any other is the shortest number that flags the same cases.
    """
    rule = model_result.rule
    sweep = model_result.model.sweep
    if sweep and not isinstance(shown := shown_score(sweep, cutoff), Number):
        return shown
    is_typed = (
        cutoff is not None and cutoff == rule.cutoff == float(f"{cutoff:.{_MOST_TYPED_DIGITS}g}") and not rule.goal
    )
    is_from_other_rows = (rule.kept_from or rule.learnt_for) is not None and cutoff == rule.cutoff
    return Number(cutoff if is_typed or is_from_other_rows or sweep is None else short_cutoff(sweep, cutoff), "exact")


def describe_cutoff(model_result: ModelResult, cutoff: float | None) -> Text:
    if cutoff is None:
        return Text("flagging no one")
    sign, shown = signed_cutoff(model_result, cutoff)
    return Text("{score:q} {sign} {cutoff}", score=model_result.model.score_name, sign=sign, cutoff=shown)


def describe_decision(model_result: ModelResult, cutoff: float | None) -> Text:
    """Return a cut-off with what is done to the cases that it flags, in a field that has a word for that."""
    cases = describe_cutoff(model_result, cutoff)
    if cutoff is not None and current_vocabulary() == "credit":
        return Text("refusing {cases}", cases=cases)
    if cutoff is not None and current_vocabulary() == "campaign":
        return Text("contacting {cases}", cases=cases)
    return cases


def describe_fixed_answer(model_result: ModelResult, place: int) -> Text:
    """Name the giving of one answer to every case, as an action in a field that has one."""
    vocabulary = current_vocabulary()
    if vocabulary not in ("credit", "campaign") or not model_result.sample.classes.two_way:
        return Text("always answering {label:q}", label=class_title(model_result, place))
    if place == 0:
        return Text("flagging everyone")
    return Text("approving everyone") if vocabulary == "credit" else Text("contacting no one")


def signed_cutoff(model_result: ModelResult, cutoff: float) -> tuple[str, Number | Text]:
    """Return the sign and the cut-off that say what is flagged: ≥ 0.5, ≥ “++”, or > 500 for values beyond a limit."""
    sweep = model_result.model.sweep
    shown = shown_cutoff(model_result, cutoff)
    if sweep and sweep.scale and (limit := sweep.scale.limit_at(cutoff)) and limit.side == sweep.sign:
        return limit.sign, Number(limit.bound, "exact")
    sign = "≤" if sweep and sweep.sign < 0 else "≥"
    return sign, shown if isinstance(shown, Number) else Text("{text:q}", text=shown)


def describe_rule(model_result: ModelResult) -> Text:
    """Return what gives a model's answers, in words that can follow “decided by”."""
    rule = model_result.rule
    predictions = model_result.model.predictions
    if predictions is None:
        return Text("the typed counts")
    if rule.by == "least_cost":
        return Text("the least expected cost")
    if rule.by == "answers" and model_result.model.own_rule:
        return model_result.model.own_rule
    if rule.by == "answers" and predictions.columns.predicted is None:
        return Text("the best-scored class")
    if rule.by == "answers":
        return Text("the column {name:q}", name=predictions.columns.predicted)
    cutoff = describe_decision(model_result, rule.cutoff)
    return Text("{cutoff} ({goal})", cutoff=cutoff, goal=describe_goal(rule.aim)) if rule.aim else cutoff


def shown_prevalence(prevalence: float) -> Number:
    """Return a prevalence to three digits, so that a rare one is not rounded away."""
    short = float(f"{prevalence:.3g}")
    return Number(short if short < 1 else prevalence, "share")


def prevalence_note(model_result: ModelResult) -> Text | None:
    """Say that figures are at the prevalence of real use, or return None if they are at the sample's own."""
    weights = model_result.weights
    if weights is None:
        return None
    prevalence = shown_prevalence(weights.prevalence)
    if weights.population or model_result.matrix.has_own_costs:
        return Text("At a prevalence of {prevalence}, in {n} cases.", prevalence=prevalence, n=weights.total)
    return Text("At a prevalence of {prevalence}.", prevalence=prevalence)


def cheapest_learnt(model_result: ModelResult) -> Text:
    """Say which cut-off a fitted model's training rows find cheapest, and what choosing so costs on the test rows.

    It is not read from the pooled scores of the cross-validation folds, since those come from different fits.
    """
    cheapest = model_result.deciding(Decision.aiming("cheapest"))
    return Text(
        "On the training rows, the cheapest choice is {rule}. On the rows tested, choosing so {would}.",
        rule=describe_decision(cheapest, cheapest.rule.cutoff),
        would=would_cost(cheapest.matrix.total_cost),
    )


def caveat(model_result: ModelResult) -> Text | None:
    """Return why a model's numbers should be read with care, short enough to stand beside them, or None."""
    tuned = Text("Optimistic: cut-off chosen on these rows.") if model_result.rule.is_tuned else None
    notes = (model_result.model.caveat, tuned, prevalence_note(model_result))
    return Joined(*notes) if any(notes) else None
