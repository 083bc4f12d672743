"""The document as pages: headings, sentences, findings, pictures and tables, with a footer on each."""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from reportlab.lib.pagesizes import A4, landscape
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Flowable,
    Frame,
    HRFlowable,
    Image,
    NextPageTemplate,
    PageBreakIfNotEmpty,
    PageTemplate,
    Paragraph,
    Table,
)

from engine.findings import Finding, Severity
from engine.present.blocks import Block, Chart, Grid, Listing, Section
from engine.present.charts.drawing import printable
from engine.present.charts.theme import LIGHT, blend
from engine.present.sections.document import SEVERITIES, Document
from engine.progress import Checkpoint
from engine.report.pdf.tables import grid_tables, too_large_note
from engine.report.pdf.typesetting import BODY, BOLD, CAPTION, CELL, FOOT, HEADING, LEAD, NOTE, TITLE, Typesetter
from engine.text import Text, shorten
from engine.version import VERSION

# In points.
_MARGIN, _FOOT_ROOM, _ABOVE_A_PICTURE = 50, 62, 80
_ROOM = A4[0] - 2 * _MARGIN
_TALLEST_PICTURE = 290  # two fit on a page, with their sentences
_SMALLEST_SCALE, _LARGEST_SCALE = 0.7, 0.9
_KEPT_WHOLE = 260  # a table up to this height is not split between pages
_MOST_CELLS = 8000


def write_pdf(path: Path, document: Document, pictures: Mapping[str, bytes], checkpoint: Checkpoint) -> set[str]:
    """`pictures` has each chart's PNG by its key. Returns the characters that no font has."""
    pages = _Pages(path, document, pictures, checkpoint)
    pages.build(list(pages.story()))
    return pages.setter.missing_letters


class _Pages(BaseDocTemplate):  # type: ignore[misc]
    def __init__(self, path: Path, document: Document, pictures: Mapping[str, bytes], checkpoint: Checkpoint) -> None:
        self.setter = Typesetter()
        self._document, self._pictures, self._checkpoint = document, pictures, checkpoint
        self._headings: dict[int, Section] = {}
        super().__init__(
            str(path),
            title=printable(shorten(str(document.title), 250)),
            subject=printable(document.origin),
            author="",
            creator=f"Gabarito {VERSION}",
            initialFontName=BODY.fontName,
        )
        self._add_page_size("text", A4)

    def story(self) -> Iterator[Flowable]:
        document, paragraph = self._document, self.setter.paragraph
        yield paragraph(shorten(str(document.title), 160), TITLE)
        yield paragraph(document.stamp, NOTE)
        yield HRFlowable("100%", 1.8, "butt", LIGHT.right, spaceAfter=8)
        yield from (paragraph(line, BODY) for line in document.notes.splitlines() if line.strip())
        if not document.summary:
            yield from self._grid(document.about)
        for section in document.sections:
            yield from self._section(section)

    def afterFlowable(self, flowable: Flowable) -> None:
        self._checkpoint(Text("Finishing"))
        if section := self._headings.get(id(flowable)):
            self.canv.bookmarkHorizontal(section.key, 0, self.frame._y + 40)
            self.canv.addOutlineEntry(str(section.title), section.key)

    def _section(self, section: Section) -> Iterator[Flowable]:
        blocks = [block for block in section.blocks if _is_printed(block)]
        blocks += [self._document.about] if section is self._document.summary else []
        flowables: list[Flowable] = []
        for before, block in zip([None, *blocks], blocks, strict=False):
            first, *rest = self._block(block, section)
            if isinstance(before, Text) and isinstance(block, Chart) and isinstance(first, CondPageBreak):
                # The sentence is about the chart, and goes to the next page with it.
                sentence = flowables.pop()
                room = first.height + min(sentence.wrap(_ROOM, A4[1])[1], 120) + BODY.spaceAfter
                flowables += [CondPageBreak(room), sentence]
            flowables += [first, *rest]
        if not flowables:
            return
        heading = self.setter.paragraph(section.title, HEADING)
        self._headings[id(heading)] = section
        # A heading follows the page break that its first block asks for, so that it never stands alone.
        if isinstance(flowables[0], NextPageTemplate):
            yield from (flowables.pop(0), flowables.pop(0))
        else:
            yield CondPageBreak(50 + (flowables[0].height if isinstance(flowables[0], CondPageBreak) else 70))
        yield from (heading, *flowables)

    def _block(self, block: Block, section: Section) -> Iterator[Flowable]:
        self._checkpoint(section.title)
        if isinstance(block, Finding):
            yield self._finding(block)
        elif isinstance(block, Grid):
            yield from self._grid(block.abridge(block) if block.abridge else block)
        elif isinstance(block, Chart):
            yield from self._chart(block)
        else:
            yield self.setter.paragraph(block, LEAD if section is self._document.summary else BODY)

    def _finding(self, finding: Finding) -> Flowable:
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
        return Table([row], (56, _ROOM - 56), style=look, splitInRow=200, spaceAfter=4)

    def _grid(self, grid: Grid) -> Iterator[Flowable]:
        caption = self.setter.paragraph(grid.title, CAPTION)
        if len(grid.rows) * len(grid.header) > _MOST_CELLS:
            yield from (CondPageBreak(60), caption, self.setter.paragraph(too_large_note(grid), BODY))
            return
        for place, table in enumerate(grid_tables(grid, self.setter, _ROOM)):
            height = table.wrap(_ROOM, A4[1])[1]
            yield CondPageBreak(40 + (height if height <= _KEPT_WHOLE else 100))
            more = Text("{title} (more columns)", title=grid.title)
            yield from (self.setter.paragraph(more, CAPTION) if place else caption, table)
        if grid.note:
            yield self.setter.paragraph(grid.note, NOTE)

    def _chart(self, chart: Chart) -> Iterator[Flowable]:
        """A chart that would shrink past reading gets a larger page of its own."""
        width, height = (72 * inches for inches in chart.inches)
        page = next((size for size in (A4, landscape(A4)) if _scale(chart, size) >= _SMALLEST_SCALE), None)
        page = page or (
            _SMALLEST_SCALE * width + 2 * _MARGIN,
            _SMALLEST_SCALE * height + _MARGIN + _FOOT_ROOM + _ABOVE_A_PICTURE,
        )
        scale = min(_scale(chart, page), _LARGEST_SCALE, max(_TALLEST_PICTURE / height, _SMALLEST_SCALE + 0.05))
        caption = self.setter.paragraph(chart.title, CAPTION)
        image = Image(io.BytesIO(self._pictures[chart.key]), scale * width, scale * height, mask=None)
        image.spaceAfter = 8
        if page == A4:
            yield from (CondPageBreak(scale * height + 42), caption, image)
        else:
            self._add_page_size(chart.key, page)
            yield from (NextPageTemplate(chart.key), PageBreakIfNotEmpty(), caption, image)
            yield from (NextPageTemplate("text"), PageBreakIfNotEmpty())

    def _add_page_size(self, name: str, size: tuple[float, float]) -> None:
        width, height = size
        frame = Frame(_MARGIN, _FOOT_ROOM, width - 2 * _MARGIN, height - _MARGIN - _FOOT_ROOM, 0, 0, 0, 0)
        self.addPageTemplates(PageTemplate(name, [frame], onPage=self._footer, pagesize=size))

    def _footer(self, canvas: Any, _: object) -> None:
        right, top = self.pageTemplate.pagesize[0] - _MARGIN, _FOOT_ROOM - 12
        canvas.setStrokeColor(LIGHT.rule)
        canvas.line(_MARGIN, top, right, top)
        origin = self.setter.paragraph(self._document.origin, FOOT)
        origin.drawOn(canvas, _MARGIN, top - 4 - origin.wrap(right - _MARGIN - 60, top)[1])
        canvas.setFont(FOOT.fontName, 7.5)
        canvas.setFillColor(LIGHT.faint)
        canvas.drawRightString(right, top - 11, str(Text("Page {n:plain}", n=self.page)))


def _is_printed(block: Block) -> bool:
    return block.printed if isinstance(block, Grid) else not isinstance(block, Listing)


def _scale(chart: Chart, page: tuple[float, float]) -> float:
    room = (page[0] - 2 * _MARGIN, page[1] - _MARGIN - _FOOT_ROOM - _ABOVE_A_PICTURE)
    return min(points / (72 * inches) for points, inches in zip(room, chart.inches, strict=True))
