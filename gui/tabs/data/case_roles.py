"""Here the user says what a row stands for: how many cases, whose they are, the amount at stake, and which model.

"Stacking" is long format: one column names the model of each row, and an id pairs the models' rows for one case.

For example, the rows (id 7, model A, yes) and (id 7, model B, no) are one case with two predictions. The other three
lists name a column of frequency weights (`count`), one that clusters the rows, such as a patient's id (`subject`), and
one of money that costs are a share of (`amount`). This form is on the Data tab's Rows and cases page.
"""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from engine.base.text import Text
from engine.data.guessing.case_roles import RoleCandidates, role_candidates
from engine.settings import Stacking
from gui.actions import change_preparation
from gui.runner import Runner
from gui.state import State
from gui.style import GAP
from gui.widgets.basics import column, label
from gui.widgets.drop_down import DropDown
from gui.widgets.memo import Memo

_NONE = Text("(none)")


class CaseRoles(QWidget):
    """This has a list of columns for each role. The columns that could serve are found in the background."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._candidates_memo = Memo[None]()
        self._picked_on: object = None  # the analysis on show when a stacking column was last picked
        self._candidates = RoleCandidates()
        self._runner = Runner(self)
        self.count = DropDown(Text("Each row counts as"))
        self.subject = DropDown(Text("The subject's id"))
        self.amount = DropDown(Text("The amount at stake"))
        self.models_in = DropDown(Text("Models named in"))
        self.case_id = DropDown(Text("The same case by"))
        self.case_id.setPlaceholderText(str(Text("Choose a column")))
        purposes = {
            self.count: Text("For a table of counts, where a row with 7 is seven cases."),
            self.subject: Text("If a patient or customer has several rows, so that intervals allow for it."),
            self.amount: Text("A cost typed with % is then that share of each row's amount."),
            self.models_in: Text("If several models' rows stand one under another."),
            self.case_id: Text("The id that pairs one model's row with another's."),
        }
        grid = QGridLayout()
        grid.setSpacing(GAP)
        self._lines = {
            field: (label(field.accessibleName()), field, label(purposes[field], "faint", wrap=True))
            for field in purposes
        }
        for line, parts in enumerate(self._lines.values()):
            for position, part in enumerate(parts):
                grid.addWidget(part, line, position)
        grid.setColumnStretch(1, 2)
        grid.setColumnStretch(2, 3)
        self.setLayout(column(label(Text("What a row stands for"), "heading"), grid, gap=4))
        for role in ("count", "subject", "amount"):
            getattr(self, role).picked.connect(partial(self._pick_role, role))
        self.models_in.picked.connect(self._pick_stacking)
        self.case_id.picked.connect(self._pick_stacking)

    def redraw(self) -> None:
        """Fill the lists. Candidates are sought with the three roles cleared, so picking one starts no new search."""
        analysis = self._state.analysis
        assert analysis and analysis.prepared and analysis.table is not None
        table = analysis.table
        setup = analysis.settings.setup.but(truth=analysis.settings.truth, count=None, subject=None, amount=None)
        if self._candidates_memo.changed(table, setup):
            self._runner.run(lambda _: role_candidates(table, setup), self._offer, self._state.refuse)
        self._fill_roles()
        stacking = self._state.settings.preparation.stacking
        before_pairing = analysis.prepared.kept
        # A refused pairing keeps its lists, so that another id can be tried.
        unfinished = stacking is None and self._state.analysis is self._picked_on
        if not unfinished:
            self.models_in.fill_names(
                before_pairing.names, before_pairing.column(stacking.models_in).name if stacking else None, _NONE
            )
            self.case_id.fill_names(before_pairing.names, before_pairing.column(stacking.id).name if stacking else None)
        self._show_case_id()

    def forget(self) -> None:
        """Let go of the table, and of a pairing that was left unfinished."""
        self._runner.drop()
        self._candidates_memo.clear()
        self._candidates = RoleCandidates()
        self._picked_on = None

    def _offer(self, candidates: RoleCandidates) -> None:
        self._candidates = candidates
        self._fill_roles()

    def _fill_roles(self) -> None:
        """List each role's candidate columns, and its chosen column even if that is no candidate."""
        setup = self._state.settings.setup
        offered = self._candidates
        for field, names, chosen, nothing in (
            (self.count, offered.counts, setup.count, Text("(one case)")),
            (self.subject, offered.subjects, setup.subject, _NONE),
            (self.amount, offered.amounts, setup.amount, _NONE),
        ):
            field.fill_names(tuple(dict.fromkeys(filter(None, (*names, chosen)))), chosen, nothing)

    def _pick_role(self, role: str, name: str | None) -> None:
        settings = self._state.settings
        self._state.change(settings.but(setup=settings.setup.but(**{role: name})))

    def _pick_stacking(self) -> None:
        """Apply the stacking once both its columns are chosen, or turn it off if no column names the models."""
        state = self._state
        models_in = self.models_in.value
        case_id = self.case_id.value
        self._picked_on = state.analysis
        self._show_case_id()
        if models_in is None or case_id is not None:
            change_preparation(state, stacking=models_in and Stacking(models_in, case_id))

    def _show_case_id(self) -> None:
        for part in self._lines[self.case_id]:
            part.setVisible(self.models_in.value is not None)
