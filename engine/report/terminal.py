"""The summary that the command line prints.

Each feature, which is one topic of the analysis such as calibration, gives paragraphs and grids (small tables).
"""

import textwrap

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import shorten
from engine.features.blocks import Grid, ValueWithInterval
from engine.features.registry import Features

_WIDTH = 100


def readable_summary(analysis: Analysis) -> str:
    """Return every feature's paragraphs and tables, with an empty line between them."""
    blocks = Features(analysis).in_terminal()
    return "\n\n".join(_table(block) if isinstance(block, Grid) else _wrapped(block) for block in blocks)


def _wrapped(text: object) -> str:
    return "\n".join(textwrap.fill(line, _WIDTH) for line in str(text).split("\n"))


def _table(grid: Grid) -> str:
    """Return a grid's title, padded columns and note. A column that starts with a number is aligned to the right."""
    lines = [[shorten(str(cell), _WIDTH) for cell in row] for row in (grid.header, *grid.rows)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    first = grid.rows[0] if grid.rows else grid.header
    aligns = [str.rjust if isinstance(cell, Number | ValueWithInterval) else str.ljust for cell in first]
    written = [str(grid.title)]
    for line in lines:
        padded = (align(cell, width) for cell, width, align in zip(line, widths, aligns, strict=True))
        written.append("  " + "  ".join(padded).rstrip())
    if grid.note:
        written.append(_wrapped(grid.note))
    return "\n".join(written)
