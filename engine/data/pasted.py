"""Cells pasted from a spreadsheet into a square table, of costs or of counts."""

import csv
import io
from collections.abc import Mapping

from engine.base.problems import Problem
from engine.base.text import Text


def pasted_block(text: str) -> list[list[str]]:
    """Split pasted text into rows of cells at its tabs and line breaks, without the empty rows."""
    try:
        lines = list(csv.reader(io.StringIO(text, newline=None), delimiter="\t"))
    except csv.Error:
        return [[text]]
    return [cells for cells in lines if any(cells)] or [[""]]


def cells_by_place(block: list[list[str]], corner: tuple[int, int], size: int) -> Mapping[tuple[int, int], str]:
    """Return the block's cells by row and column in a square table, or refuse a block that does not fit.

    The block starts at `corner`, unless it is as large as the whole table.
    """
    height = len(block)
    width = max(map(len, block))
    top, left = (0, 0) if height == width == size else corner
    if top + height > size or left + width > size:
        text = Text(
            "The pasted block of {height} × {width} cells does not fit here. Copy the numbers alone, "
            "or with the class names above and beside them.",
            height=height,
            width=width,
        )
        raise Problem(text)
    return {(row, column): text for row, line in enumerate(block, top) for column, text in enumerate(line, left)}
