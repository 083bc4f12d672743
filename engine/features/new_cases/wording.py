"""Sentences and tables that set the answers for new cases beside those for the "judged" ones.

The judged cases are those on which the model was evaluated.

New cases come from a second file, with no true classes. `Decisions` holds the model's answer for each. With two
cut-offs (`zone`), an answer is ruled in, grey or ruled out. A band is a range of scores. A "field" is the user's line
of work, such as credit, which changes the words.
"""

from collections.abc import Sequence

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.base.vocabulary import current_vocabulary
from engine.data.classes import REST_SIGN
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.wording import describe_cutoff, describe_decision, describe_goal, describe_rule, prevalence_note
from engine.features.blocks import Cell, Grid
from engine.features.curves.names import band_name, score_title
from engine.models.decisions import Decisions, tally
from engine.models.judged_decisions import rate_of, share_of

_SHARES = (Text("New rows"), Text("Share now"), Text("Share when judged"))
# In a field that acts on its answers: what is done to a flagged case, to one in the grey zone, and to any other.
_ACTIONS = {
    "credit": (Text("Refuse"), Text("Review"), Text("Approve")),
    "campaign": (Text("Contact"), Text("Review"), Text("Do not contact")),
}


def outcome_title(decisions: Decisions) -> Text:
    """Return the heading over the `outcome_names`."""
    return Text("Decision") if _actions(decisions) else Text("Answer")


def outcome_names(decisions: Decisions) -> Sequence[Cell]:
    """Name each class or, with two cut-offs, each zone. In a field that acts on them, say what is done instead."""
    actions = _actions(decisions)
    if decisions.zone:
        return actions or (Text("Ruled in"), Text("Grey zone"), Text("Ruled out"))
    classes = decisions.answers.classes
    if actions is None:
        return classes
    flagged, _, other = actions
    both = (flagged, other) if decisions.positive == 0 else (other, flagged)
    return (*both, *classes[2:])  # a predicted column may have further answers of its own


def _actions(decisions: Decisions) -> tuple[Text, Text, Text] | None:
    """Return the field's actions, or None if it has none, or if the answers are not one class against the other."""
    judged = decisions.judged
    has_two_classes = judged.sample.classes.two_way if judged else len(decisions.answers.classes) == 2
    is_two_way = decisions.zone is not None or (has_two_classes and decisions.positive is not None)
    return _ACTIONS.get(current_vocabulary()) if is_two_way else None


def zone_classes(decisions: Decisions) -> tuple[str, ...]:
    """Return the classes that the cases which are ruled in and ruled out are taken to have."""
    assert decisions.judged and decisions.positive is not None
    classes = decisions.judged.sample.classes
    positive = classes.names[decisions.positive]
    return classes.names[:2] if classes.two_way else (positive, REST_SIGN + positive)


def summary(decisions: Decisions) -> Text:
    """Say how many rows got each answer and by which rule, how many got none, and whether the scores moved."""
    decided = len(decisions) - len(decisions.undecided)
    totals = sorted(zip(decisions.totals, outcome_names(decisions), strict=True), key=lambda pair: -pair[0])
    answered = Plural(
        "{n} row of {file} was decided: {totals}.",
        "{n} rows of {file} were decided: {totals}.",
        decided,
        file=decisions.table.name,
        totals=[Text("{n} {label:q}", n=count, label=name) for count, name in totals if count],
    )
    return Joined(answered, _rule(decisions), _limit(decisions), _undecided(decisions), _shift(decisions))


def probability_note(decisions: Decisions) -> Text | None:
    """Say where the probability comes from, if the model itself gives none."""
    if not decisions.is_probability_of_band:
        return None
    return Text("A row's probability is the rate that was found among the judged cases of its band.")


def answers_grid(decisions: Decisions) -> Grid:
    """Return each answer's share of the decided rows, beside its share of the judged cases."""
    judged = decisions.judged
    totals = decisions.totals
    before: list[float] = []
    if zone := decisions.zone:
        before = list(map(share_of, (zone.ruled_in, zone.grey, zone.ruled_out)))
    elif judged:
        answered = (judged.matrix.weighted_counts if judged.weights else judged.matrix.counts).sum(axis=0)
        before = (answered / answered.sum()).tolist()
    before += [0.0] * (len(totals) - len(before))
    header = (outcome_title(decisions), *_SHARES)[: 4 if judged else 3]
    rows = [
        (name, Number(count, "count"), Number(count / sum(totals), "percent"), Number(share, "percent"))[: len(header)]
        for name, count, share in zip(outcome_names(decisions), totals, before, strict=True)
    ]
    return Grid(
        "new_cases", Text("Answers for the new cases"), header, rows, prevalence_note(judged) if judged else None
    )


def bands_grid(decisions: Decisions) -> Grid | None:
    """Return each band's share of the new scores beside its share of the judged ones, or None without bands."""
    if decisions.band is None or decisions.judged is None:
        return None
    totals = tally(decisions.band, len(decisions.bands))
    label = decisions.answers.classes[decisions.positive or 0]
    header = (score_title(decisions.judged), *_SHARES, Text("Rate of {label:q}", label=label))
    rows = [
        (
            band_name(band),
            Number(count, "count"),
            *(Number(share, "percent") for share in (count / (sum(totals) or 1), share_of(band), rate_of(band))),
        )
        for band, count in zip(decisions.bands, totals, strict=True)
    ]
    return Grid("new_cases_by_band", Text("New cases in each score band"), header, rows, probability_note(decisions))


def _rule(decisions: Decisions) -> Text | None:
    """Say which rule decided the new cases: two cut-offs, one cut-off, or the evaluated model's own rule."""
    if decisions.judged is None:
        return None
    if decisions.zone:
        return Text("The rule: two cut-offs on {score:q}.", score=score_title(decisions.judged))
    if decisions.cutoff is None and decisions.tightened_for is None:
        return Text("The rule: {rule}.", rule=describe_rule(decisions.judged))
    label = decisions.answers.classes[0]
    if _actions(decisions):
        return Text("The rule: {rule}.", rule=describe_decision(decisions.judged, decisions.cutoff))
    return Text(
        "The rule: {label:q} where {rule}.", label=label, rule=describe_cutoff(decisions.judged, decisions.cutoff)
    )


def _limit(decisions: Decisions) -> Text | None:
    """Say so if the cut-off was made stricter, to keep within a limit on the number of cases flagged."""
    if decisions.tightened_for is None:
        return None
    return Text(
        "This cut-off is stricter than the judged one, to keep to the goal “{goal}”.",
        goal=describe_goal(decisions.tightened_for),
    )


def _undecided(decisions: Decisions) -> Text | None:
    if not len(decisions.undecided):
        return None
    return Plural(
        "{n} row could not be decided: {why}.",
        "{n} rows could not be decided: {why}.",
        len(decisions.undecided),
        why=decisions.undecided.reasons(),
    )


def _shift(decisions: Decisions) -> Text | None:
    """Say if the new scores are distributed like the judged ones, by the population stability index and its test."""
    stability = decisions.stability
    if stability is None:
        return None
    if stability.shifted:
        verdict = Text("The new scores have shifted from the judged ones, so the judged figures may not hold for them")
    elif stability.beyond_chance:
        verdict = Text("The new scores differ a little from the judged ones")
    elif stability.has_power:
        verdict = Text("The new scores show no clear shift from the judged ones")
    else:
        return Text("The rows are too few to tell if the new scores differ from the judged ones.")
    if is_put_away("stability"):
        return Joined(verdict, ".", between="")
    return Text("{verdict} (stability index {index:ratio}).", verdict=verdict, index=stability.index)
