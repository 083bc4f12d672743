"""The files of a report are listed here: the few that the window hands over, or all that the command line writes.

The brief report is a PDF, its first page as a picture, and each section's main charts and tables. The details are an
optional subfolder with the other charts and tables and the full report.

The choice `short` is less than brief: page one alone, as a PDF and a picture. `rows` also brings in the tables that
hold individual rows, names or ids.

Nothing is written here. A `Document` is the report's content, in sections made of blocks: a `Chart`, a `Grid` (a small
table) or a `Listing` (a long table of rows). A file's usual name is its block's English key with the format's ending,
such as roc.png. A part is what one tick box of the export dialog turns on or off.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.analysis import Analysis
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.features.blocks import Block, Chart, Grid, Listing
from engine.features.outputs.document import Document, build_document
from engine.report.folder import DETAILS, details_folder, local_names

REPORT = "report.pdf"
SUMMARY = "summary.png"
WORKBOOK = "report.xlsx"
_FILE_NUMBER = re.compile(r"_\d+(?=\.)")  # the number of a further file of one kind, as in groups_2.csv


@dataclass(frozen=True)
class ReportFile:
    """This is one file to write. Without a block it holds the whole document or, as a picture, its page one."""

    name: str  # within the report's folder
    title: Text
    document: Document
    block: Chart | Grid | Listing | None = None
    part: str | None = None  # what the window's tick for it is known by: a section's key, or its own usual name

    @property
    def kind(self) -> str:
        """Return its format, which is the ending of its name."""
        return self.name.rpartition(".")[2]


def every_file(analysis: Analysis, checkpoint: Checkpoint, *, rows: bool) -> list[ReportFile]:
    """List every chart and table in each chosen format, side by side in one folder."""
    document = build_document(analysis, checkpoint, rows=rows)
    formats = ("png", "pdf") if document.choices.short else document.choices.formats
    files = [_summary(document)] if document.page_one else []
    files += [*_pictures(document), *_tables(document), _report(document), _workbook(document)]
    return [file for file in files if file.kind in formats]


def chosen_files(analysis: Analysis, checkpoint: Checkpoint, *, rows: bool) -> list[ReportFile]:
    """List the brief report's files, and then the workbook and the folder of details if they were chosen."""
    choices = analysis.settings.report
    files = _brief_files(build_document(analysis, checkpoint, rows=rows, scope="brief"))
    files = [file for file in files if file.part not in choices.left_out]
    if choices.short or not (choices.details or "xlsx" in choices.formats):
        return files
    whole = build_document(analysis, checkpoint, rows=rows, scope="whole")
    if "xlsx" in choices.formats:
        files.append(_workbook(whole))
    if choices.details:
        on_top = {file.name for file in files}
        details = [*_pictures(whole), *_tables(whole), ReportFile("full_report.pdf", Text("Full report"), whole)]
        files += [replace(file, name=f"{DETAILS}/{file.name}") for file in details if file.name not in on_top]
    return files


def names_by_part(document: Document, *, localised: bool) -> dict[str, list[str]]:
    """Return the names of the files that each part of a brief document is written to. A part may have none."""
    files = [*_brief_files(document), _workbook(document)]
    names: dict[str, list[str]] = {section.key: [] for section in document.sections}
    for file in in_own_language(files) if localised else files:
        names.setdefault(str(file.part), []).append(file.name)
    return names


def _brief_files(document: Document) -> list[ReportFile]:
    """List the PDF, page one as a picture, and the main files of each section.

    A block gets a file if its section names it in `main_files`, numbering aside, or if it is too large to print.
    """
    files = [_summary(document), _report(document)]
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, Chart | Grid | Listing):
                name = f"{block.key}.{'png' if isinstance(block, Chart) else 'csv'}"
                if _FILE_NUMBER.sub("", name) in section.main_files or _is_too_large_to_print(block):
                    files.append(ReportFile(name, _title(block, document), document, block, section.key))
    return files


def in_own_language(files: Sequence[ReportFile]) -> list[ReportFile]:
    """Return the files under names in the language in use.

    The top folder and that of details are named apart, each file after its title. Every document is given the new
    names, so that its text cites the files rightly.
    """
    local_by_usual: dict[str, str] = {}
    for folder, local_folder in (("", ""), (f"{DETAILS}/", f"{details_folder()}/")):
        inside = [file for file in files if file.name == folder + _bare_name(file)]
        local = local_names({_bare_name(file): file.title for file in inside})
        local_by_usual |= {folder + usual: local_folder + name for usual, name in local.items()}
    names_to_cite = {usual.rpartition("/")[2]: name for usual, name in local_by_usual.items()}
    return [
        replace(file, name=local_by_usual[file.name], document=replace(file.document, file_names=names_to_cite))
        for file in files
    ]


def _bare_name(file: ReportFile) -> str:
    return file.name.rpartition("/")[2]


def _is_too_large_to_print(block: Block) -> bool:
    """Tell whether the PDF will send its reader to this table's file."""
    return isinstance(block, Grid) and block.printed and not block.on_paper().fits_on_paper


def _title(block: Chart | Grid | Listing, document: Document) -> Text:
    """Return the title to name a file after. A chart takes its table's, so that the two share a name as in English."""
    return next((grid.title for grid in document.blocks(Grid) if grid.key == block.key), block.title)


def _summary(document: Document) -> ReportFile:
    return ReportFile(SUMMARY, Text("Summary"), document, part=SUMMARY)


def _report(document: Document) -> ReportFile:
    return ReportFile(REPORT, Text("Report"), document, part=REPORT)


def _workbook(document: Document) -> ReportFile:
    return ReportFile(WORKBOOK, Text("Report"), document, part=WORKBOOK)


def _pictures(document: Document) -> Iterator[ReportFile]:
    for kind in ("png", "svg"):
        for chart in document.blocks(Chart):
            yield ReportFile(f"{chart.key}.{kind}", _title(chart, document), document, chart)


def _tables(document: Document) -> Iterator[ReportFile]:
    return (ReportFile(f"{table.key}.csv", table.title, document, table) for table in document.tables())
