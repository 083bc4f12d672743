"""What each command does on the command line: analyse or plan, write the files, and give what to print."""

import errno
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from engine.analysis import Analysis
from engine.api.declaration import Command
from engine.api.options import Options
from engine.api.run import run, with_models_named
from engine.base.files import check_replaceable, destination, is_among, protect_inputs, write_problem
from engine.base.problems import Problem, in_field
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.formats.text.encoding import skip_naming_languages
from engine.features.charts.user_configuration import skip_matplotlib_docstrings
from engine.report.json_result import json_text
from engine.storage.saved_analysis import save_analysis


def run_command(command: Command, file: Path | None, options: Options) -> str:
    """Analyse the file or plan a study, write what --out and --save ask for, and return the text to print."""
    if command == "plan":
        return _plan(options)
    assert file
    _check_outputs(options)
    skip_naming_languages()
    learning = command == "learn"
    writes_files = bool(options.out or options.save)
    with _progress_line(shown=learning and sys.stderr.isatty()) as checkpoint:
        analysis = run(file, options, learning=learning, keep_bytes=writes_files, checkpoint=checkpoint)
    with in_field(analysis.settings.vocabulary, analysis.currency):
        return _deliver(analysis, file, options)


def _plan(options: Options) -> str:
    from engine.api.planning import planned
    from engine.report.plan_output import export_plan, plan_json, plan_summary

    with planned(options) as plan:
        if options.out:
            export_plan(plan, options.out, overwrite=options.overwrite)
        return json.dumps(plan_json(plan), indent=2) if options.json else plan_summary(plan)


def _deliver(analysis: Analysis, file: Path, options: Options) -> str:
    """Write the files that were asked for, and return the text to print."""
    if options.save:
        protect_inputs(analysis.inputs.paths, options.save)
        if os.path.lexists(options.save) and not options.overwrite:
            text = Text("{path} already exists. Choose another name, or add --overwrite.", path=str(options.save))
            raise Problem(text)
    as_json = json_text(analysis) if options.json else None
    if options.out or not options.json:
        skip_matplotlib_docstrings()
    if options.out or options.save or not options.json:
        analysis = with_models_named(analysis)
    printed = as_json or _summary(analysis)
    if options.out:
        _export(analysis, file, options.out, options)
    elif options.save:
        save_analysis(analysis, options.save)
    return printed


def _check_outputs(options: Options) -> None:
    """Refuse before the work what would fail after it."""
    if options.save:
        check_replaceable(options.save)
        folder = destination(options.save).parent
        is_made_by_report = options.out and destination(options.out).is_relative_to(folder)
        if not (os.path.isdir(folder) or is_made_by_report):  # noqa: PTH112
            raise write_problem(options.save, OSError(errno.ENOENT, ""))
    if options.rows and not options.out:
        raise Problem(Text("--rows needs --out, to say which folder the report goes in."))
    if options.formats and not (options.out or options.save):
        raise Problem(Text("--formats needs --out, to say which folder the report goes in."))


def _summary(analysis: Analysis) -> str:
    from engine.report.terminal import readable_summary  # it loads matplotlib, which JSON should not wait for

    return readable_summary(analysis)


def _export(analysis: Analysis, file: Path, folder: Path, options: Options) -> None:
    """Write the report and any saved analysis: both, or neither."""
    from engine.report.export import export_report

    choices = analysis.settings.report
    if options.rows and (choices.short or {"csv", "xlsx"}.isdisjoint(choices.formats)):
        raise Problem(Text("--rows needs the full report, with csv or xlsx among its formats."))
    along = (options.save, partial(save_analysis, analysis)) if options.save else None
    # An analysis may be saved over the file that it was opened from, but no report may land there.
    protected = [] if options.save and is_among(options.save, [file]) else [file]
    exported = export_report(
        analysis,
        folder,
        overwrite=options.overwrite,
        also_read=protected,
        rows=options.rows,
        along=along,
        more=_decisions_files(analysis) if options.apply else {},
    )
    for warning in exported.warnings:
        print(warning, file=sys.stderr)


def _decisions_files(analysis: Analysis) -> dict[str, Callable[[Path, Checkpoint], None]]:
    """Return what writes the decisions under each of their names. To ask for them is to ask for their rows."""
    from engine.analysis.new_cases import decisions_of
    from engine.features.new_cases.listing import decisions_listing
    from engine.report.table_file import write_table

    choices = analysis.settings.report
    listing = decisions_listing(decisions_of(analysis), ranked=analysis.settings.new_cases.ranked)
    endings = ("csv", "xlsx") if "xlsx" in choices.formats else ("csv",)
    return {f"{listing.key}.{ending}": partial(write_table, listing, choices.csv_decimal) for ending in endings}


@contextmanager
def _progress_line(*, shown: bool) -> Iterator[Checkpoint]:
    """Yield a checkpoint that writes over one line of the terminal, which is wiped when the work ends."""
    line = ""

    def show(doing: object, done: float | None = None) -> None:
        nonlocal line
        if shown and str(doing) != line:
            print(f"\r{doing!s:{max(len(line), 1)}}\r", end="", file=sys.stderr, flush=True)
            line = str(doing)

    try:
        yield show
    finally:
        show("")
