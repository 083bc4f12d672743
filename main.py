"""Gabarito's command line: open the window, or repeat an analysis without it."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from engine.api.arguments import Parser, analysis_parser, window_parser, with_negative_values
from engine.base.files import write_cause
from engine.base.language import LANGUAGES, system_language
from engine.base.problems import Problem, out_of_memory
from engine.base.text import Text
from engine.base.vocabulary import worded
from engine.features.charts.user_configuration import ignore_matplotlib_configuration

_REFUSED = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    ignore_matplotlib_configuration()
    with ExitStack() as scope:
        try:
            # The language comes first, since the help and the refusals are written in it.
            scope.enter_context(worded(system_language()))
            language, rest = _take_language(sys.argv[1:] if arguments is None else arguments)
            scope.enter_context(worded(language))
            try:
                return _dispatch(rest, language)
            finally:
                _print("")  # what --help and --version left in the buffer
        except (Problem, MemoryError) as error:
            print(error if isinstance(error, Problem) else out_of_memory(), file=sys.stderr)
            return _REFUSED
        except KeyboardInterrupt:
            return _INTERRUPTED


def _take_language(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """Return the language that --language names, if any, and the other arguments."""
    parser = Parser("gabarito", add_help=False)
    parser.add_argument("--language", choices=LANGUAGES)
    chosen, rest = parser.parse_known_args(arguments)
    return chosen.language, rest


def _dispatch(rest: list[str], language: str | None) -> int:
    if rest[:1] in (["evaluate"], ["learn"]):
        learning = rest[0] == "learn"
        wanted = analysis_parser(learning).parse_args(with_negative_values(rest[1:]))
        from engine.api.command_line import carry_out

        _print(f"{carry_out(wanted, learning)}\n")
        return 0
    wanted = window_parser().parse_args(rest)
    from gui.launch import launch

    return launch(wanted.file, language, wanted.self_check)


def _print(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # which means that the reader, such as `head`, has seen enough
            raise Problem(Text("Could not print the result: {cause}", cause=write_cause(error))) from error


if __name__ == "__main__":
    sys.exit(main())
