"""Above the pages: how the tree does, on new rows and on its own."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.present.tree.validation import origin_sentence, repeats_sentence, training_sentence, validated_sentence
from engine.present.tree.wording import tree_summary
from engine.text import Joined, Text
from engine.tree.learning import Learned
from engine.tree.tree import Tree
from gui.panels.findings import FindingsList
from gui.state import State
from gui.widgets.basics import ElidedLabel, button, card, column, paragraph, row


class Headline(QWidget):
    def __init__(self, state: State, close_opened: Callable[[], None]) -> None:
        super().__init__()
        self.result, self.origin = paragraph(role="lead"), ElidedLabel(role="faint")
        self.close_opened = button(Text("Close this tree"), close_opened, "link")
        self.findings = FindingsList(state)
        self.setLayout(column(card(row((self.result, 1), self.close_opened), self.origin, self.findings, gap=2)))

    def show_learned(self, learned: Learned) -> None:
        self.result.setText(str(Joined(validated_sentence(learned), training_sentence(learned))))
        self.origin.show_text(Joined(repeats_sentence(learned), origin_sentence(learned)))
        self.findings.show_findings(sorted(learned.about_data, key=lambda finding: finding.severity))
        self.close_opened.hide()

    def show_opened(self, tree: Tree, file: str) -> None:
        self.result.setText(str(tree_summary(tree)))
        self.origin.show_text(Text("Opened from {file}. It plays no part in the other tabs.", file=file))
        self.findings.hide()
        self.close_opened.show()
