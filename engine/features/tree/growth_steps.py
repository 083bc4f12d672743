"""ID3's growth is replayed one split at a time, in the order in which it is worked by hand."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.text import Text
from engine.features.tree.layout import Box
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree

_MOST_STEPS = 30
TO_WORK_OUT = Text("Which attribute has the greatest gain here? Work it out, then press Next step.")


@dataclass(frozen=True, eq=False)
class GrowthStep:
    """This is a tree after some of its splits. A node that is still to be split stands as a leaf."""

    whole: Tree  # with every split
    tree: Tree  # with the splits made so far
    done: int  # how many those are
    steps: int  # how many splits the whole tree has
    originals: list[int]  # each node's number in the whole tree
    newest: int  # the node that was split last, or the root

    def is_waiting(self, node: int) -> bool:
        """Tell whether a later step will split a node."""
        return bool(self.tree.nodes.is_leaf[node] and not self.whole.nodes.is_leaf[self.originals[node]])

    def reword(self, box: Box) -> None:
        """Put a question mark on a node that is still to be split."""
        if box.node is not None and self.is_waiting(box.node):
            box.title = "?"
            box.answer = None

    @property
    def progress(self) -> Text:
        """Say how far the growth has come."""
        if not self.done:
            return Text("All the rows start at the root.")
        if self.done == self.steps:
            return Text("Step {done} of {steps}: the tree is complete.", done=self.done, steps=self.steps)
        return Text("Step {done} of {steps}", done=self.done, steps=self.steps)


def can_grow_in_steps(fitted: FittedTree) -> bool:
    """Tell whether ID3 made all of a tree's splits, and few enough to go through."""
    splits = len(fitted.tree.nodes) - fitted.tree.leaves
    return fitted.settings.learner == "id3" and not fitted.settings.edits and 0 < splits <= _MOST_STEPS


def growth_step(whole: Tree, done: int) -> GrowthStep:
    """Return a tree as it stands after so many splits. Each branch is finished before the next is begun."""
    order = _splits_under(whole, 0)
    waiting = np.zeros(len(whole.nodes), np.bool_)
    waiting[order[done:]] = True
    # Make leaves of the nodes still to be split. `ends_in` maps each node of the whole tree to the new node that holds
    # its rows, and the first to map to a new node is that node's original.
    nodes, ends_in = whole.nodes.collapsed(waiting)
    _, originals = np.unique(ends_in, return_index=True)
    tree = replace(whole, nodes=nodes, answers=whole.answers[originals])
    newest = int(ends_in[order[done - 1]]) if done else 0
    return GrowthStep(whole, tree, done, len(order), originals.tolist(), newest)


def _splits_under(tree: Tree, node: int) -> list[int]:
    """List the inner nodes from this one down, depth first."""
    children = tree.nodes.children(node)
    return [node, *(split for child in children for split in _splits_under(tree, child))] if children else []
