"""The tables of pairwise comparisons between models: the verdicts, the differences in rates, and all the tests.

A `Verdict` says which model of a pair is better. Its `question` is the criterion that decides: cost, AUC, accuracy, or
sensitivity and specificity together (`RATES`). A `Lead` is one model's advantage on one measure, with its interval and
p-values. There is no verdict while a score runs `backwards`, ranking the negatives above the positives. In a "trade"
each model is ahead on one of the two rates. A test "rests on a default" if it depends on a cut-off that the user has
not chosen (`decisions_chosen` is false), and is then left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.base.number_format import Number, Style
from engine.base.text import Joined, Text
from engine.evaluation.comparison.leader import shared_question
from engine.evaluation.comparison.proportions import McNemar
from engine.evaluation.comparison.winner import MEASURES, RATES, Lead, Measure, Verdict
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.features.blocks import Cell, Grid, ValueWithInterval
from engine.features.compare.verdicts import MEASURE_NAMES, is_same_ranking, question_name, swapped, title
from engine.features.profit import profit_estimate, shows_profit

_STYLES: dict[Measure, Style] = {"cost": "money", "auc": "ratio"}
_RAW = Text("How often chance alone would give so large a difference, for this pair on its own.")
_HOLM = Text("The same, allowing for the number of pairs compared. This is the one that decides.")
_FIRST_LESS_SECOND = Text("Each difference is the first model's minus the second's.")


def verdict_lines(verdicts: Sequence[Verdict]) -> Iterator[tuple[Verdict, Lead | None]]:
    """Yield each pair with each lead that decides it, or with None while nothing does."""
    for verdict in verdicts:
        if verdict.question is None or verdict.backwards:
            yield verdict, None
        else:
            yield from ((verdict, verdict.leads[measure]) for measure in MEASURES[verdict.question])


def verdicts_grid(verdicts: Sequence[Verdict]) -> Grid:
    """Return one line for each measure that decides a pair, with the lead and its p value."""
    question = shared_question(verdicts)
    several = len(verdicts) > 1
    columns: list[tuple[Text, Text | None] | None] = [
        (Text("Ahead"), None),
        (Text("Behind"), None),
        (Text("Verdict"), None),
        (Text("By"), Text("The question that decides between these two.")) if question in (None, RATES) else None,
        (Text("Cases"), Text("The cases that both models have.")) if _rows_differ(verdicts) else None,
        (Text("Lead"), Text("By how much the one is ahead of the other, with its 95% interval.")),
        (Text("Raw p") if several else Text("p"), _RAW),
        (Text("Holm's p"), _HOLM) if several else None,
    ]
    lines = (_verdict_line(verdict, lead) for verdict, lead in verdict_lines(verdicts))
    rows = [[cell for cell, kept in zip(line, columns, strict=True) if kept] for line in lines]
    heading = (
        Text("Each pair, by {criterion}", criterion=question_name(question, verdicts[0].pair.first))
        if question
        else Text("Each pair")
    )
    note = Text("A Holm's p under 0.05 decides. The intervals are not corrected.") if several else None
    header, hints = zip(*filter(None, columns), strict=True)
    return Grid("verdicts", heading, header, rows, note, hints)


def leaders_pairs(grid: Grid, by_rank: Sequence[Verdict], leader: ModelResult) -> Grid:
    """Return the table of verdicts with the leader's pairs alone, for a page that has no room for every pair."""
    lines = zip(grid.rows, verdict_lines(by_rank), strict=True)
    rows = [row for row, (verdict, _) in lines if leader in verdict.pair.models]
    note = Text("Only the pairs of {name:q} are listed, of {n} that were tested.", name=leader.name, n=len(by_rank))
    return replace(grid, rows=rows, note=Joined(note, grid.note), abridge=None)


def _rows_differ(verdicts: Sequence[Verdict]) -> bool:
    return not all(verdict.pair.has_all_rows for verdict in verdicts)


def _verdict_line(verdict: Verdict, lead: Lead | None) -> list[Cell]:
    """Return a cell for every possible column of `verdicts_grid`, which drops those that it does not show."""
    pair = verdict.pair
    cases = Number(pair.cases, "count")
    if lead is None:
        return [pair.first.name, pair.second.name, _what_is_lacking(verdict), "", cases, *[Number(None)] * 3]
    models = (lead.ahead, lead.behind)
    if verdict.better is lead.behind:  # it is level on this measure, and wins on the other
        models = (lead.behind, lead.ahead)
    return [
        *(title(model, lead.measure) for model in models),
        _outcome(verdict),
        question_name("cost", pair.first) if lead.measure == "cost" else MEASURE_NAMES[lead.measure],
        cases,
        ValueWithInterval(lead.margin, lead.interval, _STYLES.get(lead.measure, "percent")),
        Number(lead.p, "p"),
        Number(lead.p_holm, "p"),
    ]


def _what_is_lacking(verdict: Verdict) -> Text:
    """Say what keeps a pair from having a verdict."""
    if verdict.backwards:
        return Text("check the direction")
    return Text("choose a cut-off") if verdict.pair.sensitivity and verdict.pair.specificity else Text("too few cases")


def _outcome(verdict: Verdict) -> Text:
    if verdict.better:
        return Text("better")
    if is_same_ranking(verdict):
        return Text("same ranking")
    if verdict.conclusion and verdict.conclusion.obstacle:
        return Text("not verifiable")
    return Text("a trade") if verdict.is_trade else Text("cannot tell")


def rates_grid(verdicts: Sequence[Verdict]) -> Grid | None:
    """Return the paired differences in sensitivity and specificity, or None if all would rest on a default."""
    several = len(verdicts) > 1
    rows: list[list[Cell]] = []
    for pair in (verdict.pair for verdict in verdicts if verdict.pair.decisions_chosen):
        for measure, test in zip(MEASURES[RATES], (pair.sensitivity, pair.specificity), strict=True):
            if test:
                names = [title(model, measure) for model in pair.models]
                difference = ValueWithInterval(test.difference, test.interval, "percent")
                p_values = [Number(p, "p") for p in ((test.p, test.p_holm) if several else (test.p,))]
                rows.append([*names, MEASURE_NAMES[measure], difference, *p_values])
    if not rows:
        return None
    p_titles = (Text("Raw p"), Text("Holm's p")) if several else (verdicts[0].pair.first.uncertainty.accuracy_p_title,)
    header = (Text("First"), Text("Second"), Text("Metric"), Text("Difference"), *p_titles)
    note = Joined(_FIRST_LESS_SECOND, None if several else swapped(verdicts[0].pair))
    return Grid("paired_rates", Text("Paired differences in sensitivity and specificity"), header, rows, note)


def tests_grid(verdicts: Sequence[Verdict]) -> Grid:
    """Return every test, with the models in the order given. One that would rest on a default is left blank.

    A column that would be blank for every pair is left out.
    """
    pairs = [verdict.pair for verdict in verdicts]
    several = len(verdicts) > 1
    uncertainty = pairs[0].first.uncertainty
    columns: list[tuple[Text, Sequence[Cell]]] = [
        (Text("First"), [pair.first.name for pair in pairs]),
        (Text("Second"), [pair.second.name for pair in pairs]),
    ]

    def add(heading: Text, cells: Sequence[Cell | None]) -> None:
        if any(cells):
            columns.append((heading, [cell or "" for cell in cells]))

    def add_p(heading: Text, tests: Sequence[Lead | McNemar | None]) -> None:
        if several:
            add(Text("{p}, raw", p=heading), [Number(test.p, "p") if test else None for test in tests])
        add(heading, [Number(test.p_holm, "p") if test else None for test in tests])

    if _rows_differ(verdicts):
        add(Text("Cases"), [Number(pair.cases, "count") for pair in pairs])
    delongs = [pair.delong for pair in pairs]
    add(
        Text("AUC difference"),
        [ValueWithInterval(test.difference, test.interval, "ratio") if test else None for test in delongs],
    )
    add_p(uncertainty.auc_p_title, [verdict.leads.get("auc") for verdict in verdicts])
    tests = [pair.mcnemar if pair.decisions_chosen else None for pair in pairs]
    add(Text("Only first right"), [Number(test.only_first, "count") if test else None for test in tests])
    add(Text("Only second right"), [Number(test.only_second, "count") if test else None for test in tests])
    add_p(uncertainty.accuracy_p_title, tests)
    differences = [
        Estimate(verdict.pair.cost_difference, verdict.pair.cost_interval) if "cost" in verdict.leads else None
        for verdict in verdicts
    ]
    money_title = Text("Cost difference")
    if shows_profit(pairs[0].first):
        money_title = Text("Profit difference")
        differences = [difference and profit_estimate(difference) for difference in differences]
    add(
        money_title,
        [
            ValueWithInterval(difference.value, difference.interval, "money") if difference else None
            for difference in differences
        ],
    )
    note = Joined(
        _FIRST_LESS_SECOND,
        Text("A p that is not marked raw is corrected for the number of pairs (Holm).") if several else None,
    )
    header, cells = zip(*columns, strict=True)
    return Grid("paired_tests", Text("Paired tests"), header, list(zip(*cells, strict=True)), note)
