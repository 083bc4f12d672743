"""When a 95% interval should not be taken at its word. The thresholds come from the coverage simulation."""

import numpy as np

from engine.evaluation.outcome import Outcome
from engine.evaluation.tally import Matrix
from engine.text import Plural, Text

A_HANDFUL = 5
SMALLEST_CLASS = 15
_HEAVY = 0.5  # a mistake is costly when one more would move the total by this share of its standard error


def why_unreliable(outcome: Outcome) -> Text | None:
    for key in ("auc", "auc_ovr_macro"):
        estimate = outcome.metric(key)
        if estimate.interval and estimate.low == estimate.high:
            return Text("the AUC's interval has no width, which only means that these rows cannot measure it")
    return why_matrix_unreliable(outcome.matrix) or _few_out_of_order(outcome)


def why_matrix_unreliable(matrix: Matrix) -> Text | None:
    rows, label = min((n, name) for n, name in zip(matrix.true_totals, matrix.names, strict=True) if n)
    if rows < SMALLEST_CLASS:
        return Plural("{label:q} has only {n} row", "{label:q} has only {n} rows", rows, label=label)
    if matrix.rows - matrix.right <= A_HANDFUL:
        return Text("they rest on a handful of mistakes, or none")
    if np.count_nonzero(matrix.margins.occurs) == 2 and min(matrix.predicted_totals[:2]) <= A_HANDFUL:
        return Text("one of the two answers is given to a handful of rows, or none")
    return Text("the cost rests on a handful of costly mistakes") if _few_costly_mistakes(matrix) else None


def _few_costly_mistakes(matrix: Matrix) -> bool:
    occurs = matrix.margins.occurs
    counts, distance = matrix.counts[occurs], np.abs(matrix.costs[occurs] - matrix.total_cost / matrix.rows)
    standard_error = np.sqrt((counts * distance**2).sum())
    heavy = distance > _HEAVY * standard_error
    return bool(heavy.any() and counts[heavy].sum() <= A_HANDFUL)


def _few_out_of_order(outcome: Outcome) -> Text | None:
    """Near 1, DeLong's interval rests on the few rows of the rarer class that are ranked out of order."""
    sweep, auc = outcome.model.sweep, outcome.metric("auc").value
    if sweep and auc is not None and min(auc, 1 - auc) * min(sweep.positives, sweep.negatives) < A_HANDFUL:
        return Text("the AUC rests on a handful of rows that are ranked out of order")
    return None
