"""The findings are listed with the worst first, each with the click that acts on it.

A finding is a warning or a note about the data or the results. Its remedy changes the settings or opens a page.

Several tabs show such a list, and sort the findings before passing them in. A finding may also have a dismissal, which
is a second link that acts in the same way as the remedy.
"""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.base.findings import Finding, Severity
from engine.base.text import Text
from gui.dragging import DragDebouncer
from gui.state import State
from gui.widgets.basics import button, caption, column, framed, row
from gui.widgets.signs import SignedLine

_SHOWN_AT_FIRST = 3


class _Line(QWidget):
    """A line shows one finding, with the link to its remedy."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.finding: Finding | None = None
        self.words = SignedLine()
        self.words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.remedy = button("", self._follow, "link")
        self.dismissal = button("", self._dismiss, "link")
        line = row((self.words, 1), self.remedy, self.dismissal, gap=4)
        line.setContentsMargins(6, 0, 2, 0)
        self._frame = framed(line)
        self._frame.setMinimumHeight(self.remedy.sizeHint().height() - 2)
        self.setLayout(column(self._frame))

    def show_finding(self, finding: Finding) -> None:
        self.finding = finding
        serious = finding.severity != Severity.NOTE
        self.words.say(finding.text, "warning" if serious else "note")
        self.remedy.setText(caption(finding.remedy.label) if finding.remedy else "")
        self.remedy.setVisible(finding.remedy is not None)
        self.dismissal.setText(caption(finding.dismissal.label) if finding.dismissal else "")
        self.dismissal.setVisible(finding.dismissal is not None)
        role = "problem" if serious else "clear"
        if self._frame.property("role") != role:
            self._frame.setProperty("role", role)
            self._frame.style().polish(self._frame)

    def _follow(self) -> None:
        if self.finding and self.finding.remedy:
            self._state.follow(self.finding.remedy)

    def _dismiss(self) -> None:
        if self.finding and self.finding.dismissal:
            self._state.follow(self.finding.dismissal)


class FindingsList(QWidget):
    """Past the first few, notes wait behind a link, if the list `folds`. A warning is never hidden."""

    def __init__(self, state: State, *, folds: bool = True) -> None:
        super().__init__()
        self._state = state
        self._findings: Sequence[Finding] = ()
        self._unfolded = False
        self._folds = folds
        self.lines: list[_Line] = []
        self._list = column(gap=2)
        self.more = button("", self._toggle, "link")
        self.setLayout(column(self._list, row(self.more, None), gap=0))
        self._debouncer = DragDebouncer(self, state)

    def follow(self, find: Callable[[], Sequence[Finding]]) -> None:
        """Show the findings once a dragged cut-off has come to rest, so that the lines do not flicker."""
        self._debouncer.call(lambda: self.show_findings(find()))

    def show_findings(self, findings: Sequence[Finding]) -> None:
        """Show these findings in place of the earlier ones."""
        self._findings = findings
        warning_count = sum(finding.severity != Severity.NOTE for finding in findings)
        at_first = max(_SHOWN_AT_FIRST, warning_count)
        foldable = self._folds and len(findings) > at_first + 1  # the link would take the room of a single line
        shown = findings[:at_first] if foldable and not self._unfolded else findings
        while len(self.lines) < len(shown):
            self.lines.append(_Line(self._state))
            self._list.addWidget(self.lines[-1])
        for place, line in enumerate(self.lines):
            line.setVisible(place < len(shown))
            if place < len(shown):
                line.show_finding(shown[place])
        self.more.setVisible(foldable)
        self.more.setText(str(Text("Show fewer") if self._unfolded else Text("Show all {n} findings", n=len(findings))))
        self.setVisible(bool(findings))

    def _toggle(self) -> None:
        self._unfolded = not self._unfolded
        self.show_findings(self._findings)
