"""This places each part of a drawn tree, for the window and the report alike. Lengths are pixels of a 12 px font.

A small tree hangs downwards, as in a textbook. A larger one lies on its side, with one line for each leaf.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from engine.base.number_format import Number
from engine.base.text import Text, shorten
from engine.features.text_layout import wrap_words
from engine.features.tree.layout import Box, Line, Reword, Unfolded, lay_out
from engine.models.tree.tree import Tree

LETTERS = 12  # the font's size
LINE = 14  # the height of a line of text
_UPRIGHT_LEAVES = 6
_UPRIGHT_DEPTH = 3
_WRAPS = (220, 150, 110, 80)  # the widths at which to try wrapping names, the widest first
_FEW_ENDS = 12  # up to this many boxes without drawn children get extra space between them
_LONGEST_NAME = 80
_LONGEST_WORD = 30
_PAD = 6
_BESIDE = 12  # the gap between neighbouring boxes
_BAR = 44  # the width of a leaf's bar of class shares in a sideways tree
# A line may break after a space, _, / or -, but not between a comparison or minus sign and its number.
_BREAKS = re.compile(r"(?<![≤≥<>] )(?<=[ _/-])(?=[^ ])(?<!^-)(?<! -)")


class Measure(Protocol):
    """A measure returns the width of some text, plain or bold."""

    def __call__(self, text: str, *, bold: bool) -> float: ...


class Rect(NamedTuple):
    """A rectangle is given by its top left corner and its size."""

    x: float
    y: float
    width: float
    height: float


class Words(NamedTuple):
    """This is one line of text, and where it stands."""

    text: str
    x: float
    y: float  # of the middle
    align: Literal["left", "center", "right"] = "left"
    style: Literal["plain", "bold", "faint", "backed"] = "plain"  # backed: on paper that hides the line beneath


@dataclass
class PlacedBox:
    """One box in its place in the drawing, with the branch that leads to it."""

    box: Box
    frame: Rect
    sign: tuple[float, float]  # where the button that folds it stands
    branch: list[tuple[float, float]] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)
    bars: list[tuple[Rect, int | None]] = field(default_factory=list)  # each with its class


@dataclass(frozen=True)
class Drawing:
    """A drawing holds every part of a tree, and the size that they take together."""

    parts: list[PlacedBox]
    width: float
    height: float


def is_sideways(tree: Tree) -> bool:
    """Tell whether a tree is too large to hang downwards."""
    return tree.leaves > _UPRIGHT_LEAVES or tree.depth > _UPRIGHT_DEPTH


def arrange(
    tree: Tree, unfolded: Unfolded, measure: Measure, room: tuple[float, float], reword: Reword | None = None
) -> Drawing:
    """Place every box. Names are wrapped, never cut, at the width that needs the least shrinking to fit the room."""
    boxes = lay_out(tree, unfolded)
    if reword:
        for box in boxes:
            reword(box)
    drawings = []
    for wrap in _WRAPS:
        drawings.append((_sideways if is_sideways(tree) else _upright)(tree, boxes, measure, wrap))
        if drawings[-1].width <= room[0] or drawings[-1].height / room[1] >= drawings[-1].width / room[0]:
            break  # narrower names would only make it taller
    return min(drawings, key=lambda drawing: max(drawing.width / room[0], drawing.height / room[1]))


def _upright(tree: Tree, boxes: list[Box], measure: Measure, wrap: float) -> Drawing:
    titles = {box: _wrapped(box.title, wrap, measure, bold=True) for box in boxes}
    names = {line: shorten(str(line.name), 24) for box in boxes for line in box.lines}
    numbers = {line: _count_and_share(tree, line) for line in names}
    inside = max(
        *(measure(text, bold=True) for title in titles.values() for text in title),
        *(measure(name + numbers[line], bold=False) + 22 for line, name in names.items()),
        90,
    )
    labels = {box: _listed(box.branch, inside + 2 * _PAD, measure) for box in boxes}
    width = inside + 2 * _PAD
    heading = LINE * max(map(len, titles.values())) + 8
    lines = max(len(box.lines) for box in boxes)
    height = heading + 12 + (LINE + 1) * lines + _PAD if lines else heading
    gap = 36 + LINE * max(map(len, labels.values()))
    parts = []
    for box in boxes:
        left = box.x * (width + _BESIDE)
        top = box.depth * (height + gap)
        x = left + width / 2
        parts.append(part := PlacedBox(box, Rect(left, top, width, height), (x, top + height + 2)))
        if box.parent:
            above = box.parent.x * (width + _BESIDE) + width / 2
            part.branch = [(above, top - gap), (above, top - gap + 18), (x, top - gap + 18), (x, top)]
        part.words += _stacked(labels[box], Words("", x, top - 9 - LINE * len(labels[box]) / 2, "center", "backed"))
        part.words += _stacked(titles[box], Words("", x, top + heading / 2, "center", "bold"))
        part.bars += _bar(box.lines, Rect(left + _PAD, top + heading, inside, 6))
        for row, line in enumerate(box.lines):
            y = top + heading + 18 + (LINE + 1) * row
            part.bars.append((Rect(left + _PAD, y - 4, 8, 8), line.colour))
            part.words.append(Words(names[line], left + _PAD + 12, y))
            part.words.append(Words(numbers[line], left + width - _PAD, y, "right"))
    return _drawing(parts)


def _count_and_share(tree: Tree, line: Line) -> str:
    count = Number(line.count, "count")
    return f"{Number(line.share, 'percent')} · {count}" if line.colour == tree.positive is not None else str(count)


def _sideways(tree: Tree, boxes: list[Box], measure: Measure, wrap: float) -> Drawing:
    below: dict[Box, list[Box]] = {}
    for box in boxes:
        if box.parent:
            below.setdefault(box.parent, []).append(box)
    titles = {box: _wrapped(box.title, wrap, measure, bold=True) for box in boxes}
    widths = {box: max(measure(text, bold=True) for text in titles[box]) + 2 * _PAD for box in boxes}
    labels = {box: _listed(box.branch, max(wrap, widths[box]), measure) for box in boxes}
    starts: dict[Box, float] = {}  # just past the parent's fork
    forks: dict[Box, float] = {}
    for box in boxes:
        starts[box] = forks[box.parent] + 10 if box.parent else 0
        label = max((measure(text, bold=False) for text in labels[box]), default=0)
        forks[box] = starts[box] + max(label - 4, widths[box] if box in below else 0) + 12
    ends = [box for box in boxes if box not in below]
    column = max(forks[box] for box in ends)
    labels |= {box: _listed(box.branch, column - starts[box] - 7, measure) for box in ends}

    # Each box has a band of the height, which holds those of its children.
    middle: dict[Box, float] = {}
    band: dict[Box, float] = {}
    top: dict[Box, float] = {}  # within the parent's band
    for box in reversed(boxes):
        half = LINE * len(titles[box]) / 2 + 4
        label = LINE * len(labels[box]) + 2
        if box not in below:
            middle[box] = max(half, label / 2 + 2) + (4 if len(ends) <= _FEW_ENDS else 0)
            band[box] = 2 * middle[box]
            continue
        first = below[box][0]
        last = below[box][-1]
        stacked = sum(band[child] for child in below[box])
        between = (middle[first] + stacked - band[last] + middle[last]) / 2
        middle[box] = max(between, half + label)
        reached = max(half + label - between, 0)
        for child in below[box]:
            top[child] = reached
            reached = reached + band[child]
        band[box] = max(reached, middle[box] + half)

    looked_for = None if tree.positive is None else shorten(tree.classes[tree.positive], 14)
    headings = [
        str(Text("Cases") if tree.counted else Text("Rows")),
        str(Text("Right") if looked_for is None else looked_for),
    ]
    bar = column + max(widths[box] for box in ends) + 4
    share = bar + _BAR + 50
    size = (
        share
        + 12
        + max(measure(headings[0], bold=False), *(measure(str(Number(b.size, "count")), bold=False) for b in ends))
    )
    parts = []
    for box in boxes:
        top[box] = top[box] + top[box.parent] if box.parent else LINE + 2
        y = top[box] + middle[box]
        height = LINE * len(titles[box]) + 4
        left, width = (starts[box], widths[box]) if box in below else (column, size + _PAD + 2 - column)
        sign = (forks[box] if box in below else left + width + 8, y)
        parts.append(part := PlacedBox(box, Rect(left, y - height / 2, width, height), sign))
        if parent := box.parent:
            origin = top[parent] + middle[parent]
            part.branch = [(starts[parent], origin), (forks[parent], origin), (forks[parent], y), (left, y)]
        part.words += _stacked(titles[box], Words("", left + _PAD, y, style="bold"))
        if box in below:
            part.words += _stacked(labels[box], Words("", left, y - (height + LINE * len(labels[box])) / 2 - 1))
        elif box.node is not None:
            part.words += _stacked(labels[box], Words("", starts[box], y, style="backed"))
            part.bars += _bar(box.lines, Rect(bar, y - 4, _BAR, 8))
            part.words.append(Words(str(Number(box.share, "percent")), share, y, "right"))
            part.words.append(Words(str(Number(box.size, "count")), size, y, "right"))
    parts[0].words += [
        Words(text, x, LINE / 2, "right", "faint") for text, x in zip(headings, (size, share), strict=True)
    ]
    return _drawing(parts)


def _drawing(parts: list[PlacedBox]) -> Drawing:
    right = max(max(part.frame.x + part.frame.width, part.sign[0] + 8 * bool(part.box.folded)) for part in parts)
    return Drawing(parts, right, max(part.frame.y + part.frame.height + 10 * bool(part.box.folded) for part in parts))


def _bar(lines: list[Line], room: Rect) -> list[tuple[Rect, int | None]]:
    bars = []
    x = room.x
    for line in lines:
        bars.append((Rect(x, room.y, line.share * room.width, room.height), line.colour))
        x += line.share * room.width
    return bars


def _stacked(lines: list[str], place: Words) -> list[Words]:
    """Stack lines of text, centred on the place's height."""
    return [place._replace(text=text, y=place.y + LINE * (at - (len(lines) - 1) / 2)) for at, text in enumerate(lines)]


def _wrapped(text: object, width: float, measure: Measure, *, bold: bool = False) -> list[str]:
    """Break text into lines of a width. A longer word has a line to itself."""

    def line_width(line: str) -> float:
        return measure(line.rstrip(), bold=bold)

    words = filter(None, _BREAKS.split(shorten(str(text), _LONGEST_NAME)))
    fitting = (word if line_width(word) <= width else shorten(word, _LONGEST_WORD) for word in words)
    return [line.rstrip() for line in wrap_words(fitting, width, line_width, separator="")]


def _listed(values: list[Text | str], width: float, measure: Measure) -> list[str]:
    """List values in lines. One shares a line only if it fits there whole, so that one can see where each ends."""
    lines: list[str] = []
    shares_a_line = False
    for at, value in enumerate(values):
        own = _wrapped(value, width, measure) or [""]
        own[-1] += "," if at < len(values) - 1 else ""
        if shares_a_line and len(own) == 1 and measure(f"{lines[-1]} {own[0]}", bold=False) <= width:
            lines[-1] += f" {own[0]}"
        else:
            lines += own
        shares_a_line = len(own) == 1
    return lines
