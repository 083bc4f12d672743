"""Here the user merges or renames labels, says which of them mean "missing", and gives the models their names.

A spelling is a text as it stands in the file, and a label is the class that it counts as: "Y" and "yes" may be two
spellings of one label.

"No result" is a prediction such as "indeterminate", which is counted apart from right and wrong answers. The page lists
the spellings of one set of columns at a time. The first set is the true class followed by the predicted columns. A
spelling's `counts` has its frequency in each column of the set, and its `label` is None if it is missing.
"""

from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QFormLayout, QLineEdit, QWidget

from engine.analysis import Analysis
from engine.base.problems import Problem
from engine.base.text import Text, shorten
from engine.features.sidebar.display_names import model_names, with_label_renamed, with_model_named
from engine.features.sidebar.spellings import Spelling, SpellingList, label_columns, spelling_list
from engine.workflow import editing
from gui.panel import Panel
from gui.state import State
from gui.style import scaled
from gui.widgets.basics import accessible, button, card, column, framed, label, paragraph, row
from gui.widgets.drop_down import DropDown
from gui.widgets.grid_view import GridView
from gui.widgets.memo import Memo
from gui.widgets.pending_edit import TypedInput
from gui.widgets.signs import SignedLine

_ACTIONS_WIDTH = 270
_LONGEST_NAME = 80


class ModelNames(QWidget, TypedInput):
    """This has a field for each model. An empty field keeps the model's own name."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.fields: dict[str, QLineEdit] = {}
        self._models_memo = Memo[None]()
        self._form = QFormLayout(verticalSpacing=4)
        self.setLayout(column(card(label(Text("The models' names"), "heading"), self._form)))

    def redraw(self, analysis: Analysis) -> None:
        models = model_names(analysis)
        if self._models_memo.changed([(model.identity, model.own) for model in models]):
            self.fields = {}
            while self._form.rowCount():
                self._form.removeRow(0)
            self.fields = {model.identity: self._field(model.identity, model.own) for model in models}
        for model in models:
            if not self.fields[model.identity].isModified():
                self.fields[model.identity].setText(model.given)
        self.setVisible(bool(models))

    def commit(self) -> bool:
        for identity in self.fields:
            self._take(identity)
        return True

    def _field(self, identity: str, own_name: str) -> QLineEdit:
        field = QLineEdit(placeholderText=own_name, maxLength=_LONGEST_NAME)
        field.editingFinished.connect(partial(self._take, identity))
        self._form.addRow(
            label(shorten(own_name, 12), "faint"), accessible(field, Text("Name for {name:q}", name=own_name))
        )
        return field

    def _take(self, identity: str) -> None:
        field = self.fields.get(identity)
        if field and field.isModified():
            field.setModified(False)
            self._state.change(with_model_named(self._state.settings, identity, field.text().strip()))


class LabelsPage(Panel):
    """Each change takes effect at once, and can be undone."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._list = SpellingList((), ())
        self.status = SignedLine()
        self.columns = DropDown(Text("Columns"))
        self.grid = GridView(Text("Labels"), titled=False)
        self.grid.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.grid.table.horizontalHeader().setStretchLastSection(True)
        self.exact = QCheckBox(str(Text("Match case and spaces")))
        about = paragraph(Text("Select a spelling, then say what it counts as. Your file is not changed."), "faint")
        spellings = card(about, self.status, self.columns, (self.grid, 1), self.exact, gap=6)

        self.merge = DropDown(Text("Merge it into"))
        self.merge.setPlaceholderText(str(Text("Merge it into")) + "…")
        self.name = QLineEdit(placeholderText=str(Text("New name")), maxLength=_LONGEST_NAME)
        accessible(self.name, Text("New name"))
        self.rename = button(Text("Rename"), self._rename)
        self.missing = button(Text("Take as missing"), lambda: self._declare(missing=True))
        self.own_class = button(Text("Take as a class of its own"), lambda: self._declare(missing=False))
        tip = Text("Such as invalid or indeterminate: set aside and counted, with the worst case beside the results.")
        self.no_result = button(Text("Take as no result"), self._set_aside, tip=tip)
        self._selection = label(role="heading")
        renaming = row((self.name, 1), self.rename, gap=4)
        self._actions = card(self._selection, renaming, self.merge, self.missing, self.no_result, self.own_class, gap=6)
        self.models = ModelNames(state)
        side = framed(column(self._actions, self.models, None))
        side.setFixedWidth(scaled(_ACTIONS_WIDTH))
        self.setLayout(row((spellings, 1), side))

        self.columns.picked.connect(self.refresh)
        self.merge.picked.connect(self._count_as)
        self.name.returnPressed.connect(self._rename)
        self.exact.clicked.connect(self._set_exact)
        self.grid.table.selectionModel().selectionChanged.connect(self._show_actions)

    def redraw(self, analysis: Analysis) -> None:
        if analysis.table is None:
            return
        column_sets = {tuple(member.name for member in columns): columns for columns in label_columns(analysis)}
        chosen = self.columns.value if self.columns.value in column_sets else next(iter(column_sets), ())
        self.columns.fill([(names, Text("{names}", names=names)) for names in column_sets], chosen)
        self.columns.setVisible(len(column_sets) > 1)
        current_row = self.grid.table.currentIndex().row()
        self._list = spelling_list(analysis, column_sets.get(chosen, ()))
        self.grid.show_grid(self._list.grid())
        # A predicted label that matches no true one is selected first, since it most likely needs fixing.
        true_labels = self._list.true_labels
        unmatched_rows = (
            place
            for place, spelling in enumerate(self._list.spellings)
            if spelling.label is not None and spelling.label not in true_labels
        )
        nearest_row = max(min(current_row, len(self._list.spellings) - 1), 0)
        self.grid.table.selectRow(next(unmatched_rows, nearest_row))
        findings = analysis.evaluation.sample.findings if analysis.evaluation else ()
        self._warn(next((finding.text for finding in findings if finding.code == "unknown_predicted_label"), None))
        self.exact.setChecked(analysis.settings.setup.labels.exact)
        self.models.redraw(analysis)
        self._show_actions()

    def _warn(self, text: Text | None) -> None:
        self.status.say(text or "", "warning")
        self.status.setVisible(text is not None)

    def _selected(self) -> list[Spelling]:
        spellings = self._list.spellings
        places = (index.row() for index in self.grid.table.selectionModel().selectedRows())
        return [spellings[place] for place in places if place < len(spellings)]

    def _show_actions(self) -> None:
        """Enable the actions that make sense for the selected spellings.

        "Missing" needs one that is not missing yet. "A class of its own" needs one that now counts as something else.
        "No result" needs that none is so already, and that none occurs in the first column, the true class.
        """
        selected = self._selected()
        selected_labels = {spelling.label for spelling in selected}
        self._actions.setEnabled(bool(selected))
        texts = (Text("{text:q}", text=s.text) if s.text else Text("(empty cell)") for s in selected)
        self._selection.setText(shorten(", ".join(map(str, texts)), 26))
        self.merge.fill_names([name for name in self._list.labels if selected_labels != {name}], None)
        self.missing.setEnabled(selected_labels != {None})
        self.own_class.setEnabled(any(s.is_no_result or s.label != s.text.strip() for s in selected))
        self.no_result.setEnabled(all(not s.counts[0] and not s.is_no_result for s in selected))

    def _count_as(self, name: str) -> None:
        self.state.change(editing.renaming(self.state.settings, [s.text for s in self._selected()], name))

    def _rename(self) -> None:
        """Rename the selected label. The guessed positive class is fixed first, so that the guess cannot change."""
        state = self.state
        name = self.name.text().strip()
        assert state.analysis
        if not name:
            return
        is_current = state.settings == state.analysis.settings
        settings = editing.keeping_positive(state.analysis) if is_current else state.settings
        try:
            state.change(with_label_renamed(settings, self._list, self._selected(), name))
        except Problem as problem:
            self._warn(problem.text)
        else:
            self.name.clear()

    def _declare(self, *, missing: bool) -> None:
        spellings = [spelling.text for spelling in self._selected()]
        self.state.change(editing.declaring(self.state.settings, spellings, missing=missing))

    def _set_aside(self) -> None:
        self.state.change(editing.declaring_no_result(self.state.settings, [s.text for s in self._selected()]))

    def _set_exact(self, exact: bool) -> None:
        settings = self.state.settings
        self.state.change(settings.with_labels(settings.setup.labels.but(exact=exact)))
