"""Lay the PDF report out as A4 pages with ReportLab, leaving empty slots into which the charts are merged later.

A `Document` has sections, and a section has blocks: sentences, findings (warnings or remarks about the data), grids
(small tables) and charts. Each block becomes flowables, which are ReportLab's items to place one under another. Page
one, the optional one-page summary, is drawn elsewhere. `CondPageBreak(h)` starts a new page if less than h points are
left. The theme's `right` and `wrong` colours, of correct and mistaken decisions, serve as accent and warning colours.
"""

import io
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    HRFlowable,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from engine.base.findings import Finding, Severity
from engine.base.progress import Checkpoint
from engine.base.text import Text, shorten
from engine.base.version import VERSION
from engine.features.blocks import Block, Chart, Grid, Section
from engine.features.charts.drawing import printable
from engine.features.charts.theme import LIGHT, blend
from engine.features.outputs.document import SEVERITIES, SIGNING, Document
from engine.report.pdf.figures import CaptionedChart, ChartSlot, FigureRow, fits_a_page
from engine.report.pdf.tables import ShrunkTable, grid_tables, too_large_note
from engine.report.pdf.typesetting import BODY, BOLD, CAPTION, CELL, FOOT, HEADING, NOTE, TITLE, Typesetter
from engine.report.pictures import worded_title

# In points.
_MARGIN = 42
_FOOT_ROOM = 62
_ROOM = (A4[0] - 2 * _MARGIN, A4[1] - _MARGIN - _FOOT_ROOM)
_KEPT_WHOLE = 130  # a table up to this height is not split between pages
_WIDEST_GAP = 170  # rather than leave more at a page's foot, a figure lets what follows it go first
_ROW_PADDING = 3


class PageLayout(BaseDocTemplate):  # type: ignore[misc]
    """The pages are laid out when this is made.

    `size` scales the charts' heights, and below 1 it closes up the tables.
    """

    def __init__(self, document: Document, size: float, checkpoint: Checkpoint) -> None:
        self.setter = Typesetter()
        self.content = io.BytesIO()
        self.slots: list[ChartSlot] = []
        self.too_large: list[Chart] = []  # for pages of their own, at the end
        self.filled: dict[int, float] = {}  # by page number, the share that is filled; the summary page is left out
        self._document = document
        self._size = size
        self._checkpoint = checkpoint
        self._headings: dict[int, Section] = {}  # by the `id` of the heading's paragraph
        self._numbers = count(1)  # of the figures
        self._waiting: list[FigureRow] = []  # a figure that is put off until the next page
        super().__init__(
            self.content,
            title=printable(shorten(str(document.title), 250)),
            subject=printable(document.origin),
            author=printable(document.choices.analyst),
            creator=f"Gabarito {VERSION}",
            initialFontName=BODY.fontName,
        )
        frame = Frame(_MARGIN, _FOOT_ROOM, *_ROOM, 0, 0, 0, 0)
        self.addPageTemplates(PageTemplate("text", [frame], onPage=self._footer, pagesize=A4))
        self.build(list(self._story()))

    def afterFlowable(self, flowable: Flowable) -> None:
        """Note how full the page is, and bookmark a heading. ReportLab calls this after it places each item."""
        self._checkpoint(Text("Finishing"))
        summary_pages = 1 if self._document.page_one else 0
        if self.frame and self.page > summary_pages:
            self.filled[self.page] = 1 - self._height_left / _ROOM[1]
        if section := self._headings.get(id(flowable)):
            self.canv.bookmarkHorizontal(section.key, 0, self.frame._y + 40)
            self.canv.addOutlineEntry(str(section.title), section.key)

    def filterFlowables(self, flowables: list[Any]) -> None:
        """Float a figure that cannot shrink to the top of the next page, but never past another figure.

        ReportLab calls this with the items still to be placed, and skips the first if it is set to None. A fixed-shape
        figure is put off if it does not fit and would leave a wide gap. It comes back at the top of a page, before the
        next figure, or before the last item.
        """
        first = flowables[0]
        if flowables is self._hanging or self.frame is None:  # between two pages
            return
        is_figure = isinstance(first, FigureRow)
        if self._waiting and (self.frame._atTop or len(flowables) == 1 or is_figure):
            flowables.insert(0, self._waiting.pop())
        elif is_figure and first.fixed and len(flowables) > 2 and first.least + 10 > self._height_left > _WIDEST_GAP:
            self._waiting.append(first)
            flowables[0] = None

    @property
    def _height_left(self) -> float:
        """Return the height that is left on the current page."""
        return float(self.frame._y - _FOOT_ROOM)

    def _story(self) -> Iterator[Flowable]:
        """Yield all that the pages hold, in order. Page one is left blank for its drawing."""
        document = self._document
        paragraph = self.setter.paragraph
        rest = [flowable for section in document.printed() for flowable in self._section(section)]
        if document.page_one:
            yield from (Spacer(0, 1), PageBreak()) if rest else ()
        else:
            yield paragraph(shorten(str(document.title), 160), TITLE)
            yield paragraph(document.byline, NOTE)
            yield HRFlowable("100%", 1.8, "butt", LIGHT.right, spaceAfter=8)
            yield from (paragraph(line, BODY) for line in document.notes.splitlines() if line.strip())
            rest += [self._signing()] if document.choices.sign else []
        yield from (*rest, Spacer(0, 0))

    def _section(self, section: Section) -> Iterator[Flowable]:
        """Yield a section's heading and its blocks, or nothing if it has no content."""
        title = section.title
        blocks = section.blocks
        if len(blocks) == 1 and isinstance(blocks[0], Grid):  # whose title would only repeat the heading
            title = blocks[0].title
            flowables = list(self._grid(blocks[0], captioned=False))
        else:
            flowables = list(self._blocks(blocks))
        if not flowables:
            return
        heading = self.setter.paragraph(title, HEADING)
        first = flowables[0]
        self._headings[id(heading)] = section
        # A heading asks for the room that its first block needs, so that it never stands alone.
        needed = first.height if isinstance(first, CondPageBreak) else getattr(first, "least", 50)
        yield from (CondPageBreak(50 + needed), heading, *flowables)

    def _blocks(self, blocks: Sequence[Block]) -> Iterator[Flowable]:
        """Yield the flowables of each block. Two charts in succession share a row if both are narrow enough."""
        row: list[CaptionedChart] = []
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            self._checkpoint(Text("Finishing"))
            if isinstance(block, Chart) and fits_a_page(block, _ROOM):
                row.append(self._captioned(block))
                may_pair = isinstance(following, Chart) and CaptionedChart(following, ()).shares_a_row
                if len(row) == 2 or not (row[0].shares_a_row and may_pair):
                    yield FigureRow(row, _ROOM, self._size, self.slots)
                    row = []
            elif isinstance(block, Chart):
                self.too_large.append(block)
                text = Text("{title}: on a larger page, at the end of this report.", title=block.title)
                yield self.setter.paragraph(text, BODY)
            elif isinstance(block, Finding):
                yield self._finding(block)
            elif isinstance(block, Grid):
                yield from self._grid(block)
            else:
                yield self.setter.paragraph(block, BODY)

    def _captioned(self, chart: Chart) -> CaptionedChart:
        title = worded_title(chart, self._document.figure(chart)) or chart.title
        caption = self.setter.paragraph(Text("Figure {n:plain}. {title}", n=next(self._numbers), title=title), CAPTION)
        return CaptionedChart(chart, [caption, *([self.setter.paragraph(chart.note, CELL)] if chart.note else [])])

    def _finding(self, finding: Finding) -> Flowable:
        """Return a tinted box with the finding's severity on the left and its text on the right."""
        colour = LIGHT.right if finding.severity == Severity.NOTE else LIGHT.wrong
        kind = f'<font color="{colour}">{self.setter.markup(SEVERITIES[finding.severity], BOLD)}</font>'
        look = (
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("BACKGROUND", (0, 0), (-1, -1), blend(LIGHT.paper, colour, 0.08)),
            ("LINEBEFORE", (0, 0), (0, 0), 2.5, colour, "butt"),
            ("TOPPADDING", (0, 0), (-1, -1), 5),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 5),
        )
        row = (Paragraph(kind, CELL), self.setter.paragraph(finding.text, CELL))
        return Table([row], (56, _ROOM[0] - 56), style=look, splitInRow=200, spaceAfter=4)

    def _grid(self, grid: Grid, *, captioned: bool = True) -> Iterator[Flowable]:
        """Yield a grid's caption, tables and note. One with too many cells gets only a pointer to its CSV file."""
        grid = grid.on_paper()  # its abridged form, if it has one
        caption = self.setter.paragraph(grid.title, CAPTION) if captioned else Spacer(0, 2)
        if not grid.fits_on_paper:
            note = too_large_note(self._document.file_name(f"{grid.key}.csv"))
            yield from (CondPageBreak(60), caption, self.setter.paragraph(note, BODY))
            return
        for place, table in enumerate(grid_tables(grid, self.setter, _ROOM[0])):
            padding = _ROW_PADDING * min(1, self._size) ** 2
            table.setStyle([(side, (0, 0), (-1, -1), padding) for side in ("TOPPADDING", "BOTTOMPADDING")])
            height = table.wrap(*_ROOM)[1]
            is_kept_whole = height <= _KEPT_WHOLE or isinstance(table, ShrunkTable)
            yield CondPageBreak(35 + (height if is_kept_whole else 90))
            more = Text("{title} (more columns)", title=grid.title)
            yield from (self.setter.paragraph(more, CAPTION) if place else caption, table)
        if grid.note:
            yield self.setter.paragraph(grid.note, NOTE)

    def _signing(self) -> Flowable:
        """Return two ruled lines, for a signature and a date."""
        signature, date = (self.setter.paragraph(text, NOTE) for text in SIGNING)
        look = [("LINEABOVE", (column, 1), (column, 1), 0.6, LIGHT.ink) for column in (0, 2)]
        return Table([("", "", ""), (signature, "", date)], (300, 30, 140), (50, 16), style=look, splitByRow=0)

    def _footer(self, canvas: Any, _: object) -> None:
        """Draw the input files' names and checksums, and the page number. The summary page has its own footer."""
        if self.page == 1 and self._document.page_one:
            return
        right = A4[0] - _MARGIN
        top = _FOOT_ROOM - 14
        canvas.setStrokeColor(LIGHT.rule)
        canvas.line(_MARGIN, top, right, top)
        origin = self.setter.paragraph(self._document.origin, FOOT)
        origin.drawOn(canvas, _MARGIN, top - 4 - origin.wrap(right - _MARGIN - 60, top)[1])
        canvas.setFont(FOOT.fontName, 7.5)
        canvas.setFillColor(LIGHT.faint)
        canvas.drawRightString(right, top - 11, str(Text("Page {n:plain}", n=self.page)))
