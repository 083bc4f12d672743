"""The rows that a model learns from or is tested on: their classes, and what each row stands for.

Every learner starts from these. The target is the column of true classes. A row is one case unless the user's `Setup`
names a column of counts. It may also name the subject (such as a patient with several rows) and an amount at stake, and
the `design` holds these three by row. A row with no class, or an unusable count, is left out:

    target  count      classes  ("sick", "well")
    sick    3          rows     [0, 2]
            1          truth    [0, -1, 1]
    well    5          cases    8

A `Problem` is a refusal shown to the user. Its second argument, "tree", is where in the window it can be mended.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.awaiting import awaiting_outcome
from engine.data.case_columns import read_case_columns
from engine.data.labels import Labels, code_classes
from engine.data.left_out import LeftOut, without_label
from engine.data.roles import MOST_CLASSES
from engine.data.sample_design import SampleDesign
from engine.data.table import Column, Table, name_key
from engine.settings import Setup

_MOST_CASES_ALL_DIFFERENT = 5  # with more cases than this, each of its own class, the target is taken for an identifier


class Sample(NamedTuple):
    """The cases that one model is fitted to."""

    rows: Ints  # places in the table
    counts: Ints | None = None  # how many cases of each; None is one


class AttributeCodes(NamedTuple):
    """A column that a model learns from, with equal codes for equal values and 0 for a missing one."""

    name: str
    codes: Ints  # by row of the table
    numbers: Floats | None = None  # by code, rising; None for categories


@dataclass(frozen=True, eq=False)
class LabelledRows:
    """A table with its true classes. Rows are places in the table, and cases are what is counted."""

    table: Table
    setup: Setup  # only its rules for labels, and its columns of counts, subjects and amounts
    design: SampleDesign  # by row of the table
    target: Labels  # the true column in codes, one for each label. Several spellings may be one label.
    classes: tuple[str, ...]  # in the order first seen; for a test file, the model's and then any new ones
    spellings: tuple[str, ...]  # each of the model's classes as its file has it, before any renaming
    left_out: LeftOut
    rows: Ints  # those that are used
    truth: Ints  # the class of every row of the table; -1 where it is left out

    @cached_property
    def counts(self) -> Ints | None:
        """How many cases each used row stands for, or None if each is one."""
        return self.design.take(self.rows).counts

    @cached_property
    def cases(self) -> int:
        """How many cases the used rows stand for in all."""
        return len(self.rows) if self.counts is None else int(self.counts.sum())

    @property
    def whole_sample(self) -> Sample:
        return Sample(self.rows, self.counts)

    @property
    def target_name(self) -> str:
        """The name of the true column, as this table spells it."""
        return self.target.columns[0].name

    def attribute_codes(self, other: Table | None = None) -> list[AttributeCodes]:
        """Return the columns that a model learns from, or another table's in the same codes.

        A value that only the other table has gets a code past them all. Leaks and copies are looked for in these
        columns, so a learner that reads attributes extends this class and gives them.
        """
        return []


def learning_setup(setup: Setup) -> Setup:
    """Return the part of a set-up that bears on fitting, so that a change to the rest fits nothing again."""
    return Setup(labels=setup.labels, count=setup.count, subject=setup.subject, amount=setup.amount)


def has_a_role(column: Column, setup: Setup) -> bool:
    """Tell whether a column counts the cases or names the subjects, so that nothing may be learnt from it."""
    return any(name is not None and name_key(name) == name_key(column.name) for name in (setup.count, setup.subject))


def read_labels(table: Table, target: str, setup: Setup) -> tuple[Labels, SampleDesign, LeftOut]:
    """Return the target's labels, what each row stands for, and the rows that lack either."""
    labels = code_classes([table.column(target)], setup)
    case_columns = read_case_columns(table, setup)
    awaiting = awaiting_outcome(table, labels, case_columns.design.counts)
    return labels, case_columns.design, LeftOut.of(table, (*awaiting, *without_label(labels), *case_columns.exclusions))


def read_training_rows(table: Table, target: str, setup: Setup) -> LabelledRows:
    """Read the rows to learn from, or raise a Problem if the target has no classes that can be learnt.

    The classes are the labels that the used rows have, numbered in the order in which they first appear.
    """
    column = table.column(target)
    _check_target(column, setup)
    labels, design, left_out = read_labels(table, target, setup)
    rows = left_out.used_rows()
    codes = labels.codes()[rows]
    present, first_rows = np.unique(codes, return_index=True)
    labels_in_order = present[np.argsort(first_rows)].tolist()
    class_of_label = np.full(len(labels.names), -1, np.int16)
    class_of_label[labels_in_order] = np.arange(len(labels_in_order))
    truth = np.full(len(table), -1, np.int16)
    truth[rows] = class_of_label[codes]
    spelling_of_label = dict(zip(labels.spelling_codes[0].tolist(), column.spellings.values, strict=True))
    classes = tuple(labels.names[code] for code in labels_in_order)
    spellings = tuple(spelling_of_label[code] for code in labels_in_order)
    data = LabelledRows(table, setup, design, labels, classes, spellings, left_out, rows, truth)
    _check_classes(data)
    return data


def read_test_rows(test: Table, training: LabelledRows) -> LabelledRows:
    """Read a test file, with its classes numbered as the training rows' are.

    A class that the training rows lack gets a number after theirs.
    """
    target = training.target_name
    if test.find(target) is None:
        text = Text(
            "{file} lacks the column {target:q}, so there is nothing to check the model's answers against. "
            "Choose a test file that has the true class.",
            file=test.name,
            target=target,
        )
        raise Problem(text, "tree")
    # A test file may well list its cases one a row, and name no subjects.
    lacking_roles = (role for role in ("count", "subject") if not test.find(getattr(training.setup, role) or ""))
    setup = training.setup.but(**dict.fromkeys(lacking_roles))
    labels, design, left_out = read_labels(test, target, setup)
    rows = left_out.used_rows()
    if not len(rows):
        text = Text(
            "{target:q} is empty on every row of {file}. Choose a test file that has the true class.",
            file=test.name,
            target=target,
        )
        raise Problem(text, "tree")
    codes = labels.codes()[rows]
    class_by_code = {labels.find(name): place for place, name in enumerate(training.classes)}
    new_codes = [code for code in np.unique(codes).tolist() if code not in class_by_code]
    class_by_code |= {code: place for place, code in enumerate(new_codes, len(training.classes))}
    class_of_label = np.array([class_by_code.get(code, -1) for code in range(len(labels.names))])
    truth = np.full(len(test), -1)
    truth[rows] = class_of_label[codes]
    classes = (*training.classes, *(labels.names[code] for code in new_codes))
    return LabelledRows(test, setup, design, labels, classes, training.spellings, left_out, rows, truth)


def _check_target(column: Column, setup: Setup) -> None:
    if has_a_role(column, setup):
        text = Text(
            "{target:q} counts the cases or names the subjects, so it cannot be the target too. Choose another column.",
            target=column.name,
        )
        raise Problem(text, "tree")
    # Several spellings may be one class, so the quick look allows for more than the limit.
    if column.has_more_values_than(10 * MOST_CLASSES):
        raise _too_many_classes(column.name)


def _check_classes(data: LabelledRows) -> None:
    target = data.target_name
    if len(data.classes) > MOST_CLASSES:
        raise _too_many_classes(target)
    if not data.classes:
        text = Text("{target:q} is empty on every row. Choose another column as the target.", target=target)
    elif len(data.classes) == 1:
        text = Text(
            "{target:q} has only one class, {label:q}, so there is nothing for a model to tell apart. "
            "Choose a column with two classes or more.",
            target=target,
            label=data.classes[0],
        )
    elif len(data.classes) == data.cases > _MOST_CASES_ALL_DIFFERENT:
        text = Text(
            "{target:q} is different on every row, like an identifier, so it has no classes to learn. "
            "Choose another column as the target.",
            target=target,
        )
    else:
        return
    raise Problem(text, "tree")


def _too_many_classes(target: str) -> Problem:
    text = Text(
        "{target:q} has more than {most} different values, the most classes that Gabarito takes. "
        "Choose another column as the target.",
        target=target,
        most=MOST_CLASSES,
    )
    return Problem(text, "tree")
