"""A sentence and a table say who a model would swap in and out of today's approvals."""

from collections.abc import Iterator, Sequence

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.comparison.swap_set import SwapSet, hidden_refusals
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import first_obstacle
from engine.evaluation.wording import positive_title, prevalence_note
from engine.features.blocks import Cell, Grid
from engine.features.compare.verdicts import title


def change_sentence(swaps: SwapSet) -> Text:
    """Describe the change on these rows. Whether it is for the better is the comparison's conclusion."""
    today, challenger = _names(swaps)
    if obstacle := hidden_refusals(swaps.today):
        return Text(
            "What {challenger:q} would change in the approvals of {today:q} cannot be told, since {reason}.",
            challenger=challenger,
            today=today,
            reason=obstacle.reason,
        )
    approved_today, approved = swaps.approval_rates
    bad_today, bad = swaps.bad_rates
    rates = Text(
        "With {challenger:q} in place of {today:q}, approvals go from {approved_today:percent} to {approved:percent}, "
        "and their bad rate from {bad_today:percent} to {bad:percent}.",
        challenger=challenger,
        today=today,
        approved_today=approved_today,
        approved=approved,
        bad_today=bad_today,
        bad=bad,
    )
    counts = Text(
        "Swapped in: {cases_in} ({label:q}: {bad_in}). Swapped out: {cases_out} ({label:q}: {bad_out}).",
        cases_in=swaps.swapped_in.cases,
        bad_in=swaps.swapped_in.positives,
        cases_out=swaps.swapped_out.cases,
        bad_out=swaps.swapped_out.positives,
        label=positive_title(swaps.challenger),
    )
    return Joined(rates, counts, *_on_these_rows(swaps), prevalence_note(swaps.challenger))


def _on_these_rows(swaps: SwapSet) -> Iterator[Text]:
    """Yield the change in money, and any reason not to expect these figures of new cases."""
    if saving := swaps.saving:
        if saving > 0:
            yield Text("On these rows, that gains {amount:money}.", amount=saving)
        else:
            yield Text("On these rows, that loses {amount:money}.", amount=-saving)
    if obstacle := first_obstacle("better", obstacles.of_decisions(swaps.challenger)):
        yield Text("Confirm this on other rows, since {reason}.", reason=obstacle.reason)


def swap_grid(swaps: SwapSet) -> Grid:
    """Return one line for each pair of answers, with its amounts and its change in profit where those are known."""
    today, challenger = _names(swaps)
    label = positive_title(swaps.challenger)
    groups = (swaps.both_approve, swaps.swapped_in, swaps.swapped_out, swaps.both_refuse)
    names = (Text("Both approve"), Text("Swapped in"), Text("Swapped out"), Text("Both refuse"))
    columns: list[tuple[Cell, Sequence[Cell]]] = [
        (Text("Cases that are"), names),
        (Text("Cases"), [Number(group.cases, "count") for group in groups]),
        (Text("Share of the cases"), [Number(group.share, "percent") for group in groups]),
        (label, [Number(group.positives, "count") for group in groups]),
        (Text("Bad rate"), [Number(group.rate, "percent") for group in groups]),
    ]
    if swaps.swapped_in.amount is not None:
        columns.append((Text("Total amount"), [Number(group.amount, "money") for group in groups]))
        bad_amounts = [Number(group.positive_amount, "money") for group in groups]
        columns.append((Text("Amount of {label:q}", label=label), bad_amounts))
    if swaps.saving is not None:
        columns.append((Text("Change in profit"), [Number(group.saving, "money") for group in groups]))
    meaning = Text(
        "The swapped in are refused by {today:q} and approved by {challenger:q}. The swapped out are the reverse.",
        today=today,
        challenger=challenger,
    )
    note = Joined(
        meaning,
        Text("Only the cases with a known outcome are counted.") if hidden_refusals(swaps.today) else None,
        prevalence_note(swaps.challenger),
        Text("The counts are the sample's.") if swaps.challenger.weights else None,
    )
    header, cells = zip(*columns, strict=True)
    return Grid("swap_set", Text("Who is swapped in and out"), header, list(zip(*cells, strict=True)), note)


def _names(swaps: SwapSet) -> tuple[str, str]:
    """Return the names of today's policy and of its challenger, which may be the score that stands beside it."""
    return title(swaps.today, "accuracy"), title(swaps.challenger, "accuracy")
