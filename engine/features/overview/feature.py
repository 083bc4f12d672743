"""The `Feature` classes for the summary, the confusion matrix, the ROC curve and the metrics.

A `Feature` supplies one topic to each output: `blocks` to the whole report, `in_brief` to the brief one, `in_terminal`
to the command line and `model_json` to the JSON. `self.shown` is the selected model's result. A table with
`printed=False` is only exported as a file, and `abridge` gives the shorter form of a table that goes on paper.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.findings import Finding, Severity
from engine.base.text import Joined, Text
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import no_result
from engine.evaluation.statistic import Estimate
from engine.evaluation.wording import describe_rule
from engine.features.feature import Feature, Json, PageOneLine, estimate_json, lead_among

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks


_MOST_CLASSES_PRINTED = 20
# With more classes, the brief report prints only the table for each class. Page one still has the main metrics.
_MOST_CLASSES_BESIDE_THE_WORKING = 5


class SummaryFeature(Feature):
    """The summary says what the result means in a few sentences, and lists the findings."""

    key = "summary"
    title = Text("Summary")

    @property
    def is_asked(self) -> bool:
        return True

    def on_page_one(self) -> Iterator[PageOneLine]:
        from engine.features.methods.facts import judged_name

        result: Text = Joined(*self._sentences)
        if self._has_rivals:
            result = Text("{name:q}: {sentence:clause}", name=judged_name(self.shown), sentence=result)
        yield PageOneLine(Text("Result"), result, replaces=("no_result",))

    def blocks(self) -> Blocks:
        from engine.features.methods.facts import judged_name
        from engine.features.overview.findings import findings_to_show

        if self._has_rivals:
            name = judged_name(self.shown)
            yield Text("Except where another model is named, the results are those of {name:q}.", name=name)
        yield from self._sentences
        yield from findings_to_show(self.evaluation)

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.overview.findings import is_told
        from engine.features.overview.summary import summary

        yield summary(self.shown)
        told = filter(is_told, self.findings())
        lines = (Joined("-" if finding.severity == Severity.NOTE else "!", finding.text) for finding in told)
        yield "\n".join(map(str, lines))

    def findings(self) -> Iterable[Finding]:
        return self.evaluation.findings()

    def model_json(self, model: ModelResult) -> Json:
        rule = model.rule
        tuning = {"tuned_for": rule.aim and rule.aim.kind, "tuned": rule.is_tuned}
        return {
            "decision": {"by": rule.by, "threshold": rule.cutoff, **tuning},
            "no_result": _no_result_json(model),
        }

    @property
    def _has_rivals(self) -> bool:
        return len(self.evaluation.model_results) > 1

    @cached_property
    def _sentences(self) -> list[Text]:
        from engine.features.overview.summary import summary
        from engine.features.prevalence import in_real_use

        sentences = [summary(self.shown)]
        if self.shown.rule.by != "answers":
            sentences.append(Text("It decides by {rule}.", rule=describe_rule(self.shown)))
        return sentences + list(filter(None, [in_real_use(self.shown, after_summary=True)]))


class MatrixFeature(Feature):
    """The confusion matrix counts each pair of a true and a predicted class, and the cost matrix prices it."""

    key = "matrix"
    title = Text("Confusion matrix")
    main_files = ("confusion_matrix.png", "confusion_matrix.csv")

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def section_title(self) -> Text:
        return Text("Confusion matrix and costs") if self.shown.matrix.has_own_costs else self.title

    def blocks(self) -> Blocks:
        from engine.features.overview.matrix import confusion_grid, cost_grid
        from engine.features.overview.matrix_chart import matrix_chart

        yield matrix_chart(self.shown)
        yield replace(confusion_grid(self.shown), printed=False)
        yield cost_grid(self.shown)

    def in_brief(self) -> Blocks:
        from engine.features.overview.matrix import confusion_grid, cost_grid, with_named_sides
        from engine.features.overview.matrix_chart import matrix_chart

        yield matrix_chart(self.shown)
        yield replace(with_named_sides(confusion_grid(self.shown), self.shown), printed=False)
        if self.shown.matrix.has_own_costs:
            yield cost_grid(self.shown)

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.overview.matrix import confusion_grid

        if len(self.shown.matrix.names) <= _MOST_CLASSES_PRINTED:
            yield confusion_grid(self.shown)

    def model_json(self, model: ModelResult) -> Json:
        matrix = model.matrix
        rows = [dict(zip(matrix.names, counts, strict=True)) for counts in matrix.counts.tolist()]
        return {
            "confusion": dict(zip(matrix.names, rows, strict=True)),
            "fixed_answer_costs": dict(zip(matrix.names, matrix.fixed_answer_costs, strict=True)),
        }


class RocFeature(Feature):
    """The ROC curve is that of the shown model's score, or of each class's score."""

    key = "roc"
    title = Text("ROC curve")
    main_files = ("roc_curve.png",)

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        sweep = self.shown.model.sweep
        return bool(sweep and sweep.has_both_classes) or self.shown.metric("auc_ovr_macro").value is not None

    def blocks(self) -> Blocks:
        from engine.features.overview.roc import roc_chart
        from engine.features.rows.rows_view import roc_listing

        yield roc_chart(self.shown)
        yield roc_listing(self.shown)


class MetricsFeature(Feature):
    """The metrics are listed with their intervals, overall and for each of three or more classes."""

    key = "metrics"
    title = Text("Metrics")
    main_files = ("metrics.csv",)

    @property
    def is_asked(self) -> bool:
        return True

    def blocks(self) -> Blocks:
        from engine.features.overview.metrics import metrics_grid, per_class_grid

        to_read = replace(metrics_grid(self.shown), explains=True)
        yield replace(metrics_grid(self.shown, any_costs=True), explains=True, abridge=lambda _: to_read)
        if len(self.evaluation.classes.names) > 2:
            yield per_class_grid(self.shown)

    def in_brief(self) -> Blocks:
        from engine.features.overview.metrics import metric_lines, metrics_grid, per_class_grid

        if lead := lead_among(self.siblings):
            main = {str(METRICS[key].name) for key in lead.metrics}
        else:
            main = {str(line.name) for line in metric_lines(self.shown, everything=False)}
        grid = replace(metrics_grid(self.shown), explains=True)
        to_read = replace(grid, rows=[row for row in grid.rows if str(row[0]) in main])
        classes = len(self.evaluation.classes.names)
        yield replace(grid, abridge=lambda _: to_read, printed=classes <= _MOST_CLASSES_BESIDE_THE_WORKING)
        if classes > 2:
            yield per_class_grid(self.shown)

    def in_terminal(self) -> TerminalBlocks:
        from engine.features.overview.metrics import metrics_grid, per_class_grid

        grid = metrics_grid(self.shown)
        yield replace(grid, header=grid.header[:3], rows=[row[:3] for row in grid.rows])  # no formula or meaning
        if len(self.evaluation.classes.names) > 2:
            yield per_class_grid(self.shown)

    def model_json(self, model: ModelResult) -> Json:
        return {
            "metrics": {key: estimate_json(model.metric(key)) for key in METRICS},
            "per_class": {
                name: {key: estimate_json(estimate) for key, estimate in estimates.items()}
                for name, estimates in zip(model.matrix.names, model.per_class, strict=True)
            },
        }


def _no_result_json(model: ModelResult) -> Json | None:
    """Count the cases that the model gave no result for, with the rates if all of them are taken as wrong."""
    missing = no_result(model)
    if missing is None:
        return None
    keys = ("sensitivity", "specificity", "accuracy")
    worst_case = {key: estimate_json(missing.worst_case.get(key, Estimate(None))) for key in keys}
    return {"cases": missing.cases, "share": estimate_json(missing.share), "worst_case": worst_case}
