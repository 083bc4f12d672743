"""A block of cells pasted from a spreadsheet into a square table."""

import csv
import io
from collections.abc import Mapping

from engine.base.problems import Problem
from engine.base.text import Text


def pasted_block(text: str) -> list[list[str]]:
    try:
        lines = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t"))
    except csv.Error:
        return [[text]]
    return [cells for cells in lines if any(cells)] or [[""]]


def cells_by_place(block: list[list[str]], corner: tuple[int, int], size: int) -> Mapping[tuple[int, int], str]:
    """From the cell at `corner`, unless the block is as large as the whole table."""
    height, width = len(block), max(map(len, block))
    top, left = (0, 0) if height == width == size else corner
    if top + height > size or left + width > size:
        text = Text(
            "The pasted block of {height} × {width} cells does not fit here. Copy the numbers alone, "
            "or with the class names above and beside them.",
            height=height,
            width=width,
        )
        raise Problem(text)
    return {(top + r, left + c): text for r, line in enumerate(block) for c, text in enumerate(line)}
