"""The table of counts, metrics and cost at every possible cut-off of a score.

It may have millions of lines, so they are calculated as they scroll into view, or in batches for a file. A "place" is a
line's index. A "step" is a cut-off's index in the sweep, where step 1 flags only the most positive score and the last
step flags every case. The sweep's `sign` is 1 where high scores are positive, and −1 where low ones are.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from engine.base.array_types import Floats, Ints
from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.data.arrays import as_batch, text_scalar
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.evaluation.cutoffs.table import counts_at, metrics_at
from engine.evaluation.metrics import METRICS, shown_in
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import positive_title, prevalence_note, shown_score, signed_cutoff
from engine.features.blocks import Cell, Grid, Listing, interval_titles
from engine.features.overview.matrix import TAG_MEANINGS, TAGS
from engine.features.overview.metrics import hint, metric_cell
from engine.features.profit import money_sign, shown_metric
from engine.settings import Decision

TITLE = Text("Every cut-off")
_MOST_REPORTED = 100_000  # lines in a report's file, beyond which the table is thinned
_BATCH = 20_000  # lines calculated at once for a file
# Intervals take longer where cases come in subjects, so the two sizes above are then divided by this.
_SLOWER_BY_SUBJECT = 40
_MOST_LINES_KEPT = 2_000  # in the window's cache, which is emptied when it has more
_CELLS = ("tp", "fn", "fp", "tn")
COUNT_COLUMNS = range(1, 1 + len(_CELLS))


class EveryCutoff(Sequence[Sequence[Cell]]):
    """The table has one line for each different score, from the lowest."""

    def __init__(self, model_result: ModelResult) -> None:
        assert model_result.cutoff_sweep
        self._result = model_result
        self._sweep = model_result.cutoff_sweep
        self._metrics = shown_in("every_cutoff")
        self._undecided = model_result.deciding(Decision.at(None))  # so that every line's cut-off is rounded alike
        self._sign = "≥" if self._sweep.sign > 0 else "≤"
        self._with_cost = model_result.matrix.has_own_costs
        self._money = shown_metric(METRICS["total_cost"], model_result)
        self._money_sign = money_sign(model_result)
        self._lines: dict[int, Sequence[Cell]] = {}

    def __len__(self) -> int:
        return self._sweep.last_step

    def __getitem__(self, place: Any) -> Any:
        """Return a line, or a list of them for a slice. A `range` resolves negative indexes and checks the bounds."""
        index = range(len(self))[place]
        if isinstance(index, range):
            return [self[each] for each in index]
        if len(self._lines) > _MOST_LINES_KEPT:
            self._lines.clear()
        if index not in self._lines:
            self._lines[index] = self._line(self._step(index))
        return self._lines[index]

    def cutoff(self, place: int) -> float | None:
        """Return the shortest cut-off that gives the counts of a line."""
        return short_cutoff(self._sweep, self._sweep.cutoff(self._step(place)))

    def place_of(self, model_result: ModelResult) -> int | None:
        """Return the line of the cut-off in use, or None if no line has it."""
        step = model_result.step
        if not step:
            return None
        return len(self) - step if self._sweep.sign > 0 else step - 1

    def grid(self) -> Grid:
        """Return the table for the window, which calculates only the lines that it asks for."""
        title = Text(
            "A case is flagged as {label:q} when {score:q} is {side} the cut-off",
            label=positive_title(self._result),
            score=self._result.model.score_name,
            side=Text("at or above") if self._sweep.sign > 0 else Text("at or below"),
        )
        metrics = [*self._metrics, *([self._money] if self._with_cost else [])]
        header = (Text("Cut-off"), *TAGS[0], *TAGS[1], *(metric.short_name or metric.name for metric in metrics))
        hints = (None, *TAG_MEANINGS[0], *TAG_MEANINGS[1], *map(hint, metrics))
        note = Text(
            "Click a line to use its cut-off. Beneath each value is its 95% interval; point at it for its counts."
        )
        return Grid("every_cutoff", title, header, self, Joined(note, prevalence_note(self._result)), hints)

    def listing(self, *, whole: bool = True) -> Listing:
        """Return the table for a file. Unless `whole`, a very long one keeps only the cut-offs that charts use."""
        slower = _SLOWER_BY_SUBJECT if self._result.sample.design.has_subjects else 1
        thin = not whole and len(self) > _MOST_REPORTED // slower
        batch = _BATCH // slower
        thinned = self._sweep.drawn_steps[1:][:: -self._sweep.sign] if thin else None
        length = len(self) if thinned is None else len(thinned)

        def batches() -> Iterator[pa.Table]:
            for start in range(0, length, batch):
                places = np.arange(start, min(start + batch, length))
                yield self._batch(self._step(places) if thinned is None else thinned[places])

        titles = [title for metric in self._metrics for title in interval_titles(metric.name)]
        leading = (Text("Score"), Text("Positive class"), Text("Positive when"), Text("Cut-off"), *TAGS[0], *TAGS[1])
        header = (*leading, *titles, *([self._money.name] if self._with_cost else []))
        key, title = ("every_cutoff", TITLE) if thinned is None else ("spaced_cutoffs", Text("Evenly spaced cut-offs"))
        return Listing(key, title, header, length, batches, counts_only=True)

    def _step(self, place: Any) -> Any:
        """Return the step of a line, or of an array of them. The lines always run from the lowest score up."""
        return len(self) - place if self._sweep.sign > 0 else place + 1

    def _line(self, step: int) -> list[Cell]:
        cutoff = self._sweep.cutoff(step)
        assert cutoff is not None
        at_cutoff = self._result.deciding(Decision.at(cutoff))
        counts = at_cutoff.one_vs_rest
        return [
            Joined(*signed_cutoff(self._undecided, cutoff)),
            *(Number(getattr(counts, cell), "count") for cell in _CELLS),
            *(metric_cell(metric, at_cutoff.metric(metric.key)) for metric in self._metrics),
            *([Number(self._money_sign * at_cutoff.matrix.total_cost, self._money.style)] if self._with_cost else []),
        ]

    def _cutoffs(self, steps: Ints) -> Floats | list[str]:
        """Return these steps' cut-offs, with grades and measuring limits as the file has them."""
        scores = self._sweep.cutoffs(steps)
        return [str(shown_score(self._sweep, score)) for score in scores.tolist()] if self._sweep.scale else scores

    def _batch(self, steps: Ints) -> pa.Table:
        """Return these steps' lines as an Arrow table, in the order of the header of `listing`."""
        result = self._result
        counts = counts_at(self._sweep, steps)
        numbers = metrics_at(result, self._metrics, steps).reshape(-1, len(steps))
        words = (result.model.score_name or "", result.one_vs_rest.label, self._sign)
        columns = [
            *(pa.repeat(text_scalar(word), len(steps)) for word in words),
            self._cutoffs(steps),
            *(getattr(counts, cell) for cell in _CELLS),
            *numbers,
            *([self._money_sign * cost_at(self._sweep, result.binary_costs, steps)] if self._with_cost else []),
        ]
        return as_batch(columns)
