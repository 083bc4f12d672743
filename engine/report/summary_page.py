"""Page one, the report's one-page summary, is drawn here for `summary.png` and for the PDF alike.

From the top it has: the title; labelled answers; findings, which are warnings about the data; any tables; a chart of
results over time (the time line) or else a decision tree; then, in two columns, the lead chart (usually the confusion
matrix), the ROC curve, the metrics and the facts about the analysis; and a footer. `PageOne` holds all this content.

Positions are in inches from the top left corner, and text sizes in points. A chart's `shape` is "fixed" if it can only
be scaled. The theme's `right` and `wrong` colours serve as the accent and the warning colour.

It is laid out in matplotlib and not in ReportLab, which needs a further library to make a PNG file.
"""

from collections.abc import Callable
from functools import cached_property, partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import Rectangle

from engine.base.findings import Severity
from engine.base.text import Joined, Plural, Text, shorten
from engine.features.blocks import Chart, Grid
from engine.features.charts.drawing import printable, unbroken
from engine.features.charts.theme import LIGHT, blend
from engine.features.outputs.document import LONGEST_NOTES, SEVERITIES, SIGNING, Document
from engine.features.outputs.page_one import OptionalPart, PageOne
from engine.report.fonts import wrap_to_inches
from engine.report.pictures import LINE_SPACING, inset, paint_chosen, worded_title, write_lines
from engine.report.rendering import PRINT_DPI, Picture, render
from engine.settings.report import PictureKind

# In inches. The page is A4. It grows longer only if the answers, warnings, metrics and facts alone overflow it.
_WIDTH = 8.27
_HEIGHT = 11.69
_MARGIN = 0.58
_GUTTER = 0.3
_ROOM = _WIDTH - 2 * _MARGIN
_HALF = (_ROOM - _GUTTER) / 2
_RIGHT = _MARGIN + _HALF + _GUTTER  # where the right column starts
_LABEL = 1.15  # the width of an answer's label
_VALUE = 1.7  # where a value starts, in the table of metrics
_INTERVAL = 2.38  # where an interval starts, in the table of metrics
_LONGEST_TITLE = 140
_LONGEST_FACT = 240
# Pairs of (text scale, inches taken off the charts' heights), tried in turn until everything fits on the page.
_FITTINGS = ((1.1, 0), (1, 0), (0.94, 0), (0.94, 0.4), (0.88, 0.6))
_LAST_RESORT = (0.8, 0.6)  # tried only once no optional part is left, since its findings are in 6.4-point type
_SQUEEZE_FOR_A_TREE = 0.9  # taken off the other charts when the page has a tree or a time line
_SQUEEZE_FOR_A_TABLE = 0.8  # the same, when it has a table and no tree
_LOW_CHART = 2.6  # a square chart lower than this has its legend beside it
_CRAMPED_ROC = 0.7  # a ROC chart that is lowered by more than this has room for only three labels across
_TIME_LINE = 1.75  # the height of the strip of results over time
_LOW_MATRIX = 1.9  # the least height that holds a matrix of two classes with its titles
_TONES = {"plain": LIGHT.ink, "good": LIGHT.right, "bad": LIGHT.wrong}


class _Page:
    """A page collects drawing calls (`marks`) from the top down, to run once the figure's height is known."""

    def __init__(self, document: Document, zoom: float) -> None:
        self.document = document
        self.zoom = zoom  # a factor on every text size
        self.top = 0.5  # where the next item goes
        self.footer_height = 0.55 + 0.13 * len(str(document.origin).splitlines()) + 0.65 * document.choices.sign
        self.marks: list[Callable[[Figure], object]] = []

    @property
    def height(self) -> float:
        """Return the height of all that was added, with the footer."""
        return self.top + self.footer_height

    def text(
        self,
        text: object,
        size: float,
        left: float = _MARGIN,
        width: float = _ROOM,
        colour: str = LIGHT.ink,
        *,
        bold: bool = False,
    ) -> float:
        """Add wrapped text and return its height. `top` stays where it was."""
        size *= self.zoom
        lines = wrap_to_inches(unbroken(printable(text)), width, size, bold=bold)
        self.marks.append(
            partial(write_lines, lines=lines, left=left, top=self.top, size=size, colour=colour, bold=bold)
        )
        return len(lines) * size * LINE_SPACING / 72

    def fits(self, text: object, size: float, width: float, *, bold: bool = False) -> bool:
        """Tell whether the text takes only one line of this width."""
        return len(wrap_to_inches(unbroken(printable(text)), width, size * self.zoom, bold=bold)) <= 1

    def box(self, left: float, top: float, width: float, height: float, colour: str) -> None:
        def mark(figure: Figure) -> None:
            corner = (left, figure.get_figheight() - top - height)
            patch = Rectangle(corner, width, height, transform=figure.dpi_scale_trans, zorder=0)
            patch.set(facecolor=colour, linewidth=0, in_layout=False)
            figure.add_artist(patch)

        self.marks.append(mark)

    def heading(self, title: object, left: float, width: float) -> None:
        self.top += self.text(shorten(str(title), 110), 9.5, left, width, bold=True) + 0.02
        self.box(left, self.top, width, 0.01, LIGHT.ink)
        self.top += 0.07

    def chart(self, chart: Chart, title: object, width: float, height: float, left: float) -> None:
        if title is not None:
            self.heading(title, left, width)
        top = self.top
        choices = self.document.figure(chart).but(grey=False)

        def mark(figure: Figure) -> None:
            paint_chosen(chart, frame := inset(figure, left, top, width, height), choices)
            _trim_legends(frame)
            if chart.shape == "square" and height < _LOW_CHART:
                _legend_beside(frame)
            elif chart.key.startswith("roc") and height < chart.height_at(width) - _CRAMPED_ROC:
                frame.axes[0].set_xticks([0, 0.5, 1])

        self.marks.append(mark)
        self.top += height + 0.04

    def across(self, chart: Chart, width: float, height: float) -> None:
        """Add a chart with no heading, centred across the page."""
        self.chart(chart, None, min(width, _ROOM), height, max(_MARGIN, (_WIDTH - width) / 2))
        self.top += 0.08

    def rule(self, left: float, width: float, height: float) -> None:
        """Draw a line under a table's row of this height, and move down past it."""
        self.box(left, self.top + height + 0.012, width, 0.006, LIGHT.rule)
        self.top += height + 0.055 * self.zoom**3


class SummaryPage:
    """This is a document's page one, which is laid out when it is first drawn. Draw it on the thread that draws."""

    def __init__(self, document: Document) -> None:
        self.document = document

    def picture(self, kind: PictureKind, dpi: int = PRINT_DPI) -> Picture:
        """Draw the page for a file, or at a lower resolution for a preview."""
        return render(self._figure, kind, self.document.title, self.document.origin, dpi)

    @cached_property
    def shown(self) -> PageOne:
        """Return the content that fits an A4 page. Each optional part stays if there is still room in its turn."""
        whole = self.document.page_one
        assert whole

        def fits(one: PageOne) -> bool:
            return _laid_out(self.document, one, *_FITTINGS[-1]).height <= _HEIGHT

        if fits(whole):
            return whole
        moved: list[OptionalPart] = whole.optional_parts
        for part in whole.optional_parts:
            others = [other for other in moved if other is not part]
            if fits(whole.without(others)):
                moved = others
        return whole.without(moved)

    @cached_property
    def _figure(self) -> Figure:
        return _fitted_figure(self.document, self.shown)


def _fitted_figure(document: Document, one: PageOne) -> Figure:
    """Return page one, with the largest text and charts that fit an A4 page."""
    for zoom, squeeze in (*_FITTINGS, _LAST_RESORT):
        page = _laid_out(document, one, zoom, squeeze)
        if page.height <= _HEIGHT:
            break
    height = max(_HEIGHT, page.height)
    page.top = height - page.footer_height
    page.zoom = 1
    if document.choices.sign:
        page.top += 0.45
        for text, left, width in zip(SIGNING, (_MARGIN, _WIDTH - _MARGIN - 2), (4.3, 2), strict=True):
            page.box(left, page.top - 0.03, width, 0.008, LIGHT.ink)
            page.text(text, 7.5, left, width, LIGHT.faint)
        page.top += 0.2
    page.box(_MARGIN, page.top + 0.06, _ROOM, 0.008, LIGHT.rule)
    page.top += 0.12
    page.text(document.origin, 6.5, colour=LIGHT.faint)
    figure = Figure((_WIDTH, height), layout="constrained", facecolor=LIGHT.paper)
    for mark in page.marks:
        mark(figure)
    if not figure.findobj(Axes):  # matplotlib warns if it has no chart to lay out
        figure.set_layout_engine(None)
    return figure


def _laid_out(document: Document, one: PageOne, zoom: float, squeeze: float) -> _Page:
    """Lay out all but the footer. `zoom` scales the text, and the charts are lower by `squeeze` inches."""
    page = _Page(document, zoom)
    _opening(page, document, one)
    _findings(page, one)
    _pointer(page, one)
    page.top += 0.14
    for table in one.tables:
        _table(page, table)
    if one.tables and not one.tree:
        squeeze += _SQUEEZE_FOR_A_TABLE
    if time_line := one.time_line:
        page.heading(
            _with_model_name(one, worded_title(time_line, document.figure(time_line)) or time_line.title),
            _MARGIN,
            _ROOM,
        )
        page.across(time_line, _ROOM, _TIME_LINE)
        squeeze += _SQUEEZE_FOR_A_TREE
    elif tree := one.tree:
        page.heading(_with_model_name(one, worded_title(tree, document.figure(tree)) or tree.title), _MARGIN, _ROOM)
        page.top += page.text(tree.note, 8, colour=LIGHT.faint)
        page.across(tree, tree.inches[0], tree.inches[1] - 0.35)
        squeeze += _SQUEEZE_FOR_A_TREE
    lead = one.lead
    roc = one.roc
    column_charts = []  # each is called with the left edge of its column
    title = lead and _with_model_name(one, worded_title(lead, document.figure(lead)) or lead.title)
    if lead and lead.shape == "fixed":  # many classes need the page's width
        page.heading(title, _MARGIN, _ROOM)
        page.across(lead, lead.inches[0] + 0.8, min(3.3 if roc else 4.6, lead.inches[1] + 0.4) - squeeze / 2)
    elif lead:
        column_charts.append(partial(page.chart, lead, title, _HALF, _lead_height(one, squeeze)))
    if roc:
        title = worded_title(roc, document.figure(roc)) or roc.title
        column_charts.append(partial(page.chart, roc, title, _HALF, roc.height_at(_HALF) - squeeze))
    _fill_two_columns(page, [*column_charts, partial(_metrics, page, one), partial(_facts, page, one)])
    return page


def _lead_height(one: PageOne, squeeze: float) -> float:
    """Return the height of a lead chart that stands in one column."""
    if one.time_line:
        return _LOW_MATRIX
    if one.tree:
        return 1.6
    if one.roc is not None and one.roc.height_at(_HALF) > _HALF:
        return 2.4  # beside a ROC chart with a long legend, this leaves room for the metrics underneath
    if one.moved and not one.is_led:  # on a crowded page, a small matrix is better than none
        return max(_LOW_MATRIX, _HALF - 0.1 - 2.5 * squeeze)
    return _HALF - 0.1 - squeeze


def _fill_two_columns(page: _Page, parts: list[Callable[[float], None]]) -> None:
    """Add each part to the column that is shorter so far, or to the left one in a tie."""
    bottoms = dict.fromkeys((_MARGIN, _RIGHT), page.top)  # by the column's left edge
    for add_part in parts:
        left = min(bottoms, key=lambda side: round(bottoms[side], 3))
        page.top = bottoms[left]
        add_part(left)
        bottoms[left] = page.top + 0.12
    page.top = max(bottoms.values()) - 0.1


def _trim_legends(frame: Figure) -> None:
    """Make the legends small enough to stay clear of the curves. The cases are counted at the top of the page."""
    for legend in frame.findobj(Legend):
        legend.set_title("")
        for text in legend.get_texts():
            text.set_fontsize(7.5)


def _legend_beside(frame: Figure) -> None:
    """Move the legend beside a low square chart, where it would cover the curve."""
    for axes in frame.axes:
        axes.set_anchor("W")
        axes.set_xticks([0, 0.5, 1])
    for legend in frame.findobj(Legend):
        legend.set_bbox_to_anchor((0, 0.24, 1.02, 0.76), frame.transSubfigure)
        legend.set_in_layout(False)
        for text in legend.get_texts():
            text.set_fontsize(7)


def _with_model_name(one: PageOne, title: object) -> object:
    """Add the model's name to a title, if page one names a model."""
    return Text("{title}: {name:q}", title=title, name=shorten(one.model, 30)) if one.model else title


def _opening(page: _Page, document: Document, one: PageOne) -> None:
    """Add the title and byline, then a labelled line each for what was judged, the answers and the user's notes."""
    page.top += page.text(shorten(str(document.title), _LONGEST_TITLE), 16, bold=True)
    page.top += page.text(document.byline, 8, colour=LIGHT.faint) + 0.05
    page.box(_MARGIN, page.top, _ROOM, 0.025, LIGHT.right)
    page.top += 0.14
    lines: list[tuple[Text, object, str]] = [(Text("Judged"), one.judged, LIGHT.ink)]
    lines += [(answer.label, answer.text, _TONES[answer.tone]) for answer in one.answers]
    if notes := " ".join(document.notes.split()):
        lines.append((Text("Notes"), notes if len(notes) <= LONGEST_NOTES else notes[:LONGEST_NOTES] + "…", LIGHT.ink))
    for label, text, colour in lines:
        heights = (
            page.text(label, 9.5, _MARGIN, _LABEL - 0.05, colour, bold=True),
            page.text(text, 9.5, _MARGIN + _LABEL, _ROOM - _LABEL),
        )
        page.top += max(heights) + 0.08


def _findings(page: _Page, one: PageOne) -> None:
    """Add each finding in a tinted box."""
    for finding in one.findings:
        colour = LIGHT.right if finding.severity == Severity.NOTE else LIGHT.wrong
        top = page.top
        page.top += 0.05
        page.text(SEVERITIES[finding.severity], 8, _MARGIN + 0.13, _LABEL - 0.15, colour, bold=True)
        page.top += page.text(finding.text, 8, _MARGIN + _LABEL, _ROOM - _LABEL - 0.08) + 0.025
        page.box(_MARGIN, top, _ROOM, page.top - top, blend(LIGHT.paper, colour, 0.08))
        page.box(_MARGIN, top, 0.04, page.top - top, colour)
        page.top += 0.04


def _pointer(page: _Page, one: PageOne) -> None:
    """Say what this page had no room for, in the warning colour if that includes a warning."""
    sentences: list[Text] = []
    if more := len(one.more_findings):
        sentences.append(
            Plural("The full report has {n} more finding.", "The full report has {n} more findings.", more)
        )
    titles = [part.title for part in one.moved]
    if titles and page.document.choices.short:
        sentences.append(Text("In the full report: {titles}.", titles=titles))
    elif titles:
        sentences.append(Text("On the PDF report's later pages: {titles}.", titles=titles))
    has_warning = any(finding.severity != Severity.NOTE for finding in one.more_findings)
    page.top += page.text(Joined(*sentences), 8, colour=LIGHT.wrong if has_warning else LIGHT.faint)


def _table(page: _Page, grid: Grid) -> None:
    """Add a table across the page, in columns of one width."""
    page.heading(grid.title, _MARGIN, _ROOM)
    width = _ROOM / len(grid.header)
    for line in (grid.header, *grid.rows):
        heights = [
            page.text(cell, 8, _MARGIN + place * width, width - 0.05, bold=line is grid.header)
            for place, cell in enumerate(line)
        ]
        page.rule(_MARGIN, _ROOM, max(heights) - 0.01)
    if grid.note:
        page.top += page.text(grid.note, 7.5, colour=LIGHT.faint)
    page.top += 0.12


def _metrics(page: _Page, one: PageOne, left: float) -> None:
    """Add a row for each metric: its name, its value, and its interval or the reason why it has no value.

    The interval or reason stands beside the value where it fits, and otherwise on a line beneath.
    """
    has_intervals = any(line.estimate.interval for line in one.metrics)
    page.heading(Text("Metrics, with 95% intervals") if has_intervals else Text("Metrics"), left, _HALF)
    for line in one.metrics:
        colour = LIGHT.wrong if line.misleading else LIGHT.ink
        beside = line.estimate.working if line.estimate.value is None else line.interval
        beside = Joined(beside, Text("misleads here"), between="\n") if line.misleading else beside
        heights = [page.text(line.name, 8.5, left, _VALUE - 0.1)]
        heights.append(page.text(line.value, 8.5, left + _VALUE, _HALF - _VALUE, colour, bold=True))
        value_fits = page.fits(line.value, 8.5, _INTERVAL - _VALUE - 0.04, bold=True)
        if line.estimate.value is None and not page.fits(beside, 8, 1.6 * (_HALF - _INTERVAL)):  # a long reason
            page.top += max(heights)
            heights = [page.text(beside, 7, left, _HALF, LIGHT.faint)]
        elif value_fits and page.fits(line.interval, 8, _HALF - _INTERVAL):
            heights.append(page.text(beside, 8, left + _INTERVAL, _HALF - _INTERVAL, LIGHT.faint))
        else:  # a large amount has its interval beneath
            start = _VALUE if page.fits(line.interval, 8, _HALF - _VALUE) else 0
            heights.append(page.text(Joined("\n", beside), 8, left + start, _HALF - start, LIGHT.faint))
        page.rule(left, _HALF, max(heights))
    if one.caveat:
        page.top += page.text(one.caveat, 7.5, left, _HALF, LIGHT.wrong)


def _facts(page: _Page, one: PageOne, left: float) -> None:
    page.heading(Text("About this analysis"), left, _HALF)
    for name, value in one.facts:
        heights = (
            page.text(name, 8, left, 1.15, LIGHT.faint),
            page.text(shorten(str(value), _LONGEST_FACT), 8, left + 1.2, _HALF - 1.2),
        )
        page.rule(left, _HALF, max(heights))
