"""What a reader must know before trusting a tree's validated numbers.

A finding is a note or a warning shown beside the results, and its remedy is a button that changes the settings. An edit
is a split of the decision tree that the user chose by hand. The methods of validation named here are "training" (on the
training rows), "test" (on a test file) and "loo" (leave-one-out).
"""

from collections.abc import Iterator

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Plural, Text
from engine.models.tree.learner import TreeFolds
from engine.models.tree.nodes import LEAF
from engine.models.tree.tree import Tree, unseen_finding
from engine.models.validated_table import MOST_SCORED_CLASSES
from engine.models.validation import Validation
from engine.models.validation_result import validation_findings
from engine.settings import Settings, TreeSettings

_MANY_UNSEEN = 0.1  # the share of tested cases with a value new to their node, above which it is always reported


def method_findings(settings: TreeSettings, validation: Validation[TreeFolds]) -> Iterator[Finding]:
    """Yield the limits of the tree's validation, each with the change of settings that lifts it."""
    method = settings.validated_by
    if method == "training" and settings.by_hand:
        text = Text(
            "A tree edited by hand has no cross-validation: you chose its splits with all the rows in view, "
            "so none is left to test it fairly. It is scored on the training rows, which is optimistic. "
            "A test file gives an honest estimate."
        )
        yield Finding("edited_by_hand", Severity.WARNING, text, Remedy(Text("Undo my edits"), _unedited))
    elif method == "training":
        text = Text(
            "The tree was tested on the rows that it learned from, so these numbers are optimistic. "
            "Cross-validation shows how it would do on new rows."
        )
        remedy = Remedy(Text("Cross-validate"), _cross_validated)
        yield Finding("tested_on_training_rows", Severity.WARNING, text, remedy)
    elif settings.chosen_depth is not None and not validation.separation.is_trained_here:
        text = Text("The tree's size was chosen by looking at these same results, so they are a little optimistic.")
        yield Finding("tree_size_tuned", Severity.NOTE, text, Remedy(Text("Use the full tree"), _uncut))
    if method != "loo" and len(validation.data.classes) > MOST_SCORED_CLASSES:
        text = Text(
            "With more than {most} classes the tree gives no scores, so there are no curves.",
            most=MOST_SCORED_CLASSES,
        )
        yield Finding("too_many_classes_for_scores", Severity.NOTE, text)
    yield from validation_findings(validation)


def stale_edits(settings: TreeSettings, tree: Tree) -> Iterator[Finding]:
    """Yield a finding if some of the user's edits name nodes or attributes that the tree no longer has."""
    if stale := sum(not tree.holds(edit) for edit in settings.edits):
        text = Plural(
            "{n} of your edits no longer fits the tree and was passed over.",
            "{n} of your edits no longer fit the tree and were passed over.",
            stale,
        )
        yield Finding("edits_do_not_fit", Severity.WARNING, text, Remedy(Text("Undo my edits"), _unedited))


def unseen_values(validation: Validation[TreeFolds]) -> Iterator[Finding]:
    """Yield a finding if tested rows stopped at a node that never saw their value.

    Those are the rows that ended at a node that is no leaf. In the folds of a pruned tree (one with `smoothing`) they
    are reported only above the share _MANY_UNSEEN. It is a warning if a test file has that many, and else a note.
    """
    batches = validation.first_repeat
    grown = [batch.answers.grown for batch in batches]
    stopped_by = np.concatenate([trees.nodes.attribute[trees.reached] for trees in grown])
    cases = np.concatenate([batch.cases for batch in batches])
    unseen = int(cases[stopped_by != LEAF].sum())
    from_file = validation.plan.method == "test"
    are_many = unseen > _MANY_UNSEEN * cases.sum()
    # A few always do in the folds of a pruned tree, which says nothing about the file.
    is_usual = bool(grown[0].nodes.smoothing) and not from_file and not are_many
    if unseen and not is_usual:
        attributes = batches[0].answers.encoded.attributes
        names = [attributes[place].name for place in np.unique(stopped_by[stopped_by != LEAF])]
        yield unseen_finding(unseen, names, Severity.WARNING if from_file and are_many else Severity.NOTE)


def _unedited(settings: Settings) -> Settings:
    return settings.but(tree=settings.tree and settings.tree.without_handwork())


def _cross_validated(settings: Settings) -> Settings:
    return settings.but(tree=settings.tree and settings.tree.but(validation="cv"))


def _uncut(settings: Settings) -> Settings:
    return settings.but(tree=settings.tree and settings.tree.but(chosen_depth=None))
