"""One view of a score, and the look that all of them share."""

from dataclasses import dataclass
from typing import Any

from engine.present.blocks import Chart, Grid
from engine.text import Text

UNIT = (-0.025, 1.025)
DASHED: dict[str, Any] = {"linewidth": 1, "linestyle": (0, (3, 3))}


@dataclass(frozen=True)
class Curve:
    title: Text
    sentence: Text
    chart: Chart | None = None  # None when the sentence says why it does not apply
    grid: Grid | None = None
    depends_on: object = None  # the chart looks the same for as long as this stays equal
