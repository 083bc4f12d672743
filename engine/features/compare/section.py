"""The comparison's section of a report."""

from engine.evaluation.result import Evaluation
from engine.features.blocks import Blocks
from engine.features.compare.side_by_side import compared
from engine.features.overview.roc import models_roc_chart
from engine.progress import Checkpoint


def compare_blocks(evaluation: Evaluation, checkpoint: Checkpoint) -> Blocks:
    yield from (*compared(evaluation, checkpoint).blocks(), models_roc_chart(evaluation.model_results))
