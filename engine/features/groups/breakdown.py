"""Put a model's results in each group of a column, such as each site or month, into a sentence, charts and tables.

The statistics arrive ready in `Groups`. A group "stands out" if a metric differs significantly from the other groups
together. Periods are groups on a time line, and their "stability" is the population stability index (PSI) of the scores
against a baseline period. "Risks off" means clearly miscalibrated. "Awaiting" cases have a prediction but no true class
yet, and "flagged" ones are predicted positive.
"""

from dataclasses import dataclass, replace
from functools import partial

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.calibration.risks import brings_risks
from engine.evaluation.groups.breakdown import FEW_OF_A_CLASS, SMALL_GROUP, Group, Groups
from engine.evaluation.groups.drift import POSITIVES, SHIFTED
from engine.evaluation.groups.risks import OBSERVED_EXPECTED
from engine.evaluation.metrics import METRICS
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import cases_title, caveat, positive_title
from engine.features.blocks import Cell, Chart, Grid, ValueWithInterval
from engine.features.groups.calibration import calibration_chart
from engine.features.groups.charts import groups_chart
from engine.features.groups.measures import FLAGGED_TITLE, is_for_a_lender, shows_flagged, with_every_case_decided
from engine.features.groups.wording import group_name, groups_sentence
from engine.features.overview.metrics import as_counted, hint, metric_cell
from engine.features.profit import shown_estimate, shown_metric

_ON_STABILITY = Text(
    "The stability index says how far the scores moved from those of the reference period. Few rows give a large "
    "one by chance, so a period is marked only when its index is at least {limit} and beyond chance.",
    limit=SHIFTED,
)
_ON_AWAITING = Text(
    "Cases that await their outcome count in the share that is flagged or approved and in the scores' stability, "
    "and in nothing else."
)


@dataclass(frozen=True)
class DescribedGroups:
    """This holds all that the window and the report say about the groups of one column."""

    groups: Groups
    sentence: Text
    chart: Chart
    grid: Grid
    differences: Grid | None  # of just two groups
    calibration: Chart | None  # where the score is a risk


def describe_groups(groups: Groups, column: str, evaluation: Evaluation) -> DescribedGroups:
    """Describe the shown model's groups. The column's place among the groupings numbers the exported files.

    Calibration is dropped unless the scores are meant as risks, and the PSI where the user's field has no use for it
    (it is "put away").
    """
    shown = evaluation.shown
    if not brings_risks(shown.model):
        groups = _without_calibration(groups)
    if is_put_away("stability"):
        groups = replace(groups, groups=tuple(replace(group, stability=None) for group in groups.groups))
    groups = with_every_case_decided(groups)
    groupings = evaluation.settings.groupings
    place = groupings.index(column)
    key = f"groups_{place + 1}" if place else "groups"
    title = Text("Groups by {column:q}", column=groups.column) if len(groupings) > 1 else Text("Groups")
    positive = "" if shown.one_vs_rest.positive is None else positive_title(shown)
    return DescribedGroups(
        groups,
        groups_sentence(groups, positive),
        groups_chart(groups, shown, key),
        _grid(groups, shown, key, title),
        _differences(groups, shown, f"{key}_differences"),
        calibration_chart(groups, shown.uncertainty, f"{key}_calibration"),
    )


def _without_calibration(groups: Groups) -> Groups:
    return replace(
        groups,
        metrics=tuple(key for key in groups.metrics if key != OBSERVED_EXPECTED),
        groups=tuple(replace(group, risks_off=None, risks_differ=False) for group in groups.groups),
        changes=tuple(change for change in groups.changes if change.difference.metric != OBSERVED_EXPECTED),
    )


def _grid(groups: Groups, model_result: ModelResult, key: str, title: Text) -> Grid:
    """Return the table with a row for each group: its name, notes, cases, TP, FN, FP and TN, and its metrics.

    The share of positives, the PSI, the share flagged and the awaiting cases follow, each only where it applies.
    """
    metrics = [shown_metric(as_counted(METRICS[key], model_result), model_result) for key in groups.metrics]
    tags = () if model_result.one_vs_rest.positive is None else (Text("TP"), Text("FN"), Text("FP"), Text("TN"))
    header: list[Cell] = [groups.column, Text("Note"), cases_title(model_result), *tags]
    hints: list[Text | None] = [*[None] * len(header), *map(hint, metrics)]
    header += [metric.name for metric in metrics]
    if groups.periods and tags and POSITIVES not in groups.metrics:
        metrics.append(METRICS[POSITIVES])
        header.append(Text("Share of {label:q}", label=positive_title(model_result)))
        hints.append(None)
    if has_stability := any(group.stability for group in groups.periods):
        header.append(Text("Stability index (PSI)"))
        hints.append(_ON_STABILITY)
    if has_flagged := shows_flagged(groups):
        header.append(FLAGGED_TITLE)
        hints.append(_ON_AWAITING)
    if has_awaiting := any(group.awaiting for group in groups.groups):
        header.append(Text("Awaiting"))
        hints.append(_ON_AWAITING)
    rows: list[list[Cell]] = []
    for group in groups.groups:
        counts = [Number(count, "count") for count in (group.cases, *(group.cells or ()))]
        estimates = [
            metric_cell(metric, shown_estimate(metric, group.estimates[metric.key], model_result)) for metric in metrics
        ]
        row: list[Cell] = [group_name(group), _marks(group), *counts, *estimates]
        if has_stability:
            row.append(Number(group.stability.index if group.stability else None, "ratio"))
        if has_flagged:
            row.append(ValueWithInterval(group.flagged.value, group.flagged.interval, "percent", group.flagged.working))
        if has_awaiting:
            row.append(Number(group.awaiting, "count"))
        rows.append(row)
    # A time line has more figures than fit beside the four counts, and a lender does not read those.
    count_columns = range(3, 3 + len(tags))  # TP, FN, FP and TN, after the name, the note and the cases
    omits_counts = count_columns and (groups.periods or is_for_a_lender(groups))
    abridge = partial(_without_columns, count_columns) if omits_counts else None
    return Grid(key, title, header, rows, _note(groups, model_result), hints, abridge=abridge)


def _without_columns(places: range, grid: Grid) -> Grid:
    start = places.start
    stop = places.stop
    return replace(
        grid,
        header=[*grid.header[:start], *grid.header[stop:]],
        rows=[[*row[:start], *row[stop:]] for row in grid.rows],
        hints=[*grid.hints[:start], *grid.hints[stop:]],
        abridge=None,
    )


def _marks(group: Group) -> Text:
    """Return the remarks for a group's cell in the Note column."""
    return Joined(
        Text("no outcome yet") if not group.cases else None,
        Text("stands out") if group.stands_out else None,
        Text("scores shifted") if group.stability and group.stability.shifted else None,
        Text("risks off") if group.risks_off else None,
        Text("small") if group.small else None,
        between=", ",
    )


def _note(groups: Groups, model_result: ModelResult) -> Text | None:
    """Return the table's footnote, which explains only the marks and columns that occur in it."""
    cases = model_result.sample.cases
    small = Text(
        "A small group has under {rows} {units}, or under {few} of a class: its numbers can swing widely.",
        rows=SMALL_GROUP,
        units=Text("subjects") if cases and cases.design.has_subjects else Text("cases"),
        few=FEW_OF_A_CLASS,
    )
    note = Joined(
        small if any(group.small for group in groups.groups) else None,
        _ON_STABILITY if any(group.stability for group in groups.periods) else None,
        _ON_AWAITING if any(group.awaiting for group in groups.groups) else None,
        caveat(model_result),
    )
    return note if str(note) else None


def _differences(groups: Groups, model_result: ModelResult, key: str) -> Grid | None:
    """For exactly two groups that can be compared, return each metric of the second minus that of the first."""
    if groups.reason or not (gaps := groups.gaps):
        return None
    metrics = [METRICS["mean_cost" if key == "total_cost" else key] for key in groups.metrics]
    # The Gini is 2 × AUC − 1, so the one test serves both.
    tested = () if groups.auc_p is None else [key for key in ("auc", "gini") if key in groups.metrics]
    rows: list[list[Cell]] = []
    for metric in dict.fromkeys(metrics):
        name = shown_metric(as_counted(metric, model_result), model_result).name
        row: list[Cell] = [name, metric_cell(metric, shown_estimate(metric, gaps[metric.key], model_result))]
        if tested:
            row.append(Number(groups.auc_p, "p") if metric.key in tested else "")
        rows.append(row)
    first, second = map(group_name, groups.judged[:2])
    note = Text("Percentages differ in points. An interval that includes 0 leaves open which group is higher.")
    direction = Text("{second:q} minus {first:q}.", first=first, second=second)
    on_p = Text("The p is for that one comparison; standing out takes stronger evidence.") if tested else None
    header = (Text("Metric"), Text("Second minus first"), *([Text("p")] if tested else []))
    return Grid(key, Text("Difference"), header, rows, Joined(direction, note, on_p))
