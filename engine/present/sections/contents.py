"""The sections of a report, each computed only if it is wanted."""

from collections.abc import Callable, Iterator

from engine.analysis import Analysis
from engine.evaluation.result import Evaluation
from engine.evaluation.row_outcomes import RowFilter
from engine.evaluation.wording import describe_rule
from engine.present.blocks import Block, Section
from engine.present.compare.side_by_side import compared
from engine.present.curves.score_curves import curves
from engine.present.cutoff.advice import advice, choices_grid, savings
from engine.present.cutoff.chart import cutoff_chart
from engine.present.groups.breakdown import grouped
from engine.present.overview.matrix import confusion_grid, cost_grid
from engine.present.overview.matrix_chart import matrix_chart
from engine.present.overview.metrics import metrics_grid, per_class_grid
from engine.present.overview.prevalence import at_prevalence
from engine.present.overview.roc import models_roc_chart, roc_chart
from engine.present.overview.summary import findings_to_show, summary
from engine.present.rows.rows_view import RowsView, roc_listing
from engine.present.sections.facts import facts_grid
from engine.present.sections.methods import methods
from engine.progress import Checkpoint, unwatched
from engine.text import Text

Blocks = Iterator[Block | None]


def section_titles(analysis: Analysis) -> dict[str, Text]:
    """The sections that apply to this analysis, in order."""
    evaluation = analysis.evaluation
    assert evaluation
    shown, has_rows = evaluation.shown, evaluation.cases is not None
    prevalence = analysis.settings.prevalence
    sections = (
        ("summary", Text("Summary"), True),
        ("matrix", Text("Confusion matrix and costs"), True),
        ("metrics", Text("Metrics"), True),
        ("roc", Text("ROC curve"), roc_chart(shown) is not None),
        ("cutoff", Text("Cut-off and cost"), bool(shown.cutoff_sweep or shown.offers_least_cost or prevalence)),
        ("compare", Text("Comparison"), len(evaluation.model_results) > 1),
        ("curves", Text("Curves"), bool(shown.model.sweep and shown.model.sweep.has_both_classes)),
        ("groups", Text("Groups"), has_rows and analysis.settings.group_by is not None),
        ("tree", Text("Tree"), analysis.tree is not None),
        ("methods", Text("Methods"), True),
        ("rows", Text("Rows"), has_rows),
    )
    return {key: title for key, title, applies in sections if applies}


def section(analysis: Analysis, key: str, checkpoint: Checkpoint = unwatched) -> Section:
    assert analysis.evaluation
    blocks = _BLOCKS[key](analysis, analysis.evaluation, checkpoint)
    return Section(key, section_titles(analysis)[key], [block for block in blocks if block is not None])


def _summary(analysis: Analysis, evaluation: Evaluation, _: Checkpoint) -> Blocks:
    yield summary(evaluation.shown)
    if evaluation.shown.rule.by != "answers":
        yield Text("It decides by {rule}.", rule=describe_rule(evaluation.shown))
    yield from at_prevalence(evaluation.shown, analysis.settings.prevalence)[:1]
    yield from findings_to_show(evaluation)
    yield facts_grid(analysis)


def _matrix(_: Analysis, evaluation: Evaluation, __: Checkpoint) -> Blocks:
    yield from (view(evaluation.shown) for view in (matrix_chart, confusion_grid, cost_grid))


def _metrics(_: Analysis, evaluation: Evaluation, __: Checkpoint) -> Blocks:
    yield metrics_grid(evaluation.shown)
    if len(evaluation.classes.names) > 2:
        yield per_class_grid(evaluation.shown)


def _roc(_: Analysis, evaluation: Evaluation, __: Checkpoint) -> Blocks:
    yield from (roc_chart(evaluation.shown), roc_listing(evaluation.shown))


def _cutoff(analysis: Analysis, evaluation: Evaluation, checkpoint: Checkpoint) -> Blocks:
    shown = evaluation.shown
    yield from (savings(shown), *advice(shown, checkpoint), cutoff_chart(shown), choices_grid(shown))
    yield from at_prevalence(shown, analysis.settings.prevalence)


def _compare(_: Analysis, evaluation: Evaluation, checkpoint: Checkpoint) -> Blocks:
    yield from (*compared(evaluation, checkpoint).blocks(), models_roc_chart(evaluation.model_results))


def _curves(_: Analysis, evaluation: Evaluation, __: Checkpoint) -> Blocks:
    for curve in curves(evaluation.shown):
        if curve.chart:
            yield from (curve.sentence, curve.chart, curve.grid)


def _groups(analysis: Analysis, evaluation: Evaluation, checkpoint: Checkpoint) -> Blocks:
    groups = grouped(evaluation.shown, str(analysis.settings.group_by), checkpoint)
    yield from (groups.sentence, groups.chart, groups.grid)


def _tree(analysis: Analysis, _: Evaluation, __: Checkpoint) -> Blocks:
    from engine.present.tree import tree_section

    assert analysis.tree
    yield from tree_section(analysis.tree).blocks


def _methods(analysis: Analysis, _: Evaluation, __: Checkpoint) -> Blocks:
    yield methods(analysis)


def _rows(_: Analysis, evaluation: Evaluation, __: Checkpoint) -> Blocks:
    yield RowsView.of(evaluation, RowFilter()).listing()


_BLOCKS: dict[str, Callable[[Analysis, Evaluation, Checkpoint], Blocks]] = {
    "summary": _summary,
    "matrix": _matrix,
    "metrics": _metrics,
    "roc": _roc,
    "cutoff": _cutoff,
    "compare": _compare,
    "curves": _curves,
    "groups": _groups,
    "tree": _tree,
    "methods": _methods,
    "rows": _rows,
}
