"""The Rows and cases dialog has its choices on the left, and beside them the account of rows that they lead to."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import Text
from engine.data.preparing import Prepared
from engine.data.source import Source
from engine.evaluation.row_outcomes import RowFilter
from engine.features.rows.account import account_lines, added_file_lines, unmatched_grid
from engine.settings import Settings
from engine.workflow.second_file import removing_file
from gui.dialogs.dialog import Dialog, UndoButton
from gui.dialogs.reading import change_added_reading
from gui.dialogs.rows_and_cases.conditions import Conditions
from gui.dialogs.rows_and_cases.roles import Roles
from gui.state import Message, State
from gui.widgets.basics import (
    ElidedLabel,
    LabelRole,
    button,
    card,
    clear_layout,
    column,
    framed,
    label,
    paragraph,
    row,
    scrolling,
)
from gui.widgets.grid_view import GridView
from gui.widgets.progress import ProgressStrip
from gui.widgets.signs import SignedLine

_LEAST_FOR_IDS = 160


class RowsAndCasesDialog(Dialog):
    """Each change takes effect at once, behind the dialog, and can be undone."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Text("Rows and cases"), 1000, 520)
        self._state = state
        self.conditions = Conditions(state)
        self.roles = Roles(state)
        self._files = column(gap=2)
        tip = Text("Join a file by an id, or add its rows")
        self.add_file = button(Text("+ Add a file…"), partial(state.asked_for.emit, "added_file"), "link", tip)
        files = card(row(label(Text("Files"), "heading"), None, self.add_file), self._files, None)
        choices = scrolling(framed(column(card(self.conditions), card(self.roles), (files, 1))))

        self._account = column(gap=6)
        self.left_out = button(Text("List the rows that were left out"), self._list_left_out, "link")
        title = paragraph(Text("From the file's rows to the cases judged"), "heading")
        self.unmatched = GridView(Text("Ids with no partner"))
        self.unmatched.table.horizontalHeader().setStretchLastSection(True)
        self.unmatched.setMinimumHeight(_LEAST_FOR_IDS)
        self._unmatched = card(self.unmatched)
        account = card(title, self._account, row(self.left_out, None), None, gap=6)
        results = scrolling(framed(column(account, (self._unmatched, 1))))

        self.status = SignedLine()
        self._status = framed(column(self.status, margin=6), "problem")
        self.undo = UndoButton(state, _choices_in)
        about = label(Text("Your files are not changed."), "faint")
        bottom = row(about, None, ProgressStrip(state.runner), self.undo, button(Text("Done"), self.accept, "primary"))
        self.setLayout(column((row((choices, 2), (results, 1)), 1), self._status, bottom, margin=12))
        state.changed.connect(self._redraw)
        state.message_changed.connect(self._told)
        state.opened.connect(self._abandon)
        self._redraw()

    def accept(self) -> None:
        if self.conditions.commit():
            super().accept()

    def reject(self) -> None:
        """Close on Esc and take nothing back, since all else is in force already."""
        self.conditions.commit()
        super().reject()

    def _abandon(self) -> None:
        super().reject()

    def _redraw(self) -> None:
        analysis = self._state.analysis
        if analysis is None or analysis.prepared is None:
            self._abandon()
            return
        self.conditions.redraw()
        self.roles.redraw()
        self._show_files(analysis, analysis.prepared)
        self._show_account(analysis)
        unmatched = unmatched_grid(analysis.prepared.joins)
        self._unmatched.setVisible(unmatched is not None)
        if unmatched:
            self.unmatched.show_grid(unmatched)
        self._warn(analysis.question.text if analysis.question else None)

    def _show_files(self, analysis: Analysis, prepared: Prepared) -> None:
        clear_layout(self._files)
        self._files.addWidget(ElidedLabel(prepared.files[0].name))
        for place, line in enumerate(added_file_lines(analysis)):
            source = analysis.inputs.added[place]
            reading = button(Text("How it is read…"), partial(change_added_reading, self, self._state, source), "link")
            remove = button(Text("Remove"), partial(self._remove_file, source), "link")
            self._files.addLayout(row((paragraph(line), 1), reading, remove))

    def _show_account(self, analysis: Analysis) -> None:
        clear_layout(self._account)
        files = len(analysis.account.files) if analysis.account else 0
        for place, (reason, count) in enumerate(account_lines(analysis)):
            role: LabelRole = "" if place < files else "faint" if count < 0 else "heading"
            number = label(f"− {Number(-count, 'count')}" if count < 0 else Number(count, "count"), role)
            number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
            self._account.addLayout(row((paragraph(reason, role), 1), number))
        if analysis.account is None:
            self._account.addWidget(paragraph(Text("No row is judged yet."), "faint"))
        cases = analysis.evaluation and analysis.evaluation.cases
        self.left_out.setVisible(bool(cases and (len(cases.left_out) or analysis.settings.preparation.where)))

    def _told(self, message: Message | None) -> None:
        self._warn(message.text if message and message.is_problem else None)

    def _warn(self, text: Text | None) -> None:
        self.status.say(text or "", "warning")
        self._status.setVisible(text is not None)

    def _remove_file(self, source: Source) -> None:
        state = self._state

        def remove() -> None:
            if state.analysis and source in state.inputs.added:
                inputs, settings = removing_file(state.analysis, state.inputs.added.index(source))
                state.change(settings, inputs)

        self.add_file.setFocus()
        state.when_computed(remove)

    def _list_left_out(self) -> None:
        self.accept()
        cases = self._state.evaluation and self._state.evaluation.cases
        self._state.asked_for.emit("left_out" if cases and len(cases.left_out) else RowFilter("filtered"))


def _choices_in(settings: Settings) -> object:
    """Return the part of the settings that is chosen in this dialog."""
    setup = settings.setup
    return settings.preparation, setup.count, setup.subject, setup.amount
