"""Two tables describe the pairs of models: one has each verdict, and the other every test."""

from collections.abc import Sequence

from engine.base.number_format import Number, Style
from engine.base.text import Joined, Text
from engine.evaluation.comparison.winner import ComparisonCriterion, Verdict
from engine.features.blocks import Cell, Grid, ValueWithInterval
from engine.features.compare.verdicts import CRITERIA, shared_criterion

_STYLES: dict[ComparisonCriterion, Style] = {"cost": "money", "auc": "ratio", "accuracy": "percent"}
_RAW = Text("How often chance alone would give so large a difference, for this pair on its own.")
_HOLM = Text("The same, allowing for the number of pairs compared. This is the one that decides.")


def verdicts_grid(verdicts: Sequence[Verdict]) -> Grid:
    """Return one line for each pair, with the question that decided it, the lead and its p value."""
    criterion = shared_criterion(verdicts)
    several = len(verdicts) > 1
    columns: list[tuple[Text, Text | None] | None] = [
        (Text("Ahead"), None),
        (Text("Behind"), None),
        (Text("Verdict"), None),
        None if criterion else (Text("By"), Text("The question that decides between these two.")),
        (Text("Lead"), Text("By how much the one is ahead of the other, with its 95% interval.")),
        (Text("Raw p") if several else Text("p"), _RAW),
        (Text("Holm's p"), _HOLM) if several else None,
    ]
    rows = [[cell for cell, kept in zip(_verdict_row(v), columns, strict=True) if kept] for v in verdicts]
    title = Text("Each pair, by {criterion}", criterion=CRITERIA[criterion]) if criterion else Text("Each pair")
    note = Text("A Holm's p under 0.05 decides. The intervals are not corrected.") if several else None
    header, hints = zip(*filter(None, columns), strict=True)
    return Grid("verdicts", title, header, rows, note, hints)


def _verdict_row(verdict: Verdict) -> list[Cell]:
    lead = verdict.deciding
    pair = verdict.pair
    if lead is None or verdict.backwards:
        waiting = Text("direction first") if verdict.backwards else Text("cut-off first")
        return [pair.first.name, pair.second.name, waiting, "", *[Number(None)] * 3]
    return [
        lead.ahead.name,
        lead.behind.name,
        Text("better") if lead.clear else Text("cannot tell"),
        CRITERIA[lead.criterion],
        ValueWithInterval(lead.margin, lead.interval, _STYLES[lead.criterion]),
        Number(lead.p, "p"),
        Number(lead.p_holm, "p"),
    ]


def tests_grid(verdicts: Sequence[Verdict]) -> Grid:
    """Return every test, with the models in the order given. One that would rest on a default is left blank."""
    pairs = [verdict.pair for verdict in verdicts]
    several = len(verdicts) > 1
    uncertainty = pairs[0].first.uncertainty
    columns: list[tuple[Text, Sequence[Cell]]] = [
        (Text("First"), [pair.first.name for pair in pairs]),
        (Text("Second"), [pair.second.name for pair in pairs]),
    ]

    def add(title: Text, cells: Sequence[Cell | None]) -> None:
        if any(cells):
            columns.append((title, [cell or "" for cell in cells]))

    def add_p(title: Text, criterion: ComparisonCriterion) -> None:
        leads = [verdict.leads.get(criterion) for verdict in verdicts]
        if several:
            add(Text("{p}, raw", p=title), [Number(lead.p, "p") if lead else None for lead in leads])
        add(title, [Number(lead.p_holm, "p") if lead else None for lead in leads])

    delongs = [pair.delong for pair in pairs]
    add(
        Text("AUC difference"),
        [ValueWithInterval(test.difference, test.interval, "ratio") if test else None for test in delongs],
    )
    add_p(uncertainty.auc_p_title, "auc")
    tests = [pair.mcnemar if pair.decisions_chosen else None for pair in pairs]
    add(Text("Only first right"), [Number(test.only_first, "count") if test else None for test in tests])
    add(Text("Only second right"), [Number(test.only_second, "count") if test else None for test in tests])
    add_p(uncertainty.accuracy_p_title, "accuracy")
    costed = [verdict.pair if "cost" in verdict.leads else None for verdict in verdicts]
    add(
        Text("Cost difference"),
        [ValueWithInterval(p.cost_difference, p.cost_interval, "money") if p else None for p in costed],
    )
    note = Joined(
        Text("Each difference is the first model's minus the second's."),
        Text("A p that is not marked raw is corrected for the number of pairs (Holm).") if several else None,
    )
    header, cells = zip(*columns, strict=True)
    return Grid("paired_tests", Text("Paired tests"), header, list(zip(*cells, strict=True)), note)
