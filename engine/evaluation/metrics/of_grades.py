"""Metrics of ordered classes, for which missing by one grade is less wrong than missing by three.

`matrix.distances` is how many grades apart each cell's true and predicted class are. A *working* is the formula with
this sample's numbers put in, for the user to check. `places` gives a metric's position in each table that shows it.
"""

from functools import partial

from engine.base.text import Text
from engine.evaluation.counts.agreement import disagreements, share_within_one, weighted_kappa
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.metrics.definition import Metric
from engine.evaluation.statistic import OfGrades, ShareOfGrades


def _weighted_kappa(power: int) -> OfGrades:
    """Return Cohen's weighted kappa, in which a disagreement weighs its distance raised to `power`."""

    def working(one_vs_rest: OneVsRest) -> Text:
        matrix = one_vs_rest.matrix
        observed, by_chance = disagreements(matrix.weighted_counts, matrix.distances**power)
        return Text("1 − {observed:ratio} / {chance:ratio}", observed=float(observed), chance=float(by_chance))

    return OfGrades(partial(weighted_kappa, power=power), working)


def _within_one_working(one_vs_rest: OneVsRest) -> Text:
    matrix = one_vs_rest.matrix
    near = float(matrix.weighted_counts[matrix.distances <= 1].sum())
    return Text("{part} / {whole}", part=near, whole=matrix.weighted_cases)


METRICS = (
    Metric(
        "kappa_linear",
        Text("Weighted kappa (linear)"),
        Text(
            "Agreement on ordered grades beyond chance, where missing by two grades counts twice as much as missing by "
            "one: 1 is perfect and 0 is chance."
        ),
        Text("1 − mean distance between the grades / that distance by chance"),
        _weighted_kappa(1),
        needs="grades",
        style="ratio",
        limits=(-1, 1),
        places={"all": 15.1, "main": 7.5, "main_classes": 0.1, "compare_classes": 2.1, "groups": 1.1},
    ),
    Metric(
        "kappa_quadratic",
        Text("Weighted kappa (quadratic)"),
        Text(
            "Agreement on ordered grades beyond chance, where missing by two grades counts four times as much as "
            "missing by one: 1 is perfect and 0 is chance."
        ),
        Text("1 − mean squared distance between the grades / that by chance"),
        _weighted_kappa(2),
        needs="grades",
        style="ratio",
        limits=(-1, 1),
        places={"all": 15.2, "main_classes": 0.2},
    ),
    Metric(
        "within_one_grade",
        Text("Within one grade"),
        Text("For ordered grades, the share of cases whose two grades are the same or neighbours."),
        Text("cases at most one grade apart / all cases"),
        ShareOfGrades(share_within_one, _within_one_working),
        needs="grades",
        places={"all": 15.3, "main_classes": 0.3, "compare_classes": 2.2},
    ),
)
