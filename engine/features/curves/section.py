"""The curves' section of a report."""

from engine.evaluation.result import Evaluation
from engine.features.blocks import Blocks
from engine.features.curves.score_curves import VIEWS, curve


def curves_blocks(evaluation: Evaluation) -> Blocks:
    for view in VIEWS:
        if (found := curve(evaluation, view)).chart:
            yield from (found.sentence, found.chart)
            yield from found.grids
