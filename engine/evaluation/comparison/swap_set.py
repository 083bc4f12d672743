"""The swap set: the cases whose answer changes when a model takes the place of today's policy.

It is a lender's view of two sets of answers. Class 0 is the positive one, a bad loan, and to answer 0 is to refuse. The
new model is the *challenger*:

                      challenger approves   challenger refuses
    today approves    both_approve          swapped_out
    today refuses     swapped_in            both_refuse

"Of real use" means reweighted to the share of positives that the user expects. An *amount* is the sum at stake.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.array_types import Flags, Floats
from engine.evaluation.comparison.paired_costs import paired_costs
from engine.evaluation.comparison.shared_rows import Side, on_shared_rows
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Conclusion, conclude
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.statistic import Estimate
from engine.evaluation.tuning import held_out


@dataclass(frozen=True)
class SwapGroup:
    """The cases that two sets of answers treat in one way. Its counts are the sample's, and the rest is of real use."""

    cases: int
    positives: int
    share: float  # of all the cases
    positive_share: float  # its positives, as a share of all the cases
    amount: float | None
    positive_amount: float | None
    saving: float | None  # today's cost less the challenger's; None until costs are typed

    @property
    def rate(self) -> float | None:
        """The share of its cases that are positive, or None if it has no case."""
        return self.positive_share / self.share if self.share else None


@dataclass(frozen=True, eq=False)
class SwapSet:
    """Today's policy and its challenger, on the cases that both have. To approve a case is not to flag it."""

    today: ModelResult
    challenger: ModelResult
    both_approve: SwapGroup
    swapped_in: SwapGroup  # refused today, and approved by the challenger
    swapped_out: SwapGroup
    both_refuse: SwapGroup
    sides: tuple[Side, Side]

    @property
    def approval_rates(self) -> tuple[float, float]:
        """The share approved today, and by the challenger."""
        kept = self.both_approve.share
        return kept + self.swapped_out.share, kept + self.swapped_in.share

    @property
    def bad_rates(self) -> tuple[float | None, ...]:
        """The share of positives among those approved today, and by the challenger. It is None where no one is."""
        pairs = zip((self.swapped_out, self.swapped_in), self.approval_rates, strict=True)
        kept = self.both_approve.positive_share
        return tuple((kept + swapped.positive_share) / approved if approved else None for swapped, approved in pairs)

    @cached_property
    def validated(self) -> ModelResult | None:
        """The challenger as cross-validated, if a goal chose its cut-off on just these cases."""
        has_all_its_rows = self.sides[1].matrix.cases == self.challenger.matrix.cases
        return held_out(self.challenger) if has_all_its_rows else None

    @cached_property
    def gain(self) -> Conclusion[Estimate] | None:
        """Whether the challenger costs less than today's policy, by the paired interval. It is None without costs.

        A cut-off that was tuned on these cases looks too cheap. The *optimism* is its cross-validated cost less its
        apparent cost, and is taken off both the saving and its interval. That shifted interval decides the verdict, but
        is not shown.
        """
        if not self.challenger.matrix.has_own_costs:
            return None
        old, new = self.sides
        costs = paired_costs(old, new, old.rows.joint_counts(old.decided, new.decided, len(old.matrix.names)))
        if costs.interval is None:
            return None
        validated = self.validated
        optimism = validated.matrix.total_cost - self.challenger.matrix.total_cost if validated else 0.0
        low, high = (end - optimism for end in costs.interval)
        saved = Estimate(costs.totals[0] - costs.totals[1] - optimism, None if validated else costs.interval)
        find_obstacles = obstacles.of_held_out_decisions if validated else obstacles.of_decisions
        stopping = (*find_obstacles(self.challenger), *obstacles.of_held_out_decisions(self.today))
        return conclude("saves", saved, stopping, supports=low > 0, contradicts=high < 0)


def challenger_of(evaluation: Evaluation, today: ModelResult) -> ModelResult | None:
    """Return the shown model or else the first other one, provided that its decision is no default."""
    candidates = (evaluation.shown, *evaluation.model_results)
    return next((result for result in candidates if result is not today and not result.rule.is_default), None)


def swap_set(today: ModelResult, challenger: ModelResult) -> SwapSet | None:
    """Part the cases that both have by the two answers, or return None if they share no case."""
    sides = on_shared_rows(Side.of(today), Side.of(challenger))
    if sides is None:
        return None
    old, new = sides
    rows = old.rows
    design = rows.design
    matrix = challenger.matrix
    is_positive = rows.truth == 0
    counts = design.weighted(np.ones(design.size))
    weights = counts * challenger.weights.of(rows.truth) if challenger.weights else counts
    old_costs, new_costs = (rows.costs(side.decided, matrix.costs, matrix.shares) for side in sides)

    def total(values: Floats, members: Flags) -> float:
        return float((values * weights)[members].sum())

    def group(members: Flags) -> SwapGroup:
        positives = members & is_positive
        return SwapGroup(
            cases=int(counts[members].sum()),
            positives=int(counts[positives].sum()),
            share=float(weights[members].sum() / weights.sum()),
            positive_share=float(weights[positives].sum() / weights.sum()),
            amount=total(design.amounts, members) if design.has_amounts else None,
            positive_amount=total(design.amounts, positives) if design.has_amounts else None,
            saving=total(old_costs - new_costs, members) if matrix.has_own_costs else None,
        )

    refused_today = old.decided == 0
    refused = new.decided == 0
    return SwapSet(
        today,
        challenger,
        both_approve=group(~refused_today & ~refused),
        swapped_in=group(refused_today & ~refused),
        swapped_out=group(~refused_today & refused),
        both_refuse=group(refused_today & refused),
        sides=sides,
    )
