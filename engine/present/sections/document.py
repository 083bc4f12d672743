"""The one document that every report format is written from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.analysis import Analysis
from engine.data.notation import Mark
from engine.findings import Finding, Severity
from engine.present.blocks import Cell, Grid, Listing, Section
from engine.present.overview.section import Highlights, highlights
from engine.present.sections import contents
from engine.present.sections.facts import facts_grid, stamp
from engine.progress import Checkpoint, unwatched
from engine.text import Joined, Text, shorten

Kind = TypeVar("Kind")
SEVERITIES = {Severity.ALARM: Text("Alarm"), Severity.WARNING: Text("Warning"), Severity.NOTE: Text("Note")}


@dataclass(frozen=True)
class Document:
    title: str | Text
    notes: str
    origin: Text  # the input files, with their checksums
    stamp: Text
    about: Grid  # in every format, whichever sections were chosen
    sections: tuple[Section, ...]
    summary: Section | None  # the one among them that opens the report
    highlights: Highlights | None  # they go with the summary
    csv_decimal: Mark | None

    def blocks(self, kind: type[Kind]) -> list[Kind]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, kind)]

    def tables(self) -> list[Grid | Listing]:
        """For spreadsheets, where the title, the notes and the sentences are tables too."""
        heading: list[Sequence[Cell]] = [(Text("Title"), self.title)]
        heading += [(Text("Notes"), self.notes)] if self.notes else []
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


def build_document(analysis: Analysis, checkpoint: Checkpoint = unwatched) -> Document:
    assert analysis.evaluation
    choices = analysis.settings.report
    sections = {}
    for key in contents.section_titles(analysis):
        if key not in choices.left_out:
            checkpoint(Text("Preparing the report"))
            sections[key] = contents.section(analysis, key, checkpoint)
    title = " ".join(choices.title.split()) or default_title(analysis)
    return Document(
        title,
        choices.notes.strip(),
        origin(analysis),
        stamp(analysis),
        facts_grid(analysis),
        tuple(section for section in sections.values() if section.blocks),
        sections.get("summary"),
        highlights(analysis.evaluation.shown) if "summary" in sections else None,
        choices.csv_decimal,
    )


def default_title(analysis: Analysis) -> Text:
    if analysis.settings.tree and not analysis.settings.typed:
        return Text("A decision tree for {target:q}", target=analysis.settings.tree.target)
    assert analysis.evaluation
    model_results = analysis.evaluation.model_results
    return Text("Evaluation of {models:q}", models=[shorten(model_result.name, 40) for model_result in model_results])


def origin(analysis: Analysis) -> Text:
    """Hashes the files the first time, so call it off the window's thread."""
    if analysis.is_typed_in:
        return Text("Typed in, with no file")
    tested = analysis.tree is not None and analysis.tree.method == "test"
    sources = filter(None, (analysis.inputs.source, analysis.inputs.test_source if tested else None))
    return Joined(*(f"{source.name} · SHA-256 {source.checksum}" for source in sources), between="\n")
