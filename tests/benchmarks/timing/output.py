"""Writing a report, and loading a large cost file."""

import sys

from timing.bench import PROJECT, Run
from timing.ratios import Ratio


def export(bench):
    evaluate = ("evaluate", PROJECT / "resources" / "examples" / "invented_biopsies.csv", "--json")
    folder = bench.scratch / "report"
    writing = (*evaluate, "--out", folder, "--overwrite")
    commands = [bench.program("export_first_files", *writing), bench.gabarito(*writing), bench.gabarito(*evaluate)]
    eight, written, alone = bench.in_turns(commands, 9)
    if written.answer != alone.answer or not (folder / "summary.png").exists():
        sys.exit("The export changed the result, or wrote no summary.")
    yield Ratio("The 500-row example as CSV and eight pictures, against evaluating it", eight.seconds, alone.seconds, 4)
    yield Ratio("The same, with all twelve pictures", written.seconds, alone.seconds)


def costs(bench):
    file = bench.file("costs", 2000)
    commands = [bench.program("load_costs", file, how) for how in ("costs", "table")]
    as_costs, as_table = bench.in_turns(commands, 5, lambda run: Run(run.answer["seconds"], run.peak, run.output))
    if as_costs.answer["total"] != as_table.answer["total"]:
        sys.exit("The cost matrix is not the file's.")
    yield Ratio("A 2,000-class cost file, against reading it as a table", as_costs.seconds, as_table.seconds, 1.5)
