"""An analysis: a result, with the inputs and settings that it came from.

This immutable record is what the engine hands to the window, the reports and the command line. A change of settings
makes a new one. Its `evaluation` holds the figures, and its `question` what the user must say before there are any.
One that is still being built, between the stages, has neither.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

from engine.base.findings import Finding
from engine.base.problems import Question
from engine.data.account import RowAccount, account_of
from engine.data.currency import currency_of
from engine.data.preparing import Prepared
from engine.data.source import Source
from engine.data.table import Table
from engine.evaluation.result import Evaluation
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.models.fitted import FittedModel
    from engine.models.logistic.fitted import FittedLogistic
    from engine.models.tree.fitted import FittedTree


@dataclass(frozen=True, eq=False)
class Inputs:
    """The files of an analysis. A `Source` is a file's name and bytes, with its path if it came from the disk."""

    source: Source | None = None  # None for typed matrices
    test_source: Source | None = None  # a fitted model's separate test file
    added: tuple[Source, ...] = ()  # joined or appended, as the preparation says
    cost_file: Path | None = None  # where the costs were read from
    new_cases: Source | None = None  # rows with no true class, for the model to decide

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(filter(None, (self.source, self.test_source, *self.added, self.new_cases)))

    @property
    def paths(self) -> tuple[Path, ...]:
        """The files that were read, which nothing may be written over."""
        return tuple(filter(None, (*(source.path for source in self.sources), self.cost_file)))


@dataclass(frozen=True, eq=False)
class Analysis:
    """A result with all that it came from. It holds an evaluation or, failing that, a question."""

    inputs: Inputs
    settings: Settings
    table: Table | None = None  # as prepared, with its derived columns
    prepared: Prepared | None = None  # the files' tables, and how they were appended, joined and filtered
    test_rows: Prepared | None = None  # of a fitted model's separate test file
    fitted: "FittedModel | None" = None  # the model that Gabarito made, if it was asked for one
    evaluation: Evaluation | None = None
    question: Question | None = None
    guessed: bool = False  # the columns are Gabarito's guess, not yet changed by the user
    guess_findings: tuple[Finding, ...] = ()
    inherited: bool = False  # just opened, with the settings of the file before it

    @property
    def tree(self) -> "FittedTree | None":
        """The fitted model if it is a tree. Only the Tree tab and its part of the report need to know."""
        return cast("FittedTree", self.fitted) if self.settings.tree else None

    @property
    def logistic(self) -> "FittedLogistic | None":
        """The fitted model if it is a logistic regression, for what shows its odds ratios and its formula."""
        return cast("FittedLogistic", self.fitted) if self.settings.logistic else None

    @property
    def test_table(self) -> Table | None:
        return self.test_rows.table if self.test_rows else None

    @cached_property
    def account(self) -> RowAccount | None:
        """The count of rows read, left out for each reason, and judged. A fitted model's may be its test file's."""
        prepared = self.test_rows if self.fitted and self.fitted.has_test_file else self.prepared
        cases = self.evaluation.cases if self.evaluation else None
        if not (prepared and cases):
            return None
        # Validation may split a row of several cases among folds, and the extra pieces are no rows of the file.
        pieces = self.fitted.validated.extra_pieces if self.fitted else 0
        return account_of(prepared, cases.left_out, cases.design.total, cases.design.subject_total, pieces)

    @cached_property
    def currency(self) -> str:
        """The sign that the column of amounts is written with, or "" if there is none."""
        amount = self.settings.setup.amount
        column = self.table.find(amount) if self.table is not None and amount else None
        return currency_of(column) if column else ""

    @property
    def is_typed_in(self) -> bool:
        """Whether its counts are the user's own, and no file's."""
        return self.settings.typed is not None and self.settings.typed.origin is None
