"""The verdict on the user's criteria, and each of them. With none stated, it takes no room."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.evaluation.criteria import judge
from engine.evaluation.model_result import ModelResult
from engine.present.overview.criteria import criteria_verdict, criterion_line
from engine.settings import Criterion
from engine.text import Joined, Text
from gui.state import State
from gui.widgets.basics import button, column, framed, paragraph, row


class CriteriaStrip(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.verdict, self.lines = paragraph(role="heading"), paragraph()
        change = button(Text("Change…"), partial(state.asked_for.emit, "criteria"), "link")
        words = column(self.verdict, self.lines, gap=2)
        self.setLayout(column(framed(row((words, 1), column(change, None), margin=6), "notice")))
        self.hide()

    def show_criteria(self, shown: ModelResult, criteria: Sequence[Criterion]) -> None:
        self.setVisible(bool(criteria))
        if judgements := judge(shown, criteria):
            self.verdict.setText(str(criteria_verdict(shown, judgements)))
            lines = (Joined("✓" if judged.met else "✗", criterion_line(shown, judged)) for judged in judgements)
            self.lines.setText(str(Joined(*lines, between="\n")))
