"""A strip gives the verdict on the user's criteria, and each of them. With none stated, it takes no room.

A criterion is a requirement on a metric, such as a sensitivity of at least 90%.

The engine judges each one, and the strip marks it as met, failed or undecided. A judgement's `more_needed` estimates
the further cases that would settle it. If the results are grouped by a column, a sentence on the groups follows, once
any drag of the cut-off has come to rest.
"""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from engine.base.text import Text
from engine.evaluation.conclusions.conclusion import Verdict
from engine.features.criteria.feature import CriteriaFeature
from engine.features.plan.form import can_plan
from gui.dragging import DragDebouncer
from gui.state import State
from gui.widgets.basics import button, clear_layout, column, framed, paragraph, row
from gui.widgets.progress import AsyncPage
from gui.widgets.signs import Sign, SignedLine

_SIGNS: dict[Verdict, Sign] = {Verdict.SUPPORTED: "met", Verdict.CONTRADICTED: "failed"}


class CriteriaStrip(QWidget):
    """The strip stands at the top of the Overview, with a link to change the criteria.

    Where more cases could meet one, another link leads to the plan of that study.
    """

    def __init__(self, state: State) -> None:
        super().__init__()
        self.verdict = paragraph(role="heading")
        self.lines = column(gap=0)
        self._signed: list[SignedLine] = []
        change = button(Text("Change…"), partial(state.asked_for.emit, "criteria"), "link")
        self.plan = button(Text("Plan a study…"), partial(state.asked_for.emit, "plan"), "link")
        self.groups = paragraph()
        self._groups_page = AsyncPage(self.groups)
        self._debouncer = DragDebouncer(self, state)
        words = column(self.verdict, self.lines, self._groups_page, gap=2)
        self.setLayout(column(framed(row((words, 1), column(change, self.plan, None, gap=0), margin=6), "notice")))
        self.hide()

    def show_criteria(self, criteria: CriteriaFeature) -> None:
        """Show the verdict and a line with an icon for each criterion, or hide the strip if there is none."""
        self.setVisible(criteria.applies)
        if not criteria.applies:
            return
        verdict, *sentences = criteria.sentences
        self.verdict.setText(str(verdict))
        if len(self._signed) != len(sentences):
            clear_layout(self.lines)
            self._signed = [SignedLine() for _ in sentences]
            for line in self._signed:
                self.lines.addWidget(line)
        for line, sentence, judgement in zip(self._signed, sentences, criteria.judgements, strict=True):
            line.say(sentence, _SIGNS.get(judgement.verdict, "unknown"))
        self.plan.setVisible(any(each.more_needed and can_plan(each.criterion) for each in criteria.judgements))
        self._debouncer.call(partial(self._judge_groups, criteria.analysis))

    def _judge_groups(self, analysis: Analysis) -> None:
        """Work out each group's verdict in the background, since that passes over the rows."""
        is_grouped = analysis.settings.group_by is not None
        self._groups_page.setVisible(is_grouped)
        if is_grouped:
            self._groups_page.compute(
                lambda checkpoint: CriteriaFeature(analysis, checkpoint).groups_sentence(), self._show_groups
            )
        else:
            self._groups_page.reveal()

    def _show_groups(self, sentence: Text | None) -> None:
        self.groups.setText(str(sentence or ""))
