"""A tree's part of the command line's JSON result."""

from dataclasses import asdict
from typing import Any

from engine.models.tree.fitted import FittedTree
from engine.models.tree.split_explanation import explain_split
from engine.models.tree.validation_result import AccuracySummary


def tree_json(fitted: FittedTree) -> dict[str, Any]:
    tree, validated, explanation = fitted.tree, fitted.validated, explain_split(fitted, 0)
    root = tree.split_attribute(0)
    folds = zip(validated.right[0].tolist(), validated.tested[0].tolist(), strict=True)
    has_folds = fitted.method == "cv"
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
            "accuracy_over_folds": _spread(validated.over_folds if has_folds else None),
            "accuracy_over_repeats": _spread(validated.over_repeats),
        },
    }


def _spread(spread: AccuracySummary | None) -> dict[str, float] | None:
    return None if spread is None else asdict(spread)
