"""A lender's metrics, where the positive class is the bad payer, and a case that is predicted negative is approved.

Each `Proportion` takes a function from the confusion counts `t` to (numerator, denominator), and one that gives the
reason to show when the denominator is 0.
"""

from engine.base.text import Text
from engine.evaluation.metrics.definition import Metric
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.statistic import Proportion

METRICS = (
    Metric(
        "bad_rate",
        Text("Bad rate"),
        Text("Of all the cases, the share that truly are positive, which is taken as the bad one."),
        Text("(TP + FN) / all cases"),
        Proportion(lambda t: (t.tp + t.fn, t.cases), ACCURACY.if_none),
        needs="positive",
        higher_is_better=False,
        only_in="credit",
    ),
    Metric(
        "approval_rate",
        Text("Approval rate"),
        Text("Of all the cases, the share that the model does not take for the bad class, and so approves."),
        Text("(TN + FN) / all cases"),
        Proportion(lambda t: (t.tn + t.fn, t.cases), ACCURACY.if_none),
        needs="positive",
        only_in="credit",
    ),
    Metric(
        "bad_rate_approved",
        Text("Bad rate of the approved"),
        Text("Of the cases that the model approves, the share that turn out bad. Set it against the bad rate of all."),
        Text("FN / (TN + FN)"),
        Proportion(lambda t: (t.fn, t.tn + t.fn), lambda _: Text("no case was approved")),
        needs="positive",
        higher_is_better=False,
        only_in="credit",
    ),
)
