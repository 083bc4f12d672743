"""The window offers these other ways to group the column on show."""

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
    """List the ways to group a column: by each value, in bands, or by a period if it holds dates."""
    choices = {Bands(): Text("each value")} if split.has_few_values else {}
    if split.bands.by == "edges" or split.round_edges:
        banded = split.bands if split.bands.by == "edges" else Bands("edges", split.round_edges)
        choices[banded] = Text("in bands, cut at")
    return list((choices | (_PERIODS if split.holds_dates else {})).items())


def edges_text(split: RowGrouping) -> str:
    """Write the bands' edges as the user would type them."""
    edges = split.bands.edges
    return "; ".join(str(shown_date(edge) if split.holds_dates else Number(float(edge), "exact")) for edge in edges)
