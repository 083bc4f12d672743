"""This places each part of a drawn tree, for the window and the report alike. Lengths are pixels of a 12 px font.

A small tree hangs downwards, as in a textbook. A larger one lies on its side, with one line for each leaf.

    upright:      [outlook?]              sideways:                                 Right  Rows
               sunny      rain               [outlook?] -+- sunny -- [no    ####     80%     5]
               [no]       [yes]                          +- rain --- [yes   #####   100%     9]

`lay_out` says which boxes there are, each listed before its children. A box has a `title`, the values on the `branch`
that leads to it, and `lines` that count its training rows by class. An end is a box with no drawn children: a leaf, or
a node that is folded shut. Here they get coordinates, with y growing downwards. Bare numbers are small gaps in pixels.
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
    """Place every box, with names wrapped at the width that needs the least shrinking to fit the room.

    `unfolded` maps each open node to the number of its children to draw, and `room` is a width and a height.
    `reword` may change each box's text first, as an exercise does to hide the answers.
    """
    boxes = lay_out(tree, unfolded)
    if reword:
        for box in boxes:
            reword(box)
    drawings = []
    for wrap in _WRAPS:
        place_boxes = _sideways if is_sideways(tree) else _upright
        latest = place_boxes(tree, boxes, measure, wrap)
        drawings.append(latest)
        if latest.width <= room[0] or latest.height / room[1] >= latest.width / room[0]:
            break  # narrower names would only make it taller
    return min(drawings, key=lambda drawing: max(drawing.width / room[0], drawing.height / room[1]))


def _upright(tree: Tree, boxes: list[Box], measure: Measure, wrap: float) -> Drawing:
    """Place boxes of one size on a grid, in column `box.x` and row `box.depth`. The largest content sets that size.

    A box holds its title, a bar of class shares and a line for each class. Its branch's values stand above it.
    """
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
    """Write a class's count, after its share if it is the positive class. `line.colour` is the class's index."""
    count = Number(line.count, "count")
    is_positive_class = tree.positive is not None and line.colour == tree.positive
    return f"{Number(line.share, 'percent')} · {count}" if is_positive_class else str(count)


def _sideways(tree: Tree, boxes: list[Box], measure: Measure, wrap: float) -> Drawing:
    """Place the root at the left, and the ends in one column at the right, each with its bar, share and row count."""
    below: dict[Box, list[Box]] = {}  # the drawn children of each box that has any
    for box in boxes:
        if box.parent:
            below.setdefault(box.parent, []).append(box)
    titles = {box: _wrapped(box.title, wrap, measure, bold=True) for box in boxes}
    widths = {box: max(measure(text, bold=True) for text in titles[box]) + 2 * _PAD for box in boxes}
    labels = {box: _listed(box.branch, max(wrap, widths[box]), measure) for box in boxes}

    # Across: a box and its branch's label start just past the parent's fork, and its own fork follows the wider one.
    starts: dict[Box, float] = {}
    forks: dict[Box, float] = {}  # the x at which the branches to a box's children part
    for box in boxes:
        starts[box] = forks[box.parent] + 10 if box.parent else 0
        label = max((measure(text, bold=False) for text in labels[box]), default=0)
        forks[box] = starts[box] + max(label - 4, widths[box] if box in below else 0) + 12
    ends = [box for box in boxes if box not in below]
    column = max(forks[box] for box in ends)
    labels |= {box: _listed(box.branch, column - starts[box] - 7, measure) for box in ends}

    top, middle = _stack_in_bands(boxes, below, titles, labels, is_roomy=len(ends) <= _FEW_ENDS)

    # After an end's title come its bar, its share of the positive class (or else of right answers) and its size.
    positive_name = None if tree.positive is None else shorten(tree.classes[tree.positive], 14)
    headings = [
        str(Text("Cases") if tree.counted else Text("Rows")),
        str(Text("Right") if positive_name is None else positive_name),
    ]
    bar_left = column + max(widths[box] for box in ends) + 4
    share_right = bar_left + _BAR + 50
    size_texts = [headings[0], *(str(Number(end.size, "count")) for end in ends)]
    size_right = share_right + 12 + max(measure(text, bold=False) for text in size_texts)
    parts = []
    for box in boxes:
        top[box] = top[box] + top[box.parent] if box.parent else LINE + 2  # now from the top of the drawing
        y = top[box] + middle[box]
        height = LINE * len(titles[box]) + 4
        left, width = (starts[box], widths[box]) if box in below else (column, size_right + _PAD + 2 - column)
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
            part.bars += _bar(box.lines, Rect(bar_left, y - 4, _BAR, 8))
            part.words.append(Words(str(Number(box.share, "percent")), share_right, y, "right"))
            part.words.append(Words(str(Number(box.size, "count")), size_right, y, "right"))
    parts[0].words += [
        Words(text, x, LINE / 2, "right", "faint") for text, x in zip(headings, (size_right, share_right), strict=True)
    ]
    return _drawing(parts)


def _stack_in_bands(
    boxes: list[Box],
    children: dict[Box, list[Box]],
    titles: dict[Box, list[str]],
    labels: dict[Box, list[str]],
    *,
    is_roomy: bool,
) -> tuple[dict[Box, float], dict[Box, float]]:
    """Give each box of a sideways tree a horizontal band, which holds its children's bands one under another.

    A parent stands halfway between its first and last child. If that leaves no room for its label above it, all move
    down. Return each band's top, from the top of its parent's band, and each box's middle, from the top of its own.
    """
    middle: dict[Box, float] = {}
    band_height: dict[Box, float] = {}
    top: dict[Box, float] = {}
    for box in reversed(boxes):  # children before their parents
        half_box = LINE * len(titles[box]) / 2 + 4
        label_height = LINE * len(labels[box]) + 2
        if box not in children:
            middle[box] = max(half_box, label_height / 2 + 2) + (4 if is_roomy else 0)
            band_height[box] = 2 * middle[box]
            continue
        first = children[box][0]
        last = children[box][-1]
        children_height = sum(band_height[child] for child in children[box])
        halfway = (middle[first] + children_height - band_height[last] + middle[last]) / 2
        middle[box] = max(halfway, half_box + label_height)
        next_top = max(half_box + label_height - halfway, 0)
        for child in children[box]:
            top[child] = next_top
            next_top += band_height[child]
        band_height[box] = max(next_top, middle[box] + half_box)
    return top, middle


def _drawing(parts: list[PlacedBox]) -> Drawing:
    """Find the size that holds all the boxes, with a little more for the button that opens a folded one."""
    right = max(max(part.frame.x + part.frame.width, part.sign[0] + 8 * bool(part.box.folded)) for part in parts)
    return Drawing(parts, right, max(part.frame.y + part.frame.height + 10 * bool(part.box.folded) for part in parts))


def _bar(lines: list[Line], room: Rect) -> list[tuple[Rect, int | None]]:
    """Divide a rectangle from left to right by the classes' shares. Each piece comes with its class."""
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
        value_lines = _wrapped(value, width, measure) or [""]
        value_lines[-1] += "," if at < len(values) - 1 else ""
        if shares_a_line and len(value_lines) == 1 and measure(f"{lines[-1]} {value_lines[0]}", bold=False) <= width:
            lines[-1] += f" {value_lines[0]}"
        else:
            lines += value_lines
        shares_a_line = len(value_lines) == 1
    return lines
