"""The entropy and the information gains at a node are written out as formulas and tables, as in a textbook.

A `SplitExplanation` holds one node's counts by class (`group`) and each attribute's best split there (`candidates`).
ID3 ranks those by gain. The pruned learner ranks them by gain ratio, whose parts are in `candidate.weighed`: the gain
expected by `chance`, and the entropy of the branches' sizes. Node 0 is the root.
"""

import numpy as np

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.features.blocks import Cell, Grid
from engine.features.tree.wording import branch_label, size_title, where
from engine.models.tree.branches import AT_MOST
from engine.models.tree.rules import condition
from engine.models.tree.split_explanation import CandidateSplit, ClassCounts, SplitExplanation
from engine.models.tree.tree import Tree
from engine.workflow.examples import COURSE_GAINS, ROUNDED_GAINS

_MOST_TERMS = 6
_MOST_BRANCHES = 50
_MOST_CLASS_COLUMNS = 3
ENTROPY_HINT = Text(
    "Entropy measures how mixed the classes are, in bits: 0 when all rows have one class, 1 for an even mix of two."
)
GAIN_HINT = Text("Information gain: how much the entropy falls, on average, once this attribute is known.")
RATIO_HINT = Text(
    "Gain ratio: the gain, less what trying many splits finds by luck, over the entropy of the two branches' sizes. "
    "The best wins, among attributes that gain at least the mean."
)
PRICE_HINT = Text(
    "A split saves its gain times its cases, in bits. Its price is the bits that it takes to say which of the "
    "questions tried was asked, and one more for each class after the first."
)
ENTROPY_MEANING = Text("Entropy: how mixed the classes are (0 = pure).")
GAIN_MEANING = Text("Gain: how much a question lowers the entropy.")


def entropy_formula(group: ClassCounts) -> Text:
    """Write a node's entropy with its counts filled in."""
    shares = [Joined(Number(n, "count"), Number(group.size, "count"), between="/") for n in group.counts if n]
    terms = [Joined("−", share, "log₂", share, between="\u00a0") for share in shares]
    return Text("Entropy = {terms} = {value:ratio}", terms=_terms(terms), value=group.entropy)


def gain_formula(explanation: SplitExplanation, candidate: CandidateSplit) -> Text:
    """Write an attribute's information gain with each branch's size and entropy filled in."""
    groups, _ = explanation.branches(candidate, _MOST_TERMS + 1)
    size = Number(explanation.group.size, "count")
    terms = [
        Joined(
            "−",
            Joined(Number(group.size, "count"), size, between="/"),
            "×",
            Number(group.entropy, "ratio"),
            between="\u00a0",
        )
        for group in groups.values()
    ]
    return Text(
        "Gain of {attribute:q} = {entropy:ratio} {terms} = {gain:ratio}",
        attribute=candidate.attribute.name,
        entropy=explanation.group.entropy,
        terms=_terms(terms),
        gain=candidate.gain,
    )


def ratio_formula(candidate: CandidateSplit) -> Text | None:
    """Write a split's gain ratio, or return None for a method that uses none."""
    if (weighed := candidate.weighed) is None:
        return None
    return Text(
        "Gain ratio = (gain {gain:ratio} − luck {chance:ratio}) / entropy of the branches' sizes {sizes:ratio} "
        "= {ratio:ratio}",
        gain=candidate.gain,
        chance=weighed.chance,
        sizes=weighed.split_entropy,
        ratio=weighed.ratio,
    )


def smoothing_formula(tree: Tree, node: int) -> Text | None:
    """Write a node's smoothed probability of the positive class, or else of its answer.

    Return None at the root, without smoothing, or where classes are reweighted, since the formula does not hold there.
    """
    nodes = tree.nodes
    class_code = tree.answers[node] if tree.positive is None else tree.positive
    if not nodes.smoothing or not node or nodes.weights is not None:
        return None
    at_node, at_root = nodes.probabilities(np.array([node, 0]))[:, class_code].tolist()
    return Text(
        "Probability of {label:q}, drawn a little towards its overall share = ({part} + {above:ratio}) / "
        "({whole} + 1) = {own:ratio}",
        label=tree.classes[class_code],
        part=int(nodes.counts[node, class_code]),
        whole=int(nodes.sizes[node]),
        above=at_root,
        own=at_node,
    )


def gains_grid(explanation: SplitExplanation) -> Grid:
    """Return each attribute's gain at a node, the best first."""
    pruned = explanation.fitted.settings.learner == "pruned"
    rows: list[tuple[Cell, ...]] = [
        (
            candidate.attribute.name,
            Number(candidate.gain, "ratio"),
            *([Number(candidate.weighed.ratio if candidate.weighed else None, "ratio")] if pruned else []),
            _remark(explanation, candidate),
        )
        for candidate in explanation.ranked
    ]
    title = Text("Information gain at the root")
    if explanation.node:
        title = Text("Information gain where {conditions}", conditions=where(explanation.fitted.tree, explanation.node))
    columns = [(Text("Attribute"), None), (Text("Gain"), GAIN_HINT), (Text("Note"), None)]
    if pruned:
        columns.insert(2, (Text("Ratio"), RATIO_HINT))
    header, hints = zip(*columns, strict=True)
    return Grid("tree_gains", title, header, rows, None, hints)


def course_note(explanation: SplitExplanation) -> Text | None:
    """Explain the rounding to a student, if these are the gains of a course's worked example, `COURSE_GAINS`."""
    # The course's printed gains are each 0.001 below the exact ones, because of its rounding.
    lowered = {candidate.attribute.name: round(candidate.gain - 0.001, 3) for candidate in explanation.candidates}
    return ROUNDED_GAINS if lowered == COURSE_GAINS else None


def branches_grid(explanation: SplitExplanation, candidate: CandidateSplit) -> Grid:
    """Return the counts and the entropy of each branch that a split would make."""
    groups, count = explanation.branches(candidate, _MOST_BRANCHES)
    present = [code for code, rows in enumerate(explanation.group.counts) if rows]
    shown = present if len(present) <= _MOST_CLASS_COLUMNS else []
    rows: list[tuple[Cell, ...]] = [
        (
            branch_label(branch),
            Number(group.size, "count"),
            *(Number(group.counts[code], "count") for code in shown),
            Number(group.entropy, "ratio"),
        )
        for branch, group in groups.items()
    ]
    name = candidate.attribute.name
    classes = explanation.fitted.tree.classes
    header: list[Cell] = [
        name,
        size_title(explanation.fitted.tree),
        *(classes[code] for code in shown),
        Text("Entropy"),
    ]
    note = Text("The first {shown} of {all} values.", shown=len(rows), all=count) if count > len(rows) else None
    hints = [*[None] * (len(header) - 1), ENTROPY_HINT]
    return Grid("tree_branches", Text("Each value of {name:q}", name=name), header, rows, note, hints)


def _terms(terms: list[Joined]) -> Text:
    return Joined(*terms[:_MOST_TERMS], "− …" if len(terms) > _MOST_TERMS else None)


def _remark(explanation: SplitExplanation, candidate: CandidateSplit) -> Cell:
    """Return the note beside a gain: why the split cannot win, or that it was taken, and a number's threshold."""
    if not candidate.divides:
        return Text("one value here")
    if not candidate.allowed:
        return Text("a branch would be too small")
    cut = None
    if candidate.attribute.categories is None:
        cut = branch_label(condition(candidate.attribute, [AT_MOST], candidate.threshold))
    if candidate.attribute == explanation.fitted.tree.split_attribute(explanation.node):
        return Joined(Text("your choice") if explanation.by_hand else Text("the winner"), cut, between=", ")
    if not candidate.may_win:
        return Text("small gain")
    return cut or ""
