"""Two cut-offs: one that rules the positive class out, one that rules it in, and the grey zone between them."""

from dataclasses import dataclass

from engine.evaluation.curves.bands import Band
from engine.evaluation.cutoffs.goals import best_step
from engine.evaluation.model_result import ModelResult
from engine.settings import Decision, Goal, TwoCutoffs


@dataclass(frozen=True, eq=False)
class GreyZone:
    """Grey is `rule_out` ≤ score < `rule_in`, or the mirror of that where lower means positive."""

    chosen: TwoCutoffs
    rule_out: float | None
    rule_in: float | None  # None where no cut-off meets its goal
    ruled_in: Band
    grey: Band
    ruled_out: Band
    crossed: bool  # some scores would be ruled both out and in, so the rule-out cut-off parts them alone

    @property
    def goals(self) -> list[Goal]:
        """The goals that chose a cut-off on these rows."""
        return [end.goal for end in (self.chosen.rule_out, self.chosen.rule_in) if end.goal and end.by == "goal"]

    @property
    def as_numbers(self) -> TwoCutoffs:
        """The two cut-offs as numbers, for other rows. Each remembers the goal that found it."""
        ends = ((self.rule_out, self.chosen.rule_out), (self.rule_in, self.chosen.rule_in))
        return TwoCutoffs(*(Decision.at(cutoff).but(goal=end.goal) for cutoff, end in ends))


def grey_zone(model_result: ModelResult) -> GreyZone | None:
    """Return the three zones, or None without two cut-offs, a score and both classes."""
    sweep = model_result.model.sweep
    chosen = model_result.two_cutoffs
    if chosen is None or sweep is None or not sweep.has_both_classes:
        return None

    def cutoff(decision: Decision) -> float | None:
        if decision.goal and decision.by == "goal":
            return sweep.cutoff(best_step(sweep, decision.goal, model_result.binary_costs) or 0)
        return None if decision.cutoff is None else float(decision.cutoff)

    rule_out = cutoff(chosen.rule_out)
    rule_in = cutoff(chosen.rule_in)
    not_out = sweep.step_at(rule_out)
    wanted_in = sweep.step_at(rule_in)
    last_in = min(wanted_in, not_out)
    bands = (Band(model_result, *steps) for steps in ((0, last_in), (last_in, not_out), (not_out, sweep.last_step)))
    ruled_in, grey, ruled_out = bands
    return GreyZone(chosen, rule_out, rule_in, ruled_in, grey, ruled_out, wanted_in > not_out)
