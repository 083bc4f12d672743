"""This explains a tree's answers for new cases: each gets its rule's number and conditions, as “age > 40 and ...”.

A rule is the path from the root to a leaf. `answers.reached` holds the node at which each case ended.
"""

import numpy as np

from engine.base.text import Text
from engine.features.tree.wording import RuleWriter
from engine.models.interface import Answers
from engine.models.tree.rules import every_node
from engine.models.tree.tree import TreePredictions


def rules_by_node(answers: Answers) -> tuple[list[float], list[str]]:
    """Return two lists indexed by node, for the new cases' rule and its reason.

    The first numbers the leaves from 1, with NaN for inner nodes. The second words the conditions that lead to each
    node where a case ended. A case ends at an inner node if that node never saw its value in training.
    """
    assert isinstance(answers, TreePredictions)
    tree = answers.tree
    write = RuleWriter()
    number = 0
    reached = set(np.unique(answers.reached).tolist())
    numbers = [np.nan] * len(tree.nodes)
    reasons = [""] * len(tree.nodes)
    for node, conditions in every_node(tree):
        if (asked := tree.split_attribute(node)) is None:
            number += 1
            numbers[node] = number
        if node in reached:
            reasons[node] = write(conditions)
            if asked is not None:
                # The cause comes first, where a narrow column still shows it.
                unseen = Text("new value of {attribute}", attribute=asked.name)
                if node != 0:  # the root has no conditions
                    unseen = Text("new value of {attribute}, where {rule}", attribute=asked.name, rule=reasons[node])
                reasons[node] = str(unseen)
    return numbers, reasons
