"""The window: its launch, and how long each gesture holds it up."""

from timing.ratios import Ratio

_GESTURES = (
    ("drag", "A drag step", 0.5),
    ("cost", "The longest pause after a cost edit", 2),
    ("tab", "The longest pause after a change of tab", 3),
    ("drop", "The longest pause after the first drop", 4),
)


def launch(bench):
    ours, empty = bench.in_turns([bench.program("empty_window", which) for which in ("gabarito", "qt")], 15)
    yield Ratio("Launch, against an empty Qt window", ours.seconds, empty.seconds, 2)


def gestures(bench):
    for rows in (1_000, 2_000_000):
        runs = [bench.run(bench.program("gestures", bench.file("screening", rows))).answer for _ in range(3)]
        for key, name, limit in _GESTURES:
            work = f"{name}, {rows:,} rows, against a plain chart's draw"
            ratios = [Ratio(work, seconds[key], seconds["draw"], limit) for seconds in runs]
            yield sorted(ratios, key=lambda ratio: ratio.value)[1]  # the median
