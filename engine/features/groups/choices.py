"""The entries of the window's menu for how to divide a column into groups: by value, in bands or by period.

A `RowGrouping` is the column's present division, and a `Bands` is the setting that asks for one. Edges are the limits
between bands: the edges 40 and 60 divide ages into under 40, 40 to under 60, and 60 or more.
"""

from engine.base.date_format import shown_date
from engine.base.number_format import Number
from engine.base.text import Text
from engine.data.grouping.split import RowGrouping
from engine.settings import Bands

_PERIODS = {
    Bands("day"): Text("by day"),
    Bands("week"): Text("by week"),
    Bands("month"): Text("by month"),
    Bands("quarter"): Text("by quarter"),
    Bands("year"): Text("by year"),
}


def band_choices(split: RowGrouping) -> list[tuple[Bands, Text]]:
    """List the ways to group a column: by each value, in bands, or by a period if it holds dates.

    Each value is offered only if there are few. Bands keep the edges in use, or else take the suggested `round_edges`.
    """
    choices = {Bands(): Text("each value")} if split.has_few_values else {}
    if split.bands.by == "edges" or split.round_edges:
        banded = split.bands if split.bands.by == "edges" else Bands("edges", split.round_edges)
        choices[banded] = Text("in bands, cut at")
    return list((choices | (_PERIODS if split.holds_dates else {})).items())


def edges_text(split: RowGrouping) -> str:
    """Write the bands' edges as the user would type them."""
    edges = split.bands.edges
    return "; ".join(str(shown_date(edge) if split.holds_dates else Number(float(edge), "exact")) for edge in edges)
