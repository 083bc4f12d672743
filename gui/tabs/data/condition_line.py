"""A condition on the rows has a column, a comparison and a value, each picked from a list where it can be.

A line reads like "age > 40", and filters the rows to be judged. Its owner, the list of conditions, examines the column
in the background and passes `know` an `offer`: the column's kind, the comparisons that suit it, and its values if they
are few. An alternative is a further "=" line on the same column, and is shown as just "or" and a value.
"""

from PySide6.QtCore import QDate, QLocale, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QDateEdit, QLineEdit, QSizePolicy, QWidget

from engine.base.language import current_language
from engine.base.text import Text
from engine.data.preparing.column_values import ConditionChoices
from engine.data.preparing.wording import operator_words
from engine.features.sidebar.conditions import shown_value, typed_value, value_hint
from engine.settings import Condition
from engine.settings.preparation import Operator
from gui.widgets.basics import accessible, button, column, framed, label, row
from gui.widgets.drop_down import DropDown
from gui.widgets.inline_error import InlineError
from gui.widgets.signs import show_sign

_PAUSE_MS = 350  # in typing, after which the rows are counted
_ISO = Qt.DateFormat.ISODate


class ConditionLine(QWidget):
    """A line edits one condition. Its value is listed, typed or a date, according to what the column holds."""

    edited = Signal()
    alternative_asked = Signal()
    removed = Signal()

    def __init__(self, names: tuple[str, ...], name: str | None, operator: Operator | None, value: str | None) -> None:
        super().__init__()
        self.name = name
        self._operator = operator
        self._value = value
        self.offer: ConditionChoices | None = None  # what the column holds, once that is known
        self.lead = label(role="faint")
        self.column = DropDown(Text("Column"))
        self.operator = DropDown(Text("Comparison"))
        self.column.setPlaceholderText(str(Text("Choose a column")))
        self.column.fill_names(names, name)
        self.listed = DropDown(Text("Value"))
        self.listed.setPlaceholderText(str(Text("Choose a value")))
        self.typed = accessible(QLineEdit(), Text("Value"))
        self.date = accessible(QDateEdit(), Text("Date"))
        self.date.setCalendarPopup(True)
        self.date.setKeyboardTracking(False)
        self.date.setLocale(QLocale(current_language()))
        self.date.setDisplayFormat("d MMM yyyy")
        self.alternative = button(Text("or…"), self.alternative_asked.emit, "link", Text("Keep another value too"))
        self.remove = show_sign(button("", self.removed.emit, "link"), "remove", Text("Remove this condition"))
        self.inline_error = InlineError()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        keeping_its_room = self.alternative.sizePolicy()
        keeping_its_room.setRetainSizeWhenHidden(True)
        self.alternative.setSizePolicy(keeping_its_room)
        self._or = label(Text("or"), "faint")
        self._or.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.lead.setFixedWidth(self.fontMetrics().horizontalAdvance(str(Text("and"))) + 4)
        column_and_operator = framed(row((self.column, 5), (self.operator, 4), (self._or, 1), gap=4))
        value_fields = framed(row(self.listed, self.typed, self.date, gap=0))
        for part in (column_and_operator, value_fields):  # so that the lines' fields stand one under another
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        line = row(self.lead, (column_and_operator, 9), (value_fields, 5), self.alternative, self.remove, gap=4)
        self.setLayout(column(line, self.inline_error, gap=2))

        self.column.picked.connect(self._pick_column)
        self.operator.picked.connect(self._pick_operator)
        self.listed.picked.connect(self._set_value)
        self.date.dateChanged.connect(lambda date: self._set_value(date.toString(_ISO)))
        self.typed.textEdited.connect(lambda: self._pause.start())
        self.typed.editingFinished.connect(self.commit)
        self._pause.timeout.connect(self._take_typed)
        self._fill()

    @property
    def condition(self) -> Condition | None:
        """Return the condition, or None while a part of it is missing."""
        if self.name is None or self._operator is None or self._value is None:
            return None
        return Condition(self.name, self._operator, self._value)

    @property
    def equality_on(self) -> str | None:
        """Return the column's name if the comparison is "=", since only such lines can be alternatives."""
        return self.name if self._operator == "=" else None

    def commit(self) -> bool:
        """Take what is being typed, and return False if it is refused."""
        self.date.interpretText()
        if self._pause.isActive():
            self._take_typed()
        return self.inline_error.isHidden()

    def know(self, offer: ConditionChoices) -> None:
        """Offer the comparisons and values that suit the column, now that its contents are known."""
        self.offer = offer
        self._operator = self._operator or offer.operators[0]
        if self._value is None and offer.kind == "date":
            self._value = offer.lowest
        self._fill()

    def stand(self, *, first: bool, is_alternative: bool, offers_another: bool) -> None:
        """Show the "and" or the "or" that suits this line's place among the others."""
        self.lead.setText("" if first or is_alternative else str(Text("and")))
        self._or.setVisible(is_alternative)
        for part in (self.column, self.operator):
            part.setVisible(not is_alternative)
        self.alternative.setVisible(offers_another and self._operator == "=")

    def _fill(self) -> None:
        """Fill in the comparisons, and show the one of the three value fields that suits the column.

        A valid date gets the calendar. Few values get a list, if they are text or are compared by "=" or "!=". Anything
        else is typed. Until the column has been examined, an empty list is shown, disabled.
        """
        offer = self.offer
        value = self._value
        operators = dict.fromkeys((*offer.operators, self._operator or "=")) if offer else ()
        self.operator.fill(
            [(choice, operator_words(offer.kind, choice)) for choice in operators if offer], self._operator
        )
        field: QWidget = self.listed
        if offer is None:
            self.listed.fill([], None)
        elif offer.kind == "date" and QDate.fromString(value or "", _ISO).isValid():
            field = self.date
            with QSignalBlocker(self.date):
                self.date.setDate(QDate.fromString(value or "", _ISO))
        elif offer.values and (offer.kind == "text" or self._operator in ("=", "!=")):
            values = dict.fromkeys(offer.values if value is None else (*offer.values, value))
            self.listed.fill([(choice, shown_value(offer, choice)) for choice in values], value)
        else:
            field = self.typed
            self.typed.setText("" if value is None else shown_value(offer, value))
            self.typed.setPlaceholderText(str(value_hint(offer)))
        for candidate in (self.listed, self.typed, self.date):
            candidate.setVisible(candidate is field)
        for part in (self.operator, field):
            part.setEnabled(offer is not None)
        self.inline_error.hide()

    def _pick_column(self, name: str) -> None:
        if name != self.name:
            self.name = name
            self._operator = None
            self._value = None
            self.offer = None
            self._fill()
            self.edited.emit()

    def _pick_operator(self, operator: Operator) -> None:
        self.commit()
        self._operator = operator
        self._fill()
        self.edited.emit()

    def _take_typed(self) -> None:
        """Parse the typed value or show why it is refused. `reading` picks a meaning of an ambiguous 1,500."""
        self._pause.stop()
        offer = self.offer
        typed = self.typed.text()
        if offer:
            self.inline_error.attempt(lambda reading: self._set_value(typed_value(offer, typed, reading)))

    def _set_value(self, value: str | None) -> None:
        self._value = value
        self.edited.emit()
