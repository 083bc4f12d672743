"""The Field menu chooses whose words and main metrics the window uses.

A field is a line of work, such as laboratory medicine or credit, with its own names for the same metrics.
"""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from engine.base.text import Text
from engine.base.vocabulary import Field
from gui import preferences
from gui.state import State

_FIELDS: dict[Field, Text] = {
    "general": Text("General"),
    "laboratory": Text("Laboratory"),
    "credit": Text("Credit"),
    "campaign": Text("Campaign (churn, sales)"),
}


class FieldMenu(QMenu):
    """The menu follows the open analysis, and remembers a choice for the next one."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(str(Text("Fiel&d")), parent)
        self._state = state
        group = QActionGroup(self)
        self.fields = {field: group.addAction(self.addAction(str(name))) for field, name in _FIELDS.items()}
        for field, action in self.fields.items():
            action.triggered.connect(partial(self._choose, field))
        self.addSeparator()
        self.no_gold_standard = self.addAction(str(Text("The comparator is no gold standard")))
        self.no_gold_standard.triggered.connect(self._doubt_the_comparator)
        for action in (*self.fields.values(), self.no_gold_standard):
            action.setCheckable(True)
        state.changed.connect(self._tick)
        self._tick()

    def _tick(self) -> None:
        """Tick the items that match the settings. Only a laboratory analysis can say that it has no gold standard."""
        settings = preferences.with_field(self._state.settings) if self._state.analysis else None
        field = settings.field if settings else None
        self.fields[field or preferences.last_field()].setChecked(True)
        self.no_gold_standard.setChecked(settings is not None and settings.vocabulary == "agreement")
        self.no_gold_standard.setEnabled(field == "laboratory")

    def _choose(self, field: Field, *_: object) -> None:
        preferences.set_text("field", field)
        self._state.change(self._state.settings.but(field=field))

    def _doubt_the_comparator(self, ticked: bool) -> None:
        """Record whether the "true" column is only another test, so that results speak of agreement, not accuracy."""
        self._state.change(self._state.settings.but(gold_standard=not ticked))
