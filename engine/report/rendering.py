"""A figure is turned here into the bytes of a PNG, TIFF, SVG or PDF file."""

import io
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text as DrawnText
from PIL import Image, PngImagePlugin

from engine.base.version import VERSION
from engine.features.charts.drawing import printable
from engine.report.fonts import missing_letters
from engine.report.quick_canvas import QuickCanvas
from engine.settings.report import PictureKind

PRINT_DPI = 300
_MOST_PIXELS = 16_000_000  # at PRINT_DPI, where a poster-sized chart gets fewer dots an inch
_MOST_PIXELS_CHOSEN = 100_000_000  # where the user asked for more than PRINT_DPI
_PROGRAM = f"Gabarito {VERSION}"


@dataclass(frozen=True)
class Picture:
    """A picture is drawn already, so its `content` may be asked for on any thread."""

    encode: Callable[[], bytes]
    missing_letters: frozenset[str]  # the characters in it that no installed font can draw

    @cached_property
    def content(self) -> bytes:
        return self.encode()


def render(
    figure: Figure,
    kind: PictureKind,
    title: object,
    about: object | None,
    dpi: int = PRINT_DPI,
    scale: float = 1,
    *,
    truetype: bool = False,
) -> Picture:
    """Draw a figure, magnified by `scale`. `title` and `about` go into the file's metadata.

    Journals ask for `truetype` fonts in a PDF figure. They take longer to embed than the figure takes to draw.
    """
    title = printable(title)
    about = printable(about or "")
    if kind in ("png", "tiff"):
        dpi = dots_an_inch(figure, dpi, scale)
        figure.set_dpi(dpi * scale)
    canvas = QuickCanvas(figure)
    # Laid out here, since savefig would go through a whole drawing just for that.
    if (layout := figure.get_layout_engine()) is not None:
        layout.execute(figure)
        figure.set_layout_engine(None)
    shown = "".join(text.get_text() for text in figure.findobj(DrawnText) if text.get_visible())
    if kind == "svg":
        encode = partial(_scaled_svg, _saved(figure, kind, Title=title, Description=about), scale)
    elif kind == "pdf":
        # Type 42 is TrueType, which cannot hold some Chinese and Japanese fonts. Their letters start at U+2E80.
        with rc_context({"pdf.fonttype": 42 if truetype and max(shown, default="") < "\u2e80" else 3}):
            encode = partial(_scaled_pdf, _saved(figure, kind, Title=title, Subject=about), scale)
    else:
        encode = partial(_raster, canvas.take_pixels(), kind, dpi, title, about)
    return Picture(encode, frozenset(missing_letters(shown)))


def dots_an_inch(figure: Figure, wanted: int, scale: float) -> int:
    """Return the wanted resolution, or a lower one if the picture would have too many pixels."""
    most = _MOST_PIXELS if wanted <= PRINT_DPI else _MOST_PIXELS_CHOSEN
    return min(wanted, int(math.sqrt(most / math.prod(figure.get_size_inches() * scale))))


def _saved(figure: Figure, kind: PictureKind, **metadata: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, dpi=PRINT_DPI, metadata=metadata | {"Creator": _PROGRAM})
    return content.getvalue()


def _scaled_svg(content: bytes, scale: float) -> bytes:
    """Scale the root's width and height, which come first in the file. Its view box does the rest."""
    return re.sub(rb'(?<==")[\d.]+(?=pt")', lambda size: b"%.2f" % (float(size[0]) * scale), content, count=2)


def _scaled_pdf(content: bytes, scale: float) -> bytes:
    if scale == 1:
        return content
    from pypdf import PdfWriter

    writer = PdfWriter(clone_from=io.BytesIO(content))
    scaled = io.BytesIO()
    writer.pages[0].scale_by(scale)
    writer.pages[0].compress_content_streams()
    writer.write(scaled)
    return scaled.getvalue()


def _raster(pixels: memoryview, kind: PictureKind, dpi: int, title: str, about: str) -> bytes:
    """Compress drawn pixels. This is done apart, so that it does not hold up the thread that draws."""
    assert pixels.shape
    # Unlike `frombytes`, `convert` lets other threads run while it copies.
    image = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels).convert("RGB")  # type: ignore[arg-type]
    content = io.BytesIO()
    if kind == "tiff":
        description = about.replace("·", "-")  # the tag holds only ASCII
        image.save(content, kind, dpi=(dpi, dpi), compression="tiff_lzw", description=description, software=_PROGRAM)
    else:
        texts = PngImagePlugin.PngInfo()
        for key, text in (("Title", title), ("Description", about), ("Software", _PROGRAM)):
            texts.add_text(key, text)
        image.save(content, kind, dpi=(dpi, dpi), pnginfo=texts, compress_level=2)
    return content.getvalue()
