"""In this dialog the user picks all the columns of one model, and says what its score means.

A model, here, is the columns of the user's table that hold one classifier's output: a predicted class, a score, or a
score for each class. The sidebar opens the dialog to add a model or to edit one.
"""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from engine.base.text import Text, shorten
from engine.data.labels import LabelFinder
from engine.settings import ModelColumns
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.widgets.basics import button, column, framed, label, paragraph, scrolling
from gui.widgets.drop_down import DropDown

_NONE = Text("(none)")
_MOST_CLASSES_LISTED = 200
_KINDS = (
    ("score", Text("Rises with the chance of the positive class")),
    ("probability", Text("Is the probability of the positive class")),
    ("measurement", Text("Is a measurement, even if it stays under 1")),
    ("confidence", Text("Is the confidence in whichever class was predicted")),
    ("classes", Text("Has one column for each class")),
)


def _kind_of(model: ModelColumns) -> str:
    """Return the key in `_KINDS` that describes a model. An `is_probability` of None means that nobody has said."""
    if model.class_scores:
        return "classes"
    if model.is_confidence:
        return "confidence"
    return {None: "score", True: "probability", False: "measurement"}[model.is_probability]


class ModelDialog(Dialog):
    """The dialog hands the chosen columns to `then`, and changes nothing itself."""

    def __init__(
        self, parent: QWidget, state: State, model: ModelColumns, then: Callable[[ModelColumns], None]
    ) -> None:
        super().__init__(parent.window(), Text("A model's columns"))
        assert state.suggestions and state.suggestions.table is not None
        self._then = then
        names = state.suggestions.table.names
        classes = state.suggestions.classes
        classes = classes if len(classes) <= _MOST_CLASSES_LISTED else ()
        self.predicted = DropDown(Text("Predicted"))
        self.score = DropDown(Text("Score"))
        self.predicted.fill_names(names, model.predicted, _NONE)
        self.score.fill_names(names, model.score, _NONE)
        self.kind = DropDown(Text("Kind of score"), _KINDS if classes else _KINDS[:-1])
        self.kind.select(_kind_of(model))
        self.reversed = QCheckBox(str(Text("Reversed: a lower score means the class")))
        self.reversed.setChecked(model.lower_is_positive)

        index_of_class = LabelFinder(classes, state.settings.setup.labels)  # allows for other spellings of a label
        score_columns = {index_of_class(name): score_column for name, score_column in model.class_scores}
        self.of_class = {name: DropDown(Text("Score of {label:q}", label=name)) for name in classes}
        per_class = QFormLayout()
        for place, (name, choice) in enumerate(self.of_class.items()):
            choice.fill_names(names, score_columns.get(place), _NONE)
            per_class.addRow(label(shorten(name, 30)), choice)
        self._per_class = scrolling(framed(per_class))

        self._form = QFormLayout()
        for choice in (self.predicted, self.kind, self.score):
            self._form.addRow(label(choice.accessibleName()), choice)
        self.use = button(Text("Use these columns"), self._use, "primary")
        self.use.setDefault(True)
        about = paragraph(Text("A model needs a predicted column, a score, or both."), "faint")
        buttons = self.ending(self.use)
        self.setLayout(column(about, self._form, (self._per_class, 1), self.reversed, buttons, margin=12))
        for choice in (self.predicted, self.kind, self.score, *self.of_class.values()):
            choice.picked.connect(self._arrange)
        self._arrange()

    def _model(self) -> ModelColumns:
        """Return the model that the controls now describe."""
        model = ModelColumns(self.predicted.value, lower_is_positive=self.reversed.isChecked())
        if self.kind.value == "classes":
            class_scores = tuple((name, choice.value) for name, choice in self.of_class.items() if choice.value)
            return model.but(class_scores=class_scores)
        if not self.score.value:
            return model
        return model.but(
            score=self.score.value,
            is_confidence=self.kind.value == "confidence",
            is_probability={"probability": True, "measurement": False}.get(self.kind.value),
        )

    def _arrange(self) -> None:
        """Show either the one score or the scores of the classes, and allow the button once any column is chosen."""
        each_class = self.kind.value == "classes"
        self._form.setRowVisible(self.score, not each_class)
        self._per_class.setVisible(each_class)
        self.use.setEnabled(bool(self._model().columns))
        self.adjustSize()

    def _use(self) -> None:
        self._then(self._model())
        self.accept()
