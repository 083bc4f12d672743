"""From the files' tables to the one that is judged: rows added, columns joined, rows kept, models unstacked.

The analysis starts from what `prepare` returns. A `Preparation` holds the user's choices: the `added` files, the
conditions that filter rows (`where`), the codes such as 999 that mean missing, and any `stacking`. A *stacked* table
has one row for each case and model, and unstacking makes it one row a case. `orders` gives the order of graded columns,
such as low < high, and `derived` lists the columns that are computed from others.

pandas is slow to import, so the modules that use it are loaded only when their step is asked for.
"""

from dataclasses import dataclass, replace

from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.derived import with_derived
from engine.data.left_out import Removal
from engine.data.missing_codes import without_codes
from engine.data.preparing.column_values import Orders
from engine.data.preparing.conditions import keep_rows
from engine.data.preparing.results import JoinMatches, Unstacking
from engine.data.table import Table
from engine.settings import Derived, Preparation


@dataclass(frozen=True, eq=False)
class Prepared:
    """The table that is judged, with the result of each step that led to it."""

    preparation: Preparation
    files: tuple[Table, ...]  # as they were read: the first, then the added ones
    combined: Table  # with the added files' rows and columns. Conditions are about this one.
    joins: tuple[JoinMatches, ...]
    kept: Table  # its rows that meet the conditions
    table: Table  # with stacked models set side by side
    removals: tuple[Removal, ...]  # from the rows of the files to those of `table`
    unstacking: Unstacking | None = None
    orders: Orders = ()  # by which the conditions compared grades
    awaited_months: tuple[Table, ...] = ()  # the ids that joined files added as rows, which have no true class yet

    @property
    def row_files(self) -> tuple[Table, ...]:
        """The files that bring rows, as against those that bring columns."""
        first, *others = self.files
        return first, *(table for table, added in zip(others, self.preparation.added, strict=True) if not added.ids)


def prepare(
    files: tuple[Table, ...],
    preparation: Preparation,
    derived: tuple[Derived, ...] = (),
    previous: Prepared | None = None,
    checkpoint: Checkpoint = unwatched,
    orders: Orders = (),
) -> Prepared:
    """Combine the files, keep the rows that meet the conditions, and unstack the models.

    A step that is as it was in `previous` is reused. `derived` matters only to stacked models, which each need their
    own.
    """
    orders = orders if preparation.where else ()
    if previous and previous.files == files and _combines_alike(previous.preparation, preparation):
        is_same = (previous.preparation, previous.orders) == (preparation, orders)
        if is_same and (not previous.unstacking or previous.unstacking.derived == derived):
            return previous
        combined = previous.combined
        joins = previous.joins
        awaited = previous.awaited_months
        repeated = tuple(removal for removal in previous.removals if removal.cause == "repeated")
    elif preparation.added:
        from engine.data.preparing.combining import combine

        combined, joins, repeated, awaited = combine(files, preparation, checkpoint)
    else:
        combined = files[0]
        joins = ()
        repeated = ()
        awaited = ()
    combined = without_codes(combined, preparation.missing_codes)
    if preparation.where:
        checkpoint(Text("Choosing the rows"))
    kept, removals = keep_rows(combined, preparation, orders)
    removals = (*repeated, *removals)
    if preparation.stacking is None:
        return Prepared(
            preparation, files, combined, joins, kept, kept, removals, orders=orders, awaited_months=awaited
        )
    checkpoint(Text("Setting the models side by side"))
    from engine.data.preparing.unstacking import unstack

    table, unstacking, merged = unstack(with_derived(kept, derived), preparation.stacking)
    table = without_codes(table, preparation.missing_codes)
    unstacking = replace(unstacking, derived=derived)
    return Prepared(preparation, files, combined, joins, kept, table, (*removals, *merged), unstacking, orders, awaited)


def _combines_alike(first: Preparation, second: Preparation) -> bool:
    """Return whether two preparations give the same table before their conditions apply."""
    has_same_files = (first.added, first.file_column) == (second.added, second.file_column)
    return has_same_files and first.missing_codes == second.missing_codes


def prepare_test_file(table: Table, preparation: Preparation, previous: Prepared | None, orders: Orders) -> Prepared:
    """Apply the conditions to a model's test file. If they cannot be applied, use it whole, with a warning."""
    wanted = Preparation(
        where=preparation.where, month_first=preparation.month_first, missing_codes=preparation.missing_codes
    )
    if previous and previous.preparation == wanted and not (orders or previous.orders):
        return previous
    try:
        return prepare((table,), wanted, orders=orders)
    except Problem as problem:
        text = Text("The conditions were not applied to the test file, which was used whole. {why}", why=problem.text)
        whole = replace(table, findings=(*table.findings, Finding("conditions_dropped", Severity.WARNING, text)))
        return Prepared(wanted, (table,), table, (), whole, whole, ())
