"""These words say how a decision tree was validated, and how it did, in the window and the report.

A score here is an accuracy, with the mean cost if the user gave costs. `fitted.validated` counts the tested and right
cases in arrays of repeat × fold, and its `repeated` sums up several repeats of cross-validation. A "real" accuracy is
reweighted to the prevalence that the user gave. `fitted.is_trained_here` means that the tree was tested only on its
training rows, and `fitted.caveat` is a reason why even the validated score is optimistic.
"""

from typing import Literal

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.wording import shown_prevalence
from engine.features.blocks import Grid
from engine.models.tree.fitted import FittedTree
from engine.models.validation import duration
from engine.models.validation_result import FoldScore
from engine.settings.learning import ValidationMethod

METHODS: dict[ValidationMethod | Literal["rows"], tuple[Text, Text]] = {
    "cv": (
        Text("Cross-validation"),
        Text("Deals the rows into folds, and tests each fold with a tree grown on the others."),
    ),
    "holdout": (
        Text("Holdout"),
        Text("Sets some rows aside, and tests them with a tree grown on the rest."),
    ),
    "loo": (
        Text("Leave-one-out"),
        Text("Tests each row with a tree grown on all the other rows: one tree a row."),
    ),
    "rows": (
        Text("Later months"),
        Text("Tests the tree on the rows that you choose, such as the last months, and grows it on the others."),
    ),
    "test": (
        Text("Test file"),
        Text("Grows the tree on this file, and tests it on another with the same column names."),
    ),
    "training": (
        Text("Training rows"),
        Text("Tests the tree on the rows that it learned from, which is optimistic."),
    ),
}
REPEATS_HINT = Text("Repeating deals the folds afresh each time, to show how much the result owes to luck.")


def scores(fitted: FittedTree) -> list[tuple[Text, Text]]:
    """Return the name and the text of each score: the validated one if there is one, and then the training rows'."""
    on_training = _score_text(fitted, fitted.training, fitted.real_training_accuracy, fitted.training_cost)
    training = (Text("On its training rows (optimistic)"), on_training)
    if fitted.is_trained_here:
        return [training]
    name = Text("Validated with {method}", method=fitted.tested_on)
    if fitted.caveat:
        name = Text("Validated with {method} (optimistic)", method=fitted.tested_on)
    validated = fitted.validated
    repeats = validated.repeated
    if repeats is None:
        accuracy = float(validated.real_accuracy[0])
        return [(name, _score_text(fitted, validated.score, accuracy, fitted.validated_cost)), training]
    name = Text(
        "Mean of {repeats} × {folds}-fold cross-validation",
        repeats=len(validated.right),
        folds=validated.right.shape[1],
    )
    if fitted.caveat:
        name = Text("{name} (optimistic)", name=name)
    if fitted.costs is None:
        mean = Text("{mean:percent} right ({low:percent} to {high:percent})", **repeats._asdict())
        return [(name, mean), training]
    return [(name, _with_cost(float(validated.cost.mean()), repeats.mean)), training]


def headline_scores(fitted: FittedTree) -> list[tuple[Text, Text]]:
    """Return the scores for the head of the tab, with the mean of the folds beside the figure that pools them.

    ID3 with a test file has them in the order of a course: the training rows, and then the test.
    """
    figures = scores(fitted)
    if fitted.method == "test" and fitted.settings.learner == "id3":
        return figures[::-1]
    folds = fitted.validated.over_folds
    if fitted.method == "cv" and folds is not None and fitted.validated.repeated is None:
        pooled = Text("Cross-validation, pooled")
        mean = Text("{mean:percent} (SD {deviation:percent})", mean=folds.mean, deviation=folds.deviation)
        figures[0] = (Text("{name} (optimistic)", name=pooled) if fitted.caveat else pooled, figures[0][1])
        figures.insert(1, (Text("Mean accuracy of the folds") if fitted.costs else Text("Mean of the folds"), mean))
    return figures


def _with_cost(cost: float, accuracy: float) -> Text:
    if cost < 0:
        return Text("profit {profit:money} a case, {share:percent} right", profit=-cost, share=accuracy)
    return Text("cost {cost:money} a case, {share:percent} right", cost=cost, share=accuracy)


def _score_text(fitted: FittedTree, score: FoldScore, real_accuracy: float, cost: float | None) -> Text:
    if fitted.prevalence and fitted.validated.weights is not None:
        right = Text("{share:percent} right", share=real_accuracy)
        return Text(
            "{score}, at a prevalence of {prevalence}",
            score=right if cost is None else _with_cost(cost, real_accuracy),
            prevalence=shown_prevalence(fitted.prevalence.share),
        )
    if cost is not None:
        return _with_cost(cost, score.accuracy)
    return Text(
        "{share:percent} right ({right} of {tested})",
        right=score.right,
        tested=score.tested,
        share=score.accuracy,
    )


def origin_sentence(fitted: FittedTree) -> Text:
    """Say which rows the tree was grown on, and where its estimate comes from."""
    if fitted.method == "training" and fitted.settings.by_hand:
        return Text("A tree edited by hand has no cross-validation: you saw every row while choosing its splits.")
    size = Text("{n} cases", n=fitted.data.cases) if fitted.tree.counted else Text("{n} rows", n=fitted.rows_used)
    if fitted.is_trained_here:
        return Text("The tree was grown on all {size}, and has not been tested on new ones.", size=size)
    if fitted.settings.held_out:
        return Text("The tree was grown on {size}, and tested on others that were kept apart.", size=size)
    if fitted.method == "test":
        return Text("The tree was grown on all {size}. The estimate comes from the test file.", size=size)
    return Text("The tree was grown on all {size}. The estimate comes from validation.", size=size)


def overfitting_hint(fitted: FittedTree) -> Text | None:
    """Warn that the tree may have learned noise, but only while there is a size left to choose."""
    settings = fitted.settings
    if settings.learner == "pruned" or settings.edits or not fitted.overfitting.is_supported:
        return None
    return Text("It does better on its training rows than on new ones, so it may have learned noise.")


def spread_sentence(fitted: FittedTree) -> Text | None:
    """Say how the accuracy varies over the folds, and over any repeats, unless real use has another mix."""
    folds = fitted.validated.over_folds
    repeats = fitted.validated.over_repeats
    if fitted.method != "cv" or folds is None or fitted.validated.weights is not None:
        return None
    over_folds = Text(
        "Over the folds, the accuracy averages {mean:percent}, with a standard deviation of "
        "{deviation:percent} (from {lowest:percent} to {highest:percent}).",
        **vars(folds),
    )
    return Joined(over_folds, repeats_sentence(fitted)) if repeats else over_folds


def repeats_sentence(fitted: FittedTree) -> Text | None:
    """Give the mean accuracy over the repeats with its interval, if there are several."""
    if (repeated := fitted.validated.repeated) is None:
        return None
    return Text(
        "The mean accuracy over {repeats} repeats is {mean:percent} (95% interval {low:percent} to {high:percent}). "
        "The other numbers are the first repeat's, so that no row counts twice.",
        **repeated._asdict(),
    )


def folds_grid(fitted: FittedTree, most: int | None = None) -> Grid:
    """Return every fold of every repeat, or the first `most` of them."""
    validated = fitted.validated
    repeats, folds = validated.tested.shape
    rows = []
    for place in range(min(repeats * folds, most or repeats * folds)):
        repeat, fold = divmod(place, folds)
        score = FoldScore(int(validated.right[repeat, fold]), int(validated.tested[repeat, fold]))
        counts = (repeat + 1, fold + 1, int(validated.trained[repeat, fold]), score.tested, score.right)
        rows.append((*(Number(count, "count") for count in counts), Number(score.accuracy, "percent")))
    header = (Text("Repeat"), Text("Fold"), Text("Trained"), Text("Tested"), Text("Right"), Text("Accuracy"))
    hints = (
        REPEATS_HINT,
        None,
        Text("How many rows the fold's tree learned from."),
        Text("How many rows it was tested on."),
        Text("How many of the tested rows it got right."),
        Text("Right, as a share of tested."),
    )
    note = None
    if len(rows) < repeats * folds:
        note = Text("The first {shown} of {all} folds.", shown=len(rows), all=repeats * folds)
    if validated.weights is not None:
        note = Joined(note, Text("The counts are the sample's."))
    first = 0 if repeats > 1 else 1  # a single repeat needs no "Repeat" column
    return Grid("tree_folds", Text("Each fold"), header[first:], [row[first:] for row in rows], note, hints[first:])


def leave_one_out_warning(trees: int, seconds: float) -> Text:
    """Say how long leave-one-out will take, and that cross-validation is quicker."""
    return Text(
        "Leave-one-out grows {trees} trees, which will take about {time} on this computer. "
        "With this many rows, cross-validation gives nearly the same answer much sooner.",
        trees=trees,
        time=duration(seconds),
    )
