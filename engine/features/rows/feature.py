"""This feature lists the table's rows in a report, each with the model's answer and whether it was right."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.features.feature import Feature

if TYPE_CHECKING:
    from engine.features.blocks import Blocks


class RowsFeature(Feature):
    """Every row is listed with its outcome, and every id that found no partner in a join."""

    key = "rows"
    title = Text("Rows")
    main_files = ("rows.csv", "unmatched_ids.csv")

    @property
    def is_asked(self) -> bool:
        return True  # a report leaves it out unless the rows are asked for

    @property
    def applies(self) -> bool:
        return self.evaluation.cases is not None

    def blocks(self) -> Blocks:
        from engine.evaluation.row_outcomes import RowFilter
        from engine.features.rows.account import unmatched_listing
        from engine.features.rows.rows_view import RowsView

        yield unmatched_listing(self.analysis)
        yield RowsView.of(self.evaluation, RowFilter()).listing()
