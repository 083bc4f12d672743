"""The cut-off can be chosen by a goal, and a short guide leads from the user's situation to the goal.

A goal is a rule that picks the cut-off, such as the cheapest, or a sensitivity of at least 95%.

A goal has a `kind` and, for some kinds, a `target`, which is a share or a number of cases. To flag a case is to predict
it positive. The field of use (the "vocabulary") may hide some goals (`is_put_away`). In credit a flagged applicant is
declined, so "flag at most 20%" is shown as "approve at least 80%". A lender whose file holds its existing decisions
("today's policy") may also match their approval rate.
"""

from functools import partial

from PySide6.QtWidgets import QSpinBox, QWidget

from engine.analysis import Analysis
from engine.base.text import Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.policy import todays_policy
from engine.settings import Decision
from gui.actions import decide, match_today
from gui.dialogs.dialog import Dialog
from gui.panel import Panel
from gui.state import State
from gui.widgets.basics import accessible, button, card, column, label, paragraph, row
from gui.widgets.drop_down import DropDown
from gui.widgets.number_inputs import PercentBox
from gui.widgets.reflow import Reflow
from gui.widgets.signs import SignedLine

_GOALS = (
    (None, Text("(no goal)")),
    ("cheapest", Text("Cheapest")),
    ("cheapest_at", Text("Cheapest where positives are")),
    ("youden", Text("Youden's best")),
    ("f1", Text("Best F1")),
    ("sensitivity", Text("Sensitivity of at least")),
    ("specificity", Text("Specificity of at least")),
    ("precision", Text("Precision of at least")),
    ("npv", Text("Negative predictive value of at least")),
    ("flag_at_most", Text("Flag at most")),
    ("flag_share", Text("Share flagged of at most")),
)
# A lender states these two goals by their complements.
_LENDERS_GOALS = {"flag_share": Text("Approval rate of at least"), "npv": Text("Bad rate of the approved of at most")}
_AS_TODAY = "as_today"
_WITH_A_SHARE = ("cheapest_at", "sensitivity", "specificity", "precision", "npv", "flag_share")
# Each situation in the guide has a title, an explanation, a button's text, and the decision that the button applies.
_SITUATIONS = (
    (
        Text("I know what each mistake costs"),
        Text("Type the costs on the left and watch the total cost. No other number is needed."),
        Text("Take the cheapest"),
        Decision.aiming("cheapest"),
    ),
    (
        Text("A miss hurts most"),
        Text("As in an aircraft inspection, where a crack must not get through. Watch sensitivity."),
        Text("Catch at least 95%"),
        Decision.aiming("sensitivity", 0.95),
    ),
    (
        Text("A false alarm hurts most"),
        Text("As in a spam filter, where a real letter must not be lost. Watch precision and specificity."),
        Text("Flag rightly at least 90% of the time"),
        Decision.aiming("precision", 0.9),
    ),
    (
        Text("The positive class is rare"),
        Text("Accuracy will look good whatever the model does. Watch sensitivity and precision, which F1 joins."),
        Text("Take the best F1"),
        Decision.aiming("f1"),
    ),
    (
        Text("Both classes matter equally"),
        Text("Watch sensitivity and specificity together. Youden's cut-off has their greatest sum."),
        Text("Take Youden's best"),
        Decision.aiming("youden"),
    ),
)


def _is_complement(kind: str | None) -> bool:
    """Tell whether the user sees this goal's target as 1 minus the stored one."""
    return current_vocabulary() == "credit" and kind in _LENDERS_GOALS


def _as_stated(kind: str | None, share: float) -> float:
    """Convert between a stored target and the share that the user sees. Rounding removes floating-point noise."""
    return round(1 - share, 12) if _is_complement(kind) else share


class GoalChooser(Panel):
    """This is the list of goals, with a box for the share or the count that a goal needs."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.kind = DropDown(Text("Choose by goal"), _GOALS)
        self.share = PercentBox(Text("The share to reach"), 0, 1, 0.9)
        self.rows = accessible(QSpinBox(maximum=10**9, value=50), Text("Rows to flag"))
        self.rows.setKeyboardTracking(False)
        self.rows.setSuffix(f" {Text('cases')}")
        self.unmet = SignedLine(Text("No cut-off meets this goal."), "warning", "warning")
        guide = button(Text("Which number matters for me?"), self._show_guide, "link")
        choices = Reflow(
            (row(label(Text("Choose by goal"), "heading"), self.kind, self.share, self.rows, None), 1), guide, gap=2
        )
        self.setLayout(column(choices, self.unmet, gap=2))
        self.kind.picked.connect(self._pick_goal)
        for signal in (self.share.entered, self.rows.valueChanged):
            signal.connect(self._set_goal)

    def redraw(self, analysis: Analysis) -> None:
        """Show the goal that was asked for, even if no cut-off meets it, with the box for its target."""
        if analysis.evaluation is None:
            return
        rule = analysis.evaluation.shown.rule
        goal = rule.unmet or rule.aim
        in_use = goal and goal.kind
        titles: dict[str | None, Text] = dict(_GOALS)
        if current_vocabulary() == "credit":
            titles.update(_LENDERS_GOALS.items())
        is_lender = current_vocabulary() == "credit"
        if in_use == _AS_TODAY or (is_lender and todays_policy(analysis.evaluation.model_results)):
            titles[_AS_TODAY] = Text("Approve as many as today")
        self.kind.fill(
            [(kind, title) for kind, title in titles.items() if kind == in_use or not is_put_away(kind or "")], in_use
        )
        self.share.setVisible(self.kind.value in _WITH_A_SHARE)
        self.rows.setVisible(self.kind.value == "flag_at_most")
        self.unmet.setVisible(rule.unmet is not None)
        if goal and goal.kind in _WITH_A_SHARE:
            self.share.show_share(_as_stated(goal.kind, goal.target))
        elif goal and goal.kind == "flag_at_most" and goal.target != self.rows.value():
            self.rows.blockSignals(True)
            self.rows.setValue(min(int(goal.target), self.rows.maximum()))
            self.rows.blockSignals(False)

    def _pick_goal(self) -> None:
        """Set the goal just picked. An approval rate or a bad rate starts at its value under the current cut-off."""
        kind = self.kind.value
        shown = self.state.shown
        if shown and kind == _AS_TODAY:
            match_today(self.state, shown)
            return
        if shown and _is_complement(kind):
            now = shown.metric("approval_rate" if kind == "flag_share" else "bad_rate_approved").value
            self.share.show_share(round(now or 0, 2))
        self._set_goal()

    def _set_goal(self) -> None:
        """Apply the goal and the target in the controls. With no goal, go back to the default decision."""
        kind = self.kind.value
        share = _as_stated(kind, self.share.share)
        if kind in _WITH_A_SHARE:
            target = share
        elif kind == "flag_at_most":
            target = self.rows.value()
        else:
            target = 0
        decide(self.state, Decision.aiming(kind, float(target)) if kind else Decision())

    def _show_guide(self) -> None:
        WhichNumberDialog(self.window(), self.state).open()


class WhichNumberDialog(Dialog):
    """The dialog lists common situations, each with a button that sets its goal."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, Text("Which number matters for me?"), 820, 380)
        self._state = state
        situations = [
            card(
                row(
                    (column(label(title, "heading"), paragraph(about), gap=2), 1),
                    button(action, partial(self._apply, decision)),
                )
            )
            for title, about, action, decision in _SITUATIONS
            if not (decision.goal and is_put_away(decision.goal.kind))
        ]
        self.setLayout(column(*situations, None, self.ending(), margin=12))

    def _apply(self, decision: Decision) -> None:
        decide(self._state, decision)
        self.accept()
