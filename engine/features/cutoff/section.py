"""The cut-off's section of a report."""

from engine.evaluation.model_result import ModelResult
from engine.features.blocks import Blocks
from engine.features.cutoff.advice import advice, choices_grid, savings
from engine.features.cutoff.chart import cutoff_chart
from engine.features.cutoff.every_cutoff import EveryCutoff
from engine.features.prevalence import at_prevalence
from engine.progress import Checkpoint


def cutoff_blocks(shown: ModelResult, prevalence: float | None, checkpoint: Checkpoint) -> Blocks:
    yield from (savings(shown), *advice(shown, checkpoint), cutoff_chart(shown), choices_grid(shown))
    yield from at_prevalence(shown, prevalence)
    if shown.cutoff_sweep and shown.cutoff_sweep.has_both_classes:
        yield EveryCutoff(shown).listing(whole=False)
