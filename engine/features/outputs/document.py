"""Assemble a report's content as one `Document`, which the writer of each file format then lays out.

Each feature (a topic, such as the ROC curve) supplies blocks for a section. A block is a sentence (`Text`), a `Finding`
(a note or a warning), a `Chart`, a small table (`Grid`) or a long table for export (`Listing`). Page one is the opening
summary, and the "short" report is that page alone. A feature is "put away" if it is of no interest in the user's field
of work.
"""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from babel.dates import format_date

from engine.analysis import Analysis
from engine.base.findings import Finding, Severity
from engine.base.language import current_language
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Text, shorten
from engine.base.version import VERSION
from engine.data.preparing.results import files_named
from engine.features.blocks import Block, Cell, Chart, Grid, Listing, Section
from engine.features.feature import Feature
from engine.features.groups.feature import GroupsFeature
from engine.features.groups.wording import part_title
from engine.features.methods.facts import facts_grid, judged_name, stamp
from engine.features.outputs.page_one import PageOne, page_one
from engine.features.registry import Features
from engine.settings import FigureChoices, ReportChoices

Kind = TypeVar("Kind")
Scope = Literal["brief", "whole", "every_table"]
"""How much a report holds. "brief" has the topics that the user asked for, and "whole" all that are not put away.

"every_table", for scripts, adds the tables of the topics that are put away.
"""
SEVERITIES = {Severity.ALARM: Text("Alarm"), Severity.WARNING: Text("Warning"), Severity.NOTE: Text("Note")}
SIGNING = (Text("Name and signature"), Text("Date"))
LONGEST_NOTES = 400  # letters of the user's notes that fit on page one
_MOST_CHECKSUMS = 3  # at the foot of a page
_LARGE = 6.5  # inches. A chart of fixed shape this wide is shrunk on page one, so its section prints it again.


@dataclass(frozen=True)
class Document:
    """A document holds the sections that the user chose, with page one and the facts that go with them."""

    title: str | Text
    date: datetime.date
    origin: Text  # the input files, with their checksums
    stamp: Text
    about: Grid  # in every format, whichever sections were chosen
    sections: tuple[Section, ...]
    page_one: PageOne | None  # it goes with the summary
    choices: ReportChoices
    figures: Mapping[str, FigureChoices]
    is_brief: bool
    file_names: Mapping[str, str] = field(default_factory=dict)  # where they are not the usual ones

    @property
    def notes(self) -> str:
        """Return the user's notes without their surrounding spaces."""
        return self.choices.notes.strip()

    @property
    def byline(self) -> Text:
        """Return the line that names the analyst, the date and the version."""
        date = format_date(self.date, "long", locale=current_language())
        return Joined(self.choices.analyst.strip() or None, date, f"Gabarito {VERSION}", between=" · ")

    def figure(self, chart: Chart) -> FigureChoices:
        """Return the user's choices for a chart, or the usual ones."""
        return self.figures.get(chart.key, FigureChoices())

    def file_name(self, usual: str) -> str:
        """Return the name to write a file under, given its usual one."""
        return self.file_names.get(usual, usual)

    def blocks(self, kind: type[Kind]) -> list[Kind]:
        """Return the blocks of one kind from every section."""
        return [block for section in self.sections for block in section.blocks if isinstance(block, kind)]

    def printed(self) -> Iterator[Section]:
        """Yield the sections that follow page one on paper, without what that page has already shown."""
        page = self.page_one
        if page and self.choices.short:
            return
        for section in self.sections:
            blocks = self._not_on_page_one(section, page) if page else section.blocks
            yield replace(section, blocks=list(_with_notes([block for block in blocks if _is_printed(block)])))
        if not page:
            yield Section("about", self.about.title, [self.about])

    def tables(self) -> list[Grid | Listing]:
        """Return the tables for spreadsheets, where the title, the notes and the sentences are tables too."""
        heading: list[Sequence[Cell]] = [(Text("Title"), self.title)]
        heading += [(Text("Notes"), self.notes)] if self.notes else []
        heading += [(Text("Analyst"), self.choices.analyst)] if self.choices.analyst else []
        heading.append((Text("Date"), self.date.isoformat()))
        tables: list[Grid | Listing] = [replace(self.about, rows=[*heading, *self.about.rows])]
        if sentences := list(self._sentences()):
            header = (Text("Section"), Text("Kind"), Text("Text"))
            tables.append(Grid("findings", Text("Summary and findings"), header, sentences))
        return [*tables, *self.blocks(Grid), *self.blocks(Listing)]

    def _not_on_page_one(self, section: Section, page: PageOne) -> Iterator[Block]:
        """Yield a section's blocks, less the sentences and charts that page one has.

        Of the summary, only what overflowed that page is left: long notes, further findings, and the charts and
        tables that had no room there and are in no other section.
        """
        blocks = list(section.blocks)
        if section.key == "summary":
            blocks = [Joined(self.notes)] if len(self.notes) > LONGEST_NOTES else []
            blocks += page.more_findings
            elsewhere = {chart.key for chart in self.blocks(Chart)}
            elsewhere |= {grid.key for grid in self.blocks(Grid) if grid.printed}
            blocks += [block for block in page.moved if block.key not in elsewhere]
        said = {line for answer in page.answers for line in str(answer.text).splitlines()}
        charts = filter(None, (page.lead, page.roc))
        drawn = {chart.key for chart in charts if chart.shape != "fixed" or chart.inches[0] < _LARGE}
        if self.is_brief and ((section.key == "roc" and page.roc) or (section.key == "matrix" and page.is_led)):
            return  # page one has this curve among its rivals', and a risk model's matrix is at a default cut-off
        for block in blocks:
            is_said = isinstance(block, Text) and str(block) in said
            is_drawn = isinstance(block, Chart) and block.key in drawn
            if not (is_said or is_drawn):
                yield block

    def _sentences(self) -> Iterator[Sequence[Cell]]:
        for section in self.sections:
            for block in section.blocks:
                if isinstance(block, Finding):
                    yield section.title, SEVERITIES[block.severity], block.text
                elif isinstance(block, Text):
                    yield section.title, "", block


def _is_printed(block: Block) -> bool:
    """Tell whether a block goes on paper. Listings, and grids that are marked so, are only exported as files."""
    return block.printed if isinstance(block, Grid) else not isinstance(block, Listing)


def _with_notes(blocks: Sequence[Block]) -> Iterator[Block]:
    """Move a lone sentence before a chart into that chart's caption."""
    padded = [None, None, *blocks, None]
    for two_before, before, block, after in zip(padded, padded[1:], blocks, padded[3:], strict=False):
        becomes_caption = isinstance(block, Text) and isinstance(after, Chart) and not isinstance(before, Text)
        if isinstance(block, Chart) and isinstance(before, Text) and not isinstance(two_before, Text):
            yield replace(block, note=before)
        elif not becomes_caption:
            yield block


def build_document(
    analysis: Analysis, checkpoint: Checkpoint = unwatched, *, rows: bool = False, scope: Scope = "every_table"
) -> Document:
    """Calculate the sections that the user chose, and gather them into a document.

    Tables of single rows or ids may be private, so they are included only if `rows` is passed, whatever the saved
    settings say. `checkpoint` is called between sections, to report progress.
    """
    choices = analysis.settings.report
    left_out = set(choices.left_out) - {"rows"} if rows else {*choices.left_out, "rows"}
    if choices.short:
        left_out.discard("summary")

    def is_chosen(feature: Feature) -> bool:
        return left_out.isdisjoint((feature.key, (feature.part_of or feature).key))

    def is_told(feature: Feature) -> bool:
        """Keep a chosen feature, unless it is put away or is a search that a brief report was not asked for."""
        is_spared = scope == "brief" and feature.is_a_search and not feature.is_asked
        return is_chosen(feature) and not (is_spared or feature.is_put_away)

    features = Features(analysis, checkpoint, is_told)
    if choices.short:
        sections = [Section("summary", Text("Summary"), features.section_blocks("summary"))]
    elif scope == "brief":
        sections = list(_brief_sections(features, checkpoint))
    else:
        sections = list(_sections(features, checkpoint))
        if scope == "every_table":
            put_away = Features(analysis, checkpoint, lambda feature: is_chosen(feature) and feature.is_put_away)
            sections.append(_only_tables(put_away))
    sections = sections if rows else list(map(_without_rows, sections))
    return Document(
        " ".join(choices.title.split()) or default_title(analysis),
        datetime.date.today(),
        origin(analysis),
        stamp(analysis),
        facts_grid(analysis),
        tuple(section for section in sections if section.blocks),
        None if "summary" in left_out else page_one(analysis, features),
        choices,
        dict(analysis.settings.figures),
        is_brief=scope == "brief",
    )


def _sections(features: Features, checkpoint: Checkpoint) -> Iterator[Section]:
    for key, title in features.section_titles().items():
        checkpoint(Text("Preparing the report"))
        yield Section(key, title, features.section_blocks(key))


def _brief_sections(features: Features, checkpoint: Checkpoint) -> Iterator[Section]:
    """Yield a section for each question that was asked. The methods come last, since fewest read them."""
    for feature in sorted(features.asked(), key=lambda feature: feature.key == "methods"):
        checkpoint(Text("Preparing the report"))
        blocks = [block for block in feature.in_brief() if block is not None]
        yield Section(feature.key, feature.section_title, blocks, feature.main_files)


def _only_tables(features: Features) -> Section:
    """Return the features' tables for spreadsheets, with nothing to print or to draw."""
    blocks = (block for feature in features.all if feature.applies for block in feature.blocks())
    tables = [replace(block, printed=False) for block in blocks if isinstance(block, Grid)]
    return Section("tables", Text("Tables"), tables)


def _without_rows(section: Section) -> Section:
    """Drop the listings of single cases, and keep those that hold only counts."""
    blocks = [block for block in section.blocks if not isinstance(block, Listing) or block.counts_only]
    return replace(section, blocks=blocks)


def default_title(analysis: Analysis) -> Text:
    """Return the title of a report that the user did not name, with the period that it follows."""
    subject = _what_is_judged(analysis)
    periods = list(map(part_title, GroupsFeature(analysis).periods))
    if len(periods) > 1:
        return Text("{title}, from {first} to {last}", title=subject, first=periods[0], last=periods[-1])
    return Joined(subject, *periods, between=", ")


def _what_is_judged(analysis: Analysis) -> Text:
    if analysis.fitted:
        return analysis.fitted.model.describe().title
    assert analysis.evaluation
    model_results = analysis.evaluation.model_results
    if len(model_results) > 3 and analysis.evaluation.cases:
        return Text(
            "{n} models compared on {truth:q}", n=len(model_results), truth=analysis.evaluation.cases.setup.truth
        )
    return Text(
        "Evaluation of {models:q}", models=[shorten(judged_name(model_result), 60) for model_result in model_results]
    )


def origin(analysis: Analysis) -> Text:
    """Name the judged files with their checksums. The first call hashes them, so make it on a worker."""
    if analysis.is_typed_in:
        return Text("Typed in, with no file")
    inputs = analysis.inputs
    tested = analysis.fitted is not None and analysis.fitted.has_test_file
    sources = list(filter(None, (inputs.source, inputs.test_source if tested else None, *inputs.added)))
    if len(sources) > _MOST_CHECKSUMS or (analysis.prepared and len(analysis.prepared.row_files) > 1):
        return files_named([source.name for source in sources])  # the table about the analysis has their checksums
    return Joined(*(f"{source.name} · SHA-256 {source.checksum}" for source in sources), between="\n")
