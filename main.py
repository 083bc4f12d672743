"""Gabarito's command line: open the window, or repeat an analysis without it."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from engine.api.arguments import Parser, analysis_parser, window_parser, with_negative_values
from engine.api.options import Options, given
from engine.language import LANGUAGES, set_language, system_language
from engine.problems import Problem, out_of_memory
from engine.text import Text

_REFUSED = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _dispatch(sys.argv[1:] if arguments is None else arguments)
    except (Problem, MemoryError) as error:
        print(error if isinstance(error, Problem) else out_of_memory(), file=sys.stderr)
        return _REFUSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _dispatch(arguments: Sequence[str]) -> int:
    # The language comes first, since the help and the refusals are written in it.
    set_language(system_language())
    first = Parser("gabarito", add_help=False)
    first.add_argument("--language", choices=LANGUAGES)
    chosen, rest = first.parse_known_args(arguments)
    set_language(chosen.language or system_language())

    if rest[:1] in (["evaluate"], ["learn"]):
        learning = rest[0] == "learn"
        _analyse(analysis_parser(learning).parse_args(with_negative_values(rest[1:])), learning)
        return 0
    wanted = window_parser().parse_args(rest)
    from gui.launch import launch

    return launch(wanted.file, chosen.language, wanted.self_check)


def _analyse(wanted: argparse.Namespace, learning: bool) -> None:
    from engine.api.run import run

    if wanted.save and os.path.lexists(wanted.save) and not wanted.overwrite:
        raise Problem(Text("{path} already exists. Choose another name, or add --overwrite.", path=str(wanted.save)))
    if wanted.formats and not (wanted.out or wanted.save):
        raise Problem(Text("--formats needs --out, to say which folder the report goes in."))
    analysis = run(wanted.file, _options(wanted), learning, keep_bytes=bool(wanted.out or wanted.save))
    choices = {name: getattr(wanted, name) for name in ("formats", "title", "notes", "csv_decimal")}
    analysis = replace(analysis, settings=analysis.settings.but(report=given(analysis.settings.report, **choices)))

    if wanted.json:
        from engine.report.json_result import json_result

        # Python's own indenting is ten times slower, and a matrix of 2,000 classes has four million cells.
        result = msgspec.json.format(json.dumps(json_result(analysis), ensure_ascii=False, allow_nan=False))
    else:
        from engine.report.terminal import readable_summary

        result = readable_summary(analysis)
    if wanted.out:
        from engine.report.export import export_report

        for warning in export_report(analysis, wanted.out, wanted.overwrite).warnings:
            print(warning, file=sys.stderr)
    if wanted.save:
        from engine.storage.saved_analysis import save_analysis

        save_analysis(analysis, wanted.save)
    print(result, flush=True)


def _options(wanted: argparse.Namespace) -> Options:
    options = {k: v for k, v in vars(wanted).items() if k in Options.__dataclass_fields__ and v is not None}
    for name in {"map", "class_score"} & set(options):
        options[name] = _one_each(options[name])
    return Options(**options)


def _one_each(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    meanings = dict(pairs)
    for label, meaning in pairs:
        if meanings[label] != meaning:
            both = [meaning, meanings[label]]
            raise Problem(Text("{label:q} is given twice, with {both:q}. Keep one.", label=label, both=both))
    return meanings


if __name__ == "__main__":
    sys.exit(main())
