"""The headline above the tree's pages says how the tree does, on new rows and on its own."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from engine.base.text import Text
from engine.features.tree.decision import cutoff_note
from engine.features.tree.validation import origin_sentence, overfitting_hint, scores
from engine.features.tree.wording import answers_sentence, size_figure
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree
from gui.state import State
from gui.style import scaled
from gui.tabs.findings import FindingsList
from gui.tabs.tree.kept_trees import KeptTrees
from gui.widgets.basics import button, card, clear_layout, column, framed, paragraph, row
from gui.widgets.reflow import Reflow


class Headline(QWidget):
    """This shows the scores and findings of a grown tree, or only the size of one that was opened from a file."""

    def __init__(self, state: State, close_opened: Callable[[], None], show_sizes: Callable[[], None]) -> None:
        super().__init__()
        self.state = state
        self._figures = row(gap=24)
        self.figures: list[QLabel] = []
        self.origin = paragraph(role="faint")
        self.close_opened = button(Text("Close this tree"), close_opened, "link")
        self.matrix = button(Text("See the matrix"), self._show_matrix, "link")
        self.hint = paragraph()
        self.smaller = button(Text("Try a smaller tree"), show_sizes, "link")
        self._overfitting = framed(row((self.hint, 1), self.smaller))
        for line in (self.origin, self.hint):
            line.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.findings = FindingsList(state)
        self.kept = KeptTrees(state)
        top = row((self._figures, 1), self.close_opened)
        beneath = Reflow(
            (self.origin, 1), row(None, self.kept.offers, self.matrix, gap=4), needs=partial(scaled, 720), gap=2
        )
        self.setLayout(column(card(top, beneath, self.kept, self._overfitting, self.findings, gap=0)))

    def show_fitted(self, fitted: FittedTree) -> None:
        self._show_figures([*scores(fitted), size_figure(fitted.tree)])
        by_costs = answers_sentence(fitted) if fitted.tree.cutoff is None and not fitted.settings.by_hand else None
        self.origin.setText(str(by_costs or origin_sentence(fitted)))
        self.hint.setText(str(overfitting_hint(fitted) or ""))
        self._overfitting.setVisible(bool(self.hint.text()))
        evaluation = self.state.evaluation
        notes = [cutoff_note(evaluation.model_results[0])] if evaluation and fitted.tree.cutoff is not None else []
        self.findings.show_findings(sorted([*notes, *fitted.data_findings], key=lambda finding: finding.severity))
        self.kept.show_fitted(fitted)
        self.kept.offers.show()
        self.matrix.show()
        self.close_opened.hide()

    def show_opened(self, tree: Tree, file: str) -> None:
        self._show_figures([size_figure(tree)])
        text = Text("This tree was opened from {file}. It plays no part in the other tabs.", file=file)
        self.origin.setText(str(text))
        for part in (self.findings, self.matrix, self._overfitting, self.kept, self.kept.offers):
            part.hide()
        self.close_opened.show()

    def _show_matrix(self) -> None:
        if self.state.settings.shown_model is not None:
            self.state.change(self.state.settings.but(shown_model=None))
        self.state.asked_for.emit("overview")

    def _show_figures(self, figures: list[tuple[Text, Text]]) -> None:
        clear_layout(self._figures)
        self.figures = [paragraph(value, "lead") for _, value in figures]
        for (name, _), value in zip(figures, self.figures, strict=True):
            self._figures.addLayout(column(paragraph(name, "heading"), (value, 1), gap=0), 1)
