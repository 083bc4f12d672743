"""These controls choose the decision tree to grow: its target column, its learner, and how it is validated.

They stand in the sidebar while the tree's tab is open. The learner is plain ID3 or a pruned tree. Validation is a
resampling method, such as leave-one-out ("loo"), the training rows, a test file, or "rows": those of this table that
meet a condition (`held_out`). The settings also hold the user's `edits` to the tree, earlier trees `kept` for
comparison, and a student's `attempt` at an exercise. A `Change` is a function from old tree settings to new ones.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from engine.analysis import Analysis
from engine.base.problems import Problem
from engine.base.text import Joined, Text, shorten
from engine.data.case_columns import read_case_columns
from engine.data.guessing import guess_target
from engine.data.loading import open_source
from engine.data.preparing.wording import describe_briefly
from engine.data.source import Source
from engine.data.table import Table, name_key
from engine.features.tree.validation import METHODS, leave_one_out_warning, origin_sentence
from engine.features.tree.wording import LEARNERS, named
from engine.models.labelled_rows import learning_setup
from engine.models.tree.fitted import FittedTree
from engine.models.tree.learning import leave_one_out_time
from engine.models.validation import SECONDS_WORTH_SAYING
from engine.settings import Condition, Setup, TreeSettings
from engine.settings.learning import ValidationMethod
from engine.settings.tree import Learner
from engine.workflow.editing import choosing_positive
from gui.runner import Runner
from gui.state import State
from gui.tabs.tree.attribute_list import Change
from gui.tabs.tree.held_out import HeldOutDialog
from gui.tabs.tree.kept_trees import KeptTrees
from gui.tabs.tree.options import TreeOptions
from gui.widgets.basics import button, caption, column, label, paragraph, row, tooltip
from gui.widgets.drop_down import DropDown
from gui.widgets.file_dialogs import TABLES, ask_to_open
from gui.widgets.progress import ProgressStrip
from gui.widgets.reflow import Reflow
from gui.widgets.signs import icon

_Method = ValidationMethod | Literal["rows"]
_NEVER_SLOW = 100  # rows for which leave-one-out needs no estimate
_MOST_FOR_ID3 = 50  # cases, up to which a table is taken for a worked example


class TreeControls(QWidget):
    """Until the first tree is grown the choices are a draft. After that, each takes effect at once."""

    growing = Signal()

    def __init__(self, state: State, beside: QWidget) -> None:
        super().__init__()
        self.state = state
        self.runner = Runner(self)
        self._table: Table | None = None
        self._draft = TreeSettings("")
        self._unticked_policy_columns: tuple[
            str, ...
        ] = ()  # the columns that were unticked for being today's decisions
        self._draft_test: Source | None = None
        self._origin: Text | None = None
        self.target = DropDown(Text("Target"), tip=Text("The column of classes that the tree learns to predict."))
        self.target.setMinimumContentsLength(10)
        self.learner = DropDown(Text("Method"), [(learner, name) for learner, (name, _) in LEARNERS.items()])
        self.method = DropDown(Text("Validation"), [(method, name) for method, (name, _) in METHODS.items()])
        self.positive = DropDown(Text("Positive class"), tip=Text("The class that counts as positive."))
        self.kept = KeptTrees(state)
        self.test_file = button("", self._ask_for_test, "link")
        self.more = button(Text("Options"), self._toggle_options, "link")
        self.grow = button(Text("Grow"), self._grow)
        self.explanation = paragraph(role="faint")
        self.options = TreeOptions()
        self.options.hide()
        self._form = QFormLayout(horizontalSpacing=8, verticalSpacing=4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for choice in (self.target, self.positive, self.learner, self.method):
            self._form.addRow(label(choice.accessibleName()), choice)
        self._form.addRow("", self.test_file)
        links = Reflow(row(self.more, None), row(beside), gap=0)
        parts = (self._form, self.grow, self.explanation, ProgressStrip(self.runner), self.kept, links, self.options)
        self.setLayout(column(label(Text("Decision tree"), "heading"), *parts, gap=4))
        self.positive.picked.connect(self._pick_positive)
        self.target.picked.connect(self._retarget)
        self.learner.picked.connect(self._learn_by)
        self.method.picked.connect(self._validate_by)
        self.options.changed.connect(self._change)
        self.runner.cancelled.connect(self._show)
        state.opened.connect(self.runner.drop)

    @property
    def settings(self) -> TreeSettings:
        return self.state.settings.tree or self._draft

    def show_analysis(self, analysis: Analysis, table: Table, fitted: FittedTree | None) -> None:
        """Show the controls for this table, and for its tree if one is `fitted`.

        A new table starts a new draft. Its target is the true class that the user chose, or else a guess, or else the
        last column. It has up to ten folds, and uses ID3 only if it is small.
        """
        if table is not self._table:
            self._table = table
            self._draft_test = None
            picked = None if analysis.guessed else analysis.settings.setup.truth
            target = picked if picked and table.find(picked) else guess_target(table) or table.names[-1]
            cases = _count_cases(analysis, table)
            learner: Learner = "pruned" if cases > _MOST_FOR_ID3 else "id3"
            self._draft = TreeSettings(target, folds=max(2, min(10, cases)), learner=learner)
            self._unticked_policy_columns = ()
        if (policy := _policy_columns(analysis)) != self._unticked_policy_columns:
            kept = (name for name in self._draft.ignored if name not in self._unticked_policy_columns)
            self._draft = self._draft.but(ignored=(*kept, *policy))
            self._unticked_policy_columns = policy
        self._draft = self.settings
        self._origin = origin_sentence(fitted) if fitted else None
        self._form.setRowVisible(self.positive, fitted is not None)
        self.kept.setVisible(fitted is not None)
        if fitted:
            classes = fitted.tree.classes
            positive = None if fitted.tree.positive is None else classes[fitted.tree.positive]
            self.positive.fill_names(classes, positive, Text("(all classes)") if len(classes) > 2 else None)
            self.kept.show_fitted(fitted)
        self._show()

    def _show(self) -> None:
        assert self._table is not None
        settings = self.settings
        test = self._test_source
        target_column = self._table.find(settings.target)
        self.target.fill_names(self._table.names, target_column.name if target_column else None)
        method: _Method = "rows" if settings.held_out else settings.validated_by
        self.method.select(method)
        self.learner.select(settings.learner)
        self.learner.setToolTip(tooltip(LEARNERS[settings.learner][1]))
        self.method.setToolTip(tooltip(METHODS[method][1]))
        methods = Joined(LEARNERS[settings.learner][1], METHODS[method][1], between="\n")
        self.explanation.setText(str(self._origin or methods))
        self.test_file.setText(caption(shorten(test.name, 24) if test else Text("Choose the test file…")))
        if settings.held_out:
            self.test_file.setText(caption(shorten(str(describe_briefly(settings.held_out)), 28)))
        self._form.setRowVisible(self.test_file, settings.validation == "test")
        self.grow.setVisible(self.state.settings.tree is None)
        self.more.setIcon(icon("unfold" if self.options.isHidden() else "fold"))
        if not self.options.isHidden() and target_column:
            self.options.show_settings(self._table, settings, learning_setup(self.state.settings.setup))

    @property
    def _test_source(self) -> Source | None:
        return self._draft_test or self.state.inputs.test_source

    def _toggle_options(self) -> None:
        self.options.setVisible(self.options.isHidden())
        self._show()

    def _retarget(self, target: str) -> None:
        if target != self.settings.target:
            self._change(
                lambda settings: settings.but(target=target, edits=(), chosen_depth=None, kept=(), attempt=None)
            )

    def _pick_positive(self, name: str | None) -> None:
        assert self.state.analysis
        self.state.change(choosing_positive(self.state.analysis, self.state.settings, name))

    def _learn_by(self, learner: Learner) -> None:
        """Change the method and drop any edits, since the two methods' trees have other branches and other depths."""
        if learner != self.settings.learner:
            self._change(lambda settings: settings.but(learner=learner, edits=(), chosen_depth=None))

    def _validate_by(self, method: _Method) -> None:
        """Change the validation, asking first for the test rows or the test file if they are needed.

        A tree edited by hand cannot be regrown on resampled rows, so the user is offered to undo the edits. `_show`
        puts the list back to the method in force meanwhile.
        """
        if method == "rows":
            self._show()
            self._ask_for_test_rows()
        elif self.settings.by_hand and method not in ("training", "test"):
            self._show()
            text = Text("A tree edited by hand can only be scored on the training rows or on a test file.")
            unedited = self.settings.without_handwork().validating_by(method)
            self.state.tell(text, (Text("Undo my edits"), partial(_put_in_force, self.state, unedited, None)))
        elif method == "test" and self._test_source is None:
            self._show()
            self._ask_for_test_file()
        else:
            self._change(lambda settings: settings.validating_by(method))

    def _ask_for_test(self) -> None:
        if self.settings.held_out:
            self._ask_for_test_rows()
        else:
            self._ask_for_test_file()

    def _ask_for_test_rows(self) -> None:
        def chosen(condition: Condition) -> None:
            self._change(lambda settings: settings.testing_where((condition,)))

        assert self._table is not None
        HeldOutDialog(self, self._table, self.state.settings, self.settings, chosen).open()

    def _ask_for_test_file(self) -> None:
        ask_to_open(self, Text("Choose the test file"), [TABLES], self.test_on)

    def test_on(self, path: Path) -> None:
        self._draft_test = open_source(path)
        self._change(lambda settings: settings.validating_by("test"))

    def _change(self, change: Change) -> None:
        if self.state.settings.tree is None:
            self._draft = change(self._draft)
            self._show()
        else:
            self._submit(change(self.settings))

    def _grow(self) -> None:
        self.growing.emit()
        self._submit(self._draft)

    def _submit(self, settings: TreeSettings) -> None:
        """Grow the tree, but ask first if leave-one-out would take long."""
        assert self._table is not None
        self.runner.drop()
        start = partial(_put_in_force, self.state, settings, self._draft_test)
        if self.state.settings.tree is not None:
            self._draft_test = None
        if settings.validated_by != "loo" or len(self._table) <= _NEVER_SLOW:
            start()
            return

        def timed(estimate: tuple[int, float]) -> None:
            _, seconds = estimate  # the number of trees, and the time to grow them
            if seconds < SECONDS_WORTH_SAYING:
                start()
            else:
                self._show()
                self.state.tell(leave_one_out_warning(*estimate), (Text("Start it"), start))

        setup = self.state.settings.setup
        self.runner.run(partial(leave_one_out_time, self._table, settings, setup), timed, self._refused)

    def _refused(self, problem: Problem) -> None:
        self._show()
        self.state.refuse(problem)


def _policy_columns(analysis: Analysis) -> tuple[str, ...]:
    """Return a lender's columns of today's decisions. A tree is to replace them, and new applicants have none."""
    settings = analysis.settings
    models = settings.setup.models if settings.field == "credit" else ()
    return tuple(model.predicted for model in models if model.predicted)


def _count_cases(analysis: Analysis, table: Table) -> int:
    """Return the sum of the column of counts if there is a readable one, and else the number of rows."""
    with suppress(Problem):
        if (counts := read_case_columns(table, Setup(count=analysis.settings.setup.count)).design.counts) is not None:
            return int(counts.sum())
    return len(table)


def remove_tree(state: State) -> None:
    _put_in_force(state, None, None)


def _put_in_force(state: State, tree: TreeSettings | None, test: Source | None) -> None:
    """Put a tree's settings in force, or with None remove the tree. `test` is a newly chosen test file.

    The positive class and the cut-off belong to one target, and are reset when it changes. With no tree, the target is
    the true class. An analysis holds one fitted model, so a tree replaces a regression of combined markers.
    """
    settings = state.settings
    inputs = state.inputs
    fitted = state.analysis and state.analysis.tree
    old_target, new_target = (
        (tree_settings.target if tree_settings else settings.setup.truth) or ""
        for tree_settings in (settings.tree, tree)
    )
    if name_key(old_target) != name_key(new_target):
        settings = settings.but(setup=settings.setup.but(positive=None, against_rest=False))
        for model in fitted.answer_columns if fitted else ():
            settings = settings.resetting(model.id)
    if test is not None and test is not inputs.test_source:
        inputs = replace(inputs, test_source=test)
    if (settings.tree is None) != (tree is None):
        settings = settings.but(shown_model=None)
    replaces_combination = tree is not None and settings.logistic is not None
    if replaces_combination:
        settings = settings.with_learning(None)
    state.change(settings.but(tree=tree and named(tree)), inputs)
    if replaces_combination:
        state.tell(Text("The tree takes the place of the combined markers. Undo brings them back."))
