"""The `Feature` classes for the choice of a cut-off and for its cross-validation.

A `Feature` supplies one topic to the window, the report, the terminal and the JSON. `self.shown` is the result of the
model on show, and its `rule` says how it decides: by "answers" (the file's predicted column), or from its scores. A
sweep holds a score's counts at every possible cut-off. Each of those is a step, and step 0 flags no one.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.cutoffs.stability import cutoff_stability
from engine.evaluation.model_result import ModelResult
from engine.evaluation.tuning import tuned_goal, validated_goal
from engine.features.feature import Feature, Json, PageOneLine, fields
from engine.settings import Goal

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks


class CutoffFeature(Feature):
    """The cut-off in use is set beside the usual choices, with what each would miss, flag and cost."""

    key = "cutoff"
    title = Text("Cut-off")
    main_files = ("cost_by_cutoff.png", "cutoffs.csv")

    @property
    def is_asked(self) -> bool:
        return self.shown.rule.by != "answers" and not self.shown.rule.is_default

    @property
    def applies(self) -> bool:
        may_decide_by_cost = self.shown.offers_least_cost and self.shown.matrix.has_own_costs
        return bool(self.shown.cutoff_sweep or may_decide_by_cost or self.shown.weights)

    @property
    def why_not(self) -> Text:
        if self.evaluation.cases is None:
            return Text("A typed matrix has no scores, so it has no cut-off to move.")
        if self.evaluation.classes.two_way:
            return Text("Choosing a cut-off needs a score column, and rows of both classes.")
        return Text(
            "With more than two classes, a cut-off needs a score column, a positive class, and the other "
            "classes taken as one. Set these on the left."
        )

    @property
    def section_title(self) -> Text:
        return Text("Cut-off and cost") if self.shown.matrix.has_own_costs else self.title

    def on_page_one(self) -> Iterator[PageOneLine]:
        from engine.features.overview.findings import cheaper_decision

        if offer := cheaper_decision(self.evaluation):
            yield PageOneLine(Text("Advised cut-off"), offer.text, replaces=(offer.code,))

    def blocks(self) -> Blocks:
        from engine.features.cutoff.advice import advice, savings
        from engine.features.cutoff.chart import cutoff_chart
        from engine.features.cutoff.choices import choices_grid
        from engine.features.cutoff.every_cutoff import EveryCutoff

        yield savings(self.shown)
        yield from advice(self.shown, self.checkpoint)
        yield cutoff_chart(self.shown)
        yield choices_grid(self.shown)
        if self.shown.cutoff_sweep and self.shown.cutoff_sweep.has_both_classes:
            yield EveryCutoff(self.shown).listing(whole=False)

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.cutoff.advice import advice
        from engine.features.cutoff.choices import choices_grid

        yield choices_grid(self.shown)
        yield from advice(self.shown, self.checkpoint)

    def model_json(self, model: ModelResult) -> Json:
        return {
            "cutoffs": {
                "youden": _cutoff_json(model, model.youden_step),
                "min_cost": _cutoff_json(model, model.cheapest_step) | _stability_json(model),
            },
            "grades": _grades_json(model),
        }


class CrossValidatedCutoffFeature(Feature):
    """Cross-validate the cut-off: choose it on all folds but one, and count its mistakes on the fold left out.

    This adds only a sentence on methods and the JSON. `CutoffFeature` tells the reader the result, in its advice.
    """

    key = "cross_validated_cutoff"
    title = CutoffFeature.title
    part_of = CutoffFeature
    has_reweighted_json = True  # it repeats the choice that was made
    has_slow_json = True  # it takes as long as all the other features together

    def methods(self) -> Iterator[Text]:
        sweep = self.shown.cutoff_sweep
        goal = tuned_goal(self.shown)
        if sweep and goal and (validated := cross_validated_cutoff(sweep, goal, self.shown.binary_costs)):
            yield Text(
                "The cross-validated estimates repeat the selection of the cut-off within each of {folds} stratified "
                "folds.",
                folds=validated.folds,
            )

    def model_json(self, model: ModelResult) -> Json:
        validated = validated_goal(model, tuned_goal(model) or model.rule.learnt_for or Goal("cheapest"))
        if validated is None:
            return {self.key: None}
        numbers = fields(validated, "folds", "apparent_cost", "cost", "sensitivity", "specificity")
        return {self.key: {"goal": validated.goal.kind} | numbers}


def _grades_json(model: ModelResult) -> Json | None:
    """For a score of ordered grades, such as + and ++, return the number that stands for each in the thresholds."""
    scale = model.model.sweep and model.model.sweep.scale
    return {name: number for number, name in scale.grades} if scale and scale.grades else None


def _cutoff_json(model: ModelResult, step: int | None) -> Json:
    """Return the threshold, the two rates and the cost at one step of the sweep, or nulls without a step."""
    sweep = model.model.sweep
    if sweep is None or step is None:
        return dict.fromkeys(("threshold", "sensitivity", "specificity", "total_cost"))
    (tp, _), (_, tn) = sweep.counts(step)
    return {
        "threshold": sweep.cutoff(step),
        "sensitivity": tp / sweep.positives if sweep.positives else None,
        "specificity": tn / sweep.negatives if sweep.negatives else None,
        "total_cost": float(cost_at(sweep, model.binary_costs, step)) if model.cutoff_sweep else None,
    }


def _stability_json(model: ModelResult) -> Json:
    """Say how firm the cheapest cut-off is.

    `near` has the ends of the run of cut-offs that cost nearly the least. `cost_ratio` is the cost of a miss over that
    of a false alarm, with the range in which the same cut-off stays the cheapest.
    """
    sweep = model.cutoff_sweep
    stability = cutoff_stability(sweep, model.binary_costs) if sweep else None
    if sweep is None or stability is None:
        return {"near": None, "cost_ratio": None}
    strictest, loosest = map(sweep.cutoff, stability.near_steps)
    ratios = stability.ratios
    return {
        "near": {"strictest": strictest, "loosest": loosest},
        "cost_ratio": ratios and {"value": stability.ratio, "low": ratios[0], "high": ratios[1]},
    }
