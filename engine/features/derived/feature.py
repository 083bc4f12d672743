"""The `Feature` classes of the derived models, which are made from other models: recalibrated risks and combined tests.

Each is one more model of the evaluation, so every other feature applies to it. These add only what is their own.

A `Feature` supplies one topic to the window, the report, the terminal and the JSON. `self.shown` is the model on show,
a derived model's `parents` are those it was made from, and `evaluation.unmade` has a finding for each derived model
that was asked for but could not be made.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from engine.base.findings import Finding, Severity
from engine.base.text import Text
from engine.evaluation.cutoffs.goals import VOLUME_GOALS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_goal, describe_rule
from engine.features.compare.feature import CompareFeature
from engine.features.curves.feature import CurvesFeature
from engine.features.feature import Feature, Json, PageOneLine, fields

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks


class RecalibrationFeature(Feature):
    """The recalibration has the new formula, and the calibration and the net benefit before and after."""

    key = "recalibration"
    title = Text("Recalibration")
    part_of = CurvesFeature
    main_files = ("recalibration.png", "recalibration_coefficients.csv")

    @property
    def recalibrated(self) -> list[ModelResult]:
        """Return the recalibrated models, starting with the one that is, or was made from, the shown model."""
        models = [result for result in self.evaluation.model_results if result.is_recalibrated]
        return sorted(models, key=lambda result: self.shown not in (result, *result.parents))

    @property
    def applies(self) -> bool:
        return bool(self.recalibrated)

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def why_not(self) -> Text:
        if self.evaluation.unmade:
            return self.evaluation.unmade[-1].text
        if not self.shown.model.gives_probabilities:
            return Text("Calibration needs scores that are probabilities, from 0 to 1.")
        return Text("Recalibrating gives the risks a new intercept and slope, so that they match these outcomes.")

    def on_page_one(self) -> Iterator[PageOneLine]:
        from engine.features.derived.recalibration import verdict

        yield PageOneLine(self.title, verdict(self.recalibrated[0]))

    def blocks(self) -> Blocks:
        from engine.features.derived.recalibration import coefficients_grid, recalibration_blocks, sentences

        first, *others = self.recalibrated
        yield from recalibration_blocks(first, self.settings)
        yield coefficients_grid(first)
        for result in others:
            yield from sentences(result)

    def on_screen(self) -> Blocks:
        from engine.features.derived.recalibration import recalibration_blocks

        return recalibration_blocks(self.recalibrated[0], self.settings)

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.derived.recalibration import sentences

        for result in self.recalibrated:
            yield from sentences(result)
        yield _who_decides(self, self.recalibrated[0])

    def methods(self) -> Iterator[Text]:
        from engine.features.derived.recalibration import methods

        return map(methods, self.recalibrated)

    def model_json(self, model: ModelResult) -> Json:
        line = fields(model.model.derivation, "intercept", "slope") if model.is_recalibrated else None
        return {"recalibration": line}


class CombinedTestsFeature(Feature):
    """Say how two diagnostic tests were combined into one. The comparison of models has their figures."""

    key = "combined_tests"
    title = Text("Combined tests")
    part_of = CompareFeature

    @property
    def combined(self) -> list[ModelResult]:
        """Return the models that are two tests together."""
        return [result for result in self.evaluation.model_results if result.is_combined]

    @property
    def applies(self) -> bool:
        return bool(self.combined)

    @property
    def cautions(self) -> list[Finding]:
        """Return the findings on derived models that could not be made, and on cases that lack one test's result."""
        of_gaps = (
            replace(
                finding, text=Text("{model:q}: {finding:clause}", model=result.name, finding=finding.text), remedy=None
            )
            for result in self.combined
            for finding in (result.model.predictions.findings if result.model.predictions else ())
            if finding.code in ("result_missing_unevenly", "settled_by_one_test")
        )
        return sorted((*self.evaluation.unmade, *of_gaps, *self.findings()), key=lambda finding: finding.severity)

    def findings(self) -> list[Finding]:
        return list(filter(None, map(_exceeded_limit, self.combined)))

    def blocks(self) -> Blocks:
        return self.findings()

    def in_terminal(self) -> TerminalBlocks:
        yield from (finding.text for finding in self.findings())
        yield _who_decides(self, self.combined[0])

    def methods(self) -> Iterator[Text]:
        for result in self.combined:
            yield Text("{name:q} called a case positive by {rule}.", name=result.name, rule=describe_rule(result))
        if any(result.sample.cases is not parent.sample.cases for result in self.combined for parent in result.parents):
            yield Text(
                "Cases that one test settled while the other had no result were included only where that kept the "
                "first test's positive and negative results nearer to their proportion in the sample."
            )


def _exceeded_limit(combined: ModelResult) -> Finding | None:
    """Warn where two tests together flag more cases than the goal of either allows, as they can in parallel."""
    counts = combined.one_vs_rest
    flagged = round(counts.tp + counts.fp)
    for goal in (parent.rule.aim for parent in combined.parents):
        if goal is None or goal.kind not in VOLUME_GOALS:
            continue
        limit = goal.target if goal.kind == "flag_at_most" else goal.target * counts.cases
        if flagged > round(limit):
            text = Text(
                "{name:q} flags {n} cases. The goal ({goal}) limits each test, and not the two together.",
                name=combined.name,
                n=flagged,
                goal=describe_goal(goal),
            )
            return Finding("flag_limit_exceeded", Severity.WARNING, text)
    return None


def _who_decides(feature: Feature, derived: ModelResult) -> Text | None:
    """Say that a model which was just added does not decide the new cases, if there are any and it does not."""
    if feature.analysis.inputs.new_cases is None or feature.shown.parents:
        return None
    return Text(
        "The new cases are decided by {shown:q}. To decide them by {name:q}, add --show with that name.",
        shown=feature.shown.name,
        name=derived.name,
    )
