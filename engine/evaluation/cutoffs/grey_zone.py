"""Two cut-offs: one that rules the positive class out, one that rules it in, and the grey zone between them.

For example, a troponin under 5 rules a heart attack out, one of 52 or more rules it in, and between them the patient is
observed. Each cut-off, or *end*, is a typed number or is chosen by a *goal* such as "sensitivity of at least 99%". A
`Band` is the cases between two *steps* of the score's sweep: its running counts `tp` and `fp` from the most positive
score down.
"""

from dataclasses import dataclass

from engine.evaluation.curves.bands import Band
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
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
    def not_ruled_out(self) -> Band:
        """The cases that the rule-out cut-off takes for positive: the grey ones and those ruled in."""
        return Band(self.grey.model_result, 0, self.grey.last)

    @property
    def goals(self) -> list[Goal]:
        """The goals that chose a cut-off on these rows."""
        return [end.goal for end in (self.chosen.rule_out, self.chosen.rule_in) if end.goal and end.by == "goal"]

    @property
    def is_tuned(self) -> bool:
        """Whether any of these rows had a say in either cut-off."""
        return any(map(self.grey.model_result.chose, (self.chosen.rule_out, self.chosen.rule_in)))

    @property
    def as_numbers(self) -> TwoCutoffs:
        """The two cut-offs as numbers, for other rows. Each remembers the goal and the rows that found it."""
        model_result = self.grey.model_result
        ends = ((self.rule_out, self.chosen.rule_out), (self.rule_in, self.chosen.rule_in))
        return TwoCutoffs(*(model_result.choosing(at, end.goal) if end.by == "goal" else end for at, end in ends))


@dataclass(frozen=True)
class HeldOutZone:
    """The cases that are ruled out and ruled in by cut-offs that were chosen without them."""

    ruled_out: int
    missed: int  # the positives among those
    ruled_in: int
    wrongly_in: int  # the negatives among those


def held_out_zone(zone: GreyZone) -> HeldOutZone | None:
    """Cross-validate the ends that a goal chose, or return None if there are none or a class is too small.

    Each end gives the (TP, FP) on its positive side: cross-validated if a goal chose it, and otherwise as counted. The
    cases ruled out are all the others of the rule-out end.
    """
    sweep = zone.grey.sweep
    costs = zone.grey.model_result.binary_costs

    def flagged(end: Decision, cutoff: float | None) -> tuple[int, int] | None:
        if end.by != "goal" or end.goal is None or cutoff is None:
            step = sweep.step_at(cutoff)
            return int(sweep.tp[step]), int(sweep.fp[step])
        validated = cross_validated_cutoff(sweep, end.goal, costs)
        return (int(validated.pooled.tp[1]), int(validated.pooled.fp[1])) if validated else None

    not_out = flagged(zone.chosen.rule_out, zone.rule_out)
    wanted_in = flagged(zone.chosen.rule_in, zone.rule_in)
    if not (zone.goals and not_out and wanted_in):
        return None
    missed = sweep.positives - not_out[0]
    rightly_in, wrongly_in = map(min, wanted_in, not_out)  # where the two cross, ruling out decides
    return HeldOutZone(missed + sweep.negatives - not_out[1], missed, rightly_in + wrongly_in, wrongly_in)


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
    rule_out_step = sweep.step_at(rule_out)
    rule_in_step = sweep.step_at(rule_in)
    last_step_ruled_in = min(rule_in_step, rule_out_step)
    bands = (
        Band(model_result, *steps)
        for steps in ((0, last_step_ruled_in), (last_step_ruled_in, rule_out_step), (rule_out_step, sweep.last_step))
    )
    ruled_in, grey, ruled_out = bands
    return GreyZone(chosen, rule_out, rule_in, ruled_in, grey, ruled_out, rule_in_step > rule_out_step)
