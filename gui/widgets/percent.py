"""A box for a percentage."""

from PySide6.QtCore import QLocale, QSignalBlocker, Signal
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox

from engine.base.text import Text

_PERCENT = 100


class PercentBox(QDoubleSpinBox):
    """Takes 2,5 and 2.5 alike, in any language."""

    entered = Signal()

    def __init__(self, name: Text, lowest: float, highest: float, share: float = 0.1) -> None:
        super().__init__(suffix="%", decimals=2)
        self.setKeyboardTracking(False)
        self.setAccessibleName(str(name))
        self.setRange(lowest * _PERCENT, highest * _PERCENT)
        self.show_share(share)
        self.valueChanged.connect(self.entered)

    @property
    def share(self) -> float:
        return round(self.value() / _PERCENT, 4)

    def show_share(self, share: float) -> None:
        if round(share, 4) != self.share:  # or what is being typed would be wiped out
            with QSignalBlocker(self):
                self.setValue(share * _PERCENT)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        mark = self.locale().decimalPoint()
        return super().validate(text.replace(",", mark).replace(".", mark), position)

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "f", QLocale.FloatingPointPrecisionOption.FloatingPointShortest)
