"""In this dialog the user ticks the markers that a logistic regression combines.

A marker is a numeric column, such as a laboratory measurement, that is judged as a score by itself. The regression is
cross-validated. Picking markers after seeing their AUCs would flatter it, so the dialog also asks whether they were
chosen beforehand.
"""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.base.text import Joined, Text, shorten
from engine.workflow.combining import other_columns, ranked_markers
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.widgets.basics import button, checkbox, column, framed, label, paragraph, row, scrolling

_LONGEST_NAME = 40


class MarkersDialog(Dialog):
    """The dialog lists the markers that have an AUC, the strongest first, and then other columns that could join.

    On Combine it calls `combine(ticked names, whether they were chosen beforehand)`. At least two must be ticked.
    """

    def __init__(self, parent: QWidget, state: State, combine: Callable[[list[str], bool], None]) -> None:
        super().__init__(parent, Text("Combine markers"), 480, 460)
        analysis = state.analysis
        assert analysis and state.suggestions
        self._combine = combine
        ranked = ranked_markers(analysis)
        others = other_columns(analysis, state.suggestions)
        fitted = analysis.logistic  # an earlier combination, whose columns start ticked
        ticked = fitted.attributes if fitted else ranked
        self.boxes = {}
        lines = column(gap=4, margin=8)
        for name in (*ranked, *others):
            if others and name == others[0]:
                lines.addWidget(label(Text("Other columns"), "faint"))
            box = self.boxes[name] = checkbox(Joined(shorten(name, _LONGEST_NAME)), ticked=name in ticked)
            box.toggled.connect(self._enable)
            auc = Text("AUC {auc:ratio}", auc=ranked[name]) if name in ranked else ""
            lines.addLayout(row(box, None, label(auc, "faint")))
        lines.addStretch()
        self.beforehand = checkbox(
            Text("I chose them before seeing these results"),
            ticked=bool(fitted and ranked and not fitted.settings.picked_from),
            tip=Text("Otherwise each fold picks its markers again, so that the choice does not flatter the result."),
        )
        self.fit = button(Text("Combine"), self._accept, "primary")
        self.fit.setDefault(True)
        about = paragraph(Text("A logistic regression makes one probability from the ticked columns."), "faint")
        ending = self.ending(self.fit, button(Text("Untick all"), self._untick, "link"))
        self.setLayout(column(about, (scrolling(framed(lines, "card")), 1), self.beforehand, ending, margin=12))
        state.opened.connect(self.reject)
        self._enable()

    def _ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]

    def _enable(self) -> None:
        self.fit.setEnabled(len(self._ticked()) > 1)

    def _untick(self) -> None:
        for box in self.boxes.values():
            box.setChecked(False)

    def _accept(self) -> None:
        self._combine(self._ticked(), self.beforehand.isChecked())
        self.accept()
