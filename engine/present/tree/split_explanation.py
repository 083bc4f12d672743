"""A node's working, written out as one would by hand."""

from engine.number_format import Number
from engine.present.blocks import Cell, Grid
from engine.present.tree.wording import branch_label, where
from engine.text import Joined, Text
from engine.tree.attributes import AT_MOST
from engine.tree.rules import condition
from engine.tree.split_explanation import CandidateSplit, ClassCounts, SplitExplanation

_MOST_TERMS = 6
_MOST_BRANCHES = 50
_MOST_CLASS_COLUMNS = 6
ENTROPY_HINT = Text(
    "Entropy measures how mixed the classes are, in bits: 0 when all rows have one class, 1 for an even mix of two."
)
GAIN_HINT = Text("Information gain: how much the entropy falls, on average, once this attribute is known.")
ENTROPY_MEANING = Text("Entropy: how mixed the classes are (0 = pure).")
GAIN_MEANING = Text("Gain: how much a question lowers the entropy.")


def entropy_formula(group: ClassCounts) -> Text:
    shares = [Joined(Number(n, "count"), Number(group.size, "count"), between="/") for n in group.counts if n]
    terms = [Joined("−", share, "log₂", share, between="\u00a0") for share in shares]
    return Text("Entropy = {terms} = {value:ratio}", terms=_terms(terms), value=group.entropy)


def gain_formula(explanation: SplitExplanation, candidate: CandidateSplit) -> Text:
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


def verdict(explanation: SplitExplanation) -> Text:
    """Why the node splits as it does, or why it is a leaf."""
    asked, best = explanation.fitted.tree.split_attribute(explanation.node), explanation.best
    if asked is None:
        return Joined(_why_a_leaf(explanation), _why_this_answer(explanation))
    winner = best[0].attribute.name
    if explanation.by_hand and asked.name != winner:
        return Text("You split on {name:q}. The greatest gain is in {winner:q}.", name=asked.name, winner=winner)
    if best[0].gain == 0:
        return Text(
            "No attribute gains anything alone, so the leftmost, {winner:q}, is taken: "
            "it may help together with the next question.",
            winner=winner,
        )
    if len(best) > 1:
        return Text(
            "{names:q} tie with a gain of {gain:ratio}. The leftmost column, {winner:q}, wins.",
            names=[candidate.attribute.name for candidate in best],
            gain=best[0].gain,
            winner=winner,
        )
    return Text("{winner:q} wins, with the greatest gain: {gain:ratio}.", winner=winner, gain=best[0].gain)


def same_answer_note(explanation: SplitExplanation) -> Text | None:
    """Why a split stays although it changes no answer."""
    tree = explanation.fitted.tree
    leaves = tree.leaves_under(explanation.node)
    if len(leaves) < 2 or (tree.answers[leaves] != tree.answers[leaves[0]]).any():
        return None
    answer, shares = tree.answer(leaves[0]), tree.nodes.counts[leaves] / tree.nodes.sizes[leaves, None]
    if (shares == shares[0]).all():
        return Text("All its leaves answer {answer:q}, with the same shares: this split adds nothing.", answer=answer)
    return Text(
        "All its leaves answer {answer:q}. The split stays because their shares differ, and the scores use them.",
        answer=answer,
    )


def gains_grid(explanation: SplitExplanation) -> Grid:
    rows = [
        (candidate.attribute.name, Number(candidate.gain, "ratio"), _remark(explanation, candidate))
        for candidate in explanation.ranked
    ]
    title = Text("Information gain at the root")
    if explanation.node:
        title = Text("Information gain where {conditions}", conditions=where(explanation.fitted.tree, explanation.node))
    return Grid(
        "tree_gains",
        title,
        (Text("Attribute"), Text("Gain"), Text("Note")),
        rows,
        None,
        (None, GAIN_HINT, None),
    )


def branches_grid(explanation: SplitExplanation, candidate: CandidateSplit) -> Grid:
    groups, count = explanation.branches(candidate, _MOST_BRANCHES)
    present = [code for code, rows in enumerate(explanation.group.counts) if rows]
    shown = present if len(present) <= _MOST_CLASS_COLUMNS else []
    rows = [
        (
            branch_label(condition(candidate.attribute, branch, candidate.threshold)),
            Number(group.size, "count"),
            *(Number(group.counts[code], "count") for code in shown),
            Number(group.entropy, "ratio"),
        )
        for branch, group in groups.items()
    ]
    name, classes = candidate.attribute.name, explanation.fitted.tree.classes
    header: list[Cell] = [name, Text("Rows"), *(classes[code] for code in shown), Text("Entropy")]
    note = Text("The first {shown} of {all} values.", shown=len(rows), all=count) if count > len(rows) else None
    hints = [*[None] * (len(header) - 1), ENTROPY_HINT]
    return Grid("tree_branches", Text("Each value of {name:q}", name=name), header, rows, note, hints)


def _terms(terms: list[Joined]) -> Text:
    return Joined(*terms[:_MOST_TERMS], "− …" if len(terms) > _MOST_TERMS else None)


def _remark(explanation: SplitExplanation, candidate: CandidateSplit) -> Cell:
    if not candidate.divides:
        return Text("one value here")
    if not candidate.allowed:
        return Text("a branch would be too small")
    cut = None
    if candidate.attribute.categories is None:
        cut = branch_label(condition(candidate.attribute, AT_MOST, candidate.threshold))
    if candidate.attribute == explanation.fitted.tree.split_attribute(explanation.node):
        return Joined(Text("your choice") if explanation.by_hand else Text("the winner"), cut, between=", ")
    return cut or ""


def _why_a_leaf(explanation: SplitExplanation) -> Text:
    if explanation.by_hand:
        return Text("You made this node a leaf.")
    if explanation.group.entropy == 0:
        return Text("All its rows have one class, so this is a leaf.")
    if explanation.best:
        return Text("The limit on depth makes this a leaf.")
    if any(candidate.divides for candidate in explanation.candidates):
        return Text("Every split would leave a branch with too few rows, so this is a leaf.")
    return Text("Its rows are alike in every attribute, so this is a leaf.")


def _why_this_answer(explanation: SplitExplanation) -> Text:
    answer, counts = explanation.fitted.tree.answer(explanation.node), explanation.group.counts
    if explanation.fitted.costs is not None:
        return Text("It answers {answer:q}, the cheapest class with your costs.", answer=answer)
    if counts.count(max(counts)) > 1:
        return Text(
            "Its classes tie. It answers {answer:q}, as the nearest node above that tells them apart does, "
            "or else because that class comes first in the file.",
            answer=answer,
        )
    if explanation.group.entropy == 0:
        return Text("It answers {answer:q}.", answer=answer)
    return Text("It answers {answer:q}, which makes the fewest errors.", answer=answer)
