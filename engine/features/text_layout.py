"""Words are wrapped and a table's width is shared here, for the window, the charts and the PDF alike.

The caller measures its own text, in any unit. Text that is counted in letters is left to `textwrap`.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise


def wrap_words(words: Iterable[str], width: float, measure: Callable[[str], float], separator: str = " ") -> list[str]:
    """Return lines that each take as many words as fit the width. A wider word has a line to itself."""
    lines: list[str] = []
    for word in words:
        if lines and measure(lines[-1] + separator + word) <= width:
            lines[-1] += separator + word
        else:
            lines.append(word)
    return lines


def share_width(columns: Sequence[Sequence[float]], room: float, most_extra: float = 0) -> list[float]:
    """Return a width for each column, given the widths that each can take, from its roomiest to its tightest.

    The columns give way together, one step at a time, each in proportion to what it can spare in that step. If even
    the tightest widths are too much, they are returned, and the table overflows. Room that is left over is shared
    equally, up to `most_extra` a column.
    """
    if not columns:
        return []
    steps = list(zip(*columns, strict=True))
    spare = room - sum(steps[0])
    if spare >= 0:
        extra = min(most_extra, spare / len(columns))
        return [width + extra for width in steps[0]]
    for wider, tighter in pairwise(steps):
        if sum(tighter) <= room:
            kept = (room - sum(tighter)) / (sum(wider) - sum(tighter))
            return [less + kept * (more - less) for more, less in zip(wider, tighter, strict=True)]
    return list(steps[-1])
