"""What `evaluate` and `learn` do with their arguments: analyse, write the files, and give what to print."""

import argparse
import atexit
import errno
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from engine.analysis import Analysis
from engine.api.options import Options, given
from engine.api.run import run
from engine.base.files import check_replaceable, destination, is_among, protect_inputs, write_problem
from engine.base.problems import Problem, in_field
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.report.json_result import json_text
from engine.storage.saved_analysis import save_analysis

_REPORT_OPTIONS = ("formats", "title", "notes", "analyst", "sign", "short", "csv_decimal")


def carry_out(wanted: argparse.Namespace, learning: bool) -> str:
    options = _options(wanted)
    if wanted.out:
        # Looking for garbage among matplotlib's objects, as they load and again at exit, takes a sixth of an export.
        gc.set_threshold(30_000)
        atexit.register(gc.freeze)
    if wanted.save:
        _check_save(wanted)
    if wanted.rows and not wanted.out:
        raise Problem(Text("--rows needs --out, to say which folder the report goes in."))
    if wanted.formats and not (wanted.out or wanted.save):
        raise Problem(Text("--formats needs --out, to say which folder the report goes in."))
    with _progress_line(learning and sys.stderr.isatty()) as checkpoint:
        analysis = run(wanted.file, options, learning, bool(wanted.out or wanted.save), checkpoint)
    with in_field(analysis.settings.vocabulary):
        return _deliver(analysis, wanted)


def _deliver(analysis: Analysis, wanted: argparse.Namespace) -> str:
    """Write the files that were asked for, and return what to print."""
    if wanted.save:
        protect_inputs(analysis.inputs.paths, wanted.save)
        if os.path.lexists(wanted.save) and not wanted.overwrite:
            text = Text("{path} already exists. Choose another name, or add --overwrite.", path=str(wanted.save))
            raise Problem(text)
    choices = {name: getattr(wanted, name) for name in _REPORT_OPTIONS}
    analysis = replace(analysis, settings=analysis.settings.but(report=given(analysis.settings.report, **choices)))

    # The readable summary and the report load matplotlib, which JSON alone should not wait for.
    if wanted.json:
        result = json_text(analysis)
    else:
        from engine.report.terminal import readable_summary

        result = readable_summary(analysis)
    if wanted.out:
        _export(analysis, wanted)
    elif wanted.save:
        save_analysis(analysis, wanted.save)
    return result


def _check_save(wanted: argparse.Namespace) -> None:
    """Refuse before the work what would fail after it. The report's folder may be made just in time."""
    check_replaceable(wanted.save)
    place = destination(wanted.save).parent
    if not (os.path.isdir(place) or (wanted.out and destination(wanted.out).is_relative_to(place))):  # noqa: PTH112
        raise write_problem(wanted.save, OSError(errno.ENOENT, ""))


def _export(analysis: Analysis, wanted: argparse.Namespace) -> None:
    """Write the report and any saved analysis: both, or neither."""
    from engine.report.export import export_report

    choices = analysis.settings.report
    if wanted.rows and (choices.short or {"csv", "xlsx"}.isdisjoint(choices.formats)):
        raise Problem(Text("--rows needs the full report, with csv or xlsx among its formats."))
    along = (wanted.save, partial(save_analysis, analysis)) if wanted.save else None
    # An analysis may be saved over the file that it was opened from, but no report may land there.
    read = [] if wanted.save and is_among(wanted.save, [wanted.file]) else [wanted.file]
    exported = export_report(analysis, wanted.out, wanted.overwrite, also_read=read, rows=wanted.rows, along=along)
    for warning in exported.warnings:
        print(warning, file=sys.stderr)


@contextmanager
def _progress_line(shown: bool) -> Iterator[Checkpoint]:
    """One line of the terminal, written over as the work goes on and wiped at its end."""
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


def _options(wanted: argparse.Namespace) -> Options:
    options = {k: v for k, v in vars(wanted).items() if k in Options.__dataclass_fields__ and v is not None}
    for name in {"map", "class_score", "grades", "name"} & set(options):
        options[name] = _one_each(options[name])
    codes = options.pop("missing", ())
    options["missing"] = {column: [code for own, code in codes if own == column] for column, _ in codes}
    return Options(**options)


def _one_each(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    meanings = dict(pairs)
    for label, meaning in pairs:
        if meanings[label] != meaning:
            both = [meaning, meanings[label]]
            raise Problem(Text("{label:q} is given twice, with {both:q}. Keep one.", label=label, both=both))
    return meanings
