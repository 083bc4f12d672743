"""Classes that are grades, such as neg < + < ++ < +++, where a disagreement can be of one step or of several.

Weighted kappa needs their order. The two "readers" are the true column and a predicted one.

A "ladder" lists the grades from the lowest. It also has a rung for a grade that neither reader used, so that + and +++
are two steps apart whether or not ++ occurs. The user's own ladder is kept in `Setup.grades`, under the true column.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.base.array_types import Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Plural, Text
from engine.data.grades import UNUSED, are_numbers, grade_order, is_plain_positive, may_be_codes, usual_ladder
from engine.data.labels import LabelFinder
from engine.data.positive import fold_text, opposite
from engine.data.scale import MOST_GRADES
from engine.data.table import name_key
from engine.settings import Settings, Setup

FEWEST_GRADES = 3  # with two, every disagreement is of one step
_NAMES_GRADES = re.compile(
    r"(?<![a-z])(?:grade|grau|grado|stage|estagio|estadio|severity|gravidade|rating|stars|[a-z]i-?rads"
    r"|reader|rater|observer|leitora?|avaliadora?|observadora?)s?(?![a-z])"
)
_BEYOND_CHANCE = 3  # standard errors
_CHANGE = Remedy(Text("Change the order"), "grades")


@dataclass(frozen=True)
class Grading:
    """The order of some classes. Bare numbers may be mere codes, so their order alone is not `is_evident`.

    It becomes so if a column is named like "grade" or "reader", if the user sets it, or by `as_borne_out`.
    """

    ladder: tuple[str, ...]
    steps: tuple[int, ...]  # each class's place on the ladder, rising
    is_evident: bool

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes, from the lowest."""
        return tuple(self.ladder[step] for step in self.steps)

    @property
    def distances(self) -> Ints:
        """The number of steps between each two classes."""
        return np.abs(np.subtract.outer(self.steps, self.steps))

    @property
    def in_order(self) -> Text:
        """The ladder in words, from its lowest class to its highest."""
        rungs = self.ladder[self.steps[0] : self.steps[-1] + 1]
        return Joined(*(Text("{text:q}", text=rung) if rung else "…" for rung in rungs), between=" < ")

    @property
    def on_unused(self) -> Text | None:
        """The sentence on the grades between the classes that no case has, or None if there is none."""
        unused = self.steps[-1] - self.steps[0] + 1 - len(self.steps)
        text = Plural(
            "{n} grade in between was never used, and still counts as a step.",
            "{n} grades in between were never used, and still count as steps.",
            unused,
        )
        return text if unused else None


def find_grading(
    names: Sequence[str], setup: Setup, by_code: Sequence[str] = ()
) -> tuple[Grading | None, tuple[Finding, ...]]:
    """Return the classes' order, which is the user's or else the usual one, and a warning if the user's misfits.

    `by_code` has the true column's value labels, as in SPSS, from the lowest code. They count as bare numbers do.
    """
    if not FEWEST_GRADES <= len(names) <= MOST_GRADES:
        return None, ()
    chosen = _chosen_ladder(setup)
    if chosen is None:
        ladder = usual_ladder(names)
        is_evident = bool(ladder) and not may_be_codes(names)
        if ladder is None and set(names) <= set(by_code):
            ladder = [label for label in dict.fromkeys(by_code) if label in names]
        is_evident |= any(_NAMES_GRADES.search(fold_text(column)) for column in _class_columns(setup))
        return (_grading(ladder, names, is_evident=is_evident) if ladder else None), ()
    if not any(chosen):
        return None, ()
    find = LabelFinder(names, setup.labels)
    places = [find(rung) if rung else None for rung in chosen]
    spelt = [rung if place is None else names[place] for rung, place in zip(chosen, places, strict=True)]
    # Labels that were merged into one class keep only their first rung. `UNUSED` is a blank rung, which may repeat.
    ladder = [rung for at, rung in enumerate(spelt) if rung == UNUSED or rung not in spelt[:at]]
    if lacking := [name for name in names if name not in ladder]:
        text = Text("Your order of the classes lacks {names:q}, so there is no weighted kappa.", names=lacking)
        return None, (Finding("grades_read", Severity.WARNING, text, _CHANGE),)
    return _grading(ladder, names, is_evident=True), ()


def are_grades_of_one_scale(true: Sequence[str], everything: Sequence[str], setup: Setup) -> bool:
    """Tell whether one or two true classes are merely the grades that one reader happened to use.

    `everything` holds the true and the predicted labels, which must have an evident order.
    Unless the user gave the order, they are not if they may be a yes and a no, as when a graded test is set against a
    diagnosis, or a rating against loans that went "good" and "bad".
    """
    grading, _ = find_grading(everything, setup)
    if grading is None or not grading.is_evident:
        return False
    if _chosen_ladder(setup):
        return True
    is_yes_or_no = all(map(opposite, true)) or any(map(is_plain_positive, true))
    return not is_yes_or_no and (are_numbers(everything) or grade_order(everything) is not None)


def as_borne_out(grading: Grading, counts: Ints) -> Grading:
    """Return the order as evident if a confusion matrix's mistakes keep to neighbouring classes.

    `counts` has a row for each true class and a column for each predicted one. The statistic is the sum, over the
    mistakes, of their distance in steps less one. Under the null hypothesis that the numbers are mere codes, a mistake
    falls on any other class in proportion to how often that class is predicted. The order is evident if the statistic
    is under half its expected value, and more than `_BEYOND_CHANCE` standard errors below it.
    """
    if grading.is_evident:
        return grading
    is_wrong = grading.distances > 0
    past_neighbour = np.maximum(grading.distances - 1, 0)
    mistakes = (counts * is_wrong).sum(axis=1)
    answers = counts.sum(axis=0) * is_wrong
    chances = answers / np.maximum(answers.sum(axis=1, keepdims=True), 1)
    means = (chances * past_neighbour).sum(axis=1)
    variances = (chances * (past_neighbour - means[:, None]) ** 2).sum(axis=1)
    expected = float(mistakes @ means)
    observed = float((counts * past_neighbour).sum())
    is_clear = expected - observed > _BEYOND_CHANCE * np.sqrt(mistakes @ variances)
    return replace(grading, is_evident=bool(is_clear and observed < expected / 2))


def grading_note(grading: Grading, setup: Setup) -> Finding:
    """Return the note that gives the order, with the clicks that change it and that undo it."""
    text = Joined(Text("The classes were taken as grades: {grades}.", grades=grading.in_order), grading.on_unused)
    undo = Remedy(Text("They have no order"), partial(with_class_order, setup.truth or "", ()))
    return Finding("grades_read", Severity.NOTE, text, _CHANGE, dismissal=undo)


def with_class_order(truth: str, ladder: Sequence[str], settings: Settings) -> Settings:
    """Set the classes' ladder, which if empty says that they have no order. A typed matrix's `truth` is empty."""
    others = (pair for pair in settings.setup.grades if name_key(pair[0]) != name_key(truth))
    return settings.but(setup=settings.setup.but(grades=(*others, (truth, tuple(ladder)))))


def _chosen_ladder(setup: Setup) -> tuple[str, ...] | None:
    """Return the last order that the user gave to a column of classes. A matrix has no columns, so any order is its."""
    columns = set(map(name_key, _class_columns(setup)))
    ladders = [ladder for name, ladder in setup.grades if setup.truth is None or name_key(name) in columns]
    return ladders[-1] if ladders else None


def _class_columns(setup: Setup) -> list[str]:
    return list(filter(None, (setup.truth, *(model.predicted for model in setup.models))))


def _grading(ladder: Sequence[str], names: Sequence[str], *, is_evident: bool) -> Grading:
    return Grading(tuple(ladder), tuple(sorted(map(ladder.index, names))), is_evident)
