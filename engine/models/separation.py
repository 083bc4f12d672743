"""Which rows may test a model: none that trained it, and no copy of one that did.

A model that is tested on a row that it learnt looks better than it is. Copies are rows that are equal more often than
chance explains, and each group of them is kept in one fold, as one subject's rows are. The plan is the user's choice of
validation: its method is "training" (on the training rows), "test" (on a test file) or one with folds, and `no_copies`
says that equal rows are different cases. A design says how many cases each row stands for, and whose.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.problems import Question
from engine.base.text import Text
from engine.data.sample_design import SampleDesign
from engine.data.table import Table
from engine.models.copies import Copies, find_copies, find_training_rows
from engine.models.labelled_rows import LabelledRows, read_test_rows
from engine.settings.learning import ValidationPlan


@dataclass(frozen=True, eq=False)
class Separation:
    """The rows that can be tested, and what keeps them apart from those that train. Compared models share one."""

    tested: LabelledRows
    copies: Copies | None = None  # which share a fold
    training_rows: int = 0  # how many rows of a test file are training rows. Unless all are, they are not tested.
    is_trained_here: bool = False  # the tested rows trained the model

    @property
    def design(self) -> SampleDesign:
        """The design of the used rows, in which a group of copies is one subject."""
        design = self.tested.design.take(self.tested.rows)
        return (replace(design, given_subjects=self.copies.groups) if self.copies else design).renumbered()

    def agrees_with(self, other: "Separation") -> bool:
        """Tell whether both test the same rows of one table, in the same groups."""
        if self.tested.table is not other.tested.table or self.training_rows != other.training_rows:
            return False
        if self.copies and other.copies:
            return np.array_equal(self.copies.groups, other.copies.groups)
        return self.copies is other.copies and np.array_equal(self.tested.rows, other.tested.rows)


def separate(data: LabelledRows, plan: ValidationPlan, test: Table | None = None) -> Separation:
    """Return the rows that a plan tests: with copies in groups, and without a test file's training rows.

    A test file made only of training rows is tested whole, and marked as such, since nothing else would be left.
    """
    require_test_file(plan, test)
    if plan.method == "training":
        return Separation(data, is_trained_here=True)
    if plan.method != "test" or test is None:
        return Separation(data, None if plan.no_copies else find_copies(data))
    tested = read_test_rows(test, data)
    is_training_row = find_training_rows(tested, data)
    if is_training_row.all():
        return Separation(tested, training_rows=len(is_training_row), is_trained_here=True)
    if plan.no_copies or not is_training_row.any():
        return Separation(tested)
    return Separation(replace(tested, rows=tested.rows[~is_training_row]), training_rows=int(is_training_row.sum()))


def require_test_file(plan: ValidationPlan, test: Table | None) -> None:
    if plan.method == "test" and test is None:
        raise Question(Text("Choose the test file, or another way to validate the model."), "tree")
