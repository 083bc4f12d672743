"""The card at the top says what is judged, and gives the key figures, one sentence and any warnings.

This is on the Overview tab. The subject names what is judged. Departures say where the figures are not those of the
file's columns as they stand, as when a score is reversed. A finding is a warning or a milder note about the results.
Notes and the rest of the summary (`in_full`) are folded behind a link that counts them.
"""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from engine.analysis import Analysis
from engine.base.findings import Finding
from engine.base.text import Plural
from engine.evaluation.calibration.verdict import calibration_sentence
from engine.evaluation.result import Evaluation
from engine.features.criteria.feature import CriteriaFeature
from engine.features.overview.findings import findings_on_overview
from engine.features.overview.headline import departures, stays_in_view, subject
from engine.features.overview.summary import one_sentence, summary
from gui.dragging import DragDebouncer
from gui.state import State
from gui.tabs.findings import FindingsList
from gui.tabs.overview.criteria import CriteriaStrip
from gui.tabs.overview.figures import FigureRow
from gui.widgets.basics import button, card, column, paragraph, row
from gui.widgets.reflow import Reflow
from gui.widgets.signs import SignedLine, icon


class Headline(QWidget):
    """Notes and the rest of the summary wait behind a link. Warnings never do."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.subject = paragraph(role="heading")
        self.subject.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.departures = SignedLine()
        self.departures.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.notes = button("", self._toggle, "link")
        self.notes.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts its sign after the words
        self.criteria = CriteriaStrip(state)
        self.figures = FigureRow()
        self.sentence = paragraph(role="lead")
        self.findings = FindingsList(state, folds=False)
        self.in_full = SignedLine(sign="note")
        in_full = row(self.in_full)
        in_full.setContentsMargins(6, 0, 0, 0)
        self._about = Reflow(self.subject, self.departures, needs=self._width_on_one_line, gap=4)
        parts = (row((self._about, 1), self.notes), self.criteria, self.figures, self.sentence, self.findings, in_full)
        self.setLayout(column(card(*parts, gap=5)))
        self._all_findings: Sequence[Finding] = ()
        self._is_unfolded = False
        self._has_room = True
        self._debouncer = DragDebouncer(self, state)
        state.opened.connect(self._fold)

    def show_analysis(self, analysis: Analysis, *, of_risks: bool) -> None:
        """Show all but the figures. With `of_risks`, the predicted probabilities are judged, with no cut-off."""
        assert analysis.evaluation
        shown = analysis.evaluation.shown
        departed = departures(shown)
        self.subject.setText(str(subject(shown, of_risks=of_risks)))
        self.departures.say(departed or "", "note")
        self.departures.setVisible(departed is not None)
        self.sentence.setText(str(calibration_sentence(shown) if of_risks else one_sentence(shown)))
        self.criteria.show_criteria(CriteriaFeature(analysis))
        self._debouncer.call(partial(self._update_findings, analysis.evaluation, of_risks=of_risks))

    def set_room(self, *, has_room: bool) -> None:
        """Fold the notes that offer a change too, as a short window needs, or show them again."""
        if has_room != self._has_room:
            self._has_room = has_room
            self._show_findings()

    def _share_the_line(self) -> None:
        """Divide the first line between the subject and the departures, by their lengths."""
        for place, words in enumerate((self.subject, self.departures)):
            self._about.box.setStretch(place, _unwrapped_width(words))

    def _width_on_one_line(self) -> int:
        """Return the width at which neither the subject nor the departures would wrap."""
        return sum(map(_unwrapped_width, (self.subject, self.departures)))

    def _update_findings(self, evaluation: Evaluation, *, of_risks: bool) -> None:
        """Collect the findings, and the part of the full summary that the one sentence does not already say."""
        self._share_the_line()  # which asks for a new layout, and so waits during a drag too
        self._all_findings = findings_on_overview(evaluation, of_risks=of_risks)
        in_full = "" if of_risks else str(summary(evaluation.shown))
        self.in_full.setText(in_full.removeprefix(self.sentence.text()).lstrip())
        self._show_findings()

    def _show_findings(self) -> None:
        """Show the findings that are never folded, and the others too if unfolded. The summary counts as one note."""
        in_view = [finding for finding in self._all_findings if stays_in_view(finding, has_room=self._has_room)]
        folded = [finding for finding in self._all_findings if finding not in in_view]
        count = len(folded) + bool(self.in_full.text())
        self.findings.show_findings([*in_view, *folded] if self._is_unfolded else in_view)
        self.in_full.setVisible(self._is_unfolded and bool(self.in_full.text()))
        self.notes.setText(str(Plural("{n} note", "{n} notes", count)))
        self.notes.setIcon(icon("fold" if self._is_unfolded else "unfold"))
        self.notes.setVisible(count > 0)

    def _toggle(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self._show_findings()

    def _fold(self) -> None:
        self._is_unfolded = False
        self._show_findings()


def _unwrapped_width(words: QLabel) -> int:
    metrics = words.fontMetrics()
    return metrics.horizontalAdvance(words.text()) + words.contentsMargins().left() + metrics.height()
