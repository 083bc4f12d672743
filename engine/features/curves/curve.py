"""One view of a score, and the look that all of them share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import class_title, positive_title
from engine.features.blocks import Chart, Grid
from engine.text import Text, shorten

UNIT = (-0.025, 1.025)
DASHED: dict[str, Any] = {"linewidth": 1, "linestyle": (0, (3, 3))}
MOST_MODELS_DRAWN = 5


@dataclass(frozen=True)
class Curve:
    sentence: Text
    chart: Chart | None = None  # None when the sentence says why it does not apply
    grids: Sequence[Grid] = ()  # the window shows the first
    depends_on: object = None  # the chart looks the same for as long as this stays equal


def side_names(model_result: ModelResult) -> tuple[str, Text | str]:
    """Of the class looked for and of the rest, short enough for a legend or a column."""
    two_way = model_result.sample.classes.two_way
    others = shorten(class_title(model_result, 1), 24) if two_way else Text("the others")
    return shorten(positive_title(model_result), 24), others


def score_title(model_result: ModelResult) -> str:
    return shorten(model_result.model.score_name or "", 40)


def risk_models(evaluation: Evaluation) -> list[ModelResult]:
    """Those that give probabilities, the shown one first."""
    found = [result for result in evaluation.model_results if result.applies("observed_expected")]
    return sorted(found, key=lambda result: result is not evaluation.shown)
