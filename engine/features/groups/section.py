"""The weak spots' and the groups' sections of a report."""

from engine.evaluation.result import Evaluation
from engine.features.blocks import Blocks
from engine.features.groups.breakdown import grouped
from engine.features.weak_spots import weaknesses
from engine.progress import Checkpoint
from engine.text import Joined


def groups_blocks(evaluation: Evaluation, checkpoint: Checkpoint) -> Blocks:
    for column in evaluation.settings.groupings:
        found = grouped(evaluation, column, checkpoint)
        yield from (*found.groups.split.findings, found.sentence, found.chart, found.grid, found.differences)


def weak_spots_blocks(evaluation: Evaluation, checkpoint: Checkpoint) -> Blocks:
    found = weaknesses(evaluation, checkpoint)
    if found.note or evaluation.settings.weak_spots:
        yield from (found.headline, *(Joined(line.sentence, line.detail) for line in found.lines), found.note)
        yield from (found.chart, found.grid, found.confusions_grid)
