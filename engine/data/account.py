"""The one account that leads from the files' rows to the cases judged, with a count for each reason.

The window and the report show it so that no row vanishes unexplained, as in "1,000 rows, less 40 filtered out and 10
with no true class, leave 950". Cases differ from rows where a column says how many cases each row stands for.
"""

from dataclasses import dataclass

from engine.base.text import Text
from engine.data.left_out import LeftOut, Removal
from engine.data.preparing import Prepared

# Causes of a `Removal`: those that the user chose, and those that lose no case.
_BY_CHOICE = ("hidden", "filtered", "repeated")
_NO_LOSS = ("merged", "training")


@dataclass(frozen=True)
class RowAccount:
    """An account in which the files' rows, less the removals, equal the rows used."""

    files: tuple[tuple[str, int], ...]  # each that brings rows: its name, and how many
    removals: tuple[Removal, ...]  # in the order that they happen; no row is in two
    used: int
    cases: int
    subjects: int | None

    @property
    def rows(self) -> int:
        """The number of rows in all the files, including those that a sheet hides."""
        return sum(rows for _, rows in self.files)

    @property
    def lost(self) -> list[Removal]:
        """The removals whose cases are not judged, unlike rows that were merged or used for training."""
        return [removal for removal in self.removals if removal.cause not in _NO_LOSS]

    @property
    def filtered(self) -> int:
        """The number of rows that the user chose to leave out."""
        return sum(removal.rows for removal in self.removals if removal.cause in _BY_CHOICE)

    @property
    def awaiting(self) -> int:
        """The number of rows that await their outcome. They are among the skipped ones."""
        return sum(removal.rows for removal in self.removals if removal.awaits)

    @property
    def skipped(self) -> int:
        """The number of rows that could not be used."""
        return sum(removal.rows for removal in self.lost) - self.filtered


def account_of(prepared: Prepared, left_out: LeftOut, cases: int, subjects: int | None, pieces: int = 0) -> RowAccount:
    """Count the rows that each step removed, from reading the files to judging the cases.

    `pieces` is how many rows a validation added by dividing a row's cases among several folds.

    `prepared` has the removals made in joining and filtering the files, and `left_out` those of unusable cells. Its
    table holds only the test rows of a fitted model, so any prepared rows beyond those were used for training.
    """
    files = (*prepared.row_files, *prepared.awaited_months)
    judged = len(left_out.table) - pieces
    removals = (
        Removal("hidden", Text("hidden or filtered in the sheet"), sum(file.hidden_rows for file in files)),
        *prepared.removals,
        Removal("training", Text("used to train the model, not to test it"), len(prepared.table) - judged),
        *left_out.removals,
    )
    return RowAccount(
        tuple((file.name, len(file) + file.hidden_rows) for file in files),
        tuple(removal for removal in removals if removal.rows > 0),
        judged - len(left_out),
        cases,
        subjects,
    )
