"""The one document that every report format is written from."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from babel.dates import format_date

from engine.analysis import Analysis
from engine.features.blocks import Block, Cell, Chart, Grid, Listing, Section
from engine.features.methods.facts import facts_grid, stamp
from engine.features.outputs.page_one import PageOne, page_one
from engine.features.registry import Features
from engine.findings import Finding, Severity
from engine.language import current_language
from engine.progress import Checkpoint, unwatched
from engine.settings import FigureChoices, ReportChoices
from engine.text import Joined, Text, shorten
from engine.version import VERSION

Kind = TypeVar("Kind")
SEVERITIES = {Severity.ALARM: Text("Alarm"), Severity.WARNING: Text("Warning"), Severity.NOTE: Text("Note")}
SIGNING = (Text("Name and signature"), Text("Date"))
LONGEST_NOTES = 400  # on page one
_LARGE = 6.5  # inches of a chart that page one shows too small to stand for it


@dataclass(frozen=True)
class Document:
    title: str | Text
    date: datetime.date
    origin: Text  # the input files, with their checksums
    stamp: Text
    about: Grid  # in every format, whichever sections were chosen
    sections: tuple[Section, ...]
    page_one: PageOne | None  # it goes with the summary
    choices: ReportChoices
    figures: Mapping[str, FigureChoices]
    file_names: Mapping[str, str] = field(default_factory=dict)  # where they are not the usual ones

    @property
    def notes(self) -> str:
        return self.choices.notes.strip()

    @property
    def byline(self) -> Text:
        date = format_date(self.date, "long", locale=current_language())
        return Joined(self.choices.analyst.strip() or None, date, f"Gabarito {VERSION}", between=" · ")

    def figure(self, chart: Chart) -> FigureChoices:
        return self.figures.get(chart.key, FigureChoices())

    def file_name(self, usual: str) -> str:
        return self.file_names.get(usual, usual)

    def blocks(self, kind: type[Kind]) -> list[Kind]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, kind)]

    def printed(self) -> Iterator[Section]:
        """What follows page one, without what that page has already shown."""
        one = self.page_one
        if one and self.choices.short:
            return
        shown = {chart.key for chart in (one.matrix, one.roc) if chart and chart.inches[0] < _LARGE} if one else set()
        answered = {line for answer in (one.answers if one else ()) for line in str(answer.text).splitlines()}
        for section in self.sections:
            blocks = list(section.blocks)
            if one and section.key == "summary":
                blocks = [Joined(self.notes)] if len(self.notes) > LONGEST_NOTES else []
                blocks += [b for b in section.blocks if isinstance(b, Finding) and one.more_findings]
            blocks = [b for b in blocks if not (isinstance(b, Text) and str(b) in answered)]
            blocks = [b for b in blocks if _is_printed(b) and not (isinstance(b, Chart) and b.key in shown)]
            yield replace(section, blocks=list(_with_notes(blocks)))
        if not one:
            yield Section("about", self.about.title, [self.about])

    def tables(self) -> list[Grid | Listing]:
        """For spreadsheets, where the title, the notes and the sentences are tables too."""
        heading: list[Sequence[Cell]] = [(Text("Title"), self.title)]
        heading += [(Text("Notes"), self.notes)] if self.notes else []
        heading += [(Text("Analyst"), self.choices.analyst)] if self.choices.analyst else []
        heading.append((Text("Date"), self.date.isoformat()))
        tables: list[Grid | Listing] = [replace(self.about, rows=[*heading, *self.about.rows])]
        if sentences := list(self._sentences()):
            header = (Text("Section"), Text("Kind"), Text("Text"))
            tables.append(Grid("findings", Text("Summary and findings"), header, sentences))
        return [*tables, *self.blocks(Grid), *self.blocks(Listing)]

    def _sentences(self) -> Iterator[Sequence[Cell]]:
        for section in self.sections:
            for block in section.blocks:
                if isinstance(block, Finding):
                    yield section.title, SEVERITIES[block.severity], block.text
                elif isinstance(block, Text):
                    yield section.title, "", block


def _is_printed(block: Block) -> bool:
    return block.printed if isinstance(block, Grid) else not isinstance(block, Listing)


def _with_notes(blocks: Sequence[Block]) -> Iterator[Block]:
    """A lone sentence before a chart is about that chart, and goes with its caption."""
    padded = [None, None, *blocks, None]
    for earlier, before, block, after in zip(padded, padded[1:], blocks, padded[3:], strict=False):
        if isinstance(block, Chart) and isinstance(before, Text) and not isinstance(earlier, Text):
            yield replace(block, note=before)
        elif not (isinstance(block, Text) and isinstance(after, Chart) and not isinstance(before, Text)):
            yield block


def build_document(analysis: Analysis, checkpoint: Checkpoint = unwatched, *, rows: bool = False) -> Document:
    """Only `rows` brings in the tables that hold rows or ids. No stored choice does."""
    choices = analysis.settings.report
    left_out = set(choices.left_out) - {"rows"} if rows else {*choices.left_out, "rows"}
    sections = {}
    features = Features(analysis, checkpoint)
    for key, title in features.section_titles().items():
        if key == "summary" if choices.short else key not in left_out:
            checkpoint(Text("Preparing the report"))
            section = Section(key, title, features.section_blocks(key))
            sections[key] = section if rows else _without_rows(section)
    return Document(
        " ".join(choices.title.split()) or default_title(analysis),
        datetime.date.today(),
        origin(analysis),
        stamp(analysis),
        facts_grid(analysis),
        tuple(section for section in sections.values() if section.blocks),
        page_one(analysis, features.answers()) if "summary" in sections else None,
        choices,
        dict(analysis.settings.figures),
    )


def _without_rows(section: Section) -> Section:
    blocks = [block for block in section.blocks if not isinstance(block, Listing) or block.counts_only]
    return replace(section, blocks=blocks)


def default_title(analysis: Analysis) -> Text:
    if analysis.fitted:
        return analysis.fitted.model.describe().title
    assert analysis.evaluation
    model_results = analysis.evaluation.model_results
    if len(model_results) > 3 and analysis.evaluation.cases:
        return Text(
            "{n} models compared on {truth:q}", n=len(model_results), truth=analysis.evaluation.cases.setup.truth
        )
    return Text("Evaluation of {models:q}", models=[shorten(model_result.name, 40) for model_result in model_results])


def origin(analysis: Analysis) -> Text:
    """Hashes the files the first time, so call it off the window's thread."""
    if analysis.is_typed_in:
        return Text("Typed in, with no file")
    tested = analysis.fitted is not None and analysis.fitted.method == "test"
    sources = [source for source in analysis.inputs.sources if tested or source is not analysis.inputs.test_source]
    return Joined(*(f"{source.name} · SHA-256 {source.checksum}" for source in sources), between="\n")
