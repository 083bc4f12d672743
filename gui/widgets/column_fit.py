"""A table's columns are measured here, so that titles and words can wrap before the table has to scroll sideways.

`GridView` takes a `ColumnNeeds` for each column, and narrows all of them from `roomy` to `whole_cells` to `least` until
they fit.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtGui import QFontMetrics

from engine.features.text_layout import wrap_words

CELL_PADDING = 12
TITLE_PADDING = 14
ANY_DIGIT = str.maketrans("123456789", "0" * 9)  # all are as wide
_LONGEST_TITLE_LINE = 9
_MOST_LINES = 3
_SPACES = re.compile(r"(?<![<>≤≥]) ")  # a sign stays with its number


def _lines(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    return wrap_words(_SPACES.split(text), width, metrics.horizontalAdvance)


def _least_width(text: str, metrics: QFontMetrics) -> int:
    """Return the least width at which the text takes no more lines than a row or a title may."""
    width = max(map(metrics.horizontalAdvance, _SPACES.split(text)))
    while len(_lines(text, metrics, width)) > _MOST_LINES:
        width += metrics.averageCharWidth()
    return width


@dataclass(frozen=True)
class ColumnNeeds:
    """These are the three widths that a column can take, from the roomiest to the least, in pixels."""

    title: str
    longest_words: str  # the widest of the cells that hold words
    number_lines: int  # two, where an interval stands under its value
    roomy: int  # with each cell's words on one line, and the title on at most two
    whole_cells: int  # with the title in more lines
    least: int  # with the cells' words in more lines too

    @classmethod
    def of(cls, title: str, words: Sequence[str], numbers: Sequence[str], metrics: QFontMetrics) -> "ColumnNeeds":
        """Measure a column from its title and a sample of its cells. Words may wrap, and numbers never do.

        Every digit is measured as 0, so numbers of the same pattern are measured once. Each width is at least the next
        tighter one.
        """
        widest_words = max(words, key=metrics.horizontalAdvance, default="")
        number_patterns = {line for number in numbers for line in number.translate(ANY_DIGIT).split("\n")}
        numbers_width = max(map(metrics.horizontalAdvance, number_patterns), default=0) + CELL_PADDING
        least = max(numbers_width, _least_width(title, metrics) + TITLE_PADDING)
        whole_cells_width = max(least, metrics.horizontalAdvance(widest_words) + CELL_PADDING + 4)
        roomy = max(
            whole_cells_width + 4, metrics.size(0, split_in_two(title, _LONGEST_TITLE_LINE)).width() + TITLE_PADDING + 2
        )
        wrapped_words_width = max((_least_width(text, metrics) for text in set(words)), default=0) + CELL_PADDING + 4
        number_lines = 2 if any("\n" in number for number in numbers) else 1
        return cls(title, widest_words, number_lines, roomy, whole_cells_width, max(least, wrapped_words_width))

    def title_lines(self, metrics: QFontMetrics, width: int) -> str:
        """Return the title, broken into lines for this width."""
        if width >= self.roomy:
            return split_in_two(self.title, _LONGEST_TITLE_LINE)
        return "\n".join(_lines(self.title, metrics, width - TITLE_PADDING))

    def cell_lines(self, metrics: QFontMetrics, width: int) -> int:
        """Return the number of lines that the tallest cell takes at this width."""
        return max(self.number_lines, len(_lines(self.longest_words, metrics, width - CELL_PADDING - 4)))


def split_in_two(title: str, longest: int) -> str:
    """Break a long title at the space nearest its middle, so that a wide table needs no scrolling."""
    spaces = [at for at, letter in enumerate(title) if letter == " "]
    if len(title) <= longest or not spaces:
        return title
    at = min(spaces, key=lambda space: abs(2 * space - len(title)))
    return f"{title[:at]}\n{title[at + 1 :]}"
