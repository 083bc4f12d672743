"""The `Feature` that breaks the results down by group or by period.

A `Feature` supplies one topic to the window, the report, the terminal and the JSON. A grouping is one column to divide
the rows by, such as site or month, and `settings.group_by` is the main one. A group "stands out" if it differs
significantly from the others together. "Awaiting" cases have no true class yet.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.features.feature import Feature, Json, PageOneLine, estimate_json, fields

if TYPE_CHECKING:
    from engine.data.grouping.split import RowGroup
    from engine.evaluation.groups.breakdown import Group, Groups
    from engine.features.blocks import Blocks, Chart, TerminalBlocks
    from engine.features.groups.breakdown import DescribedGroups

OVER_TIME = Text("Over time")
_MOST_ON_PAGE_ONE = 2  # groupings


class GroupsFeature(Feature):
    """The shown model is judged again within each value, band or period of the columns that the user chose."""

    key = "groups"
    title = Text("Groups")
    main_files = ("groups.png", "groups.csv", "groups_calibration.png")

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        return self.evaluation.cases is not None and bool(self.settings.groupings)

    def breakdown(self, column: str) -> Groups:
        """Judge the model within each group of one column."""
        from engine.evaluation.groups.breakdown import split_into_groups

        return split_into_groups(self.shown, column, self.settings, self.checkpoint)

    def describe(self, column: str) -> DescribedGroups:
        """Put one column's breakdown into a sentence, a chart and tables."""
        from engine.features.groups.breakdown import describe_groups

        return describe_groups(self.breakdown(column), column, self.evaluation)

    @cached_property
    def described(self) -> list[DescribedGroups]:
        """Describe every grouping that the user chose."""
        return [self.describe(column) for column in self.settings.groupings]

    def on_page_one(self) -> Iterator[PageOneLine]:
        """Yield the sentences of up to two groupings, starting with those in which the groups differ."""
        telling_first = sorted(self.described, key=lambda grouping: not grouping.groups.differ)
        for grouping in telling_first[:_MOST_ON_PAGE_ONE]:
            label = OVER_TIME if grouping.groups.periods else self.title
            sentence = grouping.sentence
            if len(self.described) > 1:
                sentence = Text("By {column:q}: {sentence:clause}", column=grouping.groups.column, sentence=sentence)
            yield PageOneLine(label, sentence)

    @property
    def time_line(self) -> Chart | None:
        """Return the chart that leads page one, where the main grouping is by periods."""
        main = self.described[0] if self.applies and self.settings.group_by else None
        if not (main and main.groups.periods):
            return None
        from engine.features.groups.charts import groups_chart

        return groups_chart(main.groups, self.shown, main.chart.key, as_strip=True)

    @property
    def periods(self) -> list[RowGroup]:
        """Return the main grouping's calendar periods, and not bands with `ends`, without computing any metric."""
        from engine.evaluation.groups.breakdown import split_of

        cases = self.evaluation.cases
        if cases is None or self.settings.group_by is None:
            return []
        split = split_of(cases, self.settings.group_by, self.settings)
        return [part for part in split.parts if part.moment is not None and part.ends is None]

    def blocks(self) -> Blocks:
        for grouping in self.described:
            yield from grouping.groups.split.findings
            yield grouping.sentence
            yield grouping.chart
            yield grouping.grid
            yield grouping.differences
            yield grouping.calibration

    def in_terminal(self) -> TerminalBlocks:
        for grouping in self.described:
            yield from (finding.text for finding in grouping.groups.split.findings)
            yield grouping.sentence
            yield grouping.grid
            yield grouping.differences

    def methods(self) -> Iterator[Text]:
        from engine.evaluation.groups.breakdown import split_of

        assert self.evaluation.cases
        splits = [split_of(self.evaluation.cases, column, self.settings) for column in self.settings.groupings]
        yield Text("The results were broken down by {column:q}.", column=self.settings.groupings)
        yield self.evaluation.uncertainty.methods_on_groups
        if self.shown.one_vs_rest.positive is None:
            yield Text("Accuracy was instead compared class by class, by the Cochran-Mantel-Haenszel test.")
        if self.shown.sample.design.has_subjects:
            yield Text("Subjects that were in more than one group were paired.")
        if any(sum(part.name is not None for part in split.parts) == 2 for split in splits):
            yield Text("Intervals for the difference of two groups were recovered from the groups' own (MOVER).")
        if any(grouping.groups.auc_p is not None for grouping in self.described):
            yield Text(
                "The p-value for two groups' AUCs was derived from that interval. For independent groups with "
                "DeLong's intervals, this is DeLong's unpaired test."
            )
        if any(grouping.calibration for grouping in self.described):
            yield Text("Each group's calibration curve was a restricted cubic spline, fitted to that group alone.")
        if any(split.parts[0].moment is not None for split in splits):
            yield Text(
                "Change over time was tested at the break between periods that best parted each metric, with "
                "Bonferroni's adjustment for every break and metric, at the 5% level."
            )
        if any(group.awaiting for grouping in self.described for group in grouping.groups.groups):
            yield Text(
                "Cases that awaited their outcome counted only in the share flagged and in the scores' stability."
            )

    def json(self) -> Json:
        if not self.applies:
            return {"groups": None, "more_groups": []}
        first, *more = (_grouping_json(self.breakdown(column), self.shown) for column in self.settings.groupings)
        return {"groups": first, "more_groups": more}


def _grouping_json(groups: Groups, model: ModelResult) -> Json:
    return {
        "column": groups.column,
        "model": model.name,
        "bands": {"by": groups.split.bands.by, "edges": list(groups.split.bands.edges)},
        "each": list(map(_group_json, groups.groups)),
        "differences": _differences_json(groups) or None,
        "over_time": _over_time_json(groups) if groups.periods else None,
        "not_verifiable": groups.reason and str(groups.reason),
        "findings": [{"code": finding.code, "text": str(finding.text)} for finding in groups.split.findings],
    }


def _differences_json(groups: Groups) -> Json:
    differences = {key: estimate_json(gap) for key, gap in groups.gaps.items()}
    if "auc" in differences:
        differences["auc"]["p"] = groups.auc_p
    return differences


def _over_time_json(groups: Groups) -> Json:
    """Return each metric's break in time, with its value before and after, and the PSI's baseline period."""
    from engine.evaluation.groups.drift import POSITIVES

    changes = [
        {
            "metric": "share_positive" if change.difference.metric == POSITIVES else change.difference.metric,
            "start": groups.periods[change.start].name,
            "before": change.difference.others,
            "after": change.difference.own,
            "p": change.difference.p,
        }
        for change in groups.changes
    ]
    return {"changes": changes, "baseline": groups.baseline and groups.baseline.name}


def _group_json(group: Group) -> Json:
    return {
        "name": group.name,
        "rows": group.cases,
        "awaiting": group.awaiting,
        "flagged": estimate_json(group.flagged),
        "small": group.small,
        "counts": group.cells and dict(zip(("tp", "fn", "fp", "tn"), group.cells, strict=True)),
        "metrics": {key: estimate_json(estimate) for key, estimate in group.estimates.items()},
        "stands_out": [fields(difference, "metric", "own", "others", "p") for difference in group.stands_out],
        "risks_off": group.risks_off and group.risks_off.name,
        "stability": group.stability and fields(group.stability, "index", "p", "shifted"),
    }
