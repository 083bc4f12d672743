"""What a report holds, and how each figure looks."""

from typing import Annotated, Literal

from msgspec import Meta

from engine.settings.value import Value

Format = Literal["png", "csv", "svg", "pdf", "xlsx"]
PictureKind = Literal["png", "svg", "pdf", "tiff"]
NARROWEST_CM = 5
WIDEST_CM = 60
FEWEST_DPI = 72
MOST_DPI = 1200


class ReportChoices(Value, frozen=True):
    """What a report says of itself, which sections it has, and the files that it is written as."""

    title: str = ""
    notes: str = ""
    left_out: tuple[str, ...] = ()  # what the user unticked: keys of sections, and report.pdf or summary.png
    formats: tuple[Format, ...] = ("png", "csv")
    csv_decimal: Literal[".", ","] | None = None  # "," goes with ";". None follows the language.
    analyst: str = ""
    sign: bool = False  # leave a line to sign
    short: bool = False  # only the one-page summary
    details: bool = False  # the window adds a folder with every other chart and table


class FigureChoices(Value, frozen=True):
    """How one chart is worded and drawn when it is saved as a picture."""

    # Pairs of (a label's original text, the user's replacement). A pair stops applying once the original changes, so a
    # reworded "AUC 0.81" never shows an outdated number.
    wording: tuple[tuple[str, str], ...] = ()
    width: Annotated[float, Meta(ge=NARROWEST_CM, le=WIDEST_CM)] | None = None  # in cm. None: the chart's own
    dpi: Annotated[int, Meta(ge=FEWEST_DPI, le=MOST_DPI)] = 300
    grey: bool = False
    footer: bool = True
    band: bool = False  # draw the curve's confidence band, if it has one
    kind: PictureKind = "png"
