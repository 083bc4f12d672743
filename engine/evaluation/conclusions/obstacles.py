"""What is wrong with a sample, or with a model's figures on it. Every conclusion asks here.

An obstacle is a flaw that more rows would not cure, such as a model that was trained on these very rows. The caller
passes them to `conclude`, which calls a claim not verifiable if one of them stops its kind, whatever the figures say.
"""

from collections.abc import Iterator

from engine.base.text import Text
from engine.evaluation.conclusions.conclusion import Flaw, Obstacle
from engine.evaluation.direction import runs_backwards
from engine.evaluation.model_result import ModelResult
from engine.evaluation.verification import uneven_truth


def of_scores(*model_results: ModelResult) -> Iterator[Obstacle]:
    """Yield the obstacles to a claim that no cut-off bears on, such as one about the AUC or the calibration."""
    for model_result in model_results:
        yield from _of_sample(model_result)
        yield from _of_direction(model_result)


def of_decisions(*model_results: ModelResult) -> Iterator[Obstacle]:
    """Yield the obstacles to a claim about the answers in force, such as one about sensitivity or cost."""
    for model_result in model_results:
        yield from of_held_out_decisions(model_result)
        if model_result.rule.is_tuned:
            yield Obstacle(Flaw.TUNED_HERE, Text("these rows chose the cut-off"))


def of_held_out_decisions(*model_results: ModelResult) -> Iterator[Obstacle]:
    """Yield the obstacles to a claim about answers whose cut-off was chosen without the rows that it is judged on.

    They also serve for the loser of a comparison, since a cut-off tuned on these rows could only have helped it.
    """
    for model_result in model_results:
        yield from _of_sample(model_result)
        if model_result.rule.by != "answers":
            yield from _of_direction(model_result)


def _of_sample(model_result: ModelResult) -> Iterator[Obstacle]:
    if uneven_truth(model_result):
        yield Obstacle(Flaw.TRUTH_MISSING_UNEVENLY, Text("the true class is missing more often for some answers"))
    if fitting := model_result.model.fitting:
        yield from fitting.obstacles
    if derivation := model_result.model.derivation:
        yield from derivation.obstacles
        yield from of_held_out_decisions(*model_result.parents)


def _of_direction(model_result: ModelResult) -> Iterator[Obstacle]:
    if runs_backwards(model_result):
        name = model_result.model.score_name or model_result.name
        yield Obstacle(Flaw.BACKWARDS, Text("{name:q} runs the other way", name=name))
