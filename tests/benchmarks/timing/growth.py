"""Ten times the rows, columns, models, markers or groups: the time and memory of the part that grows."""

from timing.bench import Run
from timing.ratios import Ratio

_LIMIT = 12


def rows(bench):
    return _tenfold(bench, "screening", "rows", 1_000_000, base=("screening", 1_000))


def columns(bench):
    return _tenfold(bench, "columns", "columns", 2_000, base=("columns", 4))


def models(bench):
    # No file has no models, so the base has one, on next to no rows.
    return _tenfold(bench, "models", "models", 2, base=("one_model", 1_000))


def markers(bench):
    """Whole processes. The JSON asks for every test of a hundred times the pairs, so its ratio is only reported."""
    for work, options, limit in (
        ("Ranking 200 markers, against 20", (), _LIMIT),
        ("The same, with every test of every pair as JSON", ("--json",), None),
    ):
        files = [bench.file("many_markers", count) for count in (20, 200)]
        commands = [bench.gabarito("evaluate", file, "--truth", "truth", "--all-markers", *options) for file in files]
        few, many = bench.in_turns(commands, 3)
        assert len(many.answer["comparisons"]) == 19_900 if options else "19,900" in many.output
        yield Ratio(work, many.seconds, few.seconds, limit)


def groups(bench):
    return _tenfold(bench, "groups", "groups", 100, base=("groups", 2), options=("--group", "site"))


def _tenfold(bench, kind, things, size, base, options=()):
    files = [bench.file(kind, count) for count in (size, 10 * size)]
    commands = [bench.program("growing_part", bench.file(*base), file, *options) for file in files]
    small, large = bench.in_turns(commands, 5, lambda run: Run(**run.answer))
    work = f"{10 * size:,} {things}, against {size:,}"
    yield Ratio(f"{work}: time", large.seconds, small.seconds, _LIMIT)
    yield Ratio(f"{work}: memory", large.peak, small.peak, _LIMIT, of_memory=True)
