"""The catalogue of metrics. One definition each feeds the window, the JSON, the report and the glossary."""

from engine.evaluation.metrics import of_matrix, of_positive, of_scores
from engine.evaluation.metrics.definition import Estimate, Metric

_ORDER = (
    *("accuracy", "error_rate", "sensitivity", "specificity", "precision", "f1", "auc"),
    *("total_cost", "mean_cost", "npv", "false_positive_rate", "false_negative_rate"),
    *("balanced_accuracy", "mcc", "kappa", "lr_positive", "lr_negative", "macro_f1", "weighted_f1"),
    *("auc_ovr_macro", "average_precision", "brier", "log_loss"),
)
_BY_KEY = {metric.key: metric for metric in (*of_matrix.METRICS, *of_positive.METRICS, *of_scores.METRICS)}
METRICS = {key: _BY_KEY[key] for key in _ORDER}
PER_CLASS = ("sensitivity", "specificity", "precision", "f1")

__all__ = ["METRICS", "PER_CLASS", "Estimate", "Metric"]
