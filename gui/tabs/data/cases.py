"""The Rows and cases page has its choices first, and then the account of rows that they lead to.

The account starts from the number of rows in the files, and lists each reason that leaves some out.

For example: "Rows in a.csv 500", a reason with "− 12", and "Rows used 488". A case is what is judged, and one row may
stand for several. The choices are the conditions that filter rows, what a row stands for, and the files. An added file
is joined to the first by an id or appended to it, and ids that a join could not match are listed.
"""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent

from engine.analysis import Analysis, Inputs
from engine.base.number_format import Number
from engine.base.text import Text
from engine.data.loading import open_source
from engine.data.preparing import Prepared
from engine.data.source import Source
from engine.evaluation.row_outcomes import RowFilter
from engine.features.rows.account import account_lines, added_file_lines, unmatched_grid
from engine.settings import Settings
from engine.workflow.second_file import removing_file, removing_first_file, replacing_files
from gui.panel import Panel
from gui.state import State
from gui.style import scaled
from gui.tabs.data.case_roles import CaseRoles
from gui.tabs.data.conditions import Conditions
from gui.widgets.basics import ElidedLabel, LabelRole, button, card, clear_layout, column, label, paragraph, row
from gui.widgets.file_dialogs import TABLES, ask_to_open
from gui.widgets.grid_view import GridView
from gui.widgets.reflow import Reflow

_LEAST_FOR_IDS = 160  # the least height of the table of unmatched ids, in pixels
_TWO_COLUMNS = 880


class CasesPage(Panel):
    """Each change takes effect at once, and can be undone."""

    reading_asked = Signal(object)  # the Source of an added file

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.conditions = Conditions(state)
        self.roles = CaseRoles(state)
        self._files = column(gap=2)
        tip = Text("Join a file by an id, or add its rows")
        self.add_file = button(Text("+ Add a file…"), partial(state.asked_for.emit, "added_file"), "link", tip)
        files = card(row(label(Text("Files"), "heading"), None, self.add_file), self._files)
        choices = column(card(self.conditions), card(self.roles), files, None)

        self._account = column(gap=6)
        self.left_out = button(Text("List the rows that were left out"), self._list_left_out, "link")
        title = paragraph(Text("From the file's rows to the cases judged"), "heading")
        self.unmatched = GridView(Text("Ids with no partner"))
        self.unmatched.table.horizontalHeader().setStretchLastSection(True)
        self.unmatched.setMinimumHeight(_LEAST_FOR_IDS)
        self._unmatched = card(self.unmatched)
        account = card(title, self._account, row(self.left_out, None), gap=6)
        results = column(account, (self._unmatched, 100), None)
        self.setLayout(column(Reflow((choices, 2), (results, 1), needs=partial(scaled, _TWO_COLUMNS))))

    def redraw(self, analysis: Analysis) -> None:
        if analysis.prepared is None:
            return
        self.conditions.redraw()
        self.roles.redraw()
        self._show_files(analysis, analysis.prepared)
        self._show_account(analysis)
        unmatched = unmatched_grid(analysis.prepared.joins)
        self._unmatched.setVisible(unmatched is not None)
        if unmatched:
            self.unmatched.show_grid(unmatched)

    def hideEvent(self, event: QHideEvent) -> None:
        """Take the value being typed, and start from what is in force at the next visit."""
        if not event.spontaneous():
            self.conditions.commit()
            self.conditions.forget()
            self.roles.forget()
            clear_layout(self._files)
            self.refresh()

    def _show_files(self, analysis: Analysis, prepared: Prepared) -> None:
        """List each file with its links. The first can be removed only while there is another."""
        clear_layout(self._files)
        first = analysis.inputs.source
        assert first
        lines = [ElidedLabel(prepared.files[0].name), *map(paragraph, added_file_lines(analysis))]
        for source, line in zip((first, *analysis.inputs.added), lines, strict=True):
            links = [button(Text("Replace…"), partial(self._ask_to_replace, source), "link")]
            if source is not first:
                links.insert(0, button(Text("How it is read…"), partial(self.reading_asked.emit, source), "link"))
            if analysis.inputs.added:
                links.append(button(Text("Remove"), partial(self._remove_file, source), "link"))
            self._files.addLayout(row((line, 1), *links))

    def _show_account(self, analysis: Analysis) -> None:
        """List the account: each file's rows in plain type, the rows removed in faint type, and the totals in bold."""
        clear_layout(self._account)
        file_lines = len(analysis.account.files) if analysis.account else 0
        for place, (reason, count) in enumerate(account_lines(analysis)):
            role: LabelRole = "" if place < file_lines else "faint" if count < 0 else "heading"
            number = label(f"− {Number(-count, 'count')}" if count < 0 else Number(count, "count"), role)
            number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
            self._account.addLayout(row((paragraph(reason, role), 1), number))
        if analysis.account is None:
            self._account.addWidget(paragraph(Text("No row is judged yet."), "faint"))
        cases = analysis.evaluation and analysis.evaluation.cases
        self.left_out.setVisible(bool(cases and (len(cases.left_out) or analysis.settings.preparation.where)))

    def _remove_file(self, source: Source) -> None:
        """Remove a file once pending changes are computed. Removing the first needs a new read in the background."""
        state = self.state

        def remove() -> None:
            if state.analysis and source in state.inputs.added:
                inputs, settings = removing_file(state.analysis, state.inputs.added.index(source))
                state.change(settings, inputs)
            elif (analysis := state.analysis) and source is state.inputs.source and state.inputs.added:
                state.read(lambda _: removing_first_file(analysis), self._change_files)

        self.add_file.setFocus()
        state.when_computed(remove)

    def _ask_to_replace(self, source: Source) -> None:
        state = self.state

        def replace(path: Path) -> None:
            sources = (state.inputs.source, *state.inputs.added)
            if (analysis := state.analysis) and source in sources:
                number = sources.index(source)
                state.read(lambda _: replacing_files(analysis, {number: open_source(path)}), self._change_files)

        title = Text("Replace {file}", file=source.name)
        ask_to_open(self.window(), title, [TABLES], lambda path: state.when_computed(partial(replace, path)))

    def _change_files(self, step: tuple[Inputs, Settings]) -> None:
        inputs, settings = step
        self.state.change(settings, inputs)

    def _list_left_out(self) -> None:
        """Show the rows that could not be judged or, if there are none, those that fail the conditions."""
        cases = self.state.evaluation and self.state.evaluation.cases
        self.state.asked_for.emit("left_out" if cases and len(cases.left_out) else RowFilter("filtered"))
