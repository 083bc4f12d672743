"""A tree's part of the command line's JSON result."""

from dataclasses import asdict
from typing import Any

from engine.tree.learning import Learned
from engine.tree.results import Spread
from engine.tree.split_explanation import explain_split


def tree_json(learned: Learned) -> dict[str, Any]:
    tree, results, working = learned.tree, learned.results, explain_split(learned, 0)
    root = tree.asks(0)
    folds = zip(results.right[0].tolist(), results.tested[0].tolist(), strict=True)
    has_folds = learned.method == "cv"
    return {
        "entropy": working.group.entropy,
        "gains": {candidate.attribute.name: candidate.gain for candidate in working.candidates},
        "tree": {
            "root": root and root.name,
            "leaves": tree.leaves,
            "depth": tree.depth,
            "training_accuracy": learned.training.accuracy,
            "validated_by": learned.method,
            "folds": [{"right": right, "tested": tested} for right, tested in folds] if has_folds else [],
            "accuracy_over_folds": _spread(results.over_folds if has_folds else None),
            "accuracy_over_repeats": _spread(results.over_repeats),
        },
    }


def _spread(spread: Spread | None) -> dict[str, float] | None:
    return None if spread is None else asdict(spread)
