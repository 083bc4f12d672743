"""In this dialog the user merges or renames labels, and says which of them mean "missing"."""

from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit, QWidget

from engine.base.text import Text
from engine.features.sidebar.spellings import Spelling, SpellingList, label_columns, spelling_list
from engine.workflow import editing
from gui.dialogs.dialog import Dialog, UndoButton
from gui.state import Message, State
from gui.widgets.basics import accessible, button, card, column, label, paragraph, row
from gui.widgets.drop_down import DropDown
from gui.widgets.grid_view import GridView


class LabelsDialog(Dialog):
    """Each change takes effect at once, behind the dialog, and can be undone."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Text("Labels"), 680, 520)
        assert state.analysis
        self._state = state
        self._list = SpellingList((), ())
        self.status = paragraph(role="warning")
        sets = [
            (columns, Text("{names}", names=[c.name for c in columns])) for columns in label_columns(state.analysis)
        ]
        self.columns = DropDown(Text("Columns"))
        self.columns.fill(sets, sets[0][0] if sets else None)
        self.grid = GridView(Text("Labels"), titled=False)
        self.grid.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.grid.table.horizontalHeader().setStretchLastSection(True)
        self.merge = DropDown(Text("Merge it into"))
        self.merge.setPlaceholderText(str(Text("Choose a label")))
        self.name = accessible(QLineEdit(placeholderText=str(Text("New name"))), Text("New name"))
        self.rename = button(Text("Rename"), self._rename)
        self.missing = button(Text("Take as missing"), lambda: self._declare(missing=True))
        self.own_class = button(Text("Take as a class of its own"), lambda: self._declare(missing=False))
        tip = Text("Such as invalid or indeterminate: set aside and counted, with the worst case beside the results.")
        self.no_result = button(Text("Take as no result"), self._set_aside, tip=tip)
        self.exact = QCheckBox(str(Text("Keep spellings apart that differ only in case or spaces")))
        self.undo = UndoButton(state)
        self._actions = card(
            row(label(Text("Merge it into")), (self.merge, 1), (self.name, 1), self.rename),
            row(self.missing, self.no_result, self.own_class, None),
            gap=8,
        )
        about = paragraph(Text("Select a spelling, then say what it counts as. Your file is not changed."), "faint")
        bottom = row(self.exact, None, self.undo, button(Text("Done"), self.accept, "primary"))
        self.setLayout(column(self.status, about, self.columns, (card(self.grid), 1), self._actions, bottom, margin=12))
        self.columns.setVisible(len(sets) > 1)

        self.columns.picked.connect(self._redraw)
        self.merge.picked.connect(self._count_as)
        self.name.returnPressed.connect(self._rename)
        self.exact.clicked.connect(self._set_exact)
        self.grid.table.selectionModel().selectionChanged.connect(self._show_actions)
        state.changed.connect(self._redraw)
        state.message_changed.connect(self._tell)
        self._redraw()

    def _redraw(self) -> None:
        analysis = self._state.analysis
        table = self.grid.table
        assert analysis
        current = table.currentIndex().row()
        self._list = spelling_list(analysis, self.columns.value or ())
        self.grid.show_grid(self._list.grid())
        # A predicted label that matches no true one is what most needs the user's word.
        true = self._list.true_labels
        strays = (at for at, s in enumerate(self._list.spellings) if s.label is not None and s.label not in true)
        table.selectRow(next(strays, max(current, 0)))
        findings = analysis.evaluation.sample.findings if analysis.evaluation else ()
        open_points = [finding.text for finding in findings if finding.code == "unknown_predicted_label"]
        if analysis.question and analysis.question.place == "labels":
            open_points = [analysis.question.text]
        self._tell(Message(open_points[0]) if open_points else None)
        self.exact.setChecked(analysis.settings.setup.labels.exact)
        self._show_actions()

    def _tell(self, message: Message | None) -> None:
        self.status.setText(str(message.text) if message else "")
        self.status.setVisible(message is not None)

    def _selected(self) -> list[Spelling]:
        return [self._list.spellings[index.row()] for index in self.grid.table.selectionModel().selectedRows()]

    def _show_actions(self) -> None:
        selected = self._selected()
        own = {spelling.label for spelling in selected}
        self._actions.setEnabled(bool(selected))
        self.merge.fill_names([name for name in self._list.labels if own != {name}], None)
        self.missing.setEnabled(own != {None})
        self.own_class.setEnabled(any(s.is_no_result or s.label != s.text.strip() for s in selected))
        self.no_result.setEnabled(all(not s.counts[0] and not s.is_no_result for s in selected))

    def _count_as(self, name: str) -> None:
        self._state.change(editing.renaming(self._state.settings, [s.text for s in self._selected()], name))

    def _rename(self) -> None:
        """Give the typed name to the whole of each selected class, with all its spellings."""
        name = self.name.text().strip()
        settings = self._state.settings
        if not name:
            return
        for spelling in self._selected():
            texts = self._list.spellings_of(spelling.label) if spelling.label else [spelling.text]
            old = None if name in self._list.labels else spelling.label
            settings = editing.renaming(settings, texts, name, old)
        self.name.clear()
        self._state.change(settings)

    def _declare(self, *, missing: bool) -> None:
        spellings = [spelling.text for spelling in self._selected()]
        self._state.change(editing.declaring(self._state.settings, spellings, missing=missing))

    def _set_aside(self) -> None:
        self._state.change(editing.declaring_no_result(self._state.settings, [s.text for s in self._selected()]))

    def _set_exact(self, exact: bool) -> None:
        settings = self._state.settings
        self._state.change(settings.with_labels(settings.setup.labels.but(exact=exact)))
