"""Writing a report, deciding new cases, and loading a large cost file."""

import sys

from timing.bench import PROJECT, Run
from timing.ratios import Ratio


def export(bench):
    file = PROJECT / "resources" / "examples" / "invented_biopsies.csv"
    evaluate = ("evaluate", file, "--json")
    folder = bench.scratch / "report"
    commands = [
        bench.program("window_export", file, bench.scratch / "brief report"),
        bench.gabarito(*evaluate, "--out", folder, "--overwrite"),
        bench.gabarito(*evaluate),
    ]
    # The window times itself, since its launch is no part of an export.
    brief, written, alone = bench.in_turns(
        commands, 9, lambda run: Run(run.answer.get("seconds", run.seconds), run.peak, run.output)
    )
    if written.answer != alone.answer or not (folder / "summary.png").exists() or brief.answer["files"] != 6:
        sys.exit("An export changed the result, or did not write its files.")
    yield Ratio("The window's export of the 500-row example, against evaluating it", brief.seconds, alone.seconds, 3)
    yield Ratio("The command line's export of it, against the same", written.seconds, alone.seconds, 4)


def decisions(bench):
    judged, new = (bench.file("screening", rows) for rows in (10_000, 1_000_000))
    folder = bench.scratch / "decisions"
    written = ("--out", folder, "--formats", "csv", "--overwrite")
    commands = [
        bench.gabarito("evaluate", judged, "--json", "--threshold", "0.5", "--apply", new, *written),
        bench.gabarito("evaluate", new, "--json"),
    ]
    decided, evaluated = bench.in_turns(commands, 7)
    with (folder / "decisions.csv").open("rb") as file:
        lines = sum(1 for _ in file)
    if not lines - 1 == decided.answer["applied"]["rows"] == evaluated.answer["rows"]["used"]:
        sys.exit("Not every row was decided and written.")
    yield Ratio("Deciding a million rows into CSV, against evaluating them", decided.seconds, evaluated.seconds, 3)


def costs(bench):
    file = bench.file("costs", 2000)
    commands = [bench.program("load_costs", file, how) for how in ("costs", "table")]
    as_costs, as_table = bench.in_turns(commands, 5, lambda run: Run(run.answer["seconds"], run.peak, run.output))
    if as_costs.answer["total"] != as_table.answer["total"]:
        sys.exit("The cost matrix is not the file's.")
    yield Ratio("A 2,000-class cost file, against reading it as a table", as_costs.seconds, as_table.seconds, 1.5)
