"""Which metrics each field of work, such as credit or the laboratory, shows first and which it hides.

`EMPHASIS` gives a field's metrics for each view, in order. A view that it does not list shows the general metrics.
"""

from engine.base.vocabulary import Vocabulary, current_vocabulary
from engine.evaluation.metrics.definition import View

_PREDICTIVE = ("sensitivity", "specificity", "precision", "npv")
_DIAGNOSTIC = (*_PREDICTIVE, "lr_positive", "lr_negative")
_AGREEING = ("sensitivity", "specificity", "accuracy")

_NOT_IN_A_LABORATORY = frozenset({"ks", "gini", "gains", "lift", "stability", "f1", "macro_f1", "weighted_f1"})
# These speak of the disease, which a comparator that is no gold standard does not establish.
_OF_THE_DISEASE = frozenset(
    {
        "precision",
        "npv",
        "lr_positive",
        "lr_negative",
        "false_positive_rate",
        "false_negative_rate",
        "average_precision",
    }
)

# What a field's users never ask for: keys of metrics and of features, and "lift", "stability" and "entropy".
# The window and the reports leave these out. They are still calculated for the JSON and for criteria.
_PUT_AWAY: dict[Vocabulary, frozenset[str]] = {
    "general": frozenset(),
    "laboratory": _NOT_IN_A_LABORATORY,
    "agreement": _NOT_IN_A_LABORATORY | _OF_THE_DISEASE,
    "credit": frozenset({"decision_curve", "lr_positive", "lr_negative", "mcc", "entropy"}),
    "campaign": frozenset({"decision_curve", "lr_positive", "lr_negative", "mcc", "entropy"}),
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
    "campaign": {
        "main": ("precision", "sensitivity", "auc", "total_cost"),
        "compare": ("auc", "precision", "sensitivity", "total_cost"),
        "cutoffs": ("precision", "sensitivity"),
        "every_cutoff": ("precision", "sensitivity", "specificity"),
        "groups": ("precision", "sensitivity", "auc", "total_cost"),
    },
    "credit": {
        "main": ("ks", "gini", "auc", "bad_rate", "approval_rate", "bad_rate_approved", "sensitivity", "total_cost"),
        "compare": ("auc", "gini", "ks", "approval_rate", "bad_rate_approved", "total_cost"),
        "cutoffs": ("approval_rate", "bad_rate_approved", "sensitivity"),
        "every_cutoff": ("approval_rate", "bad_rate_approved", "sensitivity", "specificity", "precision"),
        "groups": ("bad_rate", "approval_rate", "bad_rate_approved", "ks", "gini", "total_cost"),
    },
}


def is_put_away(key: str, vocabulary: Vocabulary | None = None) -> bool:
    """Tell whether a field, by default the current one, does not show this."""
    return key in _PUT_AWAY[vocabulary or current_vocabulary()]
