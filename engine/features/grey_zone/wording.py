"""The sentence and the table for a test with two cut-offs, in the report and the window.

Where higher scores mean positive, a score below the rule-out cut-off is ruled out, one from the rule-in cut-off up is
ruled in, and those between are the grey zone. A `GreyZone` has a `Band`, a range of scores with its counts, for each of
the three. Its cut-offs are "crossed" if some score would be ruled both out and in.

A cut-off is either given or chosen to meet a goal, such as 95% sensitivity. A chosen one flatters the rows that chose
it, so the cross-validated counts of `held_out_zone` are then given first.
"""

from collections.abc import Iterator
from typing import NamedTuple

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.curves.bands import Band, CountedBand
from engine.evaluation.cutoffs.grey_zone import GreyZone, held_out_zone
from engine.evaluation.metrics import METRICS
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.wording import describe_goal, prevalence_note, shown_cutoff
from engine.features.blocks import Cell, Grid, ValueWithInterval
from engine.features.curves.bands import ON_LIKELIHOOD_RATIO
from engine.features.curves.names import score_title, side_names, steps_name
from engine.features.overview.metrics import hint, metric_cell
from engine.settings import Decision


def shown_cutoffs(zone: GreyZone) -> tuple[Cell, Cell]:
    """Return the rule-out cut-off and the rule-in one, as the reader sees them."""
    model_result = zone.grey.model_result

    def shown(decision: Decision, cutoff: float | None) -> Cell:
        return shown_cutoff(model_result if decision.by == "goal" else model_result.deciding(decision), cutoff)

    return shown(zone.chosen.rule_out, zone.rule_out), shown(zone.chosen.rule_in, zone.rule_in)


def grey_zone_sentence(zone: GreyZone) -> Text:
    """Say how many cases are ruled out and ruled in, how many of them wrongly, and what share stays grey."""
    sweep = zone.grey.sweep
    share = zone.grey.share
    out, _, ruled_in = _ranges(zone)
    values = {"score": score_title(zone.grey.model_result), "label": side_names(zone.grey.model_result)[0]}
    ruling_out = Text(
        "{score:q} {scores} rules out {cases} of {total} cases, and misses {missed} of {positives} {label:q}.",
        scores=out,
        cases=zone.ruled_out.cases,
        total=sweep.positives + sweep.negatives,
        missed=zone.ruled_out.positives,
        positives=sweep.positives,
        **values,
    )
    ruling_in = Text(
        "{score:q} {scores} rules in {cases}, among them {wrong} of the {negatives} that are not {label:q}.",
        scores=ruled_in,
        cases=zone.ruled_in.cases,
        wrong=zone.ruled_in.negatives,
        negatives=sweep.negatives,
        **values,
    )
    if not zone.ruled_out.cases:
        ruling_out = _nobody(Text("No case can be ruled out"), zone.chosen.rule_out)
    if not zone.ruled_in.cases:
        ruling_in = _nobody(Text("No case can be ruled in"), zone.chosen.rule_in)
    if not zone.grey.cases and len(zone.goals) == 2:
        between = Text("One cut-off meets both goals, so there is no grey zone.")
    elif zone.crossed:
        between = Text("The two cut-offs cross, so there is no grey zone, and the rule-out one decides alone.")
    else:
        between = Text(
            "The grey zone holds {share} of the cases.", share=ValueWithInterval(share.value, share.interval, "percent")
        )
    return Joined(_cross_validated(zone), ruling_out, ruling_in, between)


def _cross_validated(zone: GreyZone) -> Text | None:
    """Say what to expect of new cases, before the figures of the rows that chose the cut-offs."""
    validated = held_out_zone(zone)
    if validated is None:
        return None
    sweep = zone.grey.sweep
    return Text(
        "Cross-validated, the two cut-offs rule out {out} of {total} cases, missing {missed} of {positives} {label:q}, "
        "and rule in {ruled_in}, {wrong} of them wrongly. What follows is on the rows that chose them.",
        out=validated.ruled_out,
        total=sweep.positives + sweep.negatives,
        missed=validated.missed,
        positives=sweep.positives,
        label=side_names(zone.grey.model_result)[0],
        ruled_in=validated.ruled_in,
        wrong=validated.wrongly_in,
    )


class _Line(NamedTuple):
    """One line of the table: a zone's cases, and those that the cut-off at its edge takes for positive."""

    title: Text
    scores: Cell
    band: Band | CountedBand
    flagged: Band | CountedBand | None = None  # None for the grey zone, which has no cut-off of its own
    rules_out: bool = False


def three_way_grid(zone: GreyZone) -> Grid:
    """Return the cases that are ruled out, grey and ruled in, with each cut-off's rates. Cross-validated ones lead."""
    model_result = zone.grey.model_result
    positive, negative = side_names(model_result)
    # The predictive value of ruling in is that line's rate of positives, so it needs no column.
    rates = [METRICS[key] for key in ("sensitivity", "specificity", "npv") if not is_put_away(key)]

    def cells(line: _Line) -> list[Cell]:
        """Return one row. The grey zone's rates at a cut-off are blank, and only ruling out has an NPV."""
        band = line.band
        at_cutoff = [
            metric_cell(rate, line.flagged.metric(rate.key))
            if line.flagged and (line.rules_out or rate.key != "npv")
            else ""
            for rate in rates
        ]
        shares = (band.share, band.metric("precision"))
        return [
            line.title,
            line.scores,
            *(Number(cases, "count") for cases in (band.positives, band.negatives)),
            *(ValueWithInterval(share.value, share.interval, "percent", share.working) for share in shares),
            metric_cell(METRICS["lr_positive"], band.metric("lr_positive")),
            *at_cutoff,
        ]

    out, grey, ruled_in = _ranges(zone)
    validated = list(_validated_lines(zone))
    lines = [
        *validated,
        _Line(Text("Ruled out"), out, zone.ruled_out, zone.not_ruled_out, rules_out=True),
        _Line(Text("Grey zone"), grey, zone.grey),
        _Line(Text("Ruled in"), ruled_in, zone.ruled_in, zone.ruled_in),
    ]
    header = (
        *(Text("Result"), score_title(model_result), positive, negative),
        *(Text("Share of the cases"), Text("Rate of {label:q}", label=positive), Text("LR")),
        *(Text("NPV") if rate.key == "npv" else rate.short_name or rate.name for rate in rates),
    )
    hints = (*[None] * 6, ON_LIKELIHOOD_RATIO, *map(hint, rates))
    note = Joined(_footnote(zone, is_validated=bool(validated)), prevalence_note(model_result))
    rows = list(map(cells, lines))
    return Grid("grey_zone", Text("Rule out and rule in"), header, rows, note, hints, is_for_a_paper=True)


def _validated_lines(zone: GreyZone) -> Iterator[_Line]:
    """Yield the cases that are ruled out and ruled in by cut-offs chosen without them. Each fold has its own."""
    validated = held_out_zone(zone)
    if validated is None:
        return
    sweep = zone.grey.sweep
    counted = zone.grey.with_counts
    cleared = validated.ruled_out - validated.missed
    not_out = counted(sweep.positives - validated.missed, sweep.negatives - cleared)
    ruled_in = counted(validated.ruled_in - validated.wrongly_in, validated.wrongly_in)
    yield _Line(Text("Ruled out, cross-validated"), "", counted(validated.missed, cleared), not_out, rules_out=True)
    yield _Line(Text("Ruled in, cross-validated"), "", ruled_in, ruled_in)


def _footnote(zone: GreyZone, *, is_validated: bool) -> Text:
    """Say what stands in brackets, and how the cut-offs were chosen if these rows had a say in them."""
    chosen = Text("Optimistic: cut-off chosen on these rows.") if zone.is_tuned else None
    goals = list(map(describe_goal, zone.goals))
    if is_validated:
        chosen = Text(
            "The cut-offs were chosen on these rows, for a {goals}, so the last three lines are optimistic.",
            goals=goals,
        )
    elif goals:
        chosen = Text("Optimistic: chosen on these rows, for a {goals}.", goals=goals)
    return Joined(Text("With 95% intervals. LR: likelihood ratio."), chosen)


def _nobody(opening: Text, decision: Decision) -> Text:
    """Finish a sentence on an empty zone, by naming the goal or the given cut-off that left it empty."""
    if decision.goal and decision.by == "goal":
        return Text("{opening} with a {goal}.", opening=opening, goal=describe_goal(decision.goal))
    return Text("{opening} at that cut-off.", opening=opening)


def _ranges(zone: GreyZone) -> list[Cell]:
    """Name the ranges of the scores that are ruled out, grey and ruled in."""
    rule_out, rule_in = shown_cutoffs(zone)
    ends = ((rule_out, None), (rule_in, rule_out), (None, rule_out if zone.crossed else rule_in))
    bands = (zone.ruled_out, zone.grey, zone.ruled_in)
    return [steps_name(band, *end) if band.cases else "" for band, end in zip(bands, ends, strict=True)]
