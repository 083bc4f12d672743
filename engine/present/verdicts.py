"""Which of two models is better, in sentences."""

from collections.abc import Iterator

from engine.evaluation.comparison import SIGNIFICANT, Comparison
from engine.evaluation.outcome import Outcome
from engine.formats import Number
from engine.text import Joined, Text


def verdict(pair: Comparison) -> Text:
    return Joined(headline(pair), *details(pair))


def headline(pair: Comparison) -> Text:
    """Each claim rests on its own test. With the default costs, cost is accuracy again and is not repeated."""
    wins: dict[Outcome, list[Text]] = {pair.first: [], pair.second: []}
    if pair.delong and _significant(pair.delong.p_holm):
        wins[pair.first if pair.delong.difference > 0 else pair.second].append(Text("ranks the rows better"))
    if _significant(pair.mcnemar.p_holm):
        first_wins = pair.mcnemar.only_first > pair.mcnemar.only_second
        wins[pair.first if first_wins else pair.second].append(Text("gets more rows right"))
    low, high = pair.cost_interval
    if pair.first.matrix.has_own_costs and (high < 0 or low > 0):
        wins[pair.first if high < 0 else pair.second].append(Text("costs less"))

    first, second = pair.first, pair.second
    if wins[first] and wins[second]:
        return Text(
            "Neither wins outright: {first:q} {first_wins}, while {second:q} {second_wins}.",
            first=first.name,
            first_wins=wins[first],
            second=second.name,
            second_wins=wins[second],
        )
    if not wins[first] and not wins[second]:
        return Text("These rows cannot tell {first:q} and {second:q} apart.", first=first.name, second=second.name)
    better, worse = (first, second) if wins[first] else (second, first)
    return Text(
        "{better:q} is better than {worse:q}: it {wins}.",
        better=better.name,
        worse=worse.name,
        wins=wins[better],
    )


def details(pair: Comparison) -> Iterator[Text]:
    first, second = pair.first, pair.second
    if pair.delong and pair.delong.p_holm is not None:
        yield Text(
            "AUC {first:ratio} against {second:ratio} ({p}).",
            first=first.metric("auc").value,
            second=second.metric("auc").value,
            p=p_value(pair.delong.p_holm),
        )
    yield Text(
        "Accuracy {first:percent} against {second:percent} ({p}).",
        first=first.metric("accuracy").value,
        second=second.metric("accuracy").value,
        p=p_value(pair.mcnemar.p_holm),
    )
    if first.matrix.has_own_costs:
        yield Text(
            "Cost {first} against {second} (the difference lies between {low} and {high}).",
            first=first.matrix.total_cost,
            second=second.matrix.total_cost,
            low=Number(pair.cost_interval[0], "rough"),
            high=Number(pair.cost_interval[1], "rough"),
        )
    if dearer := accurate_but_dearer(first, second):
        yield dearer
    if pair.curves_cross:
        yield Text("Their ROC curves cross, so which is ahead depends on the cut-off.")
    if pair.tuned:
        yield Text("A cut-off chosen on these rows flatters its model's accuracy and cost, in these tests too.")


def accurate_but_dearer(first: Outcome, second: Outcome) -> Text | None:
    def standing(outcome: Outcome) -> tuple[float, float]:
        matrix = outcome.matrix
        return matrix.right / matrix.rows, matrix.total_cost / matrix.rows

    less, more = sorted((first, second), key=standing)
    if not all(high > low for low, high in zip(standing(less), standing(more), strict=True)):
        return None
    return Text(
        "The more accurate model is the dearer one: {more:q} is {more_right:percent} right at a cost of "
        "{more_cost}, and {less:q} is {less_right:percent} right at {less_cost}.",
        more=more.name,
        more_right=standing(more)[0],
        more_cost=more.matrix.total_cost,
        less=less.name,
        less_right=standing(less)[0],
        less_cost=less.matrix.total_cost,
    )


def p_value(p: float | None) -> Text:
    return Text("p {p:p}", p=p) if p is not None and p < 0.001 else Text("p = {p:p}", p=p)


def _significant(p: float | None) -> bool:
    return p is not None and p < SIGNIFICANT
