"""A column's menu has every role that it could take, the rare ones too.

The menu opens from a heading of the Data tab's table. A role is what the analysis uses a column for. The main ones are
the true class, a predicted class and a score. The case roles are a row's count, its subject's id and its amount. Only
the score can be shared, by several columns that each score one class. The column's present role is ticked.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from engine.base.text import Text, shorten
from engine.data.table import name_key
from engine.features.rows.columns import ROLE_TITLES
from engine.settings import ModelColumns
from engine.workflow.column_roles import CASE_ROLES, Role, roles_in, with_class_score, with_score_read
from gui.actions import add_and_compare, give_role
from gui.state import State
from gui.widgets.basics import caption

_MOST_CLASSES_LISTED = 60


class RoleMenu(QMenu):
    """The menu acts on the first of `names`, and on all of them where a role can be shared."""

    def __init__(self, parent: QWidget, state: State, names: list[str]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._state = state
        self._names = names
        self._held = roles_in(state.settings.setup).get(name_key(names[0]))
        if len(names) > 1:
            self._add_role("score")
        else:
            self._add_main_roles()
            self.addSeparator()
            for role in CASE_ROLES:
                self._add_role(role)
        self.addSeparator()
        _add(self, Text("Not used"), partial(give_role, state, names, None), is_ticked=self._held is None)

    def _add_role(self, role: Role) -> None:
        is_held = self._held is not None and self._held.role == role
        _add(self, ROLE_TITLES[role], partial(give_role, self._state, self._names, role), is_ticked=is_held)

    def _add_main_roles(self) -> None:
        """Add the three main roles, and the entries that depend on the column.

        A column that could be a score may score one class if there are more than two, or if it already does so for one
        of two. A score gets the ways to read it. An unused column may become a rival model: by its scores if it could
        hold them and there are at most two classes, and else by its predicted labels.
        """
        state = self._state
        held = self._held
        name = self._names[0]
        assert state.suggestions and state.suggestions.profiles
        classes = state.suggestions.classes
        could_score = state.suggestions.profiles.of(name).could_score
        for role in ("truth", "predicted", "score"):
            self._add_role(role)
        if could_score and (2 < len(classes) <= _MOST_CLASSES_LISTED or (held and held.label and len(classes) == 2)):
            of_class = self.addMenu(caption(Text("Score of one class")))
            for label in classes:
                is_held = held is not None and held.label == label
                _add(of_class, shorten(label, 40), partial(self._score_for, label), is_ticked=is_held)
        if held and held.role == "score" and held.model:
            self.addSeparator()
            self._add_readings(held.model)
        elif held is None and state.evaluation:
            rival = ModelColumns(score=name) if could_score and len(classes) <= 2 else ModelColumns(name)
            _add(self, Text("Another model, to compare"), partial(add_and_compare, state, rival), is_ticked=False)

    def _add_readings(self, model: ModelColumns) -> None:
        """Add the ways in which a score can be read."""
        reverse = partial(self._read_score, model, lower_is_positive=not model.lower_is_positive)
        _add(self, Text("Reversed: a lower score means the class"), reverse, is_ticked=model.lower_is_positive)
        if model.predicted and model.score:
            title = Text("Is the confidence in whichever class was predicted")
            convert = partial(self._read_score, model, is_confidence=not model.is_confidence)
            _add(self, title, convert, is_ticked=model.is_confidence)

    def _score_for(self, label: str) -> None:
        self._state.change(with_class_score(self._state.settings, self._names[0], label))

    def _read_score(self, model: ModelColumns, **changes: bool) -> None:
        self._state.change(with_score_read(self._state.settings, model, **changes))


def _add(menu: QMenu, title: object, chosen: Callable[[], object], *, is_ticked: bool) -> None:
    action = menu.addAction(caption(title))
    action.setCheckable(is_ticked)  # so that the others have no empty box
    action.setChecked(is_ticked)
    action.triggered.connect(lambda: chosen())
