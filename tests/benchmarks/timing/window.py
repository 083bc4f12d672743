"""The window: its launch, and the gestures that must not slow down with the rows."""

from timing.ratios import Ratio

_TABS = {"overview": "Overview", "cutoff": "Cut-off & cost"}


def launch(bench):
    ours, empty = bench.in_turns([bench.program("empty_window", which) for which in ("gabarito", "qt")], 15)
    yield Ratio("Launch, against an empty Qt window", ours.seconds, empty.seconds, 2.5)


def gestures(bench):
    files = [bench.file("screening", rows) for rows in (1_000, 10_000_000)]
    seconds = bench.run(bench.program("gestures", *files)).answer
    for tab, title in _TABS.items():
        for gesture, name in (("drag", "a drag step"), ("edit_costs", "a cost edit")):
            large, small = (seconds[f"{gesture} {tab} {size}"] for size in ("large", "small"))
            yield Ratio(f"{title}: {name}, 10 million rows against 1,000", large, small, 1.5)
        step, redraw = (seconds[f"{gesture} {tab} large"] for gesture in ("drag", "redraw"))
        yield Ratio(f"{title}: a drag step, against a full redraw of the chart", step, redraw, 0.5)
