"""What `evaluate` and `learn` do with their arguments: analyse, write the files, and give what to print."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from engine.api.options import Options, given
from engine.api.run import run
from engine.files import check_file_name, protect_inputs
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.report.json_result import json_text
from engine.storage.saved_analysis import save_analysis
from engine.text import Text

_REPORT_OPTIONS = ("formats", "title", "notes", "analyst", "sign", "short", "csv_decimal")


def carry_out(wanted: argparse.Namespace, learning: bool) -> str:
    options = _options(wanted)
    if wanted.out:
        # Looking for garbage among matplotlib's objects, as they load and again at exit, takes a sixth of an export.
        gc.set_threshold(30_000)
        atexit.register(gc.freeze)
    if wanted.save:
        check_file_name(wanted.save)
    if wanted.formats and not (wanted.out or wanted.save):
        raise Problem(Text("--formats needs --out, to say which folder the report goes in."))
    with _progress_line(learning and sys.stderr.isatty()) as checkpoint:
        analysis = run(wanted.file, options, learning, bool(wanted.out or wanted.save), checkpoint)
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
        from engine.report.export import export_report

        for warning in export_report(analysis, wanted.out, wanted.overwrite).warnings:
            print(warning, file=sys.stderr)
    if wanted.save:
        save_analysis(analysis, wanted.save)
    return result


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
