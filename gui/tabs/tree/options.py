"""This panel has a decision tree's advanced options: its attributes, its limits, and the details of its validation.

Each spin box is named after the field of `TreeSettings` that it edits. `holdout` is a share there and a percentage
here. `settings.but(...)` returns a copy with some fields changed.
"""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from engine.base.text import Text
from engine.data.table import Table
from engine.features.tree.validation import REPEATS_HINT
from engine.settings import Setup, TreeSettings
from engine.settings.learning import MOST_REPEATS
from gui.style import scaled
from gui.tabs.tree.attribute_list import AttributeList
from gui.widgets.basics import column, framed, label, tooltip

_LARGEST = 10**9
_TITLE_WIDTH = 165
_NO_LIMIT = -1  # a depth of 0 is a single leaf


class TreeOptions(QWidget):
    """This emits each edit as a function from the tree's settings to the new ones."""

    changed = Signal(object)  # a function from the tree's settings to the new ones

    def __init__(self) -> None:
        super().__init__()
        self.attributes = AttributeList()
        self.attributes.changed.connect(self.changed)
        self.numbers: dict[str, QSpinBox] = {}
        limits = QFormLayout()
        self._validation = QFormLayout()
        depth_tip = Text("The most questions that the tree may ask about one row.")
        self._add(limits, "max_depth", Text("Depth at most"), _NO_LIMIT, depth_tip)
        leaf_tip = Text("A node is not split in a way that leaves a branch with fewer rows than this.")
        self._add(limits, "min_leaf", Text("Rows in a leaf, at least"), 1, leaf_tip)
        self._add(self._validation, "folds", Text("Folds"), 2, Text("How many parts the rows are dealt into."))
        self._add(self._validation, "repeats", Text("Repeats"), 1, REPEATS_HINT, MOST_REPEATS)
        share_tip = Text("The share of the rows that is set aside for the test.")
        self._add(self._validation, "holdout", Text("Rows tested"), 1, share_tip, 99)
        self._add(self._validation, "seed", Text("Seed"), 0, Text("The same seed deals the rows the same way."))
        self.numbers["max_depth"].setSpecialValueText(str(Text("no limit")))
        self.numbers["holdout"].setSuffix("%")
        self.stratified = QCheckBox(str(Text("Stratified")))
        self.stratified.setToolTip(tooltip(Text("Gives each part the same mix of classes as the whole file.")))
        self.stratified.clicked.connect(self._stratify)
        self._validation.addRow(self.stratified)
        self._validation.setVerticalSpacing(3)
        limits.setVerticalSpacing(3)
        self._validation_box = framed(column(label(Text("Validation"), "heading"), self._validation, gap=3))
        self.setLayout(column(self.attributes, label(Text("Limits"), "heading"), limits, self._validation_box, gap=4))

    def show_settings(self, table: Table, settings: TreeSettings, setup: Setup) -> None:
        """Show the settings without emitting an edit, with only the lines that the validation method uses.

        Cross-validation ("cv") uses the folds and the repeats, and "holdout" the share of rows tested.
        """
        self.attributes.show_columns(table, settings, setup)
        depth = _NO_LIMIT if settings.depth_limit is None else settings.depth_limit
        converted = {"max_depth": depth, "holdout": round(100 * settings.holdout)}
        for field, box in self.numbers.items():
            with QSignalBlocker(box):
                if field == "min_leaf":
                    box.setSpecialValueText(str(Text("automatic")) if settings.learner == "pruned" else "")
                box.setValue(min(converted.get(field, getattr(settings, field)), _LARGEST))
        self.stratified.setChecked(settings.stratified)
        self._validation_box.setVisible(settings.validation in ("cv", "holdout"))
        for field, method in (("folds", "cv"), ("repeats", "cv"), ("holdout", "holdout")):
            self._validation.setRowVisible(self.numbers[field], settings.validation == method)

    def _add(self, form: QFormLayout, field: str, name: Text, least: int, tip: Text, most: int = _LARGEST) -> None:
        """Add a line with the spin box that edits one field of the tree's settings."""
        box = self.numbers[field] = QSpinBox(minimum=least, maximum=most)
        box.setKeyboardTracking(False)
        box.setObjectName(field)
        box.setAccessibleName(str(name))
        box.setToolTip(tooltip(tip))
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.setFixedWidth(scaled(100))
        box.valueChanged.connect(self._typed)
        title = label(name)
        title.setMinimumWidth(scaled(_TITLE_WIDTH))
        form.addRow(title, box)

    def _typed(self, number: int) -> None:
        """Emit the edit for the spin box that changed."""
        field = self.sender().objectName()
        values: dict[str, object] = {field: number / 100 if field == "holdout" else number}
        if field == "max_depth":  # a typed depth replaces one that was accepted on the Size page
            values = {field: None if number == _NO_LIMIT else number, "chosen_depth": None}
        self.changed.emit(lambda settings: settings.but(**values))

    def _stratify(self, ticked: bool) -> None:
        self.changed.emit(lambda settings: settings.but(stratified=ticked))
