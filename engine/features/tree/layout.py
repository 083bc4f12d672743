"""This decides which of a tree's nodes are drawn, and what each one's box says.

A large tree is drawn in part: a node is open (unfolded) if its children are drawn, and the user can open more. An end
is a box with no drawn children. Nodes are numbered, and 0 is the root. `geometry.py` turns the boxes into pixels.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from engine.base.text import Joined, Plural, Text
from engine.features.charts.theme import Theme, blend, colour_of_class
from engine.features.tree.wording import branch_values
from engine.models.tree.rules import last_condition
from engine.models.tree.tree import Tree

_MOST_LINES = 3

Unfolded = dict[int, int]
"""The nodes that are open, and how many of each one's children are drawn."""


@dataclass(frozen=True)
class Line:
    """A line of a box counts one class or, where `colour` is None, the remaining classes together."""

    name: Text | str
    count: int
    share: float
    colour: int | None  # the class's index, which picks its colour


@dataclass(eq=False)
class Box:
    """A box shows one node, or stands for the branches that are not drawn."""

    node: int | None  # None for the box that stands for its parent's other branches
    parent: "Box | None"
    depth: int
    branch: list[Text | str]  # the values that lead to it
    title: Text | str
    lines: list[Line] = field(default_factory=list)
    answer: int | None = None  # a leaf's class
    size: int = 0  # the training cases that reach it
    share: float = 0  # of those, in the positive class or, with none, in the class that the node answers
    folded: int = 0  # how many branches are hidden beneath
    x: float = 0  # the centre, in box widths


Reword = Callable[[Box], None]
"""This changes what a box says, as when its answer is not to be given away."""


def class_colour(tree: Tree, index: int | None, theme: Theme) -> str:
    """Return a class's colour. As among the curves, of two classes the positive is blue and the other is grey."""
    if index is None:
        return theme.faint
    if tree.positive is not None and len(tree.classes) == 2:
        return theme.right if index == tree.positive else blend(theme.paper, theme.faint, 0.6)
    return colour_of_class(tree.classes[index], tree.classes, theme)


def top_levels(tree: Tree, widest: int, deepest: int) -> Unfolded:
    """Open up to `deepest` whole levels, while there are at most `widest` ends. The root opens, if only in part."""
    unfolded: Unfolded = {}
    level = [0]
    width = 1
    for _ in range(deepest):
        children = {node: tree.nodes.children(node) for node in level if not tree.nodes.is_leaf[node]}
        width += sum(len(below) - 1 for below in children.values())
        if not children or width > widest:
            break
        unfolded |= {node: len(below) for node, below in children.items()}
        level = [child for below in children.values() for child in below]
    return unfolded or ({} if tree.nodes.is_leaf[0] else {0: widest - 1})


def beneath(tree: Tree, node: int, most: int) -> Unfolded:
    """Open a node and all below it, the nearest first, until there are `most` boxes."""
    unfolded: Unfolded = {}
    waiting = deque([node])
    while waiting and most > 0:
        parent = waiting.popleft()
        if children := tree.nodes.children(parent)[:most]:
            unfolded[parent] = len(children)
            waiting += children
            most -= len(children)
    return unfolded


def lay_out(tree: Tree, unfolded: Unfolded) -> list[Box]:
    """List each box before its children. The ends stand side by side, and a parent above the middle of its own."""
    boxes = []
    ends = 0
    below: dict[Box, list[Box]] = {}
    waiting = [_box(tree, 0, None)]
    while waiting:
        box = waiting.pop()
        boxes.append(box)
        children = [] if box.node is None else tree.nodes.children(box.node)
        if box.node not in unfolded or not children:
            box.x = ends
            box.folded = len(children)
            ends += 1
            continue
        below[box] = [_box(tree, child, box) for child in children[: unfolded[box.node]]]
        if rest := len(children) - len(below[box]):
            more = Plural("{n} more branch", "{n} more branches", rest)
            below[box].append(Box(None, box, box.depth + 1, ["…"], more))
        waiting += reversed(below[box])
    for box, parts in reversed(below.items()):
        box.x = (parts[0].x + parts[-1].x) / 2
    return boxes


def _box(tree: Tree, node: int, parent: Box | None) -> Box:
    asked = tree.split_attribute(node)
    return Box(
        node,
        parent,
        depth=0 if parent is None else parent.depth + 1,
        branch=[] if parent is None else branch_values(last_condition(tree, node)),
        title=tree.answer(node) if asked is None else Joined(asked.name, "?", between=""),
        lines=_lines(tree, node),
        answer=int(tree.answers[node]) if asked is None else None,
        size=int(tree.nodes.sizes[node]),
        share=float(tree.shares(np.array([node]))[0]),
    )


def _lines(tree: Tree, node: int) -> list[Line]:
    """Count a node's classes, the positive one first. Of many, the commonest are named and the rest are pooled."""
    counts = tree.nodes.counts[node].tolist()
    size = int(tree.nodes.sizes[node])
    shown = sorted(range(len(counts)), key=lambda code: code != tree.positive)
    if len(shown) > _MOST_LINES:
        shown = sorted(
            (code for code in shown if counts[code]), key=lambda code: (code != tree.positive, -counts[code])
        )
        shown = shown if len(shown) <= _MOST_LINES else shown[: _MOST_LINES - 1]
    lines = [Line(tree.classes[code], counts[code], counts[code] / size, code) for code in shown]
    if rest := size - sum(line.count for line in lines):
        lines.append(Line(Text("others"), rest, rest / size, None))
    return lines
