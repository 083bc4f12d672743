"""Using a tree on a table that need not have the true class."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Ints
from engine.data.table import Table
from engine.findings import Finding, Severity
from engine.tree.tree import Tree
from engine.tree.tree_findings import unseen_finding


@dataclass(frozen=True, eq=False)
class Applied:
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


def apply_tree(tree: Tree, table: Table) -> Applied:
    cells = tree.read(table)
    rows = np.delete(np.arange(len(table)), list(table.totals_rows))
    reached = tree.nodes.reach(cells, rows)
    findings = [*table.findings, *(finding for column in cells.columns for finding in column.findings)]
    if len(stranded := reached[~tree.nodes.is_leaf[reached]]):
        names = [tree.attributes[place].name for place in np.unique(tree.nodes.attribute[stranded])]
        findings.append(unseen_finding(len(stranded), names, Severity.WARNING))
    return Applied(tree, table, rows, reached, tuple(findings))
