"""`growing_part.py BASE FILE OPTION...`: the time and memory that `gabarito evaluate` needs for FILE beyond BASE.

Both run in this process, once BASE has loaded the libraries, since a launch varies by more than a small part takes.
"""

import importlib
import json
import os
import re
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from main import main

base, file, *options = sys.argv[1:]


def peak_memory():
    """This program's own peak in bytes. That of `getrusage` starts from its parent's, which would hide a small one."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def evaluate(path):
    arguments = ["evaluate", path, "--json", *options]
    with Path(path).open() as lines:
        names = lines.readline().strip().split(",")
    if "score_0" in names:  # a guess holds only one model
        arguments += [f"--{name.partition('_')[0]}={name}" for name in names]
    with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
        started = time.perf_counter()
        assert main(arguments) == 0
        return time.perf_counter() - started, peak_memory()


importlib.import_module("scipy.special")  # comparisons load it, and a BASE of one model has none
evaluate(base)
seconds_before, peak_before = evaluate(base)
seconds, peak = evaluate(file)
print(json.dumps({"seconds": seconds - seconds_before, "peak": peak - peak_before}))
