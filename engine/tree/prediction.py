"""Using a tree on a table that need not have the true class."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Ints
from engine.data.left_out import LeftOut
from engine.data.table import Table
from engine.findings import Finding, Severity
from engine.tree.findings import unseen_finding
from engine.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class TreePredictions:
    tree: Tree
    table: Table
    rows: Ints  # all but those that sum up the others
    reached: Ints  # the node at which each of them ended
    findings: tuple[Finding, ...]

    @property
    def totals(self) -> dict[str, int]:
        """How many rows got each class."""
        counts = np.bincount(self.tree.answers[self.reached], minlength=len(self.tree.classes))
        return dict(zip(self.tree.classes, counts.tolist(), strict=True))


def apply_tree(tree: Tree, table: Table) -> TreePredictions:
    encoded = tree.read(table)
    rows = LeftOut.of(table).used_rows()
    reached = tree.nodes.reach(encoded, rows)
    findings = [*table.findings, *(finding for column in encoded.columns for finding in column.findings)]
    if len(unseen := reached[~tree.nodes.is_leaf[reached]]):
        names = [tree.attributes[place].name for place in np.unique(tree.nodes.attribute[unseen])]
        findings.append(unseen_finding(len(unseen), names, Severity.WARNING))
    return TreePredictions(tree, table, rows, reached, tuple(findings))
