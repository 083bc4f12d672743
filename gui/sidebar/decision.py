"""The sidebar's "Decide by" section, which sets how the selected model gives each row a class.

It can use the model's own predictions, a cut-off on its score, or the class of least expected cost. A cut-off is typed,
slid, or set by a goal (Youden's index or the least total cost). The model's `cutoff_sweep` holds its counts at every
cut-off, and is None unless it has a score for two classes. Its `sign` is positive if high scores mean the positive
class. `Stops` converts between the slider's positions and cut-offs.
"""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QSlider

from engine.analysis import Analysis
from engine.base.text import Text
from engine.evaluation.wording import shown_cutoff
from engine.features.cutoff.slider import Stops, starting_cutoff, typed_decision
from engine.settings import Decision
from gui.actions import decide, drag_to
from gui.panel import Panel
from gui.state import State
from gui.widgets.basics import accessible, button, column, framed, label, row, tooltip
from gui.widgets.number_inputs import TypedLine

_NO_ONE = Text("no one")  # stands in an empty cut-off field, which flags no case


class DecisionPanel(Panel):
    """The panel offers the ways to decide that the model allows, and hides if there is no choice.

    The slider and the goals appear once a cut-off decides, so that no stray touch replaces the file's predictions.
    Until costs move it, a logistic regression's own rule is a cut-off of 0.5, and is shown only as that cut-off.
    """

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.by_answers = QRadioButton()
        self.by_cutoff = QRadioButton()
        self.by_least_cost = QRadioButton(str(Text("the least expected cost")))
        self.by_least_cost.setToolTip(tooltip(Text("Each row gets the answer that its probabilities make cheapest.")))
        self._radios = QButtonGroup(self)
        for radio in (self.by_answers, self.by_cutoff, self.by_least_cost):
            self._radios.addButton(radio)
        self.cutoff = TypedLine(Text("Cut-off"), self._enter, _NO_ONE)
        self.slider = accessible(QSlider(Qt.Orientation.Horizontal), Text("Cut-off slider"))
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        tip = Text("The cut-off with the greatest sum of sensitivity and specificity. It ignores costs.")
        self.youden = button(Text("Youden's best"), partial(decide, state, Decision.aiming("youden")), tip=tip)
        tip = Text("The cut-off with the least total cost. It follows each change to the costs.")
        self.cheapest = button(Text("Cheapest"), partial(decide, state, Decision.aiming("cheapest")), tip=tip)
        for goal in (self.youden, self.cheapest):
            goal.setCheckable(True)
        self.inline_error = self.cutoff.inline_error
        self._tuning = framed(column(self.slider, row(self.youden, self.cheapest), gap=3))
        typed = row(self.by_cutoff, (self.cutoff, 1))
        self._cutoff_controls = framed(column(typed, self.inline_error, self._tuning, gap=3))
        self._contents = framed(
            column(
                label(Text("Decide by"), "heading"), self.by_answers, self.by_least_cost, self._cutoff_controls, gap=3
            )
        )
        self.setLayout(column(self._contents))

        self._radios.buttonClicked.connect(self._pick)
        self.slider.valueChanged.connect(self._slider_moved)
        self.slider.sliderPressed.connect(partial(state.set_dragging, True))
        self.slider.sliderReleased.connect(partial(state.set_dragging, False))

    def redraw(self, analysis: Analysis) -> None:
        shown = self.state.shown
        self._contents.setVisible(bool(shown and (shown.cutoff_sweep or shown.offers_least_cost)))
        if shown is None or shown.model.predictions is None:
            return
        model = shown.model
        rule = shown.rule
        sweep = shown.cutoff_sweep
        source_of_answers = (
            Text("the predicted column") if shown.model.predictions.columns.predicted else Text("the best-scored class")
        )
        regression = analysis.logistic.model if analysis.logistic and model.is_fitted else None
        answers_are_a_cutoff = bool(sweep and regression and regression.decides_at_even_odds)
        decided_by = "cutoff" if answers_are_a_cutoff else rule.by
        self.by_answers.setText(str(model.own_rule or source_of_answers))
        self.by_answers.setVisible(model.counts is not None and not answers_are_a_cutoff)
        self.by_least_cost.setVisible(shown.offers_least_cost)
        self._cutoff_controls.setVisible(sweep is not None)
        self._tuning.setVisible(decided_by == "cutoff")
        radios = {"answers": self.by_answers, "cutoff": self.by_cutoff, "least_cost": self.by_least_cost}
        radios[decided_by].setChecked(True)
        self.inline_error.hide()
        if sweep is None:
            return
        sign = "≥" if sweep.sign > 0 else "≤"
        title = Text("probability {sign}", sign=sign) if regression else Text("score {sign}", sign=sign)
        self.by_cutoff.setText(str(title))
        cutoff = starting_cutoff(shown)
        self.cutoff.show_text("" if cutoff is None else str(shown_cutoff(shown, cutoff)))
        stops = Stops(sweep)
        self.slider.blockSignals(True)
        self.slider.setRange(0, stops.last)
        self.slider.setPageStep(max(1, stops.last // 20))
        self.slider.setValue(stops.of(shown))
        self.slider.blockSignals(False)
        self.youden.setChecked(bool(rule.aim and rule.aim.kind == "youden"))
        self.cheapest.setChecked(bool(rule.aim and rule.aim.kind == "cheapest"))

    def _pick(self, radio: QRadioButton) -> None:
        """Switch to the clicked way of deciding. Clicking the cut-off when it already decides changes nothing."""
        if radio is not self.by_cutoff:
            decide(self.state, Decision("least_cost") if radio is self.by_least_cost else Decision())
        elif self.state.shown and self._tuning.isHidden():  # as it is until a cut-off decides
            decide(self.state, Decision.at(starting_cutoff(self.state.shown)))

    def _enter(self, typed: str, reading: int | None) -> None:
        """Apply a typed cut-off. `reading` is the user's choice for a number with two readings, such as 1,500."""
        if self.state.shown and self.state.shown.cutoff_sweep:
            decide(self.state, typed_decision(typed, self.state.shown, reading))

    def _slider_moved(self, stop: int) -> None:
        if self.state.shown and self.state.shown.cutoff_sweep:
            drag_to(self.state, Stops(self.state.shown.cutoff_sweep).cutoff(stop))
