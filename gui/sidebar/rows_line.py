"""The sidebar's count of the rows behind the results, such as "480 rows used, 20 left out".

A row is awaiting if its true class is not known yet. The number of cases differs from that of rows when a row stands
for several, and subjects are the people or things that may have several rows each. Below the counts, a list recalls the
choices that shape the rows, such as a filter.
"""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.analysis import Analysis
from engine.base.text import Joined, Plural, Text
from engine.features.rows.account import in_force
from gui.widgets.basics import button, column, label, paragraph, row


class RowsLine(QWidget):
    """Its links lead to the Data tab: to Rows and cases, and to the rows that were left out."""

    def __init__(self, ask_for: Callable[[str], None]) -> None:
        super().__init__()
        tip = Text("Rows and cases: keep only some rows, say what a row stands for, or add a file")
        self.used = button("", lambda: ask_for("rows"), "link", tip)
        self.used.setStyleSheet("padding-left: 0")  # in line with the file's name
        self.left_out = button("", lambda: ask_for("left_out"), "link", Text("List the rows that were left out"))
        self.cases = label(role="faint")
        self.in_force = paragraph()
        self.setLayout(column(row(self.used, self.left_out, None, gap=0), self.cases, self.in_force, gap=1))

    def redraw(self, analysis: Analysis) -> None:
        """Show the counts. The second link counts the unusable rows or, if there are none, the awaiting ones.

        The grey line adds what the links do not say: awaiting rows, cases if they differ from the rows, and subjects.
        """
        evaluation = analysis.evaluation
        account = analysis.account
        left_out = len(evaluation.cases.left_out) if evaluation and evaluation.cases else 0
        rows = account.used if account else len(analysis.table or ())
        if analysis.fitted and analysis.fitted.method in ("test", "holdout"):
            used = Plural("{n} row tested", "{n} rows tested", rows)
        elif left_out:
            used = Plural("{n} row used,", "{n} rows used,", rows)
        else:
            used = Plural("{n} row used", "{n} rows used", rows) if account else Plural("{n} row", "{n} rows", rows)
        self.used.setText(str(used))
        self.used.setVisible(analysis.table is not None)
        awaiting = account.awaiting if account else 0
        awaiting_text = Plural("{n} awaiting", "{n} awaiting", awaiting)
        unusable = left_out - awaiting
        self.left_out.setText(str(Plural("{n} left out", "{n} left out", unusable) if unusable else awaiting_text))
        self.left_out.setVisible(left_out > 0)

        totals = [awaiting_text] if awaiting and unusable else []
        if evaluation and (account is None or account.cases != account.used):
            totals.append(Plural("{n} case", "{n} cases", evaluation.shown.matrix.cases))
        if account and account.subjects is not None:
            totals.append(Plural("{n} subject", "{n} subjects", account.subjects))
        self.cases.setText(str(Joined(*totals, between=", ")))
        self.cases.setVisible(bool(totals))
        lines = in_force(analysis) if analysis.table is not None else []
        self.in_force.setText("\n".join(f"• {line}" for line in lines))
        self.in_force.setVisible(bool(lines))
