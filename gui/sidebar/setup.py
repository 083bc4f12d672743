"""Here the user picks which columns play which part, and which class is the positive one.

This is the top of the sidebar. The parts are the true class, and a model's predicted class and score. There may be
several models, and the lists edit the "shown" one, whose results the tabs display. Some models have no columns to edit:
a fitted one was trained by Gabarito, a derived one is built from other models (its `parents`), and a typed one is a
confusion matrix with no table. `Suggestions` holds the columns and classes that can be offered. The analysis has no
`evaluation` (results) until enough columns are chosen.
"""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from engine.analysis import Analysis
from engine.base.text import Joined, Text, shorten
from engine.data.predictions import model_names
from engine.features.rows.columns import value_words
from engine.features.short_names import short_model_names
from engine.settings import ModelColumns
from engine.workflow import editing
from engine.workflow.suggestions import Suggestions
from gui.actions import add_and_compare, give_role, ranking_offer
from gui.dialogs.model import ModelDialog
from gui.panel import Panel
from gui.sidebar.column_list import ColumnList
from gui.sidebar.rows_line import RowsLine
from gui.state import Action, State
from gui.widgets.basics import ElidedLabel, button, caption, column, framed, label, row, tooltip
from gui.widgets.drop_down import DropDown, NameList
from gui.widgets.memo import Memo
from gui.widgets.reflow import Reflow
from gui.widgets.signs import show_sign

NONE = Text("(none)")
_EACH_CLASS = object()  # the value of the Score list's "(one per class)" item


class SetupPanel(Panel):
    """The panel shows the file's name, a list of the columns that fit each part, and the links that add a model."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._lists_memo = Memo[None]()
        ask = state.asked_for.emit
        self.file = ElidedLabel(role="heading")
        self.rows = RowsLine(ask)
        self.edit_typed = button(Text("Edit the counts…"), lambda: ask("typed"), "link")
        self.guessed = ElidedLabel(Text("Guessed. Change if wrong."), "faint")
        self.guessed.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._columns_heading = framed(row(label(Text("Columns"), "heading"), None, self.guessed))
        self._columns_heading.setContentsMargins(0, 4, 0, 1)

        self.truth = ColumnList(Text("True class"), self._values_of, Text("The column with the right answers"))
        self.truth.setPlaceholderText(str(Text("Choose a column")))
        self.positive = DropDown(Text("Positive class"))
        self.against_rest = QCheckBox(str(Text("Take the other classes as one")))
        self.model = NameList(Text("Model"), tip=Text("The model that the tabs show"))
        self.remove = show_sign(button("", self._remove, "link"), "remove", Text("Remove this model"))
        self.predicted = ColumnList(Text("Predicted"), self._values_of, Text("The column with the model's answers"))
        tip = Text("A number that rises with the chance of the positive class")
        self.score = ColumnList(Text("Score"), self._values_of, tip)
        tip = Text("More about the score: its direction, or one for each class")
        self.more = show_sign(button("", self._edit_model, "link", tip), "more", Text("Score options"))
        self.rival = button("", self._compare_with_rival, "link")
        self.add = button(Text("+ Add a model"), self.add_model, "link")

        self._model_row = framed(row((self.model, 1), self.remove, gap=2))
        self._score_row = framed(row((self.score, 1), self.more, gap=2))
        self._form = QFormLayout(
            horizontalSpacing=8,
            verticalSpacing=4,
            fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow,
        )
        self._form.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        for choice, line in (
            (self.truth, self.truth),
            (self.model, self._model_row),
            (self.predicted, self.predicted),
            (self.score, self._score_row),
            (self.positive, self.positive),
        ):
            self._form.addRow(label(choice.accessibleName()), line)
        self._form.addRow(self.against_rest)
        heading = row((self.file, 1), self.edit_typed, gap=0)
        self._adding = Reflow(row(self.add, None), row(self.rival), gap=0)
        self.columns = framed(column(self._columns_heading, self._form, self._adding, gap=3))
        self.setLayout(column(heading, self.rows, self.columns, gap=3))

        for choice in self.findChildren(DropDown):
            choice.picked.connect(self._forget_drawn)
        self.against_rest.clicked.connect(self._forget_drawn)
        self.truth.picked.connect(lambda name: give_role(state, [name], "truth"))
        self.positive.picked.connect(self._pick_positive)
        self.against_rest.clicked.connect(self._tick_against_rest)
        self.model.picked.connect(self._pick_model)
        self.predicted.picked.connect(self._pick_predicted)
        self.score.picked.connect(self._pick_score)

    def redraw(self, analysis: Analysis) -> None:
        evaluation = analysis.evaluation
        settings = analysis.settings
        suggestions = self.state.suggestions
        assert suggestions
        # A drag changes none of this, and refilling the lists takes long when there are thousands of columns.
        names = [result.name for result in evaluation.model_results] if evaluation else []
        sample = evaluation.sample if evaluation else analysis
        if self._lists_memo.changed(sample, names, settings.shown_model, suggestions):
            self._fill(analysis, suggestions)

    def _fill(self, analysis: Analysis, suggestions: Suggestions) -> None:
        """Refill every list with the columns that suit it, select the current choices, and hide what does not apply."""
        evaluation = analysis.evaluation
        settings = analysis.settings
        source = analysis.inputs.source
        table = analysis.table
        names = table.names if table is not None else ()
        self.file.show_text(source.name if source else Text("Typed matrices"))
        self.rows.redraw(analysis)
        self._columns_heading.setVisible(table is not None)
        self.edit_typed.setVisible(table is None)
        self.guessed.setVisible(analysis.guessed and evaluation is not None and not analysis.fitted)

        profiles = suggestions.profiles
        truth = settings.learning.target if settings.learning else suggestions.setup.truth
        self.truth.fill_names(_with(profiles.for_classes(suggestions.truths) if profiles else [], truth), truth)
        self.truth.setEnabled(settings.learning is None)
        self._show_positive(analysis, suggestions.classes)
        if evaluation:
            models = {result.identity: result.name for result in evaluation.model_results}
        else:
            chosen = settings.setup.identified().models
            models = {model.id: name for model, name in zip(chosen, model_names(chosen), strict=True)}
        shown_model = settings.shown_model if settings.shown_model in models else next(iter(models), None)
        short = short_model_names(list(models.values()))
        self.model.fill([(identity, short[name]) for identity, name in models.items()], shown_model)
        self.remove.setVisible(table is not None)

        model = self._shown_model()
        predicted = model.predicted if model else None
        scores = _with(profiles.for_scores(names) if profiles else [], model.score if model else None)
        self.predicted.fill_names(_with(profiles.for_classes(names) if profiles else [], predicted), predicted, NONE)
        each_class = [(_EACH_CLASS, Text("(one per class)"))] if model and model.class_scores else []
        options = [(None, NONE), *each_class, *((name, name) for name in scores)]
        self.score.fill(options, _EACH_CLASS if each_class else model and model.score)
        shown: dict[QWidget, bool] = {
            self.truth: table is not None,
            self._model_row: len(models) > 1 or analysis.fitted is not None,
            self.predicted: model is not None,
            self._score_row: model is not None,
        }
        for field, visible in shown.items():
            self._form.setRowVisible(field, visible)
        self.add.setVisible(table is not None and evaluation is not None)
        self._show_rival(suggestions, is_one_model_judged=len(models) == 1 and evaluation is not None)

    def _show_rival(self, suggestions: Suggestions, *, is_one_model_judged: bool) -> None:
        """Beside a lone model, offer to rank all the markers, or else to compare with the likeliest unused model."""
        self.rival.setVisible(is_one_model_judged and bool(suggestions.models or self._ranking()))
        if ranking := self._ranking():
            self._offer(ranking[0], Text("Which column tells the classes apart best?"))
        elif suggestions.models:
            name = suggestions.models[0].columns[0]
            about = Text("Is this model better than {name:q}?", name=name)
            self._offer(Text("Compare with {name}", name=shorten(name, 22)), about)

    def _ranking(self) -> Action | None:
        """Return the offer to rank markers, but only beside a marker.

        A marker is a raw measurement used as a score. Beside a real model, the other numeric columns are its inputs.
        """
        shown = self.state.shown
        is_marker = shown and shown.model.counts is None and not shown.model.gives_probabilities
        return ranking_offer(self.state) if is_marker else None

    def _offer(self, title: Text, about: Text) -> None:
        self.rival.setText(caption(title))
        self.rival.setToolTip(tooltip(about))

    def _forget_drawn(self) -> None:
        """Have the lists refilled, so that a refused pick is taken back although the analysis is the same as before."""
        self._lists_memo.clear()

    @property
    def is_positive_arbitrary(self) -> bool:
        """Tell whether nothing in the file told which class is the positive one."""
        evaluation = self.state.evaluation
        return bool(evaluation and any(one.code == "positive_guessed" for one in evaluation.classes.findings))

    def ask_for_positive(self) -> None:
        self.positive.setFocus()
        self.positive.showPopup()

    def _values_of(self, name: object) -> Text | None:
        """Return some values of a listed column, or None for an item that is no column."""
        profiles = self.state.suggestions.profiles if self.state.suggestions else None
        if profiles and isinstance(name, str) and profiles.table.find(name):
            return value_words(profiles.of(name))
        return None

    def add_model(self) -> None:
        offered = self.state.suggestions.models if self.state.suggestions else ()
        ModelDialog(self, self.state, next(iter(offered), ModelColumns()), self._add).open()

    def _show_positive(self, analysis: Analysis, classes: tuple[str, ...]) -> None:
        """Fill the list for the positive class, with the reason for any guess in its tooltip.

        With more than two classes it also offers "(all classes)". Once one of those is positive, a tick box offers to
        merge the others into one negative class, which the engine calls `collapsed`.
        """
        evaluation = analysis.evaluation
        if evaluation and evaluation.classes.two_way and not evaluation.classes.collapsed:
            classes = tuple(sorted(evaluation.classes.names[:2]))
        many = len(classes) > 2
        positive = evaluation.positive if evaluation else None
        if positive is not None and positive not in classes:  # it has a score column, but no row
            classes = (*classes, positive)
        self.positive.fill_names(classes, positive, Text("(all classes)") if many else None)
        if evaluation is None:  # nothing is judged yet, so only the user's own choice is known
            chosen = analysis.settings.setup.positive
            if chosen in classes:
                self.positive.select(chosen)
            else:
                self.positive.setCurrentIndex(-1)
        self._form.setRowVisible(self.positive, bool(classes and (evaluation or analysis.settings.setup.models)))
        reason = evaluation and evaluation.classes.positive_reason
        tip = Text("The class that counts as positive.")
        self.positive.setToolTip(tooltip(Joined(tip, reason and Text("Guessed: {reason}.", reason=reason))))
        self._form.setRowVisible(
            self.against_rest, bool(many and evaluation and evaluation.cases and evaluation.positive)
        )
        self.against_rest.setChecked(bool(evaluation and evaluation.classes.collapsed))

    def _shown_model(self) -> ModelColumns | None:
        """Return the shown model's columns, or None for a fitted or derived model or a typed matrix."""
        assert self.state.analysis
        place = editing.shown_place(self.state.analysis)
        models = self.state.settings.setup.models
        if place is None:
            return None
        return models[place] if place < len(models) else ModelColumns()

    def _set_model(self, model: ModelColumns | None) -> None:
        """Replace the shown model's columns, or with None remove the model."""
        assert self.state.analysis
        place = editing.shown_place(self.state.analysis)
        if place is not None:
            self.state.change(editing.with_model(self.state.settings, place, model))

    def _pick_positive(self, name: str | None) -> None:
        assert self.state.analysis
        self.state.change(editing.choosing_positive(self.state.analysis, self.state.settings, name))

    def _tick_against_rest(self, ticked: bool) -> None:
        settings = self.state.settings
        self.state.change(settings.but(setup=settings.setup.but(against_rest=ticked)))

    def _pick_model(self, identity: str) -> None:
        self.state.change(self.state.settings.but(shown_model=identity))

    def _pick_predicted(self, name: str | None) -> None:
        """Use a column as the prediction. None clears it, and the score then stops being a confidence in it."""
        if name is not None:
            give_role(self.state, [name], "predicted")
        elif (model := self._shown_model()) and model.predicted is not None:
            self._set_model(model.but(predicted=None, is_confidence=False))

    def _pick_score(self, name: object) -> None:
        """Use a column as the score, open the dialog for "(one per class)", or with None drop the model's scores."""
        if name is _EACH_CLASS:
            self._edit_model()
        elif isinstance(name, str):
            give_role(self.state, [name], "score")
        elif (model := self._shown_model()) and model.score_columns:
            self._set_model(ModelColumns(model.predicted))

    def _edit_model(self) -> None:
        if model := self._shown_model():
            ModelDialog(self, self.state, model, self._set_model).open()

    def _remove(self) -> None:
        """Remove the shown model, whether it is derived, fitted, or made of the table's columns."""
        if (shown := self.state.shown) and shown.parents:
            self.state.change(self.state.settings.without_derived_model(shown.identity))
        elif self._shown_model() is None:
            self.state.change(editing.without_shown_fitted(self.state.settings))
        else:
            self._set_model(None)

    def _compare_with_rival(self) -> None:
        assert self.state.suggestions
        if ranking := self._ranking():
            _title, rank_markers = ranking
            rank_markers()
        else:
            self._add(self.state.suggestions.models[0])

    def _add(self, model: ModelColumns) -> None:
        add_and_compare(self.state, model)


def _with(fitting: list[str], chosen: str | None) -> list[str]:
    """Return the columns that fit a part, with the chosen one even if it does not."""
    return fitting if chosen is None or chosen in fitting else [chosen, *fitting]
