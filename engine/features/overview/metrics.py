"""Choose and order the metrics that the window and the report list for a model, and put them into tables.

A `Metric` is a definition, and an `Estimate` its value with a 95% interval. An estimate's "working" is its formula with
the counts filled in, such as "40 / (40 + 10)". `one_vs_rest` holds the counts of the positive class against all others.
The "field" is the user's line of work, such as credit. "Corrected" metrics allow for verification bias.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import starmap

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.baseline import accuracy_flatters
from engine.evaluation.calibration.risks import brings_risks
from engine.evaluation.metrics import METRICS, PER_CLASS, Metric, shown_in
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.metrics.of_matrix import class_average
from engine.evaluation.metrics.of_scores import class_auc
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.tuning import held_out_estimate
from engine.evaluation.wording import cases_title, caveat
from engine.features.blocks import Cell, Grid, ValueWithInterval, interval_text
from engine.features.overview.no_result import no_result_metrics
from engine.features.profit import profit_estimate, profit_metric
from engine.features.verification import corrected_metrics

# The rates to cross-validate, in the fields of work that do not quote sensitivity and specificity.
_CROSS_VALIDATED = {
    "credit": ("approval_rate", "bad_rate_approved", "sensitivity"),
    "campaign": ("precision", "sensitivity"),
}
INTERVAL_HINT = Text("With other rows from the same source, the value would most likely fall in this range.")


@dataclass(frozen=True)
class MetricLine:
    """A line holds one metric with its estimate, and whether that flatters the model."""

    metric: Metric
    estimate: Estimate
    misleading: bool = False
    second_way: Text | None = None  # another formula for the same value, worked too

    @property
    def name(self) -> Text:
        """Return the metric's name."""
        return self.metric.name

    @property
    def value(self) -> Number:
        """Return the value in the metric's style."""
        return Number(self.estimate.value, self.metric.style)

    @property
    def interval(self) -> Text | str:
        """Return the 95% interval as text, which is empty where there is none."""
        return interval_text(self.estimate.interval, self.metric.style) if self.estimate.interval else ""

    @property
    def worked(self) -> Text:
        """Return the formula, followed by the formula with this file's counts."""
        formula = self.metric.formula
        working = self.estimate.working
        if self.estimate.value is None:
            return Text("{formula}. Undefined here: {reason}.", formula=formula, reason=working)
        return Joined(Joined(formula, working, self.value, between=" = "), self.second_way, between="\n")


def metric_lines(
    model_result: ModelResult, *, everything: bool = True, any_costs: bool = False, quick: bool = False
) -> list[MetricLine]:
    """List the main metrics and, with `everything`, the rest. Those that the set-up rules out come last.

    `any_costs` is for scripts: it lists the cost before costs are typed, keeps its sign, and lists the calibration of
    any probability. `quick` leaves out the intervals that take random draws.
    """
    first = model_result.shown("main_classes" if model_result.one_vs_rest.positive is None else "main")
    keys = [metric.key for metric in first]
    if everything:
        hide_costs = not (any_costs or model_result.matrix.has_own_costs)
        listed = (metric for metric in shown_in("all") if not (metric.is_cost and hide_costs))
        hide_risks = not (any_costs or brings_risks(model_result.model))
        listed = (metric for metric in listed if not (metric.needs == "risks" and hide_risks))
        listed = (metric for metric in listed if metric.needs != "grades" or model_result.applies(metric.key))
        rest = (metric.key for metric in listed if metric not in first)
        keys += sorted(rest, key=lambda key: not model_result.applies(key))
    flattering = accuracy_flatters(model_result)
    lines = []
    for key in keys:
        metric = as_counted(METRICS[key], model_result)
        value_alone = quick and metric.has_slow_interval and model_result.applies(key)
        estimate = metric.statistic.point(model_result.one_vs_rest) if value_alone else model_result.metric(key)
        line = MetricLine(metric, estimate, misleading=flattering and key in ("accuracy", "error_rate"))
        if key == "f1":
            line = replace(line, second_way=_f1_from_rates(model_result))
        lines.append(line if any_costs else _as_profit(line))
    # Insert after the main metrics: those for cases with no result and, ahead of those, the corrected ones.
    lines[len(first) : len(first)] = starmap(MetricLine, no_result_metrics(model_result))
    lines[len(first) : len(first)] = starmap(MetricLine, corrected_metrics(model_result))
    return [*_cross_validated_lines(model_result), *lines]


def _f1_from_rates(model_result: ModelResult) -> Text | None:
    """Work F1 as the harmonic mean of precision and sensitivity, unless that would divide by zero."""
    if not model_result.applies("f1"):
        return None
    p, s, f1 = (
        METRICS[key].statistic.point(model_result.one_vs_rest).value for key in ("precision", "sensitivity", "f1")
    )
    if not p or not s:
        return None
    return Text(
        "From precision and sensitivity: 2PS / (P + S) "
        "= 2 × {p:ratio} × {s:ratio} / ({p:ratio} + {s:ratio}) = {f1:ratio}",
        p=p,
        s=s,
        f1=f1,
    )


def cross_validated_rates() -> tuple[str, ...]:
    """Return the keys of the rates that the current field quotes for a cut-off that was chosen on these rows."""
    return _CROSS_VALIDATED.get(current_vocabulary(), ("sensitivity", "specificity"))


def _cross_validated_lines(model_result: ModelResult) -> Iterator[MetricLine]:
    """Yield the figures to quote for a cut-off that a goal chose on these rows. They stand before the fitted ones."""
    keys = [*cross_validated_rates(), *(["total_cost"] if model_result.matrix.has_own_costs else [])]
    meaning = Text("With the cut-off chosen without the rows that it is counted on. Expect this of new cases.")
    for key in keys:
        if estimate := held_out_estimate(model_result, key):
            line = _as_profit(MetricLine(METRICS[key], estimate))
            name = Text("{metric}, cross-validated", metric=line.metric.short_name or line.name)
            metric = replace(line.metric, key=f"held_out_{key}", name=name, short_name=None, meaning=meaning)
            yield replace(line, metric=metric)


def _as_profit(line: MetricLine) -> MetricLine:
    """Turn a negative cost into a profit, and leave any other line as it is."""
    metric = line.metric
    estimate = line.estimate
    if not metric.is_cost or estimate.value is None or estimate.value >= 0:
        return line
    return MetricLine(profit_metric(metric), profit_estimate(estimate))


def metrics_grid(model_result: ModelResult, *, everything: bool = True, any_costs: bool = False) -> Grid:
    """Return the metrics that apply, each with its working. The options are those of `metric_lines`."""
    header = (Text("Metric"), Text("Value"), Text("With these counts"), Text("Formula"), Text("Meaning"))
    rows = [
        (
            line.metric.name,
            metric_cell(line.metric, line.estimate),
            line.estimate.working,
            line.metric.formula,
            line.metric.meaning,
        )
        for line in metric_lines(model_result, everything=everything, any_costs=any_costs)
        if line.metric.lacks(model_result.one_vs_rest) is None
    ]
    return Grid("metrics", Text("Metrics, with 95% intervals"), header, rows, caveat(model_result))


def per_class_grid(model_result: ModelResult) -> Grid:
    """Return each class's metrics against all the others, followed by their plain and weighted means."""
    matrix = model_result.matrix
    rankings = model_result.model.class_rankings
    counts = model_result.one_vs_rest
    uncertainty = model_result.uncertainty
    per_class = [metric for metric in PER_CLASS if not is_put_away(metric.key)]
    metrics = [*per_class, *([METRICS["auc"]] if rankings else [])]
    rows: list[list[Cell]] = []
    for place, estimates in enumerate(model_result.per_class):
        auc = class_auc(counts, place, uncertainty) if place in rankings else Estimate(None)
        cells = [metric_cell(metric, estimates.get(metric.key, auc)) for metric in metrics]
        rows.append([matrix.names[place], Number(matrix.true_totals[place], "count"), *cells])
    for title, weighted in ((Text("Mean"), False), (Text("Weighted mean"), True)):
        statistics = [class_average(metric.by_class, weighted=weighted) for metric in per_class if metric.by_class]
        averages = [uncertainty.estimate(statistic, counts) for statistic in statistics]
        averages.append(Estimate(None) if weighted else model_result.metric("auc_ovr_macro"))
        rows.append([title, Number(matrix.cases, "count"), *map(metric_cell, metrics, averages)])
    note = Text(
        "Each class against all the others. A dash stands where there is nothing to divide by, "
        "as in the precision of a class that was never predicted."
    )
    if rankings:
        note = Joined(note, Text("An AUC has no interval where only a handful of rows are ranked out of order."))
    header = (Text("Class"), cases_title(model_result), *(metric.name for metric in metrics))
    hints = (None, None, *(hint(metric) for metric in metrics))
    return Grid("per_class", Text("Each class"), header, rows, note, hints)


def as_counted(metric: Metric, model_result: ModelResult) -> Metric:
    """Name the mean cost per case, and not per row, where the rows have counts."""
    if model_result.is_counted and metric.key == "mean_cost":
        return replace(metric, name=Text("Cost per case"))
    return metric


def metric_cell(metric: Metric, estimate: Estimate) -> ValueWithInterval:
    """Return a metric's estimate as a cell of a table."""
    return ValueWithInterval(estimate.value, estimate.interval, metric.style, estimate.working)


def hint(metric: Metric) -> Text:
    """Return the tooltip of a metric's column: its meaning and its formula."""
    return Joined(metric.meaning, metric.formula, between="\n")
