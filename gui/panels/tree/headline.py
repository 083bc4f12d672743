"""Above the pages: how the tree does, on new rows and on its own."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.present.tree.validation import origin_sentence, repeats_sentence, scores
from engine.present.tree.wording import size_figure
from engine.text import Joined, Text
from engine.tree.learning import Learned
from engine.tree.tree import Tree
from gui.panels.findings import FindingsList
from gui.state import State
from gui.widgets.basics import ElidedLabel, button, card, column, empty, paragraph, row


class Headline(QWidget):
    def __init__(self, state: State, close_opened: Callable[[], None]) -> None:
        super().__init__()
        self._figures = row(gap=36)
        self.figures: list[ElidedLabel] = []
        self.origin = paragraph(role="faint")
        self.close_opened = button(Text("Close this tree"), close_opened, "link")
        self.findings = FindingsList(state)
        top = row(self._figures, None, self.close_opened)
        self.setLayout(column(card(top, self.origin, self.findings, gap=3)))

    def show_learned(self, learned: Learned) -> None:
        self._show_figures([*scores(learned), size_figure(learned.tree)])
        self.origin.setText(str(Joined(origin_sentence(learned), repeats_sentence(learned))))
        self.findings.show_findings(sorted(learned.about_data, key=lambda finding: finding.severity))
        self.close_opened.hide()

    def show_opened(self, tree: Tree, file: str) -> None:
        self._show_figures([size_figure(tree)])
        text = Text("This tree was opened from {file}. It plays no part in the other tabs.", file=file)
        self.origin.setText(str(text))
        self.findings.hide()
        self.close_opened.show()

    def _show_figures(self, figures: list[tuple[Text, Text]]) -> None:
        empty(self._figures)
        self.figures = [ElidedLabel(value, "lead") for _, value in figures]
        for (name, _), value in zip(figures, self.figures, strict=True):
            self._figures.addLayout(column(ElidedLabel(name, "heading"), value, gap=0))
