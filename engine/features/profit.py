"""Where a business earns money, tables and charts give the profit, which is the cost with its sign turned.

The user's cost matrix gives each pair of true class and answer a fixed cost, and may add a share of each case's amount,
such as a loan's size. A negative cost is a gain. Everything is calculated as a cost, and only turned here for display.
"""

from dataclasses import replace

from engine.base.array_types import Floats
from engine.base.text import Joined, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.metrics import Metric
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate


def shows_profit(model_result: ModelResult) -> bool:
    """Tell whether a model's costs are shown as a profit. Those of a confusion matrix that was typed in never are."""
    return model_result.sample.cases is not None and earns_money(model_result.matrix.costs, model_result.matrix.shares)


def earns_money(fixed: Floats, shares: Floats | None) -> bool:
    """Tell whether some answer has a negative cost, fixed or as a share of an amount, that is known to be money.

    It is money in the credit and campaign fields, and where costs are shares of an amount. Elsewhere it may be a mere
    reward, as in a textbook exercise.
    """
    if shares is not None and shares.any():
        return bool(min(fixed.min(), shares.min()) < 0)
    return current_vocabulary() in ("credit", "campaign") and bool(fixed.min() < 0)


def money_sign(model_result: ModelResult) -> int:
    """Return what a cost is multiplied by to be shown: -1 as a profit, and else 1."""
    return -1 if shows_profit(model_result) else 1


def profit_metric(cost: Metric) -> Metric:
    """Return a metric of cost under the name and the formula of its profit."""
    name = Text("Total profit") if cost.key == "total_cost" else Text("Profit per case")
    return replace(
        cost,
        name=name,
        short_name=name,
        meaning=Text("What the model's answers earn here, by your cost matrix. A negative profit is a loss."),
        formula=Joined("−(", cost.formula, ")", between=""),
        higher_is_better=True,
    )


def profit_estimate(cost: Estimate) -> Estimate:
    """Return the estimate of a cost as that of its profit."""
    if cost.value is None:
        return cost
    interval = cost.interval and (-cost.interval[1], -cost.interval[0])
    return replace(cost, value=0 - cost.value, interval=interval, working=Joined("−(", cost.working, ")", between=""))


def shown_metric(metric: Metric, model_result: ModelResult) -> Metric:
    """Return a metric as a table's column names it."""
    return profit_metric(metric) if metric.is_cost and shows_profit(model_result) else metric


def shown_estimate(metric: Metric, estimate: Estimate, model_result: ModelResult) -> Estimate:
    """Return a metric's estimate as it stands under `shown_metric`."""
    return profit_estimate(estimate) if metric.is_cost and shows_profit(model_result) else estimate
