"""The verdict on the user's criteria, and each of them. With none stated, it takes no room."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.evaluation.criteria import judge
from engine.evaluation.model_result import ModelResult
from engine.features.criteria import criteria_verdict, criterion_line
from engine.settings import Criterion
from engine.text import Text
from gui.state import State
from gui.widgets.basics import button, column, empty, framed, paragraph, row
from gui.widgets.signs import SignedLine


class CriteriaStrip(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.verdict, self.lines = paragraph(role="heading"), column(gap=0)
        change = button(Text("Change…"), partial(state.asked_for.emit, "criteria"), "link")
        words = column(self.verdict, self.lines, gap=2)
        self.setLayout(column(framed(row((words, 1), column(change, None), margin=6), "notice")))
        self.hide()

    def show_criteria(self, shown: ModelResult, criteria: Sequence[Criterion]) -> None:
        self.setVisible(bool(criteria))
        if judgements := judge(shown, criteria):
            self.verdict.setText(str(criteria_verdict(shown, judgements)))
            if self.lines.count() != len(judgements):
                empty(self.lines)
                for _ in judgements:
                    self.lines.addWidget(SignedLine())
            lines = (line for line in self.findChildren(SignedLine) if self.lines.indexOf(line) >= 0)
            for line, judged in zip(lines, judgements, strict=True):
                line.say(criterion_line(shown, judged), "met" if judged.met else "failed")
