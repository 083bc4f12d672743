"""This feature adds a fitted decision tree to the report, the printed summary and the JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.features.feature import Feature, Json, PageOneLine

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks
    from engine.models.tree.fitted import FittedTree
    from engine.models.validation_result import AccuracySummary


class TreeFeature(Feature):
    """The tree is drawn, written as rules, worked at its root and validated."""

    key = "tree"
    title = Text("Tree")
    main_files = ("tree.png", "tree_rules.csv")

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        return self.analysis.tree is not None

    @cached_property
    def fitted(self) -> FittedTree:
        """Return the tree with its leaves answering as the rest of the analysis decides."""
        from engine.features.tree.decision import decided

        return decided(self.analysis)

    def on_page_one(self) -> Iterator[PageOneLine]:

        assert self.analysis.tree
        yield PageOneLine(self.title, self.analysis.tree.tree.describe().summary)

    def blocks(self) -> Blocks:
        from engine.features.tree.report import tree_blocks

        return tree_blocks(self.fitted)

    def in_brief(self) -> Blocks:
        from engine.features.tree.report import main_tree_blocks

        return main_tree_blocks(self.fitted)

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.tree.report import tree_paragraphs
        from engine.features.tree.training_and_test import training_and_test_grid

        return [*tree_paragraphs(self.fitted), training_and_test_grid(self.fitted)]

    def json(self) -> Json:
        return tree_json(self.analysis.tree) if self.analysis.tree else {}


def tree_json(fitted: FittedTree) -> Json:
    """Return the keys that `learn` adds to the JSON: the working at the root, and the tree's shape and folds."""
    from engine.models.tree.split_explanation import explain_split

    tree = fitted.tree
    validated = fitted.validated
    explanation = explain_split(fitted, 0)
    root = tree.split_attribute(0)
    folds = zip(validated.right[0].tolist(), validated.tested[0].tolist(), strict=True)
    has_folds = fitted.method == "cv"
    if over_repeats := _spread_json(validated.over_repeats):
        over_repeats["low"], over_repeats["high"] = validated.accuracy_interval
    return {
        "entropy": explanation.group.entropy,
        "gains": {candidate.attribute.name: candidate.gain for candidate in explanation.candidates},
        "tree": {
            "method": fitted.settings.learner,
            "importances": tree.importances,
            "root": root and root.name,
            "leaves": tree.leaves,
            "depth": tree.depth,
            "training_accuracy": fitted.training.accuracy,
            "validated_by": fitted.method,
            "folds": [{"right": right, "tested": tested} for right, tested in folds] if has_folds else [],
            "accuracy_over_folds": _spread_json(validated.over_folds if has_folds else None),
            "accuracy_over_repeats": over_repeats,
        },
    }


def _spread_json(spread: AccuracySummary | None) -> Json | None:
    return None if spread is None else asdict(spread)
