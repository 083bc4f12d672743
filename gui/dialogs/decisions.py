"""This dialog shows what was decided for a file of new cases, and saves the table.

New cases are rows whose true class is not known, and a decision is the class that the model gives one. The judged cases
are the rows of known class on which the model was evaluated. A band is a range of scores.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.text import Text
from engine.features.new_cases.listing import decisions_listing, decisions_preview
from engine.features.new_cases.wording import answers_grid, bands_grid, probability_note, summary
from engine.models.decisions import Decisions
from engine.report.table_file import write_table
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.widgets.basics import button, checkbox, column, framed, paragraph, row
from gui.widgets.file_dialogs import CSV, ask_to_save
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage
from gui.widgets.signs import SignedLine
from gui.widgets.tab_bars import FittedTabs

_MOST_ROWS = 500
_WORKBOOK = (Text("Excel workbook"), "*.xlsx")


class DecisionsDialog(Dialog):
    """The dialog shows a summary, any warnings and the first rows. A second tab compares with the judged cases.

    `choose_another` asks for a different file. `forget`, if given, removes this file from the analysis.
    """

    def __init__(
        self,
        parent: QWidget,
        state: State,
        decisions: Decisions,
        *,
        choose_another: Callable[[], None],
        forget: Callable[[], None] | None,
    ) -> None:
        super().__init__(parent, Text("New cases"), 980, 620)
        self._state = state
        self.decisions = decisions
        self.rows = GridView(Text("Decisions"), titled=False)
        self.rows.wraps_cells = False
        self._preview = AsyncPage(self.rows)
        # The rates of neighbouring bands need not fall in order, as the scores do.
        ranking = Text("Rank by score") if decisions.is_probability_of_band else Text("Rank by probability")
        self.rank = checkbox(ranking, ticked=state.settings.new_cases.ranked)
        if not decisions.can_be_ranked:
            self.rank.hide()
        self.rank.toggled.connect(self._rank)
        note = paragraph(probability_note(decisions) or "", "faint")
        self.pages = FittedTabs()
        self.pages.addTab(framed(column((self._preview, 1), row((note, 1), self.rank))), str(Text("Decisions")))
        if decisions.judged:
            self.pages.addTab(_comparison(decisions), str(Text("Against the judged cases")))

        self.save = button(Text("Save the decisions…"), self._ask_to_save, "primary")
        self.save.setDefault(True)
        links = [button(Text("Another file…"), partial(self._leave, choose_another), "link")]
        if forget:
            links.append(button(Text("Remove from the analysis"), partial(self._leave, forget), "link"))
        warnings = [SignedLine(finding.text, "warning") for finding in decisions.findings]
        ending = row(*links, None, self.save, button(Text("Close"), self.reject))
        self.setLayout(column(paragraph(summary(decisions)), *warnings, (self.pages, 1), ending, margin=12))
        state.opened.connect(self.reject)
        self._show_rows()
        self.save.setFocus()

    def _rank(self, ranked: bool) -> None:
        settings = self._state.settings
        self._state.change(settings.but(new_cases=settings.new_cases.but(ranked=ranked)))
        self._show_rows()

    def _show_rows(self) -> None:
        preview = partial(decisions_preview, self.decisions, _MOST_ROWS, ranked=self.rank.isChecked())
        self._preview.compute(lambda _: preview(), self.rows.show_grid)

    def _leave(self, then: Callable[[], None]) -> None:
        self.reject()
        then()

    def _ask_to_save(self) -> None:
        name = str(Text("{name}-decisions", name=Path(self.decisions.table.name).stem))
        ask_to_save(self, Text("Save the decisions"), [_WORKBOOK, CSV], name, self.save_to, self._state.tables_read)

    def save_to(self, path: Path) -> None:
        """Hand the writing to the window, and close, so that its progress and its outcome are in view."""
        listing = decisions_listing(self.decisions, ranked=self.rank.isChecked())
        self._state.asked_to_write.emit(path, partial(write_table, listing, self._state.settings.report.csv_decimal))
        self.accept()


def _comparison(decisions: Decisions) -> QWidget:
    """Return side by side the tables that compare new and judged cases: by the model's answer, and by band."""
    views = []
    for grid in filter(None, (answers_grid(decisions), bands_grid(decisions))):
        view = GridView(grid.title)
        view.show_grid(grid)
        views.append(view)
    with_stretch = [(view, stretch) for stretch, view in enumerate(views, start=2)]  # widths of 2 to 3
    return framed(row(*with_stretch, gap=24))
