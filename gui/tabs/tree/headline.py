"""Above the pages: how the tree does, on new rows and on its own."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.present.tree.decision import overruled, scores_warning
from engine.present.tree.validation import costs_sentence, origin_sentence, overfitting_hint, repeats_sentence, scores
from engine.present.tree.wording import size_figure
from engine.text import Joined, Text
from engine.tree.fitted import FittedTree
from engine.tree.tree import Tree
from gui.state import State
from gui.tabs.findings import FindingsList
from gui.widgets.basics import ElidedLabel, button, card, column, empty, framed, paragraph, row


class Headline(QWidget):
    def __init__(self, state: State, close_opened: Callable[[], None], show_sizes: Callable[[], None]) -> None:
        super().__init__()
        self.state = state
        self._figures = row(gap=36)
        self.figures: list[ElidedLabel] = []
        self.origin = paragraph(role="faint")
        self.close_opened = button(Text("Close this tree"), close_opened, "link")
        self.matrix = button(Text("See the matrix"), self._show_matrix, "link")
        self.hint, self.smaller = paragraph(), button(Text("Try a smaller tree"), show_sizes, "link")
        self._overfitting = framed(row((self.hint, 1), self.smaller))
        for line in (self.origin, self.hint):
            line.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.findings = FindingsList(state)
        top = row(self._figures, None, self.close_opened)
        self.setLayout(column(card(top, row((self.origin, 1), self.matrix), self._overfitting, self.findings, gap=0)))

    def show_fitted(self, fitted: FittedTree) -> None:
        self._show_figures([*scores(fitted), size_figure(fitted.tree)])
        self.origin.setText(str(Joined(costs_sentence(fitted), origin_sentence(fitted), repeats_sentence(fitted))))
        self.hint.setText(str(overfitting_hint(fitted) or ""))
        self._overfitting.setVisible(bool(self.hint.text()))
        warnings = [scores_warning(model_result)] if (model_result := overruled(self.state.evaluation)) else []
        self.findings.show_findings(sorted([*warnings, *fitted.data_findings], key=lambda finding: finding.severity))
        self.matrix.show()
        self.close_opened.hide()

    def show_opened(self, tree: Tree, file: str) -> None:
        self._show_figures([size_figure(tree)])
        text = Text("This tree was opened from {file}. It plays no part in the other tabs.", file=file)
        self.origin.setText(str(text))
        for part in (self.findings, self.matrix, self._overfitting):
            part.hide()
        self.close_opened.show()

    def _show_matrix(self) -> None:
        if self.state.shown and not self.state.shown.model.is_tree:
            self.state.change(self.state.settings.but(shown_model=None))
        self.state.asked_for.emit("overview")

    def _show_figures(self, figures: list[tuple[Text, Text]]) -> None:
        empty(self._figures)
        self.figures = [ElidedLabel(value, "lead") for _, value in figures]
        for (name, _), value in zip(figures, self.figures, strict=True):
            self._figures.addLayout(column(ElidedLabel(name, "heading"), value, gap=0))
