"""This module tells which characters this machine's fonts can draw, and how wide text comes out in a figure."""

from collections.abc import Iterable
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from engine.base.text import Text
from engine.features.charts.drawing import font_families
from engine.features.text_layout import wrap_words


def missing_letters(text: str) -> set[str]:
    """Return the characters that no font here has, and that come out as boxes."""
    fonts = [font_manager.get_font(font_manager.findfont(FontProperties(family=[name]))) for name in font_families()]
    letters = (letter for letter in set(text) if letter.isprintable())
    return {letter for letter in letters if not any(font.get_char_index(ord(letter)) for font in fonts)}


def missing_letters_warning(letters: Iterable[str]) -> Text:
    return Text(
        "No font on this computer can draw {letters:q}, so pictures and PDF files show a box there. "
        "CSV files and workbooks have the text in full.",
        letters=sorted(letters),
    )


@lru_cache(4096)
def _width(words: str, *, bold: bool) -> float:
    """Return the width of some text as a multiple of the font's size."""
    font = FontProperties(family=font_families(), size=1, weight="bold" if bold else "normal")
    return float(text_to_path.get_text_width_height_descent(words, font, ismath=False)[0])


def wrap_to_inches(text: str, inches: float, size: float, *, bold: bool = False) -> list[str]:
    """Return the text in lines that fit a width, at a size in points. A word that is too long for a line is broken."""

    def width(words: str) -> float:
        return size * _width(words, bold=bold) / 72

    def pieces(word: str) -> list[str]:
        whole = width(word)
        if whole <= inches or len(word) == 1:
            return [word]
        cut = max(1, int(0.97 * len(word) * inches / whole))  # 3% short, since letters differ in width
        return pieces(word[:cut]) + pieces(word[cut:])

    def line_width(line: str) -> float:
        """Add up the widths of the words, which are remembered, since matplotlib measures slowly."""
        return sum(map(width, line.split(" "))) + space * line.count(" ")

    space = width("n n") - width("nn")
    lines = []
    for paragraph in text.splitlines():
        words = [piece for word in paragraph.split(" ") if word for piece in pieces(word)]
        lines += wrap_words(words, inches, line_width) or [""]
    return lines
