"""Which metrics each field reads first. A view that a field does not list shows it the general ones."""

from engine.base.vocabulary import Vocabulary
from engine.evaluation.metrics.definition import View

_PREDICTIVE = ("sensitivity", "specificity", "precision", "npv")
_DIAGNOSTIC = (*_PREDICTIVE, "lr_positive", "lr_negative")
_AGREEING = ("sensitivity", "specificity", "accuracy")

# These speak of the disease, which a comparator that is no gold standard does not establish.
UNLISTED: dict[Vocabulary, tuple[str, ...]] = {
    "agreement": (
        *("precision", "npv", "lr_positive", "lr_negative"),
        *("false_positive_rate", "false_negative_rate", "average_precision"),
    )
}

EMPHASIS: dict[Vocabulary, dict[View, tuple[str, ...]]] = {
    "general": {"every_cutoff": _DIAGNOSTIC},
    "laboratory": {
        "main": (*_DIAGNOSTIC, "auc", "total_cost"),
        "compare": ("auc", *_PREDICTIVE, "total_cost"),
        "cutoffs": _PREDICTIVE,
        "every_cutoff": _DIAGNOSTIC,
        "groups": (*_PREDICTIVE, "auc", "mean_cost"),
    },
    "agreement": {
        "main": (*_AGREEING, "kappa", "total_cost"),
        "compare": ("auc", *_AGREEING, "kappa", "total_cost"),
        "cutoffs": _AGREEING,
        "every_cutoff": _AGREEING,
        "groups": (*_AGREEING, "mean_cost"),
    },
    "credit": {
        "main": ("ks", "gini", "auc", "bad_rate", "approval_rate", "bad_rate_approved", "sensitivity", "total_cost"),
        "compare": ("auc", "gini", "ks", "approval_rate", "bad_rate_approved", "total_cost"),
        "cutoffs": ("approval_rate", "bad_rate_approved", "sensitivity"),
        "every_cutoff": ("approval_rate", "bad_rate_approved", "sensitivity", "specificity", "precision"),
        "groups": ("bad_rate", "approval_rate", "bad_rate_approved", "ks", "gini", "total_cost"),
    },
}
