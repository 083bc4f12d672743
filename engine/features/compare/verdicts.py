"""These sentences say which model is better, and name the question that decided."""

from collections.abc import Iterator, Sequence

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.evaluation.comparison.winner import ComparisonCriterion, Lead, Verdict, beats_no_model
from engine.evaluation.direction import MOST_NAMED, auc_of
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import cost_or_profit, money

CRITERIA: dict[ComparisonCriterion, Text] = {"cost": Text("cost"), "auc": Text("AUC"), "accuracy": Text("accuracy")}
_WINS: dict[ComparisonCriterion, Text] = {
    "cost": Text("does better by your costs"),
    "auc": Text("ranks the cases better"),
    "accuracy": Text("gets more cases right"),
}


def in_full(verdict: Verdict) -> Text:
    """Return the verdict on a pair, with all that qualifies it."""
    return Joined(headline(verdict), *details(verdict))


def overall(verdicts: Sequence[Verdict]) -> Text:
    """Name the leader of all the models, and say which of the others it clearly beats."""
    if len(verdicts) == 1:
        return headline(verdicts[0])
    if backwards := list(dict.fromkeys(model for verdict in verdicts for model in verdict.backwards)):
        return _direction_first(backwards)
    criterion = shared_criterion(verdicts)
    leader, *rivals = ranked(verdicts)
    losers = {model for verdict in verdicts if verdict.better is leader for model in verdict.pair.models}
    beaten, level = ([rival.name for rival in rivals if (rival in losers) == lost] for lost in (True, False))
    if criterion is None:
        mixed = Text("No one question decides between all these models, so the table names the one for each pair.")
        return Joined(None if level else Text("{name:q} is better than each of the others.", name=leader.name), mixed)
    values = {"name": leader.name, "criterion": CRITERIA[criterion], "value": _value(leader, criterion)}
    if not level:
        standing = Text("By {criterion}, {name:q} ({value}) is better than each of the others.", **values)
    elif not beaten:
        standing = Text(
            "By {criterion}, {name:q} ({value}) leads, but these rows cannot tell it from any other.", **values
        )
    else:
        standing = Text(
            "By {criterion}, {name:q} ({value}) is better than {beaten:q}. These rows cannot tell it from {level:q}.",
            beaten=beaten,
            level=level,
            **values,
        )
    return Joined(standing, _even_so(leader, criterion))


def shared_criterion(verdicts: Sequence[Verdict]) -> ComparisonCriterion | None:
    """Return the question that decides every pair, or None if they are decided by different ones."""
    criteria = {verdict.deciding.criterion if verdict.deciding else None for verdict in verdicts}
    return criteria.pop() if len(criteria) == 1 else None


def ranked(verdicts: Sequence[Verdict]) -> list[ModelResult]:
    """Return the models with the best first. A score that runs backwards stands where it would once reversed."""
    models = list(dict.fromkeys(model for verdict in verdicts for model in verdict.pair.models))
    if shared_criterion(verdicts) == "auc":
        backwards = {model for verdict in verdicts for model in verdict.backwards}
        return sorted(models, key=lambda model: abs((model not in backwards) - (auc_of(model).value or 0)))
    ahead = [verdict.deciding.ahead for verdict in verdicts if verdict.deciding]
    return sorted(models, key=ahead.count, reverse=True)


def headline(verdict: Verdict) -> Text:
    """Say in one sentence which of a pair is better, that the rows cannot tell, or what must be settled first."""
    lead = verdict.deciding
    pair = verdict.pair
    if verdict.backwards:
        return _direction_first(verdict.backwards)
    if lead is None:
        unset, other = pair.models if pair.first.rule.is_default else pair.models[::-1]
        return Text(
            "No verdict yet: {other:q} has no score to rank by, and {unset:q} has only a default cut-off. "
            "Choose one to compare their answers.",
            other=other.name,
            unset=unset.name,
        )
    names = {"ahead": lead.ahead.name, "behind": lead.behind.name, "evidence": _evidence(lead)}
    if lead.clear:
        return Text("{ahead:q} is better than {behind:q}: it {wins} ({evidence}).", wins=_WINS[lead.criterion], **names)
    return Text("These rows cannot tell {ahead:q} and {behind:q} apart ({evidence}).", **names)


def details(verdict: Verdict) -> Iterator[Text]:
    """Yield what qualifies the verdict, and then the tests that did not decide it."""
    deciding = verdict.deciding
    pair = verdict.pair
    if deciding is None or verdict.backwards:
        return
    if verdict.better and (even_so := _even_so(verdict.better, deciding.criterion)):
        yield even_so
    praised = verdict.better
    for lead in list(verdict.leads.values())[1:]:
        values = {"name": lead.ahead.name, "wins": _WINS[lead.criterion], "evidence": _evidence(lead)}
        if lead.clear and lead.ahead is praised:
            yield Text("It also {wins} ({evidence}).", **values)
        elif lead.clear:
            yield Text("However, {name:q} {wins} ({evidence}).", **values)
            praised = lead.ahead
        else:
            yield Text("No clear difference in {evidence}.", evidence=_evidence(lead, deciding.ahead))
    if pair.first.matrix.has_own_costs and not pair.decisions_chosen:
        yield Text("Your costs will decide once each model has a cut-off that you chose.")
    if pair.finding:
        yield pair.finding.text
    if pair.curves_cross:
        yield Text("Their ROC curves cross, so which is ahead depends on the cut-off.")
    if pair.tuned and pair.decisions_chosen:
        yield Text("A cut-off chosen on these rows flatters its model in every test but the AUC's.")


def _direction_first(backwards: Sequence[ModelResult]) -> Text:
    if len(backwards) > MOST_NAMED:
        return Text(
            "No verdict yet: {n} scores clearly run backwards. Settle their directions first.", n=len(backwards)
        )
    return Plural(
        "No verdict until the direction of {names:q} is settled.",
        "No verdict until the directions of {names:q} are settled.",
        len(backwards),
        names=[model.name for model in backwards],
    )


def _even_so(best: ModelResult, criterion: ComparisonCriterion) -> Text | None:
    if beats_no_model(best, criterion):
        return None
    if criterion == "auc":
        return Text("Even {name:q} is not clearly better than a coin toss.", name=best.name)
    return Text("Even {name:q} is no better than giving every case the same answer.", name=best.name)


def _value(model: ModelResult, criterion: ComparisonCriterion, *beside: ModelResult) -> object:
    if criterion == "cost":
        return money(model.matrix.total_cost, *(other.matrix.total_cost for other in beside))
    if criterion == "auc":
        return Number(auc_of(model).value, "ratio")
    return Number(model.metric("accuracy").value, "percent")


def _evidence(lead: Lead, first: ModelResult | None = None) -> Text:
    """Give both models' values and the test. The one ahead comes first, unless `first` names the other."""
    order = (lead.behind, lead.ahead) if first is lead.behind else (lead.ahead, lead.behind)
    one, other = (_value(model, lead.criterion, *order) for model in order)
    return Joined(
        Text("{criterion}: {one} against {other}", criterion=CRITERIA[lead.criterion], one=one, other=other),
        _tested(lead),
        between=", ",
    )


def _tested(lead: Lead) -> Text:
    if lead.p_holm is None:
        return Text("which cannot be tested here")
    if str(p_value(lead.p)) == str(p_value(lead.p_holm)):
        return p_value(lead.p)
    return Text("Holm's {p}", p=p_value(lead.p_holm))


def accurate_but_dearer(first: ModelResult, second: ModelResult) -> Text | None:
    """Point out a pair in which the more accurate model costs more for each case."""

    def standing(model_result: ModelResult) -> tuple[float, float]:
        matrix = model_result.matrix
        return matrix.right / matrix.cases, matrix.total_cost / matrix.cases

    less, more = sorted((first, second), key=standing)
    if not all(high > low for low, high in zip(standing(less), standing(more), strict=True)):
        return None
    return Text(
        "The more accurate model is the dearer one: {more:q} is {more_right:percent} right at "
        "{more_cost}, and {less:q} is {less_right:percent} right at {less_cost}.",
        more=more.name,
        more_right=standing(more)[0],
        more_cost=cost_or_profit(more.matrix.total_cost),
        less=less.name,
        less_right=standing(less)[0],
        less_cost=money(less.matrix.total_cost, more.matrix.total_cost),
    )


def p_value(p: float | None) -> Text:
    """Write a p value with its sign, as “p = 0.03” or “p < 0.001”."""
    return Text("p {p:p}", p=p) if p is not None and p < 0.001 else Text("p = {p:p}", p=p)
