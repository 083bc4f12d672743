"""One column's heading is drawn here: its role, name and kind, a small chart of its values, and its gaps.

Its gaps are its missing values. The chart is a histogram, or one bar divided by the shares of its labels.

The Data tab's table header calls this for each column. A role is what the analysis uses a column for, such as the true
class or a score, and a chip is a small rounded button. From the top, a heading has its chips, its name, its kind with
its gaps at the right, the chart, and a line on its values. Bare numbers are pixels of spacing, or the strength of a
tint: `blend(a, b, share)` is the colour that share of the way from a to b.
"""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from engine.features.charts.theme import blend
from engine.workflow.column_roles import Role
from gui.style import scaled, theme
from gui.widgets.table_view import CENTRE, LEFT, RIGHT

PADDING = 7  # on either side of a heading and of a cell
_SMALL = 0.9  # the summary's font size, as a multiple of the table's
_LONGEST_NAME = 190  # pixels, as is the next
_LONGEST_VALUES = 110


@dataclass(frozen=True)
class Chip:
    """A chip is a role that a click gives. One that `opens_menu` shows the column's present role, if it has any."""

    title: str
    role: Role | None = None
    opens_menu: bool = False


@dataclass(frozen=True)
class Heading:
    """This is what stands above one column."""

    name: str
    chips: tuple[Chip, ...] = ()
    kind: str = ""
    values: str = ""
    gaps: str = ""
    histogram: tuple[float, ...] = ()  # each bar's height, from 0 to 1
    shares: tuple[float, ...] = ()  # each label's share of the rows
    is_own: bool = False  # the application added the column, as it does the line number
    has_summary: bool = True
    is_selected: bool = False

    @property
    def role(self) -> Role | None:
        return next((chip.role for chip in self.chips if chip.opens_menu), None)


def role_colour(role: Role | None) -> str:
    colours = theme()
    by_role = {"truth": colours.series[2], "predicted": colours.series[0], "score": colours.series[3]}
    return by_role.get(role or "", colours.faint)


class HeadingPainter:
    """This measures and draws headings in one font."""

    def __init__(self, font: QFont) -> None:
        self._bold = QFont(font)
        self._bold.setWeight(QFont.Weight.DemiBold)
        self._italic = QFont(font)
        self._italic.setItalic(True)
        self._small = QFont(font)
        self._small.setPointSizeF(font.pointSizeF() * _SMALL)
        self._metrics = QFontMetrics(self._small)
        self._line_height = self._metrics.height()
        self._chip_height = self._line_height + 6
        self._arrow_width = self._line_height
        self._name_height = QFontMetrics(self._bold).height() + 4
        self._chart_height = self._line_height + 3

    def height(self, *, has_summary: bool) -> int:
        summary = self._chip_height + 2 * self._line_height + self._chart_height + 10
        return self._name_height + 6 + (summary if has_summary else 0)

    def width(self, heading: Heading) -> int:
        """Return the width of the widest line, with padding. Long names and lists of labels count up to a limit."""
        name = min(QFontMetrics(self._bold).horizontalAdvance(heading.name), scaled(_LONGEST_NAME))
        chips = sum(self._chip_width(chip) + 3 for chip in heading.chips)
        kind = self._metrics.horizontalAdvance(f"{heading.kind}   {heading.gaps}".strip())
        values = self._metrics.horizontalAdvance(heading.values)
        if not heading.histogram:
            values = min(values, scaled(_LONGEST_VALUES)) if heading.shares else 0
        return max(name, chips, kind, values) + 2 * PADDING + 2

    def placed_chips(self, heading: Heading, rect: QRect) -> list[tuple[Chip, QRect]]:
        """Lay the chips out from the left. One that overflows is narrowed, or dropped if narrower than a menu arrow."""
        placed = []
        left = rect.left() + PADDING - 1
        for chip in heading.chips:
            width = min(self._chip_width(chip), rect.right() - 3 - left)
            if width >= self._arrow_width:
                placed.append((chip, QRect(left, rect.top() + 7, width, self._chip_height)))
            left += width + 3
        return placed

    def paint(self, painter: QPainter, rect: QRect, heading: Heading, pointer: QPoint, *, has_focus: bool) -> None:
        colours = theme()
        painter.save()
        painter.setClipRect(rect)
        self._paint_background(painter, rect, heading)
        if has_focus:
            painter.setPen(QPen(QColor(colours.right), 2))
            painter.drawRect(rect.adjusted(1, 1, -1, -1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for chip, place in self.placed_chips(heading, rect):
            self._paint_chip(painter, place, chip, is_pointed_at=place.contains(pointer))
        line = QRect(rect.left() + PADDING, rect.top() + 3, rect.width() - 2 * PADDING, self._name_height)
        if heading.is_own:
            line.moveBottom(rect.bottom() - 2)
            _write(painter, line, heading.name, self._italic, colours.faint)
        else:
            line.translate(0, self._chip_height + 6 if heading.has_summary else 0)
            _write(painter, line, heading.name, self._bold, colours.ink)
            self._paint_summary(painter, QRect(line.left(), line.bottom(), line.width(), self._line_height), heading)
        painter.restore()

    def _chip_width(self, chip: Chip) -> int:
        words = self._metrics.horizontalAdvance(chip.title) + (8 if chip.opens_menu else 14) if chip.title else 0
        return words + (self._arrow_width + 2 if chip.opens_menu else 0)

    def _paint_background(self, painter: QPainter, rect: QRect, heading: Heading) -> None:
        colours = theme()
        tint = role_colour(heading.role)
        ground = blend(colours.paper, tint, 0.08 if heading.role else 0.04)
        painter.fillRect(rect, QColor(blend(colours.paper, colours.right, 0.2) if heading.is_selected else ground))
        if heading.role:
            painter.fillRect(QRect(rect.left(), rect.top(), rect.width() - 1, 3), QColor(tint))
        painter.setPen(QColor(colours.rule))
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())

    def _paint_chip(self, painter: QPainter, place: QRect, chip: Chip, *, is_pointed_at: bool) -> None:
        """Draw a role that is held as a filled chip, one on offer as an outline, and a bare menu with neither."""
        colours = theme()
        tint = role_colour(chip.role)
        is_held = chip.role is not None and chip.opens_menu
        if chip.role or is_pointed_at:
            strength = (0.3 if is_held else 0) + (0.15 if is_pointed_at else 0)
            painter.setBrush(QColor(blend(colours.paper, tint, strength)))
            is_offer = chip.role is not None and not is_held
            painter.setPen(QPen(QColor(tint), 1) if is_offer else QPen(Qt.PenStyle.NoPen))
            painter.drawRoundedRect(QRectF(place).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        ink = colours.ink if is_held or is_pointed_at else colours.faint
        if not chip.opens_menu:
            _write(painter, place, chip.title, self._small, ink, CENTRE)
            return
        _write(painter, place.adjusted(7 if chip.role else 1, 0, -self._arrow_width, 0), chip.title, self._small, ink)
        inset = 4 if chip.title and not chip.role else 0
        centre = QPointF(place.right() - self._arrow_width / 2 - inset, place.center().y() + 1)
        arm = self._arrow_width / 5
        painter.setPen(QPen(QColor(ink), 1.3, c=Qt.PenCapStyle.RoundCap))
        corners = (QPointF(-arm, -arm / 2), QPointF(0, arm / 2), QPointF(arm, -arm / 2))
        painter.drawPolyline([centre + corner for corner in corners])

    def _paint_summary(self, painter: QPainter, line: QRect, heading: Heading) -> None:
        """Draw the kind and the gaps on `line`, then the chart, and then the words on the values."""
        colours = theme()
        gaps_width = self._metrics.horizontalAdvance(heading.gaps) + 4 if heading.gaps else 0
        _write(painter, line.adjusted(0, 0, -gaps_width, 0), heading.kind, self._small, colours.faint)
        _write(painter, line, heading.gaps, self._small, colours.wrong, RIGHT)
        chart = QRectF(line.left(), line.bottom() + 3, line.width(), self._chart_height)
        tint = role_colour(heading.role)
        for place, height in enumerate(heading.histogram):
            width = chart.width() / len(heading.histogram)
            bar = QRectF(chart.left() + place * width, chart.bottom(), width - 1, -height * chart.height())
            painter.fillRect(bar.normalized(), QColor(blend(colours.paper, tint, 0.7 if heading.role else 0.45)))
        left = chart.left()
        for place, share in enumerate(heading.shares):
            part = QRectF(left, chart.center().y() - 2, max(1, share * chart.width() - 1.5), chart.height() / 2)
            strength = (0.85 if heading.role else 0.55) * 0.62 ** (place % 3)  # three shades in turn
            painter.fillRect(part, QColor(blend(colours.paper, tint, strength)))
            left += share * chart.width()
        line.moveTop(round(chart.bottom()) + 2)
        _write(painter, line, heading.values, self._small, colours.faint)


def _write(
    painter: QPainter, place: QRect, text: str, font: QFont, colour: str, alignment: Qt.AlignmentFlag = LEFT
) -> None:
    """Write one line, cut short if it has no room."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, place.width() + 1)
    painter.drawText(place, alignment | Qt.TextFlag.TextSingleLine, shown)
