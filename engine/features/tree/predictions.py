"""Each answer that a tree gave to a new case has a rule behind it."""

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
            numbers[node] = (number := number + 1)
        if node in reached:
            reasons[node] = write(conditions)
            if asked is not None:
                # The cause comes first, where a narrow column still shows it.
                unseen = Text("new value of {attribute}", attribute=asked.name)
                if node:
                    unseen = Text("new value of {attribute}, where {rule}", attribute=asked.name, rule=reasons[node])
                reasons[node] = str(unseen)
    return numbers, reasons
