"""These parts of the Compare tab offer to combine models, and show a logistic regression on the markers.

A marker is a numeric column that is judged as a score, such as a blood test. The ranked markers are those now being
judged, ordered by AUC. Their combination is the fitted regression, which is judged beside them as one more model. An
analysis holds only one fitted model, so a combination replaces a decision tree.
"""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from engine.base.text import Joined, Text
from engine.evaluation.comparison.winner import Verdict
from engine.features.logistic.formula import formula_lines, how_to_use, regression_in_force
from engine.features.logistic.odds_ratios import odds_ratios_grid, without_coefficients
from engine.features.logistic.standing import summary
from engine.features.short_names import short_model_names
from engine.settings import DerivedModel
from engine.storage.logistic_file import save_regression
from engine.workflow.combining import combining, ranked_markers, without_combination
from engine.workflow.suggestions import combinable_tests
from gui.dialogs.combined_tests import CombinedTestsDialog
from gui.dialogs.markers import MarkersDialog
from gui.file_writing import ask_to_write
from gui.state import State
from gui.tabs.findings import FindingsList
from gui.widgets.basics import button, card, column, label, paragraph, row
from gui.widgets.file_dialogs import COMBINATIONS
from gui.widgets.grid_view import GridView
from gui.widgets.reflow import Reflow

_MOST_TERMS_IN_VIEW = 12


class CombineLinks(QWidget):
    """This row has each way to combine the models that applies: every marker, some of them, or two tests."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        tip = Text("Fit a logistic regression to the markers, and judge it beside them.")
        self.every = button(Text("Combine the markers"), self._combine_all, "link", tip)
        self.some = button(Text("Choose which…"), partial(_choose, self, state), "link")
        self.two_tests = button(Text("Two tests in series or in parallel…"), self._combine_tests, "link")
        self.setLayout(row(self.every, self.some, self.two_tests, None))

    def offer_for(self, analysis: Analysis) -> None:
        assert analysis.evaluation
        has_markers = analysis.logistic is None and len(ranked_markers(analysis)) > 1
        has_tests = len(combinable_tests(analysis.evaluation)) > 1
        self.every.setVisible(has_markers)
        self.some.setVisible(has_markers)
        self.two_tests.setVisible(has_tests)
        self.setVisible(has_markers or has_tests)

    def _combine_tests(self) -> None:
        tests = combinable_tests(self._state.evaluation) if self._state.evaluation else []
        if len(tests) > 1:
            CombinedTestsDialog(self, tests, self._add_derived).open()

    def _add_derived(self, derived: DerivedModel) -> None:
        self._state.change(self._state.settings.with_derived_model(derived))

    def _combine_all(self) -> None:
        assert self._state.analysis
        _combine(self._state, list(ranked_markers(self._state.analysis)))


class CombinationCard(QWidget):
    """The card has the verdict against the best marker, the odds ratios, the formula, and what can be done next."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.summary = paragraph()
        self.findings = FindingsList(state)
        self.odds = GridView(Text("Odds ratios"))
        self.formula = paragraph()
        self.how = paragraph(role="faint")
        self.copy = button(Text("Copy the formula"), self._copy, "link")
        self.change = button(Text("Change the markers…"), partial(_choose, self, state), "link")
        self.apply = button(Text("Apply to new cases…"), self._apply, "link")
        self.save = button(Text("Save the model…"), self._save, "link")
        self.remove = button(Text("Remove"), lambda: state.change(without_combination(state.settings)), "link")
        links = Reflow(row(self.change, self.remove, None), row(None, self.apply, self.save), gap=0)
        formula_heading = row(label(Text("Formula"), "heading"), None, self.copy)
        heading = label(Text("Combined markers"), "heading")
        parts = (heading, self.summary, self.findings, links, self.odds, formula_heading, self.formula, self.how)
        self.setLayout(column(card(*parts, gap=4), None))

    def show_analysis(self, analysis: Analysis, verdicts: Sequence[Verdict]) -> None:
        """Show the analysis's regression, or hide the card if it has none. `verdicts` compare the models in pairs."""
        fitted = analysis.logistic
        if fitted is None:
            self.hide()
            return
        regression = regression_in_force(analysis)
        self.summary.setText(str(summary(analysis, verdicts)))
        self.findings.show_findings(sorted(fitted.findings, key=lambda finding: finding.severity))
        odds = odds_ratios_grid(fitted, regression.positive, analysis.settings.setup.models)
        self.odds.model.short_names = short_model_names([str(name) for name, *_ in odds.rows])
        self.odds.show_grid(without_coefficients(odds), on_one_line=True, whole=odds)
        self.odds.fit_height(_MOST_TERMS_IN_VIEW)
        self.formula.setText(str(Joined(*formula_lines(regression), between="\n")))
        self.how.setText(str(how_to_use(fitted, regression)))
        self.show()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.formula.text())
        self._state.tell(Text("The formula was copied."))

    def _apply(self) -> None:
        self._state.change(self._state.settings.but(shown_model=None))  # new cases are decided by the model on show
        self._state.asked_for.emit("new_cases")

    def _save(self) -> None:
        analysis = self._state.analysis
        if analysis and analysis.logistic and analysis.evaluation:
            regression = regression_in_force(analysis)
            title = Text("Save the model")
            name = str(Text("combined-markers"))
            ask_to_write(
                self, self._state, title, COMBINATIONS, name, lambda path, _: save_regression(regression, path)
            )


def _choose(parent: QWidget, state: State) -> None:
    if state.evaluation:
        MarkersDialog(
            parent, state, lambda markers, beforehand: _combine(state, markers, chosen_beforehand=beforehand)
        ).open()


def _combine(state: State, markers: list[str], *, chosen_beforehand: bool = False) -> None:
    """Ask for a regression on these columns. `chosen_beforehand` says that the results played no part in the choice."""
    analysis = state.analysis
    # An undo may have removed the results while the dialog was open.
    if not (analysis and analysis.evaluation and analysis.evaluation.cases and markers):
        return
    state.change(combining(analysis, markers, chosen_beforehand=chosen_beforehand))
    if analysis.tree:
        state.tell(Text("The combined markers take the place of the tree. Undo brings it back."))
