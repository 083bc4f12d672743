"""The Tree tab grows a decision tree from the open table, shows it, and saves, opens and exports it.

It shows one of three things. A grown tree (`fitted`) comes with its training rows and validation. An opened tree
(`state.opened_tree`, a tree and its file's name) has neither. Both get a headline above the pages. An exercise is a
small grown tree with its leaves' classes hidden, for a student to work out.

With no tree, the tab says what is lacking. That may be the analysis's `question`, which is what it needs from the user
before it can give results; a `Doubt` is a question about how to read the table. `state.asked_for` asks the window to
bring forward the tab or dialog that it names.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLayout, QMenu, QWidget

from engine.analysis import Analysis
from engine.base.findings import Doubt
from engine.base.text import Text
from engine.features.blocks import Grid, Listing
from engine.features.tree.decision import decided, decision_of
from engine.features.tree.exercise import exercise_of, suits_an_exercise
from engine.features.tree.listings import rules_listing
from engine.features.tree.split_explanation import gains_grid
from engine.features.tree.tree_chart import tree_chart
from engine.features.tree.validation import folds_grid
from engine.models.tree.fitted import FittedTree
from engine.models.tree.split_explanation import explain_split
from engine.models.tree.tree import Tree
from engine.settings.tree import Attempt
from engine.storage.tree_file import open_tree, save_tree
from gui.dialogs.figure import ask_to_save_picture
from gui.file_writing import ask_to_write, ask_to_write_table
from gui.runner import Runner
from gui.state import State
from gui.tabs.tab import Tab, finish_part
from gui.tabs.tree.controls import TreeControls, remove_tree
from gui.tabs.tree.exercise import AnswerSheet, ExercisePage, set_attempt
from gui.tabs.tree.headline import Headline
from gui.tabs.tree.pages import TreePages
from gui.widgets.basics import button, column, framed
from gui.widgets.file_dialogs import ask_to_open
from gui.widgets.memo import Memo
from gui.widgets.progress import AsyncPage

_INVITATION = Text(
    "A decision tree learns to predict the target from the other columns, as questions that you can read. "
    "Check the target on the left and press Grow."
)
_NEEDS_A_FILE = Text("A tree learns from the rows of a file, and typed counts have none. Open a file first.")

_TREE_FILES = (Text("Gabarito tree"), "*.json")


class TreeTab(Tab):
    """The tab shows the analysis's own tree or, in its place, one that was opened from a file.

    Its `side` is not part of it: the workspace shows that on the left while the tab is in front.
    """

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._side_layout = column()
        self.side = framed(self._side_layout)
        self.pages: TreePages | None = None
        self._decided = Memo[FittedTree]()
        state.opened.connect(self._start_afresh)

    def build(self) -> QLayout:
        state = self.state
        self.controls = TreeControls(state, self._file_menu())
        self.sheet = AnswerSheet(state)
        self.apply = button(Text("Apply to new cases…"), self._apply_to_new_cases)
        self._side_layout.addLayout(column(self.controls, self.apply, self.sheet))
        finish_part(self.side)
        self.exercise = ExercisePage()
        self.headline = Headline(state, self._close_opened, self._show_sizes)
        self._layout = column(self.headline, gap=4)
        self.page = AsyncPage(framed(self._layout))
        self.page.add(self.exercise)
        self.controls.growing.connect(self._close_opened)
        return column(self.page)

    @property
    def fitted(self) -> FittedTree | None:
        """Return the grown tree with its leaves answering by the cut-off in force, or None if none is on show.

        It is cached while the tree, the positive class, the cut-off and the goal that the cut-off was learnt for stay
        the same.
        """
        analysis = self.state.analysis
        if analysis is None or analysis.tree is None:
            self._decided.clear()
            return None
        goal = analysis.evaluation.model_results[0].rule.learnt_for if analysis.evaluation else None
        fitted = self._decided.get((analysis.tree, decision_of(analysis), goal), partial(decided, analysis))
        return None if self.state.opened_tree else fitted

    @property
    def is_exercise(self) -> bool:
        tree = self.state.settings.tree
        return tree is not None and tree.attempt is not None and exercise_of(self.fitted) is not None

    @property
    def tree(self) -> Tree | None:
        if self.state.opened_tree:
            return self.state.opened_tree[0]
        return self.fitted.tree if self.fitted else None

    def redraw(self, analysis: Analysis) -> None:
        """Show the exercise, or else the opened tree, or else the grown tree, or else why there is none."""
        table = analysis.table
        fitted = self.fitted
        exercise = exercise_of(fitted)
        self.controls.setVisible(table is not None and exercise is None)
        self.apply.setVisible(exercise is None and self.tree is not None)
        self.sheet.setVisible(exercise is not None)
        if exercise:
            self._drop_pages()
            self.page.turn_to(self.exercise)
            self.sheet.show_exercise(exercise)
            self.exercise.show_exercise(exercise)
            return
        if table is not None:
            self.controls.show_analysis(analysis, table, fitted)
        if self.state.opened_tree:
            self.headline.show_opened(*self.state.opened_tree)
        elif fitted:
            self.headline.show_fitted(fitted)
        elif analysis.settings.tree and isinstance(analysis.question, Doubt):
            self.page.say(analysis.question.text, (Text("Go to the data"), partial(self.state.asked_for.emit, "data")))
        else:
            question = analysis.question if analysis.settings.tree else None
            self.page.say(_NEEDS_A_FILE if table is None else question.text if question else _INVITATION)
        self._show_tree()

    def heightForWidth(self, width: int) -> int:
        """Ask for the least height. Wrapped text would make the window ask for every page's full height, and scroll."""
        return self.minimumSizeHint().height()

    def open_tree(self, path: Path) -> None:
        tree = open_tree(path)
        table = self.state.analysis.table if self.state.analysis else None
        self.state.opened_tree = (tree, path.name)
        self._drop_pages()
        self.refresh()
        # Whoever opens a tree over a table that lacks its target has come for the predictions.
        if self.pages and table is not None and table.find(tree.target) is None:
            self.state.asked_for.emit("opened_tree")

    def _file_menu(self) -> QWidget:
        menu = QMenu(self)
        self.commands = {
            key: menu.addAction(str(title), slot)
            for key, title, slot in (
                ("open", Text("Open a saved tree…"), self._ask_for_tree),
                ("save", Text("Save the tree…"), self._save),
                ("drawing", Text("Export the drawing as PNG…"), self._export_drawing),
                ("rules", Text("Export the rules as CSV…"), self._export_rules),
                ("gains", Text("Export the chosen node's gains as CSV…"), self._export_gains),
                ("folds", Text("Export the folds as CSV…"), self._export_folds),
                ("exercise", Text("Set it as an exercise"), partial(set_attempt, self.state, Attempt())),
                ("remove", Text("Remove the tree from this analysis"), self._remove),
            )
        }
        for key in ("drawing", "exercise"):
            menu.insertSeparator(self.commands[key])
        opener = button(Text("Open, save, export"), lambda: None, "link")
        opener.setMenu(menu)
        return opener

    def _show_tree(self) -> None:
        """Enable the commands that apply, and fill the pages, which are made when they are first needed."""
        tree = self.tree
        for key in ("save", "drawing", "rules"):
            self.commands[key].setEnabled(tree is not None)
        for key in ("gains", "folds", "remove"):
            self.commands[key].setEnabled(self.fitted is not None)
        self.commands["exercise"].setEnabled(self.fitted is not None and suits_an_exercise(self.fitted))
        if tree is None:
            self._drop_pages()
            return
        self.page.reveal()
        if self.pages is None:
            self.pages = TreePages(self.state, self.chart_view)
            self._layout.addWidget(self.pages, 1)
        self.pages.show_tree(tree, self.fitted)

    def _drop_pages(self) -> None:
        """Delete the pages, since they hold a whole table, which must not outlive its file."""
        if self.pages is not None:
            for runner in self.pages.findChildren(Runner):
                runner.drop()
            self.pages.hide()
            self.pages.deleteLater()
            self.pages = None

    def _start_afresh(self) -> None:
        """Drop what belonged to the last file.

        An opened tree stays, since the new file may be the one to apply it to.
        """
        if self.state.analysis and self.state.analysis.tree:
            self.state.opened_tree = None
        self._decided.clear()
        self._drop_pages()
        self.refresh()

    def _close_opened(self) -> None:
        if self.state.opened_tree:
            self.state.opened_tree = None
            self._drop_pages()
            self.refresh()

    def _apply_to_new_cases(self) -> None:
        """Ask the window to predict new cases with the tree on show.

        Cases are predicted by the model that the other tabs show, so for a grown tree that choice is reset first.
        """
        state = self.state
        if state.opened_tree is None and state.settings.shown_model is not None:
            state.change(state.settings.but(shown_model=None))
        state.asked_for.emit("opened_tree" if state.opened_tree else "new_cases")

    def _show_sizes(self) -> None:
        assert self.pages
        self.pages.setCurrentWidget(self.pages.sizes)

    def _remove(self) -> None:
        remove_tree(self.state)

    def _ask_for_tree(self) -> None:
        ask_to_open(self, Text("Open a saved tree"), [_TREE_FILES], self.open_tree)

    def _save(self) -> None:
        tree = self.tree
        assert tree
        ask_to_write(
            self, self.state, Text("Save the tree"), _TREE_FILES, "tree", lambda path, _: save_tree(tree, path)
        )

    def _export_drawing(self) -> None:
        assert self.tree and self.pages and self.state.analysis
        self.pages.drawing.show_whole()
        chart = tree_chart(self.tree, self.pages.drawing.drawing.unfolded)
        ask_to_save_picture(self, self.state, chart, stamped=self.fitted is not None)

    def _export_rules(self) -> None:
        assert self.tree
        figures = (self.fitted.costs, self.fitted.tested_counts) if self.fitted else (None, None)
        self._export_table("tree_rules", partial(rules_listing, self.tree, *figures))

    def _export_table(self, key: str, make: Callable[[], Grid | Listing]) -> None:
        ask_to_write_table(self, self.state, Text("Export the table"), key, make)

    def _export_gains(self) -> None:
        assert self.fitted and self.pages
        fitted = self.fitted
        self.pages.drawing.show_whole()
        node = self.pages.drawing.drawing.node
        self._export_table("tree_gains", lambda: gains_grid(explain_split(fitted, node)))

    def _export_folds(self) -> None:
        fitted = self.fitted
        assert fitted
        self._export_table("tree_folds", lambda: folds_grid(fitted))
