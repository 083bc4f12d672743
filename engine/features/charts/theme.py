"""A chart's colours are passed to it as a theme, since matplotlib's global settings leak across threads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

# The indexes into `Theme.series` that classes take in turn. Colours like those of right and wrong come last.
_CLASS_ORDER = (2, 3, 4, 6, 1, 5, 0)


@dataclass(frozen=True)
class Theme:
    """A theme holds the colours that the window and the charts share."""

    paper: str  # the background
    ink: str  # text
    faint: str  # secondary text
    rule: str  # grid lines and frames
    right: str  # correct decisions
    wrong: str  # mistakes, warnings and the operating point
    series: tuple[str, ...]  # one colour for each line of a chart
    in_print: bool = False  # the chart is exported, away from the window's text, so its legend says more


# The series follow Okabe and Ito's palette for colour-blind readers.
LIGHT = Theme(
    paper="#ffffff",
    ink="#1c2430",
    faint="#596575",
    rule="#d9dee5",
    right="#0072b2",
    wrong="#c24e00",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"),
)
PRINT = replace(LIGHT, in_print=True)
GREY = Theme(
    paper="#ffffff",
    ink="#111111",
    faint="#555555",
    rule="#dddddd",
    right="#222222",
    wrong="#808080",
    series=("#000000", "#6e6e6e", "#222222", "#8c8c8c", "#000000", "#6e6e6e", "#444444"),
    in_print=True,
)
DARK = Theme(
    paper="#1f2329",
    ink="#e8ebef",
    faint="#a7b0bc",
    rule="#3d444e",
    right="#56b4e9",
    wrong="#ff9d5c",
    series=("#56b4e9", "#ff9d5c", "#2fc79b", "#e09cc2", "#f0e442", "#8f9fff", "#dddddd"),
)


def colour_of_class(name: str, classes: Sequence[str], theme: Theme) -> str:
    """Return a class's colour, which is the same in every chart, whatever the order of the classes."""
    return theme.series[_CLASS_ORDER[sorted(classes).index(name) % len(_CLASS_ORDER)]]


def blend(base: str, tint: str, amount: float) -> str:
    """Return `base` moved towards `tint` by a share from 0 to 1."""
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(tint[1:]), strict=True)
    return "#" + bytes(round(start + (end - start) * amount) for start, end in pairs).hex()
