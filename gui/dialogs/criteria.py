"""In this dialog the user states what a model must achieve to pass.

A criterion is a metric, the number to test (its value or a confidence bound), a direction and a pass mark, as in
"sensitivity, lower 95% bound, at least 90%". The Overview tab then says which criteria are met.
"""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from engine.base.text import Text
from engine.evaluation.criteria import REQUIRABLE
from engine.evaluation.metrics import Metric
from engine.features.criteria.wording import (
    BOUNDS,
    RELATIONS,
    TITLE,
    metrics_to_require,
    target_text,
    typed_criterion,
    usual_bound,
)
from engine.settings import Criterion
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.widgets.basics import accessible, button, column, framed, paragraph, row, scrolling, tooltip
from gui.widgets.drop_down import DropDown
from gui.widgets.inline_error import InlineError

_ABOUT = Text(
    "State what the model must achieve. A criterion on the lower 95% bound asks for proof; one on the value asks "
    "only that these rows reach the mark."
)


class _Line(QWidget):
    """A line edits one criterion."""

    def __init__(self, metrics: Sequence[Metric], remove: Callable[["_Line"], None]) -> None:
        super().__init__()
        self.measure = DropDown(Text("Metric"), [(metric.key, metric.name) for metric in metrics])
        self.bound = DropDown(Text("Which number"), list(BOUNDS.items()))
        self.relation = DropDown(Text("Must be"), list(RELATIONS.items()))
        self.target = accessible(QLineEdit(), Text("Pass mark"))
        self.target.setFixedWidth(100)
        drop = button(Text("Remove"), partial(remove, self), "link")
        self.setLayout(row((self.measure, 1), self.bound, self.relation, self.target, drop))
        self.measure.picked.connect(self.start_with)

    def start_with(self, key: str) -> None:
        """Choose a metric, with its usual bound and direction."""
        metric = REQUIRABLE[key]
        self.measure.select(key)
        self.bound.select(usual_bound(metric))
        self.relation.select(">=" if metric.higher_is_better else "<=")
        self.target.setPlaceholderText(str(Text("pass mark, %") if metric.style == "percent" else Text("pass mark")))

    def show_criterion(self, criterion: Criterion) -> None:
        self.start_with(criterion.metric)
        self.bound.select(criterion.bound)
        self.relation.select(criterion.relation)
        self.target.setText(target_text(criterion))

    def criterion(self, reading: int | None) -> Criterion:
        """Return the typed criterion, or raise a Problem with the focus left on its pass mark.

        A number such as 1,500 can be read in two ways. `reading` is the index of the one that the user picked, or None
        before being asked.
        """
        self.target.setFocus()
        return typed_criterion(self.measure.value, self.bound.value, self.relation.value, self.target.text(), reading)


class CriteriaDialog(Dialog):
    """The dialog has a line for each criterion, and changes nothing until Apply is pressed."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, TITLE, 720, 340)
        assert state.shown
        self._state = state
        criteria = state.settings.criteria
        self._metrics = metrics_to_require(state.shown, criteria)
        self.lines: list[_Line] = []
        self._list = column(gap=4)
        self.exact = QCheckBox(str(Text("Exact intervals for proportions (Clopper-Pearson)")))
        self.exact.setToolTip(tooltip(Text("They are a little wider than Wilson's, and many protocols ask for them.")))
        self.exact.setChecked(state.settings.interval == "exact")
        self.inline_error = InlineError()
        apply = button(Text("Apply"), partial(self.inline_error.attempt, self._apply), "primary")
        apply.setDefault(True)
        add = button(Text("Add a criterion"), self._add, "link")
        lines = scrolling(framed(column(self._list, row(add, None), None, gap=4)))
        buttons = self.ending(apply, self.exact)
        self.setLayout(column(paragraph(_ABOUT), (lines, 1), self.inline_error, buttons, margin=12))
        for criterion in criteria:
            self._add().show_criterion(criterion)
        if not criteria:
            self._add()

    def _add(self) -> _Line:
        """Add a line for the first metric that no line has yet, or for the very first if all are in use."""
        used_keys = {line.measure.value for line in self.lines}
        line = _Line(self._metrics, self._remove)
        unused = (metric for metric in self._metrics if metric.key not in used_keys)
        line.start_with(next(unused, self._metrics[0]).key)
        self.lines.append(line)
        self._list.addWidget(line)
        line.target.setFocus()
        return line

    def _remove(self, line: _Line) -> None:
        self.lines.remove(line)
        line.hide()
        line.deleteLater()

    def _apply(self, reading: int | None) -> None:
        """Put the criteria in force. A line with no pass mark states nothing."""
        criteria = tuple(line.criterion(reading) for line in self.lines if line.target.text().strip())
        interval = "exact" if self.exact.isChecked() else "wilson"
        self._state.change(self._state.settings.but(criteria=criteria, interval=interval))
        self.accept()
        if criteria:
            self._state.asked_for.emit("overview")
