"""Using a tree on a table that need not have the true class."""

from dataclasses import dataclass, replace

import numpy as np

from engine.array_types import Ints
from engine.data.left_out import LeftOut
from engine.data.table import Table
from engine.findings import Finding, Severity
from engine.models.tree.findings import unseen_finding
from engine.models.tree.tree import Tree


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

    def ranked(self) -> "TreePredictions":
        """The likeliest to have the class looked for come first. Equal ones keep the file's order."""
        chances = self.tree.nodes.probabilities(np.arange(len(self.tree.nodes)))[:, self.tree.positive or 0]
        order = np.argsort(-chances[self.reached], kind="stable")
        return replace(self, rows=self.rows[order], reached=self.reached[order])


def apply_tree(tree: Tree, table: Table) -> TreePredictions:
    encoded = tree.read(table)
    rows = LeftOut.of(table).used_rows()
    reached = tree.nodes.reach(encoded, rows)
    findings = [*table.findings, *(finding for column in encoded.columns for finding in column.findings)]
    if len(unseen := reached[~tree.nodes.is_leaf[reached]]):
        names = [tree.attributes[place].name for place in np.unique(tree.nodes.attribute[unseen])]
        findings.append(unseen_finding(len(unseen), names, Severity.WARNING))
    return TreePredictions(tree, table, rows, reached, tuple(findings))
