"""The headline above the tree's pages says how the tree does, on new rows and on its training rows.

A figure is a name and a value in words, such as ("On its training rows (optimistic)", "93%…"). A finding is a remark
about the data: warnings always show, and mere notes are folded behind a link.
"""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from engine.base.findings import Severity
from engine.base.text import Plural, Text
from engine.features.tree.decision import cutoff_note
from engine.features.tree.validation import headline_scores, overfitting_hint
from engine.features.tree.wording import answers_sentence, size_figure
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree
from gui.state import State
from gui.tabs.findings import FindingsList
from gui.widgets.basics import button, card, clear_layout, column, framed, paragraph, row
from gui.widgets.signs import icon


class Headline(QWidget):
    """This shows a grown tree's scores and warnings, with its notes folded, or the size of one from a file."""

    def __init__(self, state: State, close_opened: Callable[[], None], show_sizes: Callable[[], None]) -> None:
        super().__init__()
        self.state = state
        self._figures = row(gap=12)
        self.figures: list[QLabel] = []
        self.remark = paragraph(role="faint")
        self.close_opened = button(Text("Close this tree"), close_opened, "link")
        self.hint = paragraph()
        self.hint.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.smaller = button(Text("Try a smaller tree"), show_sizes, "link")
        self._overfitting = framed(row((self.hint, 1), self.smaller))
        self.findings = FindingsList(state)
        self.notes = FindingsList(state)
        self._folded = framed(column(self.notes))
        self._folded.hide()
        self.notes_toggle = button("", self._toggle_notes, "link")
        self.notes_toggle.setIcon(icon("unfold"))
        top = row((self._figures, 1), self.notes_toggle, self.close_opened)
        self.setLayout(column(card(top, self.remark, self._overfitting, self.findings, self._folded, gap=0)))

    def show_fitted(self, fitted: FittedTree) -> None:
        """Show a grown tree's scores, a hint if it overfits, and its findings.

        Where a cut-off on the score decides the leaves' classes, a line that says so replaces the usual sentence on how
        the leaves answer.
        """
        self._show_figures(headline_scores(fitted))
        self._say(answers_sentence(fitted) if fitted.tree.cutoff is None else None)
        self.hint.setText(str(overfitting_hint(fitted) or ""))
        self._overfitting.setVisible(bool(self.hint.text()))
        evaluation = self.state.evaluation
        cutoff_notes = (
            [cutoff_note(evaluation.model_results[0])] if evaluation and fitted.tree.cutoff is not None else []
        )
        findings = sorted(fitted.data_findings, key=lambda finding: finding.severity)
        notes = [finding for finding in findings if finding.severity == Severity.NOTE]
        self.findings.show_findings(
            [*(finding for finding in findings if finding.severity != Severity.NOTE), *cutoff_notes]
        )
        self.notes.show_findings(notes)
        self.notes_toggle.setText(str(Plural("{n} note", "{n} notes", len(notes))))
        self.notes_toggle.setVisible(bool(notes))
        self.close_opened.hide()

    def show_opened(self, tree: Tree, file: str) -> None:
        """Show the size of a tree that was opened from a file, which has no rows and so no scores."""
        self._show_figures([size_figure(tree)])
        self._say(Text("This tree was opened from {file}. It plays no part in the other tabs.", file=file))
        for part in (self.findings, self.notes, self.notes_toggle, self._overfitting):
            part.hide()
        self.close_opened.show()

    def _say(self, remark: Text | None) -> None:
        self.remark.setText(str(remark or ""))
        self.remark.setVisible(remark is not None)

    def _toggle_notes(self) -> None:
        self._folded.setVisible(self._folded.isHidden())
        self.notes_toggle.setIcon(icon("unfold" if self._folded.isHidden() else "fold"))

    def _show_figures(self, figures: list[tuple[Text, Text]]) -> None:
        """Set the figures side by side, each name over its value, with widths in proportion to their longer text."""
        clear_layout(self._figures)
        self.figures = [paragraph(value, "lead") for _, value in figures]
        for (name, words), value in zip(figures, self.figures, strict=True):
            stretch = max(len(str(name)), len(str(words)))
            self._figures.addLayout(column((paragraph(name, "faint"), 1), value, gap=0), stretch)
