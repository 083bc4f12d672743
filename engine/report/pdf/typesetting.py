"""The PDF's fonts and paragraph styles are set here, and users' text is kept from being read as markup."""

from functools import cache
from itertools import groupby
from typing import Any
from xml.sax.saxutils import escape

from matplotlib.font_manager import FontProperties, findfont
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.platypus import Paragraph

from engine.features.charts.drawing import font_families, printable, unbroken
from engine.features.charts.theme import LIGHT

REGULAR = "DejaVu Sans"
BOLD = "DejaVu Sans Bold"
_BOX = "□"


def _style(size: float, colour: str = LIGHT.ink, font: str = REGULAR, **more: Any) -> ParagraphStyle:
    return ParagraphStyle("", fontName=font, fontSize=size, leading=1.38 * size, textColor=colour, **more)


TITLE = _style(20, font=BOLD, spaceAfter=3)
HEADING = _style(13, LIGHT.right, BOLD, spaceBefore=16, spaceAfter=4)
CAPTION = _style(9, font=BOLD, spaceBefore=10, spaceAfter=4)
BODY = _style(9, spaceBefore=6, spaceAfter=6)
NOTE = _style(7.5, LIGHT.faint, spaceBefore=3, spaceAfter=4)
FOOT = _style(6.5, LIGHT.faint)
CELL = _style(8)
NUMBER = _style(8, alignment=2)


class WrappedOnce(Paragraph):  # type: ignore[misc]
    """This paragraph keeps its line breaks, since a table asks for them each time that it is measured or drawn."""

    _wrapped_to: float | None = None  # the width that the kept lines are for

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        if width != self._wrapped_to:
            self._wrapped_size: tuple[float, float] = super().wrap(width, height)
            self._wrapped_to = width
        return self._wrapped_size

    def split(self, width: float, height: float) -> list[Paragraph]:
        parts: list[Paragraph] = super().split(width, height)
        self._wrapped_to = None  # splitting alters or drops the lines
        return parts


class Typesetter:
    """A typesetter gives each character to a font that has it, and remembers those that no font has."""

    def __init__(self) -> None:
        self.missing_letters: set[str] = set()
        _font(REGULAR)
        _font(BOLD)

    def paragraph(self, text: object, style: ParagraphStyle) -> Paragraph:
        return WrappedOnce(self.markup(text, style.fontName), style)

    def markup(self, text: object, font: str = REGULAR) -> str:
        """Return the text in ReportLab's markup, escaped."""
        parts = []
        for name, run in self._runs(unbroken(printable(text)), font):
            run = escape(run).replace("\n", "<br/>")
            parts.append(run if name == REGULAR == font else f'<font name="{name}">{run}</font>')
        return "".join(parts)

    def faint(self, text: object) -> str:
        return f'<font size="7" color="{LIGHT.faint}">{self.markup(text)}</font>'

    def width(self, text: str, size: float, font: str = REGULAR) -> float:
        return float(sum(pdfmetrics.stringWidth(run, name, size) for name, run in self._runs(text, font)))

    def _runs(self, text: str, font: str) -> list[tuple[str, str]]:
        """Split the text into runs, each with the name of the font that draws it."""
        if text.isascii():
            return [(font, text)]
        runs = []
        for name, letters in groupby(text, lambda letter: _font_with(letter, font)):
            run = "".join(letters)
            if name is None:
                seen = [letter for letter in run if letter.isprintable()]
                self.missing_letters.update(seen)
                run = _BOX * len(seen)
            runs.append((name or font, run))
        return runs


@cache
def _font_with(letter: str, first: str) -> str | None:
    if letter.isspace():
        return first
    names = (first, *font_families())
    return next((name for name in names if (font := _font(name)) and font.face.charToGlyph.get(ord(letter))), None)


@cache
def _font(name: str) -> Any:
    """Register and return a font, or return None if its licence forbids embedding it or it is not TrueType."""
    wanted = FontProperties(family=[REGULAR], weight="bold") if name == BOLD else FontProperties(family=[name])
    try:
        font = TTFont(name, str(findfont(wanted)))
    except TTFError:
        return None
    pdfmetrics.registerFont(font)
    pdfmetrics.registerFontFamily(name)
    return font
