"""This dialog asks what to do with a second table that is dropped on the window or added from the menu.

It has a card for each of four ways: join its columns to the open table by an id, append its rows, have the model
predict ("decide") its rows, or open it in place of the first.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QWidget

from engine.base.problems import Problem
from engine.base.text import Joined, Plural, Text, shorten
from engine.data.preparing.results import JoinMatches
from engine.data.source import Source
from engine.features.rows.account import unmatched_grid
from engine.workflow.second_file import SecondFile, adding_file, appending, try_join
from gui.dialogs.dialog import Dialog
from gui.runner import Runner
from gui.state import State
from gui.style import GAP
from gui.widgets.basics import ElidedLabel, LayoutPart, button, card, column, paragraph, row
from gui.widgets.drop_down import DropDown
from gui.widgets.grid_view import GridView
from gui.widgets.signs import SignedLine

_WIDTH = 660


class SecondFileDialog(Dialog):
    """The dialog offers only what fits, the likeliest first. When nothing does, the user may name the ids.

    `fit` is the second file, already read, with what the engine found: the pairs of id columns that would join it
    (`joins`), whether it can be appended or decided, and the `best` way. Joining and appending are done here, and the
    other two ways call `decide` and `open_it`.
    """

    def __init__(
        self,
        parent: QWidget,
        state: State,
        fit: SecondFile,
        open_it: Callable[[], None],
        decide: Callable[[Source], None],
    ) -> None:
        super().__init__(parent, Text("A second file"))
        assert state.analysis and state.analysis.prepared
        source = fit.source
        self._state = state
        self._analysis = state.analysis
        self._fit = fit
        self._other = fit.table
        self._runner = Runner(self)
        table = state.analysis.prepared.combined
        actions: dict[str, tuple[Text, Callable[[], None]]] = {
            "join": (Text("Join by an id"), lambda: self._add(self._ids)),
            "append": (Text("Add its rows"), lambda: self._add(None)),
            "decide": (Text("Decide its cases"), partial(decide, fit.source)),
            "open": (Text("Open it instead"), open_it),
        }
        best = "join" if fit.best == "open" else fit.best  # "open" means that nothing fits, so the ids are asked for
        self.join, self.append, self.decide, self.replace = buttons = [
            button(title, partial(self._choose, action), "primary" if way == best else "")
            for way, (title, action) in actions.items()
        ]

        self.id_here, self.id_there = (DropDown(Text("Id in {file}", file=one.name)) for one in (table, fit.table))
        ids = fit.joins[0].ids if fit.joins else (None, None)
        for choice, names, chosen in zip(
            (self.id_here, self.id_there), (table.names, fit.table.names), ids, strict=True
        ):
            choice.setPlaceholderText(str(Text("Choose a column")))
            choice.fill_names(names, chosen)
            choice.picked.connect(self._match)
        self.matched = SignedLine()
        self.unmatched = GridView(Text("Ids with no partner"))
        self.unmatched.table.horizontalHeader().setStretchLastSection(True)
        pickers = (
            column(ElidedLabel(choice.accessibleName(), "faint"), choice, gap=2)
            for choice in (self.id_here, self.id_there)
        )
        joining = paragraph(Text("Puts its columns beside the rows that have the same id."))
        appending = Plural(
            "Puts its {n} row under the {total} that are open. Groups can then show each file apart.",
            "Puts its {n} rows under the {total} that are open. Groups can then show each file apart.",
            len(fit.table),
            total=len(table),
        )
        replacing = (
            Text("Judges it alone, with the same set-up.") if fit.keeps_setup else Text("Starts a new analysis.")
        )
        cards = {
            "join": _way(self.join, joining, row(*((picker, 1) for picker in pickers)), self.matched, self.unmatched),
            "append": _way(self.append, paragraph(appending)),
            "decide": _way(
                self.decide, paragraph(Text("Gives each row the model's answer, in a table that you can save."))
            ),
            "open": _way(self.replace, paragraph(replacing)),
        }
        if fit.best == "open":
            question = Text(
                "{file} seems to share no id with {first}, and too few columns for its rows to be added. "
                "If they do share an id, choose it.",
                file=shorten(source.name),
                first=shorten(table.name),
            )
        else:
            question = Text("What should be done with {file}?", file=shorten(source.name))
        ways = [best, *(way for way in cards if way != best)]
        cancel = row(None, button(Text("Cancel"), self.reject))
        layout = column(paragraph(question, "lead"), *(cards[way] for way in ways), cancel, margin=12)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        layout.addStrut(_WIDTH)
        self.setLayout(layout)
        for one in buttons:
            one.ensurePolished()  # the bold one is wider
        for one in buttons:
            one.setFixedWidth(max(other.sizeHint().width() for other in buttons) + GAP)
        cards["join"].setVisible(bool(fit.joins) or best == "join")
        cards["append"].setVisible(fit.can_append)
        cards["decide"].setVisible(fit.can_decide)
        self._default = dict(zip(actions, buttons, strict=True))[best]
        self._default.setDefault(True)
        state.opened.connect(self.reject)
        self._match()
        self._default.setFocus()

    @property
    def _ids(self) -> tuple[str, str]:
        return self.id_here.value, self.id_there.value

    def _match(self) -> None:
        """Try the join on the chosen ids in the background, to show how many rows would meet."""
        analysis = self._analysis
        other = self._other
        ids = self._ids
        self.join.setEnabled(all(ids))
        self.unmatched.hide()
        self.matched.say(f"{Text('Matching the ids')}…" if all(ids) else "")
        if all(ids):
            self._runner.run(lambda _: try_join(analysis, other, ids), self._show_matches, self._refused)

    def _show_matches(self, matches: JoinMatches) -> None:
        self.matched.say(Joined(matches.summary, matches.reruns_summary if matches.other_runs else None))
        if grid := unmatched_grid([matches]):
            self.unmatched.show_grid(grid)
            self.unmatched.fit_height(5)
            self.unmatched.show()

    def _refused(self, problem: Problem) -> None:
        self.matched.say(problem, "warning")
        self.id_there.setFocus()  # lest it pass to a button that does something else
        self.join.setEnabled(False)

    def _choose(self, action: Callable[[], None]) -> None:
        self.accept()
        action()

    def _add(self, ids: tuple[str, str] | None) -> None:
        """Join the file by a pair of id columns (the open table's, its own), or with None append its rows."""
        analysis = self._state.analysis
        assert analysis
        inputs, settings = adding_file(analysis, self._fit.source, ids) if ids else appending(analysis, self._fit)
        self._state.change(settings, inputs)


def _way(action: QPushButton, *about: LayoutPart) -> QFrame:
    """Return the card of one way: its button at the left, and its explanation at the right."""
    return card(row(column(action, None), (column(None, *about, None, gap=6), 1), gap=12))
