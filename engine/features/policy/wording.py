"""A sentence and a table say who a model would swap in and out of today's approvals.

The swapped in are refused by the lender's current policy and approved by the model, which is called the challenger.
The swapped out are the reverse. The bad rate is the share of positives, such as defaults.
"""

from collections.abc import Iterator, Sequence

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.comparison.swap_set import SwapSet
from engine.evaluation.conclusions.conclusion import Verdict
from engine.evaluation.policy import hidden_refusals
from engine.evaluation.wording import positive_title, prevalence_note
from engine.features.blocks import Cell, Grid, ValueWithInterval
from engine.features.compare.verdicts import title
from engine.features.profit import profit_estimate


def change_sentence(swaps: SwapSet) -> Text:
    """Say how the approvals would change, who is swapped, and whether that gains money."""
    today, challenger = _names(swaps)
    if obstacle := hidden_refusals(swaps.today):
        return Text(
            "What {challenger:q} would change in the approvals of {today:q} cannot be told, since {reason}.",
            challenger=challenger,
            today=today,
            reason=obstacle.reason,
        )
    counts = Text(
        "In these rows, {cases_in} are swapped in ({label:q}: {bad_in}) and {cases_out} out ({label:q}: {bad_out}).",
        cases_in=swaps.swapped_in.cases,
        bad_in=swaps.swapped_in.positives,
        cases_out=swaps.swapped_out.cases,
        bad_out=swaps.swapped_out.positives,
        label=positive_title(swaps.challenger),
    )
    return Joined(*_rates(swaps), prevalence_note(swaps.challenger), counts, _gain(swaps))


def _rates(swaps: SwapSet) -> Iterator[Text]:
    """Yield the change in the share approved and in its bad rate, cross-validated if these rows chose the cut-off."""
    today, challenger = _names(swaps)
    approved_today, approved = swaps.approval_rates
    bad_today, bad = swaps.bad_rates
    if validated := swaps.validated:
        yield Text("The rates of {challenger:q} are cross-validated.", challenger=challenger)
        approved = validated.metric("approval_rate").value or 0.0
        bad = validated.metric("bad_rate_approved").value
    values = {"challenger": challenger, "today": today, "approved": approved, "bad_today": bad_today, "bad": bad}
    if str(Number(approved, "percent")) == str(Number(approved_today, "percent")):
        yield Text(
            "With {challenger:q} in place of {today:q}, approvals stay at {approved:percent}, "
            "and their bad rate goes from {bad_today:percent} to {bad:percent}.",
            **values,
        )
    else:
        yield Text(
            "With {challenger:q} in place of {today:q}, approvals go from {approved_today:percent} to "
            "{approved:percent}, and their bad rate from {bad_today:percent} to {bad:percent}.",
            approved_today=approved_today,
            **values,
        )


def _gain(swaps: SwapSet) -> Text | None:
    gain = swaps.gain
    if gain is None:
        return None
    if gain.reason:
        return Text("No gain can be claimed, since {reason}.", reason=gain.reason)
    is_loss = gain.verdict is Verdict.CONTRADICTED
    estimate = profit_estimate(gain.evidence) if is_loss else gain.evidence
    amount = ValueWithInterval(estimate.value, estimate.interval, "money")
    if is_loss:
        return Text("The swap loses {amount}.", amount=amount)
    if gain.is_supported and swaps.validated:
        return Text("Cross-validated, the swap gains {amount}.", amount=amount)
    if gain.is_supported:
        return Text("The swap gains {amount}.", amount=amount)
    return Text("The difference in profit, {amount}, could be chance.", amount=amount)


def swap_grid(swaps: SwapSet) -> Grid:
    """Return one line for each pair of answers, with its amounts and its change in profit where those are known."""
    today, challenger = _names(swaps)
    label = positive_title(swaps.challenger)
    groups = (swaps.both_approve, swaps.swapped_in, swaps.swapped_out, swaps.both_refuse)
    names = (Text("Both approve"), Text("Swapped in"), Text("Swapped out"), Text("Both refuse"))
    columns: list[tuple[Cell, Sequence[Cell]]] = [
        (Text("Decisions"), names),
        (Text("Cases"), [Number(group.cases, "count") for group in groups]),
        (Text("Share of the cases"), [Number(group.share, "percent") for group in groups]),
        (label, [Number(group.positives, "count") for group in groups]),
        (Text("Bad rate"), [Number(group.rate, "percent") for group in groups]),
    ]
    if swaps.swapped_in.amount is not None:
        columns.append((Text("Total amount"), [Number(group.amount, "money") for group in groups]))
        bad_amounts = [Number(group.positive_amount, "money") for group in groups]
        columns.append((Text("Amount of {label:q}", label=label), bad_amounts))
    if swaps.swapped_in.saving is not None:
        columns.append((Text("Change in profit"), [Number(group.saving, "money") for group in groups]))
    meaning = Text(
        "The swapped in are refused by {today:q} and approved by {challenger:q}. The swapped out are the reverse.",
        today=today,
        challenger=challenger,
    )
    note = Joined(
        meaning,
        Text("Only the cases with a known outcome are counted.") if hidden_refusals(swaps.today) else None,
        Text("Optimistic: cut-off chosen on these rows.") if swaps.challenger.rule.is_tuned else None,
        prevalence_note(swaps.challenger),
        Text("The counts are the sample's.") if swaps.challenger.weights else None,
    )
    header, cells = zip(*columns, strict=True)
    return Grid("swap_set", Text("Who is swapped in and out"), header, list(zip(*cells, strict=True)), note)


def _names(swaps: SwapSet) -> tuple[str, str]:
    """Return the names of today's policy and of its challenger, which may be the score that stands beside it."""
    return title(swaps.today, "accuracy"), title(swaps.challenger, "accuracy")
