"""Writing a report or a workbook, deciding new cases, and loading a large cost file."""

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


def workbook(bench):
    rows = 100_000
    folder = bench.scratch / "workbook"
    written = ("--out", folder, "--formats", "xlsx", "--rows", "--overwrite")
    commands = [
        bench.gabarito("evaluate", bench.file("patients", rows), "--json", *written),
        bench.program("peer_workbook", folder / "report.xlsx", bench.scratch / "peer.xlsx"),
    ]
    # The peer times itself, since it must first read the cells.
    ours, peer = bench.in_turns(commands, 3, lambda run: Run(run.answer.get("seconds", run.seconds), 0, run.output))
    if peer.answer["rows"] <= rows:
        sys.exit("The workbook lacks some rows.")
    yield Ratio("A workbook of 100,000 rows, against XlsxWriter alone", ours.seconds, peer.seconds, 1.5)


def classes(bench):
    count = 2000
    folder = bench.scratch / "classes"
    evaluate = bench.gabarito("evaluate", bench.file("many_classes", count))
    commands = [[*evaluate, "--out", folder, "--formats", "png,svg,csv,pdf,xlsx", "--overwrite"], evaluate]
    report, alone = bench.in_turns(commands, 1)  # unlike time, memory hardly varies between runs
    if len((folder / "confusion_matrix.csv").read_bytes().splitlines()) != count + 2:
        sys.exit("The matrix lacks a class, its header or its totals.")
    work = "A report of 2,000 classes in every format, against evaluating them: memory"
    yield Ratio(work, report.peak, alone.peak, 3, of_memory=True)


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
