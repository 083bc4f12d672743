"""Which of two models is better, in sentences."""

from collections.abc import Iterator, Sequence

from engine.evaluation.comparison.paired_tests import SIGNIFICANT, Comparison
from engine.evaluation.model_result import ModelResult
from engine.number_format import Number
from engine.text import Joined, Text


def verdict(pair: Comparison) -> Text:
    return Joined(headline(pair), *details(pair))


def model_title(model_result: ModelResult) -> str:
    """A model goes by its predicted column, but its AUC and cut-off come from its score, so both are named."""
    columns = model_result.model.predictions and model_result.model.predictions.columns
    return (
        f"{model_result.name} + {columns.score}"
        if columns and columns.predicted and columns.score
        else model_result.name
    )


def overall(pairs: Sequence[Comparison]) -> Text:
    """Which of all the models no other beats."""
    if len(pairs) == 1:
        return headline(pairs[0])
    models = list(dict.fromkeys(model for pair in pairs for model in (pair.first, pair.second)))
    victories = [found for found in map(_victory, pairs) if found]
    beaten = {worse for _, worse in victories}
    standing = [model_title(model) for model in models if model not in beaten]
    if len(standing) in (0, len(models)):
        return Text("These rows single out none of the {n} models.", n=len(models))
    if len(standing) > 1:
        return Text(
            "These rows rule out {beaten:q}, and do not settle between {names:q}.",
            beaten=[model_title(model) for model in models if model in beaten],
            names=standing,
        )
    if sum(better not in beaten for better, _ in victories) == len(models) - 1:
        return Text("{name:q} is better than each of the other models.", name=standing[0])
    return Text("{name:q} is the only model that no other beats.", name=standing[0])


def closest_call(pairs: Sequence[Comparison]) -> int:
    """The place of the pair to read first: one between models that no other beats, if there is any."""
    beaten = {found[1] for found in map(_victory, pairs) if found}
    return min(range(len(pairs)), key=lambda place: len({pairs[place].first, pairs[place].second} & beaten))


def headline(pair: Comparison) -> Text:
    wins = _wins(pair)
    first, second = pair.first, pair.second
    if victory := _victory(pair):
        better, worse = victory
        names = {"better": model_title(better), "worse": model_title(worse)}
        return Text("{better:q} is better than {worse:q}: it {wins}.", wins=wins[better], **names)
    names = {"first": model_title(first), "second": model_title(second)}
    if not wins[first]:
        return Text("These rows cannot tell {first:q} and {second:q} apart.", **names)
    return Text(
        "Neither wins outright: {first:q} {first_wins}, while {second:q} {second_wins}.",
        first_wins=wins[first],
        second_wins=wins[second],
        **names,
    )


def _victory(pair: Comparison) -> tuple[ModelResult, ModelResult] | None:
    """The better and the worse, when one wins on something and loses on nothing."""
    wins = _wins(pair)
    if bool(wins[pair.first]) == bool(wins[pair.second]):
        return None
    return (pair.first, pair.second) if wins[pair.first] else (pair.second, pair.first)


def _wins(pair: Comparison) -> dict[ModelResult, list[Text]]:
    """Each claim rests on its own test. With the default costs, cost is accuracy again and is not repeated."""
    wins: dict[ModelResult, list[Text]] = {pair.first: [], pair.second: []}
    if pair.delong and _significant(pair.delong.p_holm):
        wins[pair.first if pair.delong.difference > 0 else pair.second].append(Text("ranks the rows better"))
    if _significant(pair.mcnemar.p_holm):
        first_wins = pair.mcnemar.only_first > pair.mcnemar.only_second
        wins[pair.first if first_wins else pair.second].append(Text("gets more rows right"))
    low, high = pair.cost_interval
    if pair.first.matrix.has_own_costs and (high < 0 or low > 0):
        wins[pair.first if high < 0 else pair.second].append(Text("costs less"))
    return wins


def details(pair: Comparison) -> Iterator[Text]:
    """The numbers stand in the order in which the headline names the models."""
    first, second = _victory(pair) or (pair.first, pair.second)
    only, (low, high) = (pair.mcnemar.only_first, pair.mcnemar.only_second), pair.cost_interval
    if first is pair.second:
        only, low, high = (only[1], only[0]), -high, -low
    if pair.delong and pair.delong.p_holm is not None:
        yield Text(
            "AUC {first:ratio} against {second:ratio} ({p}).",
            first=first.metric("auc").value,
            second=second.metric("auc").value,
            p=p_value(pair.delong.p_holm),
        )
    yield Text(
        "Accuracy {first:percent} against {second:percent}; where only one is right, {won} rows against {lost} ({p}).",
        first=first.metric("accuracy").value,
        second=second.metric("accuracy").value,
        won=only[0],
        lost=only[1],
        p=p_value(pair.mcnemar.p_holm),
    )
    if first.matrix.has_own_costs:
        yield Text(
            "Cost {first} against {second} (the difference lies between {low} and {high}).",
            first=first.matrix.total_cost,
            second=second.matrix.total_cost,
            low=Number(low, "rough"),
            high=Number(high, "rough"),
        )
    if pair.finding:
        yield pair.finding.text
    if dearer := accurate_but_dearer(first, second):
        yield dearer
    if pair.curves_cross:
        yield Text("Their ROC curves cross, so which is ahead depends on the cut-off.")
    if pair.tuned:
        yield Text("A cut-off chosen on these rows flatters its model's accuracy and cost, in these tests too.")


def accurate_but_dearer(first: ModelResult, second: ModelResult) -> Text | None:
    def standing(model_result: ModelResult) -> tuple[float, float]:
        matrix = model_result.matrix
        return matrix.right / matrix.cases, matrix.total_cost / matrix.cases

    less, more = sorted((first, second), key=standing)
    if not all(high > low for low, high in zip(standing(less), standing(more), strict=True)):
        return None
    return Text(
        "The more accurate model is the dearer one: {more:q} is {more_right:percent} right at a cost of "
        "{more_cost}, and {less:q} is {less_right:percent} right at {less_cost}.",
        more=model_title(more),
        more_right=standing(more)[0],
        more_cost=more.matrix.total_cost,
        less=model_title(less),
        less_right=standing(less)[0],
        less_cost=less.matrix.total_cost,
    )


def p_value(p: float | None) -> Text:
    return Text("p {p:p}", p=p) if p is not None and p < 0.001 else Text("p = {p:p}", p=p)


def _significant(p: float | None) -> bool:
    return p is not None and p < SIGNIFICANT
