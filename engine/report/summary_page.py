"""The one-page summary: what the result means, the matrix, the ROC curve, the main metrics and the facts."""

from collections.abc import Callable, Sequence
from functools import partial

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from engine.findings import Finding, Severity
from engine.present.blocks import Block, Chart
from engine.present.charts.drawing import paint, printable
from engine.present.charts.theme import LIGHT, blend
from engine.present.overview.section import Highlights
from engine.present.sections.document import SEVERITIES, Document
from engine.report.fonts import wrapped
from engine.report.pictures import LINE_SPACING, Picture, inset, rendered, write
from engine.text import Joined, Plural, Text, shorten

# In inches. The page is A4, and grows longer sooner than cut anything off.
_WIDTH, _HEIGHT, _MARGIN, _GUTTER = 8.27, 11.69, 0.55, 0.35
_ROOM = _WIDTH - 2 * _MARGIN
_HALF = (_ROOM - _GUTTER) / 2
_RIGHT = _MARGIN + _HALF + _GUTTER
_CHART_HEIGHT, _TALLEST_CHART = 3.15, 5.2
_MOST_FINDINGS = 5
_LONGEST_TITLE, _LONGEST_NOTES, _LONGEST_FACT = 140, 600, 160


class _Page:
    """Marks are collected from the top down, since the figure's height is known only at the end."""

    def __init__(self) -> None:
        self.top = _MARGIN
        self.marks: list[Callable[[Figure], object]] = []

    def text(
        self,
        text: object,
        size: float,
        left: float = _MARGIN,
        width: float = _ROOM,
        colour: str = LIGHT.ink,
        bold: bool = False,
    ) -> float:
        """Returns its height, and leaves `top` where it was."""
        lines = wrapped(printable(text), width, size, bold)
        self.marks.append(partial(write, lines=lines, left=left, top=self.top, size=size, colour=colour, bold=bold))
        return len(lines) * size * LINE_SPACING / 72

    def box(self, left: float, top: float, width: float, height: float, colour: str) -> None:
        def mark(figure: Figure) -> None:
            corner = (left, figure.get_figheight() - top - height)
            patch = Rectangle(corner, width, height, transform=figure.dpi_scale_trans, zorder=0)
            patch.set(facecolor=colour, in_layout=False)
            figure.add_artist(patch)

        self.marks.append(mark)

    def heading(self, title: object, left: float, width: float) -> float:
        height = self.text(title, 10, left, width, bold=True) + 0.03
        self.box(left, self.top + height, width, 0.012, LIGHT.ink)
        return height + 0.07

    def chart(self, chart: Chart, left: float, width: float, height: float) -> None:
        top = self.top
        self.marks.append(lambda figure: paint(chart, inset(figure, left, top, width, height), LIGHT))


def summary_picture(document: Document) -> Picture:
    assert document.summary and document.highlights
    page = _Page()
    _opening(page, document, document.summary.blocks)
    _charts(page, document.highlights.charts)
    start = page.top
    _metrics(page, document.highlights)
    page.top, metrics_end = start, page.top
    _facts(page, document)
    page.top = max(page.top + 0.15, metrics_end + 0.15, _HEIGHT - _MARGIN - 0.25)
    page.top += page.text(document.origin, 6.5, colour=LIGHT.faint)
    figure = Figure((_WIDTH, max(_HEIGHT, page.top + 0.4)), layout="constrained", facecolor=LIGHT.paper)
    for mark in page.marks:
        mark(figure)
    return rendered(figure, "png", document.title, document.origin)


def _opening(page: _Page, document: Document, blocks: Sequence[Block]) -> None:
    page.top += page.text(shorten(str(document.title), _LONGEST_TITLE), 18, bold=True)
    page.top += page.text(document.stamp, 8, colour=LIGHT.faint) + 0.07
    page.box(_MARGIN, page.top, _ROOM, 0.025, LIGHT.right)
    page.top += 0.17
    if notes := " ".join(document.notes.split()):
        cut = notes if len(notes) <= _LONGEST_NOTES else notes[:_LONGEST_NOTES] + "…"
        page.top += page.text(cut, 9, colour=LIGHT.faint) + 0.1
    for block in blocks:
        if isinstance(block, Text):
            page.top += page.text(block, 11) + 0.1
    _findings(page, [block for block in blocks if isinstance(block, Finding)])
    page.top += 0.14


def _findings(page: _Page, findings: Sequence[Finding]) -> None:
    for finding in findings[:_MOST_FINDINGS]:
        colour = LIGHT.right if finding.severity == Severity.NOTE else LIGHT.wrong
        top = page.top
        page.top += 0.07
        page.text(SEVERITIES[finding.severity], 8.5, _MARGIN + 0.13, 0.8, colour, bold=True)
        page.top += page.text(finding.text, 8.5, _MARGIN + 0.85, _ROOM - 0.95) + 0.04
        page.box(_MARGIN, top, _ROOM, page.top - top, blend(LIGHT.paper, colour, 0.08))
        page.box(_MARGIN, top, 0.04, page.top - top, colour)
        page.top += 0.05
    if (more := len(findings) - _MOST_FINDINGS) > 0:
        text = Plural("The full report has {n} more finding.", "The full report has {n} more findings.", more)
        page.top += page.text(text, 8.5, colour=LIGHT.faint)


def _charts(page: _Page, charts: Sequence[Chart]) -> None:
    placed = list(zip(charts, (_MARGIN, _RIGHT), strict=False))
    width, height = (_HALF, _CHART_HEIGHT) if len(charts) > 1 else (_ROOM, min(charts[0].inches[1], _TALLEST_CHART))
    indent = max(0, width - charts[0].inches[0]) / 2
    page.top += max(page.heading(chart.title, left, width) for chart, left in placed)
    for chart, left in placed:
        page.chart(chart, left + indent, width - 2 * indent, height)
    page.top += height + 0.2


def _metrics(page: _Page, highlights: Highlights) -> None:
    page.top += page.heading(Text("Metrics, with 95% intervals"), _MARGIN, _HALF)
    for line in highlights.metrics:
        colour = LIGHT.wrong if line.misleading else LIGHT.ink
        beside = line.estimate.working if line.estimate.value is None else line.interval
        beside = Joined(beside, Text("misleads here"), between="\n") if line.misleading else beside
        heights = (
            page.text(line.metric.name, 8.5, _MARGIN, 1.3),
            page.text(line.value, 8.5, _MARGIN + 1.35, 0.8, colour, bold=True),
            page.text(beside, 8, _MARGIN + 2.15, _HALF - 2.15, LIGHT.faint),
        )
        _end_row(page, _MARGIN, max(heights))
    if highlights.caveat:
        page.top += page.text(highlights.caveat, 7.5, _MARGIN, _HALF, LIGHT.wrong)


def _facts(page: _Page, document: Document) -> None:
    page.top += page.heading(document.about.title, _RIGHT, _HALF)
    for name, value in document.about.rows:
        if f"SHA-256 {value}" not in str(document.origin):  # a checksum stands at the foot of the page
            heights = (
                page.text(name, 8, _RIGHT, 1.2, LIGHT.faint),
                page.text(shorten(str(value), _LONGEST_FACT), 8, _RIGHT + 1.25, _HALF - 1.25),
            )
            _end_row(page, _RIGHT, max(heights))


def _end_row(page: _Page, left: float, height: float) -> None:
    page.box(left, page.top + height + 0.015, _HALF, 0.006, LIGHT.rule)
    page.top += height + 0.07
