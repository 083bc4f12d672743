"""In this dialog the user picks the models whose ROC curves a figure draws, in the window and in the reports."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from engine.base.text import Text, shorten
from engine.evaluation.wording import score_title
from engine.features.overview.roc import MOST_PICKED, named_curves, with_curves
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.style import theme
from gui.widgets.basics import accessible, button, column, paragraph, row, tooltip

_IDENTITY = Qt.ItemDataRole.UserRole  # the data role in which a list item stores its model's id


class CurvesDialog(Dialog):
    """The dialog lists each model that has a curve, with a tick for those that the figure now names."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent.window(), Text("Curves to draw"), 480, 400)
        assert state.evaluation
        self._state = state
        models = state.evaluation.model_results
        named = named_curves(models, state.settings.curves)
        self.curves = accessible(QListWidget(), Text("Curves to draw"))
        # In a dark theme Qt draws an empty tick box with no outline.
        self.curves.setStyleSheet(f"::indicator:unchecked {{ border: 1px solid {theme().faint}; }}")
        self.curves.setSpacing(2)
        self._items = []
        for model in with_curves(models):
            name = score_title(model)
            title = Text("{name} (AUC {auc:ratio})", name=shorten(name), auc=model.metric("auc").value)
            item = QListWidgetItem(str(title), self.curves)
            item.setToolTip(tooltip(name))
            item.setData(_IDENTITY, model.identity)
            item.setCheckState(Qt.CheckState.Checked if model in named else Qt.CheckState.Unchecked)
            self._items.append(item)
        self.use = button(Text("Draw these"), lambda: self._keep(self._ticked()), "primary")
        self.use.setDefault(True)
        untick = button(Text("Untick all"), self._untick, "link")
        automatic = button(Text("Let Gabarito choose"), lambda: self._keep(()), "link")
        automatic.setEnabled(bool(state.settings.curves))
        about = Text("Tick from 1 to {n} curves. The saved figure and the report draw the same ones.", n=MOST_PICKED)
        links = row(untick, automatic, None)
        self.setLayout(column(paragraph(about, "faint"), (self.curves, 1), links, self.ending(self.use), margin=12))
        self.curves.itemChanged.connect(self._enable)
        self.curves.setFocus()

    def _ticked(self) -> tuple[str, ...]:
        return tuple(item.data(_IDENTITY) for item in self._items if item.checkState() == Qt.CheckState.Checked)

    def _untick(self) -> None:
        for item in self._items:
            item.setCheckState(Qt.CheckState.Unchecked)

    def _enable(self) -> None:
        self.use.setEnabled(0 < len(self._ticked()) <= MOST_PICKED)

    def _keep(self, identities: tuple[str, ...]) -> None:
        """Store the ids of the models to draw, and close. With no ids, Gabarito chooses the curves."""
        self._state.change(self._state.settings.but(curves=identities))
        self.accept()
