"""Whether a model saves anything, by the user's costs, over giving every case the cheapest fixed answer.

A fixed answer needs no model: approve everyone, say. The saving is supported if its 95% interval lies above 0, and
contradicted if it lies at or below 0. An *obstacle* is a flaw of the sample that forbids either conclusion.
"""

from dataclasses import replace

import numpy as np

from engine.base.remembered import remembered
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Conclusion, conclude, first_obstacle
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate, Interval
from engine.evaluation.tuning import held_out
from engine.evaluation.uncertainty.independent import Uncertainty


def saving(model_result: ModelResult) -> Conclusion[Estimate]:
    """Conclude whether the decision in force saves, with the total saved as the evidence.

    Where a goal chose the cut-off, the saving is the cross-validated one. It is tested by the in-sample saving's
    interval, moved down by the optimism (cross-validated cost less in-sample cost). That shifted interval holds as a
    test, but misses the true saving too often to be shown.
    """
    matrix = model_result.matrix
    validated = held_out(model_result)
    in_the_way = list((obstacles.of_held_out_decisions if validated else obstacles.of_decisions)(model_result))
    cost = (validated or model_result).matrix.total_cost
    saved = Estimate(min(matrix.fixed_answer_costs) - cost)
    # A cut-off dragged by hand counts as tuned on these rows, which is an obstacle, so dragging computes no interval.
    in_sample = None if first_obstacle("saves", in_the_way) else _interval(matrix, uncertainty=model_result.uncertainty)
    if in_sample is None:
        return conclude("saves", saved, in_the_way, supports=False)
    optimism = cost - matrix.total_cost
    low, high = (end - optimism for end in in_sample)
    evidence = saved if validated else replace(saved, interval=in_sample)
    return conclude("saves", evidence, in_the_way, supports=low > 0, contradicts=high <= 0)


@remembered
def _interval(matrix: ConfusionMatrix, *, uncertainty: Uncertainty) -> Interval | None:
    """Return the paired interval of the saving: that of a total cost, where each cell costs what it saves."""
    fixed = int(np.argmin(matrix.fixed_answer_costs))
    saved = matrix.costs[:, [fixed]] - matrix.costs
    shares = None if matrix.shares is None else matrix.shares[:, [fixed]] - matrix.shares
    savings = OneVsRest(replace(matrix, costs=saved, shares=shares), None)
    return METRICS["total_cost"].estimate(savings, uncertainty).interval
