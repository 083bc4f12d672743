"""What a reader must know before trusting a tree's validated numbers."""

from collections.abc import Iterator

import numpy as np

from engine.findings import Finding, Remedy, Severity
from engine.models.tree.nodes import LEAF
from engine.models.tree.tree import Tree
from engine.models.tree.validated_table import MOST_SCORED_CLASSES
from engine.models.tree.validation import Validation
from engine.settings import Settings, TreeSettings
from engine.text import Plural, Text

_MANY_UNSEEN = 0.1


def describe(settings: TreeSettings, validation: Validation) -> Text:
    match settings.validated_by:
        case "training":
            return Text("the training rows")
        case "test":
            return Text("the test file {file}", file=validation.table.name)
        case "holdout":
            return Text("a holdout of {share:percent} of the rows", share=settings.holdout)
        case "loo" if validation.setup.subject:
            return Text("leave-one-subject-out")
        case "loo":
            return Text("leave-one-out")
        case "cv" if settings.repeats > 1:
            return Text(
                "{folds}-fold cross-validation, first of {repeats} repeats",
                folds=settings.folds,
                repeats=settings.repeats,
            )
        case "cv":
            return Text("{folds}-fold cross-validation", folds=settings.folds)


def caveat(settings: TreeSettings) -> Text | None:
    """Short enough for the one line beside the metrics. The findings say more."""
    method = settings.validated_by
    tuned, pooled = settings.chosen_depth is not None, method in ("cv", "loo")
    if method == "training":
        return Text("Optimistic: tested on training rows.")
    if tuned and pooled:
        return Text("Optimistic (tuned); intervals approximate.")
    if tuned:
        return Text("Optimistic: size tuned on these rows.")
    return Text("Intervals approximate: folds pooled.") if pooled else None


def method_findings(settings: TreeSettings, validation: Validation) -> Iterator[Finding]:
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
    elif settings.chosen_depth is not None:
        text = Text("The tree's size was chosen by looking at these same results, so they are a little optimistic.")
        yield Finding("tree_size_tuned", Severity.NOTE, text, Remedy(Text("Use the full tree"), _uncut))
    if method == "loo":
        text = Text(
            "Leave-one-out gives no ROC curve. Taking a row out makes its own class rarer in training, which "
            "pushes its score the wrong way: even pure noise would get an AUC far below 0.5."
        )
        yield Finding("no_roc_for_leave_one_out", Severity.NOTE, text)
    elif len(validation.classes) > MOST_SCORED_CLASSES:
        text = Text(
            "With more than {most} classes the tree gives no scores, so there are no curves.",
            most=MOST_SCORED_CLASSES,
        )
        yield Finding("too_many_classes_for_scores", Severity.NOTE, text)
    if method == "test" and len(validation.left_out):
        yield validation.left_out.finding()
    if method == "cv":
        yield from _rare_classes(validation, settings.folds)


def stale_edits(settings: TreeSettings, tree: Tree) -> Iterator[Finding]:
    if stale := sum(not tree.holds(edit) for edit in settings.edits):
        text = Plural(
            "{n} of your edits no longer fits the tree and was passed over.",
            "{n} of your edits no longer fit the tree and were passed over.",
            stale,
        )
        yield Finding("edits_do_not_fit", Severity.WARNING, text, Remedy(Text("Undo my edits"), _unedited))


def unseen_values(validation: Validation, from_file: bool) -> Iterator[Finding]:
    """The rows that stopped at a node that never saw their value."""
    batches = validation.first_repeat
    asked = np.concatenate([batch.grown.nodes.attribute[batch.grown.reached] for batch in batches])
    cases = np.concatenate([batch.cases for batch in batches])
    if unseen := int(cases[asked != LEAF].sum()):
        names = [validation.encoded.attributes[place].name for place in np.unique(asked[asked != LEAF])]
        many = from_file and unseen > _MANY_UNSEEN * cases.sum()
        # A few always do in the folds of a pruned tree, which says nothing about the file.
        if from_file or not batches[0].grown.nodes.smoothing or unseen > _MANY_UNSEEN * cases.sum():
            yield unseen_finding(unseen, names, Severity.WARNING if many else Severity.NOTE)


def unseen_finding(rows: int, names: list[str], severity: Severity) -> Finding:
    text = Plural(
        "{n} row had a value that its node never saw in training (in {names:q}). It got that node's own answer.",
        "{n} rows had a value that their node never saw in training (in {names:q}). They got that node's own answer.",
        rows,
        names=names,
    )
    return Finding("unseen_values", severity, text)


def _rare_classes(validation: Validation, folds: int) -> Iterator[Finding]:
    used = validation.truth >= 0
    counts = np.bincount(validation.truth[used], validation.cases.among(used).counts).tolist()
    rare = [name for name, count in zip(validation.classes, counts, strict=True) if count < folds]
    if rare:
        text = Plural(
            "{names:q} has fewer rows than there are folds ({folds}), so some folds test none of it and "
            "single folds vary widely. Every row is still tested once.",
            "{names:q} have fewer rows than there are folds ({folds}), so some folds test none of them and "
            "single folds vary widely. Every row is still tested once.",
            len(rare),
            names=rare,
            folds=folds,
        )
        yield Finding("class_rarer_than_folds", Severity.NOTE, text)


def _unedited(settings: Settings) -> Settings:
    return settings.but(tree=settings.tree and settings.tree.without_handwork())


def _cross_validated(settings: Settings) -> Settings:
    return settings.but(tree=settings.tree and settings.tree.but(method="cv"))


def _uncut(settings: Settings) -> Settings:
    return settings.but(tree=settings.tree and settings.tree.but(chosen_depth=None))
