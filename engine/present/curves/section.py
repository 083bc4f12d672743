"""The curves' section of a report."""

from dataclasses import replace

from engine.evaluation.model_result import ModelResult
from engine.present.blocks import Blocks
from engine.present.curves.score_curves import curves


def curves_blocks(shown: ModelResult) -> Blocks:
    for curve in curves(shown):
        if curve.chart:
            yield from (curve.sentence, curve.chart, curve.grid and replace(curve.grid, printed=False))
