"""This dialog plans a study's size. The answer follows the form as it is typed, and no analysis is changed.

It is a sample-size calculator with two aims: to prove with a given power that a metric beats a pass mark, or
(`by_width`) to estimate it with a confidence interval of a given half-width. The "goal" field holds the pass mark or
the half-width. The answer is a number of cases, a chart, and a paragraph for the study's protocol.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.evaluation.criteria import REQUIRABLE
from engine.evaluation.planning.plan import COUNTED_ON, Aim, StudyPlan, plan_study
from engine.features.blocks import Chart
from engine.features.plan.chart import plan_chart
from engine.features.plan.form import Form, examples, forms_from, metrics_to_plan, origin_note
from engine.features.plan.wording import TITLE, answer, outlook, protocol_paragraph
from gui.dialogs.dialog import Dialog
from gui.dialogs.figure import FigureDialog
from gui.state import State
from gui.style import GAP, scaled
from gui.widgets.basics import accessible, button, card, checkbox, column, framed, label, paragraph, row, tooltip
from gui.widgets.chart_view import ChartView
from gui.widgets.drop_down import DropDown
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import VerticalScrollArea

_PAUSE_MS = 300  # after the last key, so that typing 95 does not first plan for 9
_FORM_WIDTH = 330
_EXPECTED = Text("Expected value")
_MARK = Text("Pass mark")
_HALF_WIDTH = Text("Half-width")
_POWER = Text("Power")
_PREVALENCE = Text("Prevalence")


class PlanForm(QWidget):
    """The form asks what the study should show.

    A Form is the text of all the fields. `filled` has one for each metric that the open result has a value of, and
    picking that metric copies it in.
    """

    changed = Signal()

    def __init__(self, filled: list[Form]) -> None:
        super().__init__()
        self._filled = {form.key: form for form in filled}
        metrics = [(metric.key, metric.short_name or metric.name) for metric in metrics_to_plan(filled)]
        self.measure = DropDown(Text("Metric"))
        self.measure.fill(metrics, None)
        self.purpose = DropDown(Text("Aim"), [(False, Text("Prove a pass mark")), (True, Text("A narrow interval"))])
        self.expected = self._line(_EXPECTED, Text("What you believe the true value is, from a pilot or a paper."))
        self.goal = self._line(_MARK)
        self.power = self._line(_POWER, Text("The chance that the study passes, if the expected value is true."))
        self.prevalence = self._line(_PREVALENCE, Text("The share of positives among the study's cases."))
        tip = Text("They are a little wider than Wilson's, and many protocols ask for them.")
        self.exact = checkbox(Text("Exact intervals"), ticked=False, tip=tip)
        self._goal_title = label()
        self._lines = QFormLayout(self)
        self._lines.setContentsMargins(0, 0, GAP, 0)
        self._lines.addRow(label(Text("Metric")), self.measure)
        self._lines.addRow(label(_EXPECTED), self.expected)
        self._lines.addRow(label(Text("Aim")), self.purpose)
        self._lines.addRow(self._goal_title, self.goal)
        self._lines.addRow(label(_POWER), self.power)
        self._lines.addRow(label(_PREVALENCE), self.prevalence)
        self._lines.addRow(self.exact)
        first = filled[0] if filled else Form()
        self.power.setText(first.power)
        self.exact.setChecked(first.exact)
        self._fill(first)
        self.measure.picked.connect(self._metric_picked)
        self.purpose.picked.connect(self._purpose_picked)
        self.exact.toggled.connect(self.changed)

    def content(self) -> Form:
        """Return what the form holds. A prevalence that the metric has no use for is left out."""
        return Form(
            self.measure.value,
            self.expected.text(),
            self.goal.text(),
            self.purpose.value,
            self.power.text(),
            "" if self.prevalence.isHidden() else self.prevalence.text(),
            self.exact.isChecked(),
        )

    def _line(self, name: Text, tip: Text | None = None) -> QLineEdit:
        line = accessible(QLineEdit(), name)
        line.setToolTip(tooltip(tip))
        line.textEdited.connect(self.changed)
        return line

    def _fill(self, form: Form) -> None:
        """Copy a Form into the fields, but keep a half-width, and a prevalence that the user typed."""
        self.measure.select(form.key)
        self.expected.setText(form.expected)
        if not self.purpose.value:
            self.goal.setText(form.goal)
        if not self.prevalence.isModified():
            self.prevalence.setText(form.prevalence)
        self._arrange()

    def _metric_picked(self, key: str) -> None:
        if key in self._filled:
            self._fill(self._filled[key])
        self._arrange()
        self.changed.emit()

    def _purpose_picked(self, by_width: bool) -> None:
        """Empty the goal when the aim changes, since a pass mark is no half-width."""
        was_by_width = self.power.isHidden()  # only a pass mark has a power
        if by_width != was_by_width:
            self.goal.clear()
        self._arrange()
        self.goal.setFocus()
        self.changed.emit()

    def _arrange(self) -> None:
        """Show the lines that the metric and the aim call for, each with an example."""
        by_width = self.purpose.value
        counted_on = COUNTED_ON[self.measure.value]  # the cases in its denominator, such as "positives" for sensitivity
        is_of_ranking = counted_on == "both_classes"  # the AUC or the Gini, which are not proportions
        goal_title = str(_HALF_WIDTH if by_width else _MARK)
        self._goal_title.setText(goal_title)
        self.goal.setAccessibleName(goal_title)
        of_expected, of_goal = examples(REQUIRABLE[self.measure.value], by_width=by_width)
        self.expected.setPlaceholderText(str(of_expected))
        self.goal.setPlaceholderText(str(of_goal))
        self.prevalence.setPlaceholderText(str(Text("equal classes") if is_of_ranking else Text("optional")))
        self._lines.setRowVisible(self.power, not by_width)
        self._lines.setRowVisible(self.prevalence, counted_on in ("positives", "negatives", "both_classes"))
        self._lines.setRowVisible(self.exact, not is_of_ranking)


class PlanDialog(Dialog):
    """The form stands beside its answer, which is worked out in the background. An open result fills the form in."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, TITLE, 1000, 620)
        shown = state.shown
        filled = forms_from(shown, state.settings) if shown else []
        self.form = PlanForm(filled)
        note = paragraph(origin_note(shown) if shown and filled else "", "faint")
        side = VerticalScrollArea(framed(column(self.form, note, None)))
        side.setFixedWidth(max(scaled(_FORM_WIDTH), self.form.minimumSizeHint().width() + 3 * GAP))
        self.answer = paragraph(role="heading")
        self.outlook = paragraph()
        self.chart = ChartView(self._exporting(state, copying=True), self._exporting(state, copying=False))
        self.protocol = paragraph()
        for_protocol = card(label(Text("For the protocol"), "heading"), self.protocol)
        contents = column(self.answer, self.outlook, (card(self.chart), 1), for_protocol)
        self.page = AsyncPage(VerticalScrollArea(framed(contents)))
        self.copy = button(Text("Copy the paragraph"), self._copy)
        self._copied = label(role="faint")
        ending = self.ending()
        ending.insertWidget(ending.count() - 1, self._copied)
        ending.insertWidget(ending.count() - 1, self.copy)
        self.setLayout(column((row(side, (self.page, 1)), 1), ending, margin=12))
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.pause.timeout.connect(self._plan)
        self.form.changed.connect(self._outdate)
        (self.form.goal if filled else self.form.expected).setFocus()
        self._plan()

    def done(self, result: int) -> None:
        self.pause.stop()
        self.page.runner.drop()
        super().done(result)

    def _exporting(self, state: State, *, copying: bool) -> Callable[[Chart], None]:
        """Return what copies or saves the chart. It comes from no file, so it has no stamp."""
        return lambda chart: FigureDialog(self, state, chart, copying=copying, stamped=False).open()

    def _outdate(self) -> None:
        """Wait for a pause in the typing. Meanwhile the paragraph on show is about other numbers, so none is copied."""
        self.page.runner.drop()
        self.copy.setEnabled(False)
        self._copied.clear()
        self.pause.start()

    def _plan(self) -> None:
        """Compute the plan in the background, or say what is missing or wrong in the form."""
        self.copy.setEnabled(False)
        try:
            aim = self.form.content().aim()
        except Problem as problem:
            self.page.say(problem.text)
        else:
            self.page.compute(partial(_planned, aim), self._show)

    def _show(self, planned: tuple[StudyPlan, Chart]) -> None:
        plan, chart = planned
        self.answer.setText(str(answer(plan)))
        self.outlook.setText(str(outlook(plan)))
        self.chart.show_chart(chart)
        self.protocol.setText(str(protocol_paragraph(plan)))
        self.copy.setEnabled(True)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.protocol.text())
        self._copied.setText(str(Text("Copied")))


def _planned(aim: Aim, _: Checkpoint) -> tuple[StudyPlan, Chart]:
    plan = plan_study(aim)
    return plan, plan_chart(plan)
