"""Settles the classes of an analysis: their order in the confusion matrix, and which one is the positive class.

`Labels` holds the distinct values of the true and predicted columns, and a label's code is its index in `names`.
`Setup` holds the user's choices: the positive class, and each model's columns, which may be a predicted class, a
single score, or one score for each class.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem, Question
from engine.base.text import Text
from engine.data.labels import Labels, find_label
from engine.data.ordered_classes import Grading, are_grades_of_one_scale, find_grading
from engine.data.positive import guess_positive, is_negative, opposite
from engine.data.table import code_type
from engine.settings import Setup

REST_SIGN = "≠ "  # a sign and not a word, since a class's name is a key in the JSON and in the costs


@dataclass(frozen=True)
class Classes:
    """The names of the classes in the order shown, and the index of the one looked for."""

    names: tuple[str, ...]
    positive: int | None
    two_way: bool  # the positive class is the first, and all that is not flagged goes to the second
    positive_reason: Text | None = None  # why it was guessed; None when the user chose it
    findings: tuple[Finding, ...] = ()
    merged: tuple[str, ...] = ()  # the classes that the second stands for, when they are taken as one
    grading: Grading | None = None  # set if the classes are ordinal, in which case `names` runs from the lowest

    @property
    def collapsed(self) -> bool:
        """Whether every class but the positive one is taken as one."""
        return bool(self.merged)

    @property
    def unmerged(self) -> tuple[str, ...]:
        """The classes as the file has them, before any were taken as one."""
        return (self.names[0], *self.merged) if self.merged else self.names


def arrange_classes(labels: Labels, counts: Sequence[Ints], setup: Setup) -> tuple[Classes, Ints]:
    """Return the ordered classes, and the index of each label's class.

    `counts` holds the cases of each label in the true column, and then in each predicted one. There are three
    outcomes, tried in this order:

    1. Two classes, the positive first, if at most two are true or scored. Labels that are only predicted follow them.
       This is skipped if the labels are grades of one scale and nothing calls for a positive class.
    2. The positive class against all the rest, if the user asked for that or some model has nothing but one score.
    3. Every class on its own, in the order of their grades or else of their names.
    """
    true_counts = {labels.names[code]: int(counts[0][code]) for code in np.flatnonzero(counts[0])}
    scored = _scored_classes(labels, setup)
    occurring = [labels.names[code] for code in np.flatnonzero(np.sum(counts, axis=0))]
    true_or_scored = list(dict.fromkeys([*true_counts, *scored]))
    everything = list(dict.fromkeys([*true_or_scored, *occurring]))
    chosen = _chosen_positive(setup, labels, everything)

    looks_for_a_class = chosen is not None or setup.against_rest or any(model.score_columns for model in setup.models)
    if len(true_or_scored) <= 2 and (
        looks_for_a_class or not are_grades_of_one_scale(true_or_scored, everything, setup)
    ):
        if chosen is None and len(set(scored)) == 1:
            chosen = scored[0]  # the only class that was given a score
        # With only one true class, the second is the chosen one or else the first other label that is predicted.
        pair = list(dict.fromkeys([*true_or_scored, *([chosen] if chosen else []), *occurring]))[:2]
        if chosen is None or chosen in pair:
            classes = _two_classes(pair, true_counts, chosen, setup)
            extra = sorted(set(everything) - set(classes.names), key=natural_order)
            return _with_codes(replace(classes, names=(*classes.names, *extra)), labels)

    has_lone_score = any(model.score is not None and not model.is_confidence for model in setup.models)
    has_score_only = any(model.score is not None and model.predicted is None for model in setup.models)
    is_one_against_rest = setup.against_rest or has_score_only
    reason: Text | None = None
    findings: tuple[Finding, ...] = ()
    if chosen is None and (has_lone_score or is_one_against_rest):
        chosen, reason, findings = _guess_positive_class(list(true_counts), list(true_counts.values()), setup)
    if chosen is not None and is_one_against_rest:
        text = Text("Every class but {positive:q} is taken as one, {rest:q}.", positive=chosen, rest=_rest_name(chosen))
        classes = Classes(
            (chosen, _rest_name(chosen)),
            positive=0,
            two_way=True,
            positive_reason=reason,
            findings=(*findings, Finding("one_against_rest", Severity.NOTE, text)),
            merged=tuple(name for name in everything if name != chosen),
        )
        return classes, np.array([name != chosen for name in labels.names], np.int8)
    only_predicted = set(everything) - set(true_or_scored)
    names = (*sorted(true_or_scored, key=natural_order), *sorted(only_predicted, key=natural_order))
    classes = _many_classes(names, chosen, setup, [label for label, _ in labels.columns[0].codes])
    return _with_codes(replace(classes, positive_reason=reason, findings=(*findings, *classes.findings)), labels)


def typed_classes(names: Sequence[str], counts: Sequence[int], setup: Setup) -> Classes:
    """Return the classes of a confusion matrix that the user typed in, given the number of true cases of each."""
    place = None if setup.positive is None else find_label(setup.positive, names, setup.labels)
    chosen = None if place is None else names[place]
    if len(names) > 2:
        return _many_classes(names, chosen, setup)
    return _two_classes(list(names), dict(zip(names, counts, strict=True)), chosen, setup)


def _many_classes(names: Sequence[str], chosen: str | None, setup: Setup, by_code: Sequence[str] = ()) -> Classes:
    """Return three or more classes, from the lowest if they are grades, and else in the order given."""
    grading, findings = find_grading(names, setup, by_code)
    ordered = grading.classes if grading else tuple(names)
    positive = ordered.index(chosen) if chosen else None
    return Classes(ordered, positive, two_way=False, findings=findings, grading=grading)


def _two_classes(pair: list[str], counts: dict[str, int], chosen: str | None, setup: Setup) -> Classes:
    """Return two classes with the positive one first. A lone class is given an opposite."""
    if len(pair) == 1:
        lone = pair[0]
        pair = [lone, opposite(lone) or _rest_name(lone)]
        if chosen is None:
            ordered = pair[::-1] if is_negative(lone) else pair
            return Classes(tuple(ordered), positive=0, two_way=True, positive_reason=Text("from its name"))
    reason: Text | None = None
    findings: tuple[Finding, ...] = ()
    if chosen is None:
        chosen, reason, findings = _guess_positive_class(pair, [counts.get(name, 0) for name in pair], setup)
    other = pair[1 - pair.index(chosen)]
    return Classes((chosen, other), positive=0, two_way=True, positive_reason=reason, findings=findings)


def _guess_positive_class(names: list[str], counts: list[int], setup: Setup) -> tuple[str, Text, tuple[Finding, ...]]:
    """Return the likeliest positive class, the reason for it, and a warning if the choice was arbitrary."""
    scores = [model.score for model in setup.models if model.score is not None]
    guess = guess_positive(names, counts, scores)
    name = names[guess.index]
    if not guess.arbitrary:
        return name, guess.reason, ()
    text = Text("Nothing tells which class is the positive one, so the first one, {name:q}, was taken.", name=name)
    remedy = Remedy(Text("Choose it"), "columns")
    return name, guess.reason, (Finding("positive_guessed", Severity.WARNING, text, remedy),)


def _chosen_positive(setup: Setup, labels: Labels, names: list[str]) -> str | None:
    """Return the class that the user looks for, as the file spells it, or None if none was chosen."""
    if setup.positive is None:
        return None
    code = labels.find(setup.positive)
    name = setup.positive if code is None else labels.names[code]
    if (place := find_label(name, names, setup.labels)) is not None:
        return names[place]
    if len(names) == 1:
        return name  # a file that happens to hold none of the class looked for
    raise Question(
        Text(
            "{positive:q} is not among the classes. Choose the positive class from {names:q}.",
            positive=setup.positive,
            names=names,
        ),
        "columns",
    )


def _scored_classes(labels: Labels, setup: Setup) -> list[str]:
    """Return the classes that have a score column. Each is a class even when no row has it."""
    names = []
    for model in setup.models:
        of_model = [class_named_by(labels, label) for label, _ in model.class_scores]
        if twice := [name for name in of_model if of_model.count(name) > 1]:
            raise Problem(Text("The class {name:q} has two score columns. Give it one.", name=twice[0]))
        names += of_model
    return names


def class_named_by(labels: Labels, label: str) -> str:
    """Return the file's spelling of the class that a score column was assigned to."""
    code = labels.find(label)
    return label if code is None else labels.names[code]


def _with_codes(classes: Classes, labels: Labels) -> tuple[Classes, Ints]:
    """Return the classes, and the index of each label among them, which is -1 for a label that is no class."""
    places = {name: place for place, name in enumerate(classes.names)}
    return classes, np.array([places.get(name, -1) for name in labels.names], code_type(len(places)))


def _rest_name(name: str) -> str:
    """Return the name of the class that stands for all but this one."""
    return REST_SIGN + name


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """Return a sort key by which class 2 comes before class 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    # The odd parts are runs of digits. Comparing their lengths first orders them as numbers.
    return [(len(part) if place % 2 else 0, part) for place, part in enumerate(parts)], name
