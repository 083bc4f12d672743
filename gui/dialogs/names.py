"""In this dialog the user gives display names to the models and the classes."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from engine.base.problems import Problem
from engine.base.text import Text, shorten
from engine.features.sidebar.display_names import nameable_classes, with_display_names
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.widgets.basics import accessible, button, column, framed, label, paragraph, row, scrolling
from gui.widgets.signs import SignedLine


class NamesDialog(Dialog):
    """The dialog has a field for each model and class. An empty field keeps the name from the file."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Text("Display names"), 500, 420)
        assert state.analysis
        self._state = state
        self._analysis = state.analysis
        self._form = QFormLayout()
        shown = {result.identity for result in state.evaluation.model_results} if state.evaluation else ()
        models = [model for model in self._analysis.settings.setup.identified().models if model.id in shown]
        if models:
            self._form.addRow(label(Text("Models"), "heading"))
        self.models = {model.id: self._field(model.columns[0], model.name) for model in models}
        self._form.addRow(label(Text("Classes"), "heading"))
        self.classes = {name: self._field(name, "") for name in nameable_classes(self._analysis)}
        about = Text("These names are shown everywhere, in charts and reports too. Your file is not changed.")
        self.refusal = SignedLine(role="warning")
        done = button(Text("Done"), self._use, "primary")
        buttons = row(None, done, button(Text("Cancel"), self.reject))
        fields = scrolling(framed(self._form))
        self.setLayout(column(paragraph(about, "faint"), (fields, 1), self.refusal, buttons, margin=12))
        self.refusal.hide()
        done.setDefault(True)

    def _field(self, own: str, given: str) -> QLineEdit:
        field = accessible(QLineEdit(given, placeholderText=own, maxLength=80), Text("Name for {name:q}", name=own))
        self._form.addRow(label(shorten(own, 28)), field)
        return field

    def _use(self) -> None:
        models, classes = ({key: f.text().strip() for key, f in some.items()} for some in (self.models, self.classes))
        try:
            self._state.change(with_display_names(self._analysis, models, classes))
        except Problem as problem:
            self.refusal.say(problem, "warning")
            self.refusal.show()
        else:
            self.accept()
