"""Gabarito's command line: open the window, or repeat an analysis without it.

Gabarito evaluates classifiers from a table of true and predicted classes. If the first argument is one of `COMMANDS`,
its result is printed. Otherwise the window opens, on a file if one is named. A `Problem` is an error with a message for
the user, which goes to stderr with exit status 2.
"""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from engine.base.files import write_cause
from engine.base.language import system_language
from engine.base.problems import Problem, out_of_memory
from engine.base.text import Text
from engine.base.vocabulary import worded
from engine.features.charts.user_configuration import ignore_matplotlib_configuration

_REFUSED = 2
_INTERRUPTED = 130
# Loading the libraries makes a few hundred thousand objects and no garbage. Python would search them every 700.
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Do what the arguments ask, and return the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    ignore_matplotlib_configuration()
    tune_numpy()
    with ExitStack() as scope:
        try:
            # The language comes first, since the help and the refusals are written in it.
            scope.enter_context(worded(system_language()))
            arguments = sys.argv[1:] if arguments is None else arguments
            if not arguments:  # a double click, which need not wait for the table of options
                from gui.launch import launch

                return launch(None, None)
            from engine.api.arguments import split_language

            language, others = split_language(arguments)
            scope.enter_context(worded(language))
            try:
                return _dispatch(others, language)
            finally:
                _print("")  # what --help and --version left in the buffer
        except (Problem, MemoryError) as error:
            print(error if isinstance(error, Problem) else out_of_memory(), file=sys.stderr)
            return _REFUSED
        except KeyboardInterrupt:
            return _INTERRUPTED


def tune_numpy() -> None:
    """Set what NumPy reads from the environment when it is first imported, unless the user has set it."""
    # Gabarito's matrices are small, and OpenBLAS's waiting threads would spin on the cores that read and count.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # On AMD's Zen 4 processors, sorting with AVX-512 takes seven times as long as without it.
    if "NPY_ENABLE_CPU_FEATURES" not in os.environ:  # NumPy refuses to load with both
        os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR")


def _dispatch(arguments: Sequence[str], language: str | None) -> int:
    """Run the command that the first argument names, or else open the window. Each loads only what it needs."""
    from engine.api.arguments import parse_command, window_parser
    from engine.api.options import COMMANDS

    command = arguments[0] if arguments else None
    if command in COMMANDS:
        from engine.data.loading import reading_ahead

        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # which spares the search at exit too
        file, options = parse_command(command, arguments[1:])
        with reading_ahead(file):
            from engine.api.command_line import run_command

            _print(f"{run_command(command, file, options)}\n")
        return 0
    parsed = window_parser().parse_args(arguments)
    from gui.launch import launch

    return launch(parsed.file, language, parsed.self_check)


def _print(text: str) -> None:
    """Print and flush, so that a full disk is a refusal like any other."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # which means that the reader, such as `head`, has seen enough
            raise Problem(Text("Could not print the result: {cause}", cause=write_cause(error))) from error


if __name__ == "__main__":
    sys.exit(main())
