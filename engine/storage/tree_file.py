"""Save a decision tree as JSON, so that it can be applied to other files, and check it when it is opened again.

The nodes are a flat list: the root, then the rest in order of parent and branch. An attribute is a predictor column.
Branch 0 takes missing values. A number has branch 1 (at most the threshold) and branch 2 (`ABOVE` it), and categories
count from 1. A single split at "attribute 0 <= 40" is stored as:

    {"counts": [6, 4], "answer": 0, "attribute": 0, "threshold": 40}
    {"counts": [5, 1], "answer": 0, "parent": 0, "branch": 1}
    {"counts": [1, 3], "answer": 1, "parent": 0, "branch": 2}
"""

import math
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from engine.base.files import write_bytes
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.case_columns import MOST_CASES
from engine.models.attributes import Attribute
from engine.models.tree.branches import ABOVE
from engine.models.tree.gains import Joins
from engine.models.tree.nodes import LEAF, Nodes
from engine.models.tree.tree import Tree
from engine.settings import LabelRules
from engine.settings.value import Value

FORMAT = "gabarito-tree"
VERSION = 2  # version 1 lacks only fields that have defaults, so it is read alike
_Whole = Annotated[int, Meta(ge=0, lt=2**31)]
_Count = Annotated[int, Meta(ge=0, le=MOST_CASES)]


class _Heading(msgspec.Struct):
    """What the file of every version begins with."""

    format: str = ""
    version: int = 0


class _Node(Value, frozen=True, omit_defaults=True):
    """One node as it is stored. Classes, attributes and other nodes are named by their places."""

    counts: tuple[_Count, ...]  # its training cases of each class
    answer: _Whole  # the class that it predicts
    parent: _Whole | None = None
    branch: _Whole = 0
    attribute: _Whole | None = None  # the one that it splits on; None for a leaf
    threshold: float | Literal["inf", "-inf"] | None = None  # JSON has no infinity
    also: tuple[_Whole, ...] = ()  # the other values that follow its branch


class _Attribute(Value, frozen=True, omit_defaults=True):
    name: str
    categories: tuple[str, ...] | None
    labels: LabelRules | None = None  # in place of the file's common ones


class _Saved(Value, frozen=True, omit_defaults=True):
    """The whole file, whose nodes come after their parents."""

    format: str
    version: int
    target: str
    classes: tuple[str, ...]
    attributes: tuple[_Attribute, ...]
    labels: LabelRules  # how the attributes' cells are read: which are renamed, and which are missing
    nodes: Annotated[list[_Node], Meta(min_length=1)]
    smoothing: Annotated[float, Meta(ge=0, le=MOST_CASES)] = 0  # the m of the m-estimates of a node's probabilities
    # By class, how many cases in real use a training case stands for.
    weights: tuple[Annotated[float, Meta(gt=0, le=MOST_CASES)], ...] | None = None
    positive: _Whole | None = None
    cutoff: float | Literal["inf", "-inf"] | None = None


def save_tree(tree: Tree, path: Path) -> None:
    """Write a tree as JSON. The label rules that most attributes share are written once."""
    commonest = Counter(attribute.label_rules for attribute in tree.attributes).most_common(1)
    labels = commonest[0][0] if commonest else LabelRules()
    attributes = tuple(
        _Attribute(one.name, one.categories, None if one.label_rules == labels else one.label_rules)
        for one in tree.attributes
    )
    saved = _Saved(
        format=FORMAT,
        version=VERSION,
        target=tree.target,
        classes=tree.classes,
        attributes=attributes,
        labels=labels,
        nodes=_saved_nodes(tree),
        smoothing=tree.nodes.smoothing,
        weights=None if tree.nodes.weights is None else tuple(tree.nodes.weights.tolist()),
        positive=tree.positive,
        cutoff=None if tree.cutoff is None else _written(tree.cutoff),
    )
    write_bytes(path, msgspec.json.format(msgspec.json.encode(saved), indent=1))


def open_tree(path: Path) -> Tree:
    """Read a saved tree, or raise a Problem that says why it cannot be used."""
    try:
        content = path.read_text(encoding="utf-8-sig")
        _check_heading(msgspec.json.decode(content, type=_Heading), path.name)
        return _as_tree(msgspec.json.decode(content, type=_Saved))
    except OSError as error:
        text = Text(
            "Could not read {file}: {reason}. Check that it is still there.",
            file=path.name,
            reason=error.strerror,
        )
        raise Problem(text) from error
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        text = Text(
            "{file} is damaged, or is not a tree saved by Gabarito ({detail}). Open another copy, or grow "
            "the tree and save it again.",
            file=path.name,
            detail=error.text if isinstance(error, _Damaged) else str(error)[:200],
        )
        raise Problem(text) from error


class _Damaged(ValueError):
    """The file is valid JSON, but what it describes is no tree."""

    def __init__(self, text: Text) -> None:
        self.text = text


def _check_heading(heading: _Heading, file: str) -> None:
    if heading.format != FORMAT or heading.version < 1:
        raise Problem(
            Text("{file} is not a tree saved by Gabarito. Choose a file made with “Save the tree”.", file=file)
        )
    if heading.version > VERSION:
        raise Problem(Text("{file} was saved by a newer version of Gabarito. Update Gabarito to open it.", file=file))


def _saved_nodes(tree: Tree) -> list[_Node]:
    nodes = tree.nodes
    arrays = (nodes.counts, tree.answers, nodes.parent, nodes.branch, nodes.attribute, nodes.threshold)
    by_node = zip(*(array.tolist() for array in arrays), strict=True)
    return [
        _Node(
            counts=counts,
            answer=answer,
            parent=None if parent < 0 else parent,
            branch=branch,
            attribute=None if attribute == LEAF else attribute,
            threshold=_written(threshold),
            also=tuple(nodes.values(number)[1:]),
        )
        for number, (counts, answer, parent, branch, attribute, threshold) in enumerate(by_node)
    ]


def _as_tree(saved: _Saved) -> Tree:
    """Build the tree, once its structure and its counts are seen to be consistent."""
    _check_structure(saved)
    nodes = _as_nodes(saved)
    children_totals = np.zeros_like(nodes.counts)
    np.add.at(children_totals, nodes.parent[1:], nodes.counts[1:])
    if (children_totals != nodes.counts)[~nodes.is_leaf].any():
        raise _Damaged(Text("the branches' counts do not add up"))
    answers = np.array([node.answer for node in saved.nodes])
    attributes = tuple(Attribute(one.name, one.categories, one.labels or saved.labels) for one in saved.attributes)
    cutoff = None if saved.cutoff is None else float(saved.cutoff)
    return Tree(saved.target, saved.classes, attributes, nodes, answers, saved.positive, cutoff)


def _as_nodes(saved: _Saved) -> Nodes:
    """Turn the list of stored nodes into one array for each of their fields."""
    depths: list[int] = []
    for node in saved.nodes:
        depths.append(0 if node.parent is None else depths[node.parent] + 1)
    # A join is (node, a value with no branch of its own, the branch that it follows).
    joins = sorted((node.parent or 0, value, node.branch) for node in saved.nodes for value in node.also)
    return Nodes(
        parent=np.array([-1 if node.parent is None else node.parent for node in saved.nodes]),
        branch=np.array([node.branch for node in saved.nodes]),
        depth=np.array(depths),
        attribute=np.array([LEAF if node.attribute is None else node.attribute for node in saved.nodes]),
        threshold=np.array([np.nan if node.threshold is None else float(node.threshold) for node in saved.nodes]),
        counts=np.array([node.counts for node in saved.nodes]),
        joins=Joins(*np.array(joins, np.int64).reshape(-1, 3).T),
        smoothing=saved.smoothing,
        weights=None if saved.weights is None else np.array(saved.weights),
    )


def _check_structure(saved: _Saved) -> None:
    """Raise _Damaged unless the nodes form a tree over the file's own classes and attributes."""
    for number, node in enumerate(saved.nodes):
        if not (_is_valid_node(node, saved) and _is_in_place(number, saved)):
            raise _Damaged(Text("node {number:plain} does not fit the rest", number=number))
    values = [(node.parent, value) for node in saved.nodes for value in (node.branch, *node.also)]
    if len(set(values)) < len(values):
        raise _Damaged(Text("a value follows two branches"))
    if saved.weights is not None and len(saved.weights) != len(saved.classes):
        raise _Damaged(Text("the weights do not match the classes"))
    if (saved.positive or 0) >= len(saved.classes) or (saved.positive is None and saved.cutoff is not None):
        raise _Damaged(Text("the positive class is not among the classes"))


def _is_valid_node(node: _Node, saved: _Saved) -> bool:
    """Tell whether a node has cases, and an answer and a question that the tree's classes and attributes allow."""
    if len(node.counts) != len(saved.classes) or node.answer >= len(node.counts) or not any(node.counts):
        return False
    if node.attribute is None:
        return True
    if node.attribute >= len(saved.attributes):
        return False
    is_numeric = saved.attributes[node.attribute].categories is None
    has_threshold = node.threshold is not None
    return is_numeric == has_threshold


def _is_in_place(number: int, saved: _Saved) -> bool:
    """Tell whether a node follows its parent and its elder siblings, on a branch that the parent can have."""
    node = saved.nodes[number]
    before = saved.nodes[number - 1]
    if number == 0 or node.parent is None:
        return number == 0 and node.parent is None and not node.also
    if node.parent >= number or (asked := saved.nodes[node.parent].attribute) is None:
        return False
    categories = saved.attributes[asked].categories
    in_order = before.parent is None or (before.parent, before.branch) < (node.parent, node.branch)
    return in_order and max((node.branch, *node.also)) <= (ABOVE if categories is None else len(categories))


def _written(threshold: float) -> float | Literal["inf", "-inf"] | None:
    """Return a threshold as JSON can hold it: an infinity as text, and NaN as None."""
    if math.isinf(threshold):
        return "inf" if threshold > 0 else "-inf"
    return None if math.isnan(threshold) else threshold
