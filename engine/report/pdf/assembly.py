"""Put the report's PDF together from ReportLab's pages and matplotlib's vector drawings.

`PageLayout` sets the text and tables, and leaves an empty slot for each chart. Each chart is drawn as a small PDF and
merged into its slot. Page one, the one-page summary, is merged onto a blank first page in the same way. A chart that is
too large for a page is appended on a page of its own size.
"""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import matplotlib.backends.backend_pdf  # noqa: F401  (so that to load this module is to load all that a PDF needs)
from pypdf import PageObject, PdfReader, PdfWriter, Transformation

from engine.base.progress import Checkpoint
from engine.features.outputs.document import Document
from engine.report.pdf.pages import PageLayout
from engine.report.pictures import bare_picture, picture
from engine.report.rendering import Picture
from engine.report.summary_page import SummaryPage

_SIZES = (1.0, 0.9, 1.1, 0.8, 1.2, 1.3)  # factors on the charts' heights, tried in turn
_FULL_ENOUGH = 0.8  # no further size is tried once every page is filled beyond this share
_LAST_PAGE_ALLOWANCE = 0.3  # added to the last page's filled share
_MOST_PAGES_RETRIED = 12  # nor is a longer document laid out again


def write_pdf(
    path: Path,
    document: Document,
    page_one: SummaryPage,
    draw: Callable[[Callable[[], Picture], float], Picture],
    checkpoint: Checkpoint,
) -> set[str]:
    """Write the PDF, and return the characters that no font has.

    `draw` has a figure drawn, and is told the share done.
    """

    def drawn(drawing: Callable[[], Picture], done: float) -> PageObject:
        return PdfReader(io.BytesIO(draw(drawing, done).content)).pages[0]

    first = None
    if document.page_one:  # it is drawn first, since the later pages take what it has no room for
        first = drawn(partial(page_one.picture, "pdf"), 0)
        document = replace(document, page_one=page_one.shown)
    pages = _best_layout(document, checkpoint)
    writer = PdfWriter(clone_from=pages.content)
    if first is not None:
        sheet = writer.pages[0]
        scale = min(1, sheet.mediabox.height / first.mediabox.height)
        indent = (sheet.mediabox.width - scale * first.mediabox.width) / 2
        sheet.merge_transformed_page(first, Transformation().scale(scale).translate(indent, 0))
    for place, slot in enumerate(pages.slots, 1):
        drawing = partial(bare_picture, slot.chart, document.figure(slot.chart), slot.inches)
        where = Transformation().scale(slot.scale).translate(slot.left, slot.bottom)
        writer.pages[slot.page].merge_transformed_page(drawn(drawing, place / (len(pages.slots) + 1)), where)
    for chart in pages.too_large:
        choices = document.figure(chart).but(kind="pdf", width=None, grey=False, footer=True)
        writer.add_page(drawn(partial(picture, chart, choices, None, document.origin), 1))
    for page in writer.pages:
        page.compress_content_streams()
    writer.compress_identical_objects()
    writer.write(path)
    return pages.setter.missing_letters


def _best_layout(document: Document, checkpoint: Checkpoint) -> PageLayout:
    """Lay the pages out with charts of several sizes, and return the layout that leaves the least room empty."""
    tried = []
    for size in _SIZES:
        tried.append(pages := PageLayout(document, size, checkpoint))
        if _fullness(pages) > _FULL_ENOUGH or not pages.slots or pages.page > _MOST_PAGES_RETRIED:
            break
    return max(tried, key=_fullness)


def _fullness(pages: PageLayout) -> float:
    """Return the filled share of the emptiest page. The last page gets an allowance, since it may well end sooner."""
    last_page = pages.page
    shares = (share + _LAST_PAGE_ALLOWANCE if page == last_page else share for page, share in pages.filled.items())
    return min(shares, default=1)
