"""The open analysis is shown here, with the set-up on the left and the tabs of results beside it.

A place is a name for a tab, a page or a dialog, such as "costs", which other widgets send through `State.asked_for`.
The analysis's question is what it needs from the user before it can give results.

A `Doubt` is a question about how to read the table. Questions are asked in the Data tab, so a new one interrupts the
tab in front, which comes back once it is answered. The subject is the label beside the tabs that names the model on
show. While a student's tree exercise is unsolved, only the Tree tab opens, since the others would give the answers.
"""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from engine.base.findings import Doubt
from engine.base.text import Joined, Text
from engine.evaluation.row_outcomes import RowFilter
from engine.features.calibration.feature import CalibrationFeature
from engine.features.derived.feature import RecalibrationFeature
from gui.dialogs.criteria import CriteriaDialog
from gui.dialogs.grades import GradesDialog
from gui.dragging import LayoutFreezer
from gui.panel import NEEDS_COLUMNS, NEEDS_ROWS
from gui.sidebar.costs import CostsPanel
from gui.sidebar.decision import DecisionPanel
from gui.sidebar.real_use import RealUsePanel
from gui.sidebar.setup import SetupPanel
from gui.state import State
from gui.style import GAP, SIDE_MARGIN, SIDE_WIDTH, scaled
from gui.tabs.compare import CompareTab
from gui.tabs.curves import CurvesTab
from gui.tabs.cutoff.tab import CutoffTab
from gui.tabs.data.tab import DataTab
from gui.tabs.groups.tab import GroupsTab
from gui.tabs.overview.tab import OverviewTab
from gui.tabs.tab import Tab, finish_part
from gui.tabs.tree.tab import TreeTab
from gui.widgets.basics import ElidedLabel, caption, column, framed, row
from gui.widgets.reflow import VerticalScrollArea
from gui.widgets.tab_bars import dim_tab, set_compact
from gui.widgets.wheel import keep_wheel_for_scrolling

_SUBJECT_WIDTH = 360
_LEAST_FOR_SUBJECT = 150
_COMPACT_TABS_WIDTH = 1000  # the width under which the tabs' titles close up
_NARROWEST = 800  # the width under which the window scrolls sideways
_SOLVE_FIRST = Text("The other tabs show the solution. They open once you check your answers or skip the exercise.")


class Workspace(QWidget):
    """The workspace makes every panel and tab, and brings forward whichever one is asked for."""

    def __init__(self, state: State) -> None:
        """Make the empty frame, which `assemble` fills."""
        super().__init__()
        self._state = state
        self.setProperty("role", "clear")
        self._side_layout = column()
        side = framed(self._side_layout, "card")
        side.setFixedWidth(scaled(SIDE_WIDTH))
        self.tabs = QTabWidget()
        self.tabs.tabBar().setObjectName("results")
        self.tabs.tabBar().setAccessibleName(str(Text("Results")))
        self.subject = ElidedLabel(role="faint")
        self.subject.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.tabs.setCornerWidget(framed(row(self.subject)))
        self.setMinimumSize(scaled(_NARROWEST), 1)
        self._halves = row(side, margin=GAP)
        self.setLayout(self._halves)
        self._data = DataTab(state)
        self.overview = OverviewTab(state)
        self._cutoff = CutoffTab(state)
        self._compare = CompareTab(state)
        self._curves = CurvesTab(state)
        self._groups = GroupsTab(state)
        self._tree = TreeTab(state)
        self._question = ""
        self._interrupted_tab: QWidget | None = None  # the tab to go back to, once the question is answered

    @property
    def data(self) -> DataTab:
        return self._data.built()

    @property
    def cutoff(self) -> CutoffTab:
        return self._cutoff.built()

    @property
    def compare(self) -> CompareTab:
        return self._compare.built()

    @property
    def curves(self) -> CurvesTab:
        return self._curves.built()

    @property
    def groups(self) -> GroupsTab:
        return self._groups.built()

    @property
    def tree(self) -> TreeTab:
        return self._tree.built()

    def assemble(self) -> Iterator[None]:
        """Make all that a first result needs, and yield now and then, so that the window can answer its user.

        It needs no analysis, and so can be done before the first file is chosen.
        """
        self._add_side()
        yield
        self._halves.addWidget(self.tabs, 1)  # only now, since the Tab key follows the order in which widgets come in
        self._add_tab(self.overview, Text("Overview"), 1)  # first, since Qt shows the first that is added
        yield
        self._add_tab(self._data, Text("Data"), 0)
        self._add_tab(self._cutoff, Text("Cut-off & cost"), 2)
        self._add_tab(self._compare, Text("Compare"), 3)
        self._add_tab(self._curves, Text("Curves"), 4)
        self._add_tab(self._groups, Text("Groups"), 5)
        self._add_tab(self._tree, Text("Tree"), 6)
        keep_wheel_for_scrolling(self)

    def build_other_tabs(self) -> Iterator[None]:
        """Make the widgets of the tabs that have not been asked for yet, and yield after each."""
        for tab in (self._data, self._cutoff, self._compare, self._curves, self._groups, self._tree):
            tab.built()
            yield

    def start_following(self, tab: int | None) -> None:
        """Show the open analysis from now on, at this tab, or with None at the one that suits the analysis."""
        state = self._state
        self._question = self._question_in_words()
        self._interrupted_tab = self.overview if self._question else None
        self.tabs.setCurrentIndex(self.tabs.indexOf(self._first_tab()) if tab is None else tab)
        state.dragging_changed.connect(LayoutFreezer(self).hold)
        self._data.answered.connect(self._go_on_when_answered)
        self._data.role_asked.connect(self._stay_when_answered)
        self.tabs.currentChanged.connect(self._stay_on_the_exercise)
        self.tabs.currentChanged.connect(self._arrange_side)
        state.opened.connect(self._show_new_analysis)
        state.changed.connect(self._follow_the_question)
        for follow in (self._keep_to_the_exercise, self._name_the_subject, self._dim_tabs, self._arrange_side):
            state.changed.connect(follow)
            follow()

    def _add_tab(self, tab: Tab, title: Text, place: int) -> None:
        self.tabs.insertTab(place, tab, caption(title))
        QShortcut(QKeySequence(f"Ctrl+{place + 1}"), self).activated.connect(partial(self.tabs.setCurrentIndex, place))

    def _add_side(self) -> None:
        state = self._state
        self.setup = SetupPanel(state)
        self.decision = DecisionPanel(state)
        self.costs = CostsPanel(state)
        self.real_use = RealUsePanel(state)
        for section in (self.costs, self.decision, self.real_use):
            section.setProperty("role", "section")
        self._decision_panels = framed(column(self.decision, self.real_use, gap=9))
        self._sections = framed(column(self.costs, self._decision_panels, gap=9))
        panels = (self.setup, self._tree.side, self._sections)
        self.side = VerticalScrollArea(framed(column(*panels, None, margin=SIDE_MARGIN - 1, gap=9)))
        self._side_layout.addWidget(self.side)
        finish_part(self.side)

    @property
    def help_topic(self) -> str:
        topics: dict[QWidget, str] = {
            self._data: "rows-and-cases" if self.data.cases.isVisible() else "columns",
            self._cutoff: "cutoff",
            self._compare: "compare",
            self._curves: "curves",
            self._groups: "groups",
            self._tree: "trees",
        }
        return topics.get(self.tabs.currentWidget(), "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Close up the tabs' titles if the window is narrow, and give the subject what room is left, if enough is."""
        bar = self.tabs.tabBar()
        set_compact(bar, narrow=self.width() < scaled(_COMPACT_TABS_WIDTH))
        room = self.tabs.width() - bar.sizeHint().width() - GAP
        width = min(room, scaled(_SUBJECT_WIDTH)) if room >= scaled(_LEAST_FOR_SUBJECT) else 0
        self.subject.setFixedSize(width, bar.sizeHint().height())

    def bring_forward(self, place: object) -> None:
        """Open the dialog, the tab or the page that a place names.

        A Doubt is asked in the Data tab, and a RowFilter shows its rows there. Any place that is not known here shows
        the rows that were left out of the analysis.
        """
        tabs: dict[object, QWidget] = {
            "overview": self.overview,
            "cutoff": self._cutoff,
            "compare": self._compare,
            "groups": self._groups,
            "tree": self._tree,
        }
        pages: dict[object, QWidget] = {
            "labels": self.data.labels,
            "rows": self.data.cases,
            "reading": self.data.reading,
        }
        if place in pages:
            self.tabs.setCurrentWidget(self.data)
            self.data.pages.setCurrentWidget(pages[place])
        elif isinstance(place, Doubt):
            self._show_table()
            self.data.question.ask(place)
        elif place == "criteria":
            CriteriaDialog(self.window(), self._state).open()
        elif place in ("calibration", "recalibration"):
            self.curves.turn_to(CalibrationFeature if place == "calibration" else RecalibrationFeature)
            self.tabs.setCurrentWidget(self.curves)
        elif place == "grades":
            GradesDialog(self._state, self.window()).open()
        elif place == "costs":
            self.costs.start_typing()
            self.side.ensureWidgetVisible(self.costs)
        elif place == "columns" and self.setup.is_positive_arbitrary:
            self.setup.ask_for_positive()
        elif place in ("columns", "data"):
            self._show_table(RowFilter())
        elif place in tabs:
            self.tabs.setCurrentWidget(tabs[place])
        else:
            self._show_table(place if isinstance(place, RowFilter) else RowFilter("left_out"))

    def _arrange_side(self) -> None:
        """In the Tree tab, show the tree's controls in place of the column choices and the decision panels.

        An exercise hides the costs too.
        """
        analysis = self._state.analysis
        for_tree = self.tabs.currentWidget() is self._tree and analysis is not None and analysis.table is not None
        self._tree.side.setVisible(for_tree)
        for part in (self.setup.columns, self._decision_panels):
            part.setVisible(not for_tree)
        self._sections.setVisible(not (for_tree and self._tree.is_exercise))

    def _keep_to_the_exercise(self) -> None:
        if self._state.is_exercise_unsolved:
            self.tabs.setCurrentWidget(self._tree)

    def _stay_on_the_exercise(self) -> None:
        """Turn back from a tab that a click, a key or a link led to while an exercise is unsolved, and say why."""
        if self._state.is_exercise_unsolved and self.tabs.currentWidget() is not self._tree:
            self.tabs.setCurrentWidget(self._tree)
            self._state.tell(_SOLVE_FIRST)

    def _show_table(self, wanted: RowFilter | None = None) -> None:
        self.data.show_table(wanted)
        self.tabs.setCurrentWidget(self.data)

    def _question_in_words(self) -> str:
        analysis = self._state.analysis
        return str(analysis.question) if analysis and analysis.question else ""

    def _follow_the_question(self) -> None:
        """Bring the table forward for a new question, and the tab that it interrupted once there is none."""
        analysis = self._state.analysis
        current = self.tabs.currentWidget()
        # A tree needs no model's columns, and its tab says itself what else it lacks.
        is_left_to_tree = current is self._tree and not (analysis and isinstance(analysis.question, Doubt))
        earlier = self._question
        self._question = self._question_in_words()
        if not self._question:
            if self._interrupted_tab and self.data.rows.isVisible():
                self.tabs.setCurrentWidget(self._interrupted_tab)
            self._interrupted_tab = None
        elif self._question != earlier and current is not self._data and not is_left_to_tree:
            self._interrupted_tab = current
            self._show_table()

    def _go_on_when_answered(self) -> None:
        self._interrupted_tab = self._interrupted_tab or self.overview

    def _stay_when_answered(self) -> None:
        self._interrupted_tab = None

    def _dim_tabs(self) -> None:
        """Dim each tab that has nothing to show for this analysis, with the reason in its tooltip."""
        analysis = self._state.analysis
        assert analysis
        reasons: dict[QWidget, Text | None] = {self._tree: NEEDS_ROWS if analysis.table is None else None}
        for tab in (self._cutoff, self._compare, self._curves, self._groups):
            reasons[tab] = tab.why_not(analysis) if analysis.evaluation else NEEDS_COLUMNS
        reasons[self.overview] = None if analysis.evaluation else NEEDS_COLUMNS
        reasons[self._data] = None
        if self._state.is_exercise_unsolved:
            reasons = {page: None if page is self._tree else _SOLVE_FIRST for page in reasons}
        for page, reason in reasons.items():
            dim_tab(self.tabs.tabBar(), self.tabs.indexOf(page), reason)

    def _name_the_subject(self) -> None:
        """Name the model on show: with how it was tested if it was fitted here, and else only if there are several."""
        shown = self._state.shown
        fitted = self._state.analysis.fitted if self._state.analysis else None
        if self._state.is_exercise_unsolved:
            self.subject.show_text("")
        elif shown and fitted and shown.model.is_fitted:
            self.subject.show_text(Joined(shown.name, fitted.tested_on, between=": "))
        else:
            several = self._state.evaluation and len(self._state.evaluation.model_results) > 1
            self.subject.show_text(Text("Model shown: {name}", name=shown.name) if shown and several else "")

    def _first_tab(self) -> QWidget:
        """Return the tab to open at: Data for a question, Tree for an exercise, Compare for several typed matrices.

        Any other analysis opens at the Overview.
        """
        if self._question:
            return self.data
        if self._state.is_exercise_unsolved:
            return self._tree
        evaluation = self._state.evaluation
        several_typed = evaluation and evaluation.cases is None and len(evaluation.model_results) > 1
        return self.compare if several_typed else self.overview

    def _show_new_analysis(self) -> None:
        """Show a newly opened analysis at its first tab, with the side panel scrolled to its top."""
        self._interrupted_tab = self.overview if self._question else None
        self.tabs.setCurrentWidget(self._first_tab())
        self.side.verticalScrollBar().setValue(0)
        if self._state.evaluation:
            self.setup.truth.setFocus()
