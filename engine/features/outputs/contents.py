"""The sections of a report, in order, each computed only if it is wanted."""

from collections.abc import Callable, Iterable

from engine.analysis import Analysis
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.row_outcomes import RowFilter
from engine.features.blocks import Block, Section
from engine.features.compare.section import compare_blocks
from engine.features.criteria import criteria_blocks
from engine.features.curves.section import curves_blocks
from engine.features.cutoff.section import cutoff_blocks
from engine.features.grey_zone import grey_zone_blocks
from engine.features.groups.section import groups_blocks, weak_spots_blocks
from engine.features.methods.section import methods_blocks
from engine.features.overview.roc import roc_chart
from engine.features.overview.section import matrix_blocks, metrics_blocks, roc_blocks, summary_blocks
from engine.features.rows.account import unmatched_listing
from engine.features.rows.rows_view import RowsView
from engine.features.tree.decision import decided
from engine.features.tree.section import tree_section
from engine.progress import Checkpoint, unwatched
from engine.text import Text

_Entry = tuple[Text, Callable[[], Iterable[Block | None]]]


def section_titles(analysis: Analysis) -> dict[str, Text]:
    """Of the sections that apply to this analysis."""
    return {key: title for key, (title, _) in _contents(analysis, unwatched).items()}


def section(analysis: Analysis, key: str, checkpoint: Checkpoint = unwatched) -> Section:
    title, blocks = _contents(analysis, checkpoint)[key]
    return Section(key, title, [block for block in blocks() if block is not None])


def _contents(analysis: Analysis, checkpoint: Checkpoint) -> dict[str, _Entry]:
    evaluation, tree, prevalence = analysis.evaluation, analysis.tree, analysis.settings.prevalence
    assert evaluation
    shown = evaluation.shown
    contents: dict[str, _Entry] = {
        "summary": (Text("Summary"), lambda: summary_blocks(evaluation)),
        "methods": (Text("Methods"), lambda: methods_blocks(analysis)),
    }
    if analysis.settings.criteria:
        contents["criteria"] = Text("Pass or fail"), lambda: criteria_blocks(evaluation)
    if len(evaluation.model_results) > 1:
        contents["compare"] = Text("Comparison"), lambda: compare_blocks(evaluation, checkpoint)
    if tree:
        contents["tree"] = Text("Tree"), lambda: tree_section(decided(analysis)).blocks
    title = Text("Confusion matrix and costs") if shown.matrix.has_own_costs else Text("Confusion matrix")
    contents["matrix"] = title, lambda: matrix_blocks(shown)
    if roc_chart(shown):
        contents["roc"] = Text("ROC curve"), lambda: roc_blocks(shown)
    if shown.cutoff_sweep or (shown.offers_least_cost and shown.matrix.has_own_costs) or prevalence:
        title = Text("Cut-off and cost") if shown.matrix.has_own_costs else Text("Cut-off")
        contents["cutoff"] = title, lambda: cutoff_blocks(shown, prevalence, checkpoint)
    if grey_zone(shown):
        contents["grey_zone"] = Text("Rule out and rule in"), lambda: grey_zone_blocks(shown)
    if shown.model.sweep and shown.model.sweep.has_both_classes:
        contents["curves"] = Text("Curves"), lambda: curves_blocks(evaluation)
    if evaluation.cases and len(evaluation.cases.table.columns) > len(evaluation.cases.setup.columns):
        contents["weak_spots"] = Text("Weak spots"), lambda: weak_spots_blocks(evaluation, checkpoint)
    if evaluation.cases is not None and analysis.settings.groupings:
        contents["groups"] = Text("Groups"), lambda: groups_blocks(evaluation, checkpoint)
    contents["metrics"] = Text("Metrics"), lambda: metrics_blocks(evaluation)
    if evaluation.cases is not None:
        every_row = RowFilter()
        contents["rows"] = (
            Text("Rows"),
            lambda: [unmatched_listing(analysis), RowsView.of(evaluation, every_row).listing()],
        )
    return contents
