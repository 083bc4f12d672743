"""What the command line prints when it is not asked for JSON: grids, and paragraphs of text."""

from collections.abc import Iterator
from dataclasses import replace

from engine.analysis import Analysis
from engine.evaluation.curves.bands import score_bands
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.model_result import ModelResult
from engine.features.blocks import Grid
from engine.features.compare.side_by_side import compared
from engine.features.criteria import criteria_blocks
from engine.features.curves.bands import bands_grid
from engine.features.cutoff.advice import advice, choices_grid
from engine.features.grey_zone import grey_zone_sentence, three_way_grid
from engine.features.groups.section import groups_blocks, weak_spots_blocks
from engine.features.methods.facts import setup_facts
from engine.features.overview.matrix import confusion_grid
from engine.features.overview.metrics import metrics_grid, per_class_grid
from engine.features.overview.summary import summary
from engine.features.prevalence import at_prevalence
from engine.features.tree.decision import decided
from engine.features.tree.section import tree_digest
from engine.findings import Finding, Severity
from engine.progress import unwatched
from engine.text import Joined, Text

_MOST_CLASSES_PRINTED = 20


def digest(analysis: Analysis) -> Iterator[object]:
    evaluation = analysis.evaluation
    assert evaluation
    yield "\n".join(str(block) for block in criteria_blocks(evaluation) if isinstance(block, Text))
    yield summary(evaluation.shown)
    marked = (Joined("-" if f.severity == Severity.NOTE else "!", f.text) for f in evaluation.findings())
    yield "\n".join(map(str, marked))
    yield "\n".join(f"{name}: {value}" for name, value in setup_facts(analysis))
    if analysis.tree:
        yield from tree_digest(decided(analysis))
    yield from _of_model(evaluation.shown)
    yield from at_prevalence(evaluation.shown, analysis.settings.prevalence)
    if len(evaluation.model_results) > 1:
        yield from (block for block in compared(evaluation).blocks() if not isinstance(block, Grid) or block.printed)
    of_spots = weak_spots_blocks(evaluation, unwatched) if analysis.settings.weak_spots else ()
    for block in (*of_spots, *(groups_blocks(evaluation, unwatched) if evaluation.cases else ())):
        if isinstance(block, Text | Grid | Finding):
            yield block.text if isinstance(block, Finding) else block


def _of_model(model_result: ModelResult) -> Iterator[object]:
    classes = len(model_result.matrix.names)
    if classes <= _MOST_CLASSES_PRINTED:
        yield confusion_grid(model_result)
    metrics = metrics_grid(model_result)
    yield replace(metrics, header=metrics.header[:3], rows=[row[:3] for row in metrics.rows])
    if classes > 2:
        yield per_class_grid(model_result)
    if zone := grey_zone(model_result):
        yield from (grey_zone_sentence(zone), three_way_grid(zone))
    if model_result.edges and model_result.metric("ks").value is not None:
        yield bands_grid(score_bands(model_result))
    yield choices_grid(model_result)
    yield from advice(model_result)
