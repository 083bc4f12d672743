"""Carrying costs over when classes are merged or renamed, and asking the user where that is ambiguous.

The *rest* is the one class that stands for all but the positive one, and is named like "≠ sick".

Costs are saved by label, as cells of (true label, predicted label, cost), so they outlive the classes that they were
typed for. Two things can then go wrong:

    1. "cold" and "flu" are merged into "≠ sick", but had different costs. See `class_costs`.
    2. The costs name "ill", and a new file has "sick" instead. See `doubt_about_new_classes`.

A `Doubt` is a question to the user, and each of its `Answer`s has a function that changes the settings. A *share* is a
cost given as a fraction of the case's amount, such as 60% of a loan.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine.base.array_types import Floats
from engine.base.findings import Answer, Doubt
from engine.base.number_format import Number
from engine.base.text import Text
from engine.data.classes import REST_SIGN, Classes
from engine.data.labels import LabelFinder
from engine.evaluation.costs.cost_matrix import cost_matrix, share_matrix
from engine.settings import Costs, LabelRules, Settings

_MOST_ANSWERS = 3
_PAIRS = ((0, 0), (0, 1), (1, 0), (1, 1))
_OPTION = "--costs FILE"


def class_costs(costs: Costs, classes: Classes, rules: LabelRules) -> tuple[Floats, Floats | None]:
    """Return the fixed cost of each answer, and its share of the amount if any answer has one.

    A class that stands for all but the positive one takes the costs that its members agree on.
    Raises a Doubt where they disagree.
    """
    if members := _members_of_rest(costs, classes, rules):
        costs = _with_costs_of_rest(costs, classes.names, members, rules)
    return cost_matrix(costs, classes.names, rules), share_matrix(costs, classes.names, rules)


def doubt_about_new_classes(costs: Costs, before: Classes, after: Classes, rules: LabelRules) -> Doubt | None:
    """Ask when a class with costs is gone and one without has come, since it may be the same under another name."""
    gone = _among(_not_among(before.unmerged, after.unmerged, rules), _labels(costs), rules)
    new = _not_among(after.unmerged, (*before.unmerged, *_labels(costs)), rules)
    if not gone or not new:
        return None
    text = Text(
        "Your costs are for {gone:q}, which this file lacks. It has {new:q}, with no costs yet. What should apply?",
        gone=gone,
        new=new,
    )
    answers = []
    if len(gone) == 1:
        for name in new[:_MOST_ANSWERS]:
            label = Text("Use the costs of {old:q} for {new:q}", old=gone[0], new=name)
            answers.append(Answer(label, partial(_renaming, gone[0], name), _OPTION))
    answers.append(Answer(Text("Start with 0 when right and 1 when wrong"), partial(_leaving_unpriced, new), _OPTION))
    return Doubt(text, answers)


def _members_of_rest(costs: Costs, classes: Classes, rules: LabelRules) -> Sequence[str]:
    """Return the classes that the class of all the others stands for, or none if there is no such class.

    A file with one class is given the rest by name only, and the rest is then whatever else has costs.
    """
    if costs == Costs() or len(classes.names) != 2 or classes.names[1] != REST_SIGN + classes.names[0]:
        return ()
    return classes.merged or _not_among(_labels(costs), classes.names, rules)


def _with_costs_of_rest(costs: Costs, names: Sequence[str], members: Sequence[str], rules: LabelRules) -> Costs:
    """Return the costs of the two `names` alone, the second of which stands for the `members`.

    Each member offers a 2 × 2 table: its costs against the positive class. If all offer the same table, that is the
    result. Otherwise a Doubt asks which member's to use.
    """
    relevant_costs = costs
    if names[1] in _labels(costs):  # this rest has its own costs, so ignore those typed for any other "≠ …"
        other_rests = {label for label in _labels(costs) if label.startswith(REST_SIGN)} - {names[1]}
        relevant_costs = costs.but(cells=tuple(cell for cell in costs.cells if other_rests.isdisjoint(cell[:2])))
    fixed = cost_matrix(relevant_costs, (names[0], *members), rules)
    shares = share_matrix(relevant_costs, (names[0], *members), rules)
    if shares is None:
        shares = np.zeros_like(fixed)

    options: dict[Costs, int] = {}  # each distinct way to price the rest, and the first member that has it
    for member in range(1, len(fixed)):
        # Multiplying by `member` leaves the positive class at 0, and moves the rest from 1 to this member's place.
        places = {(names[row], names[column]): (row * member, column * member) for row, column in _PAIRS}
        option = Costs(
            cells=tuple((*labels, float(fixed[place])) for labels, place in places.items()),
            shares=tuple((*labels, float(shares[place])) for labels, place in places.items() if shares[place]),
        )
        options.setdefault(option, member)
    if len(options) == 1:
        return next(iter(options))

    answers = []
    for option, member in list(options.items())[:_MOST_ANSWERS]:
        label = Text(
            "As {name:q}: a miss costs {miss}, a false alarm {false_alarm}",
            name=members[member - 1],
            miss=_price(fixed[0, member], shares[0, member]),
            false_alarm=_price(fixed[member, 0], shares[member, 0]),
        )
        answers.append(Answer(label, partial(_adding, option), _OPTION))
    text = Text(
        "{members:q} are taken as one class, {rest:q}, but their costs differ. Which should {rest:q} have?",
        members=list(members),
        rest=names[1],
    )
    raise Doubt(text, answers)


def _price(fixed: float, share: float) -> Number:
    """Return a cost for display: its share of the amount if it has one, and otherwise its fixed sum."""
    return Number(float(share), "share") if share else Number(float(fixed), "exact")


def _labels(costs: Costs) -> list[str]:
    """Return every label that the costs mention, once each."""
    in_cells = (label for true, predicted, _ in costs.cells for label in (true, predicted))
    in_table = (*costs.table.true, *costs.table.predicted) if costs.table else ()
    return list(dict.fromkeys((*in_cells, *in_table)))


def _among(names: Sequence[str], labels: Sequence[str], rules: LabelRules) -> list[str]:
    """Return the `names` that one of the `labels` stands for."""
    found = set(map(LabelFinder(names, rules), labels))
    return [name for place, name in enumerate(names) if place in found]


def _not_among(labels: Sequence[str], names: Sequence[str], rules: LabelRules) -> list[str]:
    """Return the `labels` that stand for none of the `names`, and are classes in their own right."""
    find = LabelFinder(names, rules)
    return [label for label in labels if find(label) is None and not label.startswith(REST_SIGN)]


def _adding(more: Costs, settings: Settings) -> Settings:
    """Return the settings with more costs, which replace any for the same pair of labels."""
    costs = settings.costs
    replaced = {cell[:2] for cell in more.cells}
    cells = (cell for cell in costs.cells if cell[:2] not in replaced)
    shares = (cell for cell in costs.shares if cell[:2] not in replaced)
    return settings.but(costs=costs.but(cells=(*cells, *more.cells), shares=(*shares, *more.shares)))


def _renaming(old: str, new: str, settings: Settings) -> Settings:
    """Return the settings with the costs of the label `old` moved to `new`."""
    find = LabelFinder([old], settings.setup.labels)
    return settings.but(costs=settings.costs.renamed(lambda label: label if find(label) is None else new))


def _leaving_unpriced(names: Sequence[str], settings: Settings) -> Settings:
    """Write down the default for these classes. The costs of the absent ones stay, for a file that has them."""
    return _adding(Costs(cells=tuple((name, name, 0.0) for name in names)), settings)
