"""Sentences that say which of two models is better, and why.

The "question" is the criterion that decides a pair: cost, AUC, accuracy, or sensitivity and specificity together. A
"lead" is one model's advantage on one measure, with its test. In a "trade", one model is ahead on sensitivity and the
other is, or may be, ahead on specificity.

A lead is `clear` if it is significant after Holm's correction. A conclusion has a `reason`, or `obstacle`, if a flaw in
the data bars the claim whatever the tests say. A score runs "backwards" if it ranks the negatives higher. A model's
`parents` are those that it was made from, by recalibrating one or combining two. `decisions_chosen` is false while
either model's cut-off is only a default. The window and the reports show these sentences.
"""

from collections.abc import Iterator, Sequence

from engine.base.number_format import Number, Style
from engine.base.text import Joined, Plural, Text
from engine.evaluation.comparison.leader import beats_no_model
from engine.evaluation.comparison.paired_tests import Comparison
from engine.evaluation.comparison.winner import MEASURES, RATES, DecidingQuestion, Lead, Measure, Verdict
from engine.evaluation.direction import MOST_NAMED
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import (
    cost_or_profit,
    decision_title,
    money,
    positive_title,
    score_title,
    shown_prevalence,
)
from engine.features.profit import shows_profit

QUESTIONS: dict[DecidingQuestion, Text] = {
    "cost": Text("cost"),
    "auc": Text("AUC"),
    RATES: Text("sensitivity and specificity"),
    "accuracy": Text("accuracy"),
}
MEASURE_NAMES: dict[Measure, Text] = {
    "cost": Text("cost"),
    "auc": Text("AUC"),
    "sensitivity": Text("sensitivity"),
    "specificity": Text("specificity"),
    "accuracy": Text("accuracy"),
}
OFFER_OF_COSTS = Text("To settle the trade, say what each kind of mistake costs.")
_WINS: dict[Measure, Text] = {
    "cost": Text("does better by your costs"),
    "auc": Text("ranks the cases better"),
    "sensitivity": Text("has the higher sensitivity"),
    "specificity": Text("has the higher specificity"),
    "accuracy": Text("gets more cases right"),
}


def title(model: ModelResult, measure: Measure) -> str:
    """Return the name that a model goes by on one measure. What comes from its score carries the score's name."""
    return score_title(model) if measure == "auc" else decision_title(model)


def question_name(question: DecidingQuestion, model: ModelResult) -> Text:
    """Return the name of the question that decides. Where some answer earns money, the cost goes by “profit”."""
    return Text("profit") if question == "cost" and shows_profit(model) else QUESTIONS[question]


def in_full(verdict: Verdict) -> Text:
    """Return the verdict on a pair, with all that qualifies it."""
    return Joined(headline(verdict), *details(verdict))


def headline(verdict: Verdict) -> Text:
    """Say which of a pair is better, what the trade is, that the rows cannot tell, or what must be settled first."""
    conclusion = verdict.conclusion
    if verdict.backwards:
        return direction_first(verdict.backwards)
    if conclusion is None:
        return _why_no_question(verdict.pair)
    if is_same_ranking(verdict):
        return Text(
            "{new:q} ranks the cases just as {old:q} does, so the AUC cannot choose between them. What differs is "
            "their calibration and net benefit.",
            new=verdict.pair.second.name,
            old=score_title(verdict.pair.first),
        )
    lead = conclusion.evidence
    values: dict[str, object] = {
        "ahead": title(lead.ahead, lead.measure),
        "behind": title(lead.behind, lead.measure),
        "evidence": Joined(*(_evidence(one, lead.ahead) for one in verdict.deciding), between="; "),
    }
    if conclusion.reason:
        return Text(
            "Neither {ahead:q} nor {behind:q} can be called better: {reason} ({evidence}).",
            reason=conclusion.reason,
            **values,
        )
    if verdict.falls_in_worst_case:
        return Text(
            "{ahead:q} cannot be called better than {behind:q}: it leads where both gave a result ({evidence}), "
            "but not once the cases with no result count as wrong.",
            **values,
        )
    if not lead.clear:
        return Text("These rows cannot tell {ahead:q} and {behind:q} apart ({evidence}).", **values)
    if verdict.question == RATES:
        return _by_rates(verdict, values)
    return Text("{ahead:q} is better than {behind:q}: it {wins} ({evidence}).", wins=_WINS[lead.measure], **values)


def is_same_ranking(verdict: Verdict) -> bool:
    """Tell whether the AUC would decide between a model and its own recalibration, which always comes after it."""
    first, second = verdict.pair.models
    return verdict.question == "auc" and second.is_recalibrated and first in second.parents


def _by_rates(verdict: Verdict, names: dict[str, object]) -> Text:
    """State a win or a trade, where one model is clearly ahead on sensitivity or on specificity."""
    lead, other = verdict.deciding
    values = names | {"one": MEASURE_NAMES[lead.measure], "other": MEASURE_NAMES[other.measure]}
    if verdict.is_trade and other.clear:
        return Text("It is a trade: {ahead:q} is ahead on {one}, and {behind:q} on {other} ({evidence}).", **values)
    if verdict.is_trade:
        return Text(
            "It may be a trade: {ahead:q} is ahead of {behind:q} on {one}, but may be behind on {other} ({evidence}).",
            **values,
        )
    if other.clear:
        return Text(
            "{ahead:q} is better than {behind:q}: it is ahead on both {one} and {other} ({evidence}).", **values
        )
    return Text(
        "{ahead:q} is better than {behind:q}: it is ahead on {one}, and not behind on {other} ({evidence}).", **values
    )


def _why_no_question(pair: Comparison) -> Text:
    """Say why no criterion can decide a pair: no shared rows, only one class, or a cut-off that is not set."""
    names = {"first": pair.first.name, "second": pair.second.name}
    if not pair.cases:
        return Text("{first:q} and {second:q} have no row in common, so they cannot be compared.", **names)
    if not (pair.sensitivity and pair.specificity):
        return Text("{first:q} and {second:q} cannot be compared: that takes both positives and negatives.", **names)
    unset, other = pair.models if pair.first.rule.is_default else pair.models[::-1]
    if combined := next((model for model in pair.models if model.is_combined and model.rule.is_default), None):
        return Text("No verdict yet: {name:q} follows a cut-off that you have not set.", name=combined.name)
    return Text(
        "No verdict yet: {other:q} has no score to rank by, and you have not set a cut-off for {unset:q}. "
        "Choose one to compare their answers.",
        other=other.name,
        unset=unset.name,
    )


def details(verdict: Verdict) -> Iterator[Text]:
    """Yield what qualifies the verdict, and then the tests that did not decide it."""
    question = verdict.question
    pair = verdict.pair
    if question is None or verdict.backwards:
        return
    if not pair.has_all_rows:
        yield Plural("That is on the {n} case that both have.", "That is on the {n} cases that both have.", pair.cases)
    if "cost" in verdict.leads and (weights := pair.first.weights):
        yield Text(
            "The costs are those of {n} cases at a prevalence of {prevalence}.",
            n=weights.population or pair.cases,
            prevalence=shown_prevalence(weights.prevalence),
        )
    if pair.second.is_combined and pair.first in pair.second.parents:
        yield Text(
            "Since {both:q} is made from {part:q}, it cannot be ahead of it in both sensitivity and specificity.",
            part=pair.first.name,
            both=pair.second.name,
        )
    if verdict.is_trade:
        yield OFFER_OF_COSTS
    if verdict.better and (caution := even_so(verdict.better, question)):
        yield caution
    yield from _other_tests(verdict, question)
    if pair.first.matrix.has_own_costs and not pair.decisions_chosen:
        yield Text("Your costs will decide once each model has a cut-off that you chose.")
    if pair.curves_cross:
        yield Text("Their ROC curves cross on these rows, so which is ahead may depend on the cut-off.")
    if pair.tuned and pair.decisions_chosen and question == "auc":
        yield Text("A cut-off chosen on these rows flatters its model in every test but the AUC's.")


def _other_tests(verdict: Verdict, question: DecidingQuestion) -> Iterator[Text]:
    """Yield each other lead that holds. Of those that do not, only the AUC's is worth a sentence."""
    for measure, lead in verdict.leads.items():
        if measure in MEASURES[question]:
            continue
        claim = verdict.claim([lead])
        values = {"name": title(lead.ahead, measure), "wins": _WINS[measure], "evidence": _evidence(lead, lead.ahead)}
        if claim.is_supported and verdict.better is lead.behind:
            yield Text("However, {name:q} {wins} ({evidence}).", **values)
        elif claim.is_supported:
            yield Text("{name:q} {wins} ({evidence}).", **values)
        elif measure == "auc" and not lead.clear and verdict.pair.first not in verdict.pair.second.parents:
            yield Text("No clear difference in {evidence}.", evidence=_evidence(lead, verdict.deciding[0].ahead))


def swapped(pair: Comparison) -> Text | None:
    """Say which cases only one of the models flags, unless that rests on a default."""
    if not (pair.decisions_chosen and pair.disagreements and pair.swaps):
        return None
    sentences = (
        Plural(
            "Only {name:q} flags {n} case ({label:q}: {positives}).",
            "Only {name:q} flags {n} cases ({label:q}: {positives}).",
            only.cases,
            name=title(model, "accuracy"),
            label=positive_title(model),
            positives=only.positives,
        )
        for model, only in zip(pair.models, pair.swaps, strict=True)
        if only.cases
    )
    return Joined(*sentences)


def direction_first(backwards: Sequence[ModelResult]) -> Text:
    """Say that there is no verdict while some scores run backwards."""
    if len(backwards) > MOST_NAMED:
        return Text(
            "No verdict yet: {n} scores clearly run backwards. Settle their directions first.", n=len(backwards)
        )
    return Plural(
        "No verdict until the direction of {names:q} is settled.",
        "No verdict until the directions of {names:q} are settled.",
        len(backwards),
        names=list(map(score_title, backwards)),
    )


def even_so(best: ModelResult, question: DecidingQuestion) -> Text | None:
    """Say that even the best model is of no use, if that is so."""
    useful = beats_no_model(best, question)
    if useful.is_supported or useful.obstacle:
        return None
    name = title(best, MEASURES[question][0])
    if question == "auc":
        return Text("Even {name:q} is not clearly better than a coin toss.", name=name)
    return Text("Even {name:q} is no better than giving every case the same answer.", name=name)


def _evidence(lead: Lead, first: ModelResult) -> Text:
    """Give both models' values, starting with that of `first`, and the test."""
    values = lead.values if first is lead.ahead else lead.values[::-1]
    style: Style = "ratio" if lead.measure == "auc" else "percent"
    name = MEASURE_NAMES[lead.measure]
    if lead.measure == "cost":
        name = question_name("cost", first)
        style = "money"
        values = (-values[0], -values[1]) if shows_profit(first) else values
    one, other = (Number(value, style) for value in values)
    both = Text("{criterion}: {one} against {other}", criterion=name, one=one, other=other)
    return Joined(both, _tested(lead), between=", ")


def _tested(lead: Lead) -> Text:
    """Give a lead's p-value, which is called Holm's only where the correction changes the printed number."""
    if lead.p_holm is None:
        return Text("which cannot be tested here")
    if str(Number(lead.p, "p")) == str(Number(lead.p_holm, "p")):
        return p_value(lead.p)
    return Text("Holm's {p}", p=p_value(lead.p_holm))


def accurate_but_dearer(first: ModelResult, second: ModelResult) -> Text | None:
    """Point out a pair in which the more accurate model costs more for each case."""

    def accuracy_and_cost(model_result: ModelResult) -> tuple[float, float]:
        matrix = model_result.matrix
        return float(matrix.weighted_margins.accuracy()), matrix.mean_cost

    less, more = sorted((first, second), key=accuracy_and_cost)
    if not all(high > low for low, high in zip(accuracy_and_cost(less), accuracy_and_cost(more), strict=True)):
        return None
    return Text(
        "The more accurate model is the dearer one: {more:q} is {more_right:percent} right at "
        "{more_cost}, and {less:q} is {less_right:percent} right at {less_cost}.",
        more=more.name,
        more_right=accuracy_and_cost(more)[0],
        more_cost=cost_or_profit(more.matrix.total_cost),
        less=less.name,
        less_right=accuracy_and_cost(less)[0],
        less_cost=money(less.matrix.total_cost, more.matrix.total_cost),
    )


def p_value(p: float | None) -> Text:
    """Write a p value with its sign, as “p = 0.03” or “p < 0.001”."""
    return Text("p {p:p}", p=p) if p is not None and p < 0.001 else Text("p = {p:p}", p=p)
