"""The stages that grow the tree, if there is one, and count the cases."""

from dataclasses import replace
from typing import TYPE_CHECKING

from engine.analysis.added_files import mismatch_warnings
from engine.analysis.assumptions import assumption_notes, pooling_warnings
from engine.analysis.record import Analysis
from engine.data.cases import build_cases
from engine.data.guessing.case_findings import case_findings
from engine.data.table import name_key
from engine.evaluation.counts.counting import Counts, count_cases
from engine.findings import Finding
from engine.progress import Checkpoint
from engine.settings import Setup, Stage

if TYPE_CHECKING:
    from engine.models.tree.fitted import FittedTree


def with_tree(analysis: Analysis, previous: Analysis, checkpoint: Checkpoint) -> Analysis:
    settings = analysis.settings
    if settings.tree is None:
        return analysis
    from engine.models.tree.learning import learn_tree

    assert analysis.table is not None
    tree = learn_tree(
        analysis.table,
        settings.tree,
        settings.setup,
        settings.costs,
        analysis.test_table,
        previous.tree,
        checkpoint,
    )
    return replace(analysis, tree=tree)


def reusable_counts(analysis: Analysis, previous: Analysis) -> Counts | None:
    same = analysis.table is previous.table and analysis.tree is previous.tree
    if previous.evaluation and same and analysis.settings.first_stage_changed(previous.settings) > Stage.COUNT:
        return previous.evaluation.sample
    return None


def counts_of(analysis: Analysis, checkpoint: Checkpoint) -> Counts:
    assert analysis.table is not None
    setup, tree = analysis.settings.setup, analysis.tree
    if tree is None:
        sample = count_cases(build_cases(analysis.table, setup, checkpoint), checkpoint)
        assert sample.cases
        found = (*_of_rows(analysis), *sample.findings)
        of_cases = case_findings(analysis.table, setup, sample.cases.total, found)
        return replace(sample, findings=(*found, *of_cases, *analysis.guess_findings))
    sample = count_cases(build_cases(tree.table, _beside_tree(setup, tree), checkpoint, from_tree=True), checkpoint)
    trees = (tree, *tree.kept)
    marked = (
        replace(m, is_tree=True, caveat=t.caveat, repeated=t.repeated)
        for m, t in zip(sample.models, trees, strict=False)
    )
    raised = {finding.code for finding in tree.findings}
    of_cases = case_findings(analysis.table, setup.but(truth=tree.truth), None, sample.findings)
    return replace(
        sample,
        models=(*marked, *sample.models[len(trees) :]),
        findings=(
            *_of_rows(analysis),
            *tree.findings,
            *(finding for finding in (*sample.findings, *of_cases) if finding.code not in raised),
        ),
    )


def _of_rows(analysis: Analysis) -> tuple[Finding, ...]:
    """Return what is said of the rows that were set apart, and of those that are pooled and should not be."""
    assert analysis.table is not None and analysis.prepared
    settings = analysis.settings
    warnings = (*pooling_warnings(analysis.table, settings), *mismatch_warnings(analysis.prepared, settings))
    return (*warnings, *assumption_notes(settings))


def _beside_tree(setup: Setup, tree: "FittedTree") -> Setup:
    """The trees, then those of the file's own models that predict the same thing on the same rows."""
    same_truth = name_key(setup.truth or "") == name_key(tree.truth)
    others = [model for model in setup.identified().models if same_truth and all(map(tree.table.find, model.columns))]
    tested = tree.validation.setup
    # Each of its classes is a verdict, even one that no test row has.
    setup = setup.but(labels=setup.labels.but(keep=(*setup.labels.keep, *tree.data.classes)))
    return setup.but(truth=tree.truth, models=(*tree.models, *others), count=tested.count, subject=tested.subject)
