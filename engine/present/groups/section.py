"""The groups' section of a report."""

from engine.evaluation.result import Evaluation
from engine.present.blocks import Blocks
from engine.present.groups.breakdown import grouped
from engine.progress import Checkpoint


def groups_blocks(evaluation: Evaluation, checkpoint: Checkpoint) -> Blocks:
    groups = grouped(evaluation.shown, str(evaluation.settings.group_by), checkpoint)
    yield from (groups.sentence, groups.chart, groups.grid)
