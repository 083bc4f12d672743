"""In this dialog the user picks two tests, and whether both or either must be positive.

A test is any model with a yes-or-no answer, such as a diagnostic kit. The pair becomes a new model, which is evaluated
beside the others.
"""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFormLayout, QWidget

from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.settings import DerivedModel
from gui.dialogs.dialog import Dialog
from gui.style import scaled
from gui.widgets.basics import button, column, label, paragraph
from gui.widgets.drop_down import DropDown

_WIDTH = 460
_KINDS = (("series", Text("Both are positive (in series)")), ("parallel", Text("Either is positive (in parallel)")))
_EFFECTS = {
    "series": Text("In series there are fewer false alarms, and more misses."),
    "parallel": Text("In parallel there are fewer misses, and more false alarms."),
}
_JOINING_WORDS = {"series": Text("and"), "parallel": Text("or")}


class CombinedTestsDialog(Dialog):
    """The dialog hands the new model to `then`, and changes nothing itself."""

    def __init__(self, parent: QWidget, tests: Sequence[ModelResult], then: Callable[[DerivedModel], None]) -> None:
        super().__init__(parent.window(), Text("Two tests in series or in parallel"))
        self._then = then
        options = [(test.identity, test.name) for test in tests]
        self.first = DropDown(Text("First test"))
        self.second = DropDown(Text("Second test"))
        self.first.fill(options, tests[0].identity)
        self.second.fill(options, tests[1].identity)
        self.kind = DropDown(Text("Positive when"), _KINDS)
        self.effect = paragraph(role="faint")
        self.add = button(Text("Add it"), self._add, "primary")
        self.add.setDefault(True)

        form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for choice in (self.first, self.second, self.kind):
            form.addRow(label(choice.accessibleName()), choice)
            choice.picked.connect(self._explain)
        about = paragraph(Text("Each test answers as it does now. If you move its cut-off, the new model follows."))
        self.setLayout(column(about, form, self.effect, self.ending(self.add), margin=12))
        self.setMinimumWidth(scaled(_WIDTH))
        self._explain()

    def _explain(self) -> None:
        are_two = self.first.value != self.second.value
        self.effect.setText(str(_EFFECTS[self.kind.value] if are_two else Text("Choose two different tests.")))
        self.add.setEnabled(are_two)

    def _add(self) -> None:
        kind = self.kind.value
        self._then(DerivedModel(kind, (self.first.value, self.second.value), str(_JOINING_WORDS[kind])))
        self.accept()
