"""Testing trees on rows that they did not learn from. What is kept holds for any costs and any depth."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.array_types import Flags, Floats, Ints
from engine.data.labels import code_labels
from engine.data.table import Table
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.settings import LabelRules, TreeSettings
from engine.text import Text
from engine.tree.attributes import Cells, coded_like
from engine.tree.folds import deal
from engine.tree.growing import Grown, Limits, grow
from engine.tree.training_data import TrainingData, labelled_codes
from engine.tree.tree import require_columns

_ROWS_AT_ONCE = 60_000  # small training samples are grown together, up to this many rows in all


@dataclass(frozen=True, eq=False)
class FoldPredictions:
    """Some trees, and the rows that were sent down them."""

    grown: Grown
    rows: Ints
    fold: Ints  # by row
    repeat: int = 0

    def ends(self, depth: int | None) -> Ints:
        return self.grown.reached if depth is None else self.grown.nodes.lifted(self.grown.reached, depth)

    def answers(self, costs: Floats | None) -> Ints:
        return self.grown.nodes.answers(self.grown.first_seen, costs)

    def stranded(self, depth: int | None) -> Flags:
        """The rows that stopped at a node that never saw their value."""
        nodes, reached = self.grown.nodes, self.grown.reached
        return ~nodes.is_leaf[reached] & (True if depth is None else nodes.depth[reached] < depth)


@dataclass(frozen=True, eq=False)
class Validation:
    table: Table  # the one that the tested rows are in
    cells: Cells
    classes: tuple[str, ...]  # the tree's, then any that only a test file has
    truth: Ints  # by row of that table
    trials: tuple[FoldPredictions, ...]


def on_training_rows(examples: TrainingData, final: Grown) -> Validation:
    trial = _sent_down(final, examples.cells, examples.rows)
    return Validation(examples.table, examples.cells, examples.classes, examples.truth, (trial,))


def on_test_file(examples: TrainingData, final: Grown, test: Table, rules: LabelRules) -> Validation:
    if test.find(examples.target_name) is None:
        text = Text(
            "{file} lacks the column {target:q}, so there is nothing to check the tree's answers against. "
            "Choose a test file that has the true class.",
            file=test.name,
            target=examples.target_name,
        )
        raise Problem(text, "tree")
    require_columns(test, [attribute.name for attribute in examples.cells.attributes])
    cells = Cells([coded_like(attribute, test, rules) for attribute in examples.cells.attributes], len(test))
    labels = code_labels([test.column(examples.target_name)], rules)
    codes = labelled_codes(test, labels)
    rows = np.flatnonzero(codes >= 0)
    if not len(rows):
        text = Text(
            "{target:q} is empty on every row of {file}. Choose a test file that has the true class.",
            file=test.name,
            target=examples.target_name,
        )
        raise Problem(text, "tree")
    known = {labels.find(name): code for code, name in enumerate(examples.classes)}
    new = [code for code in np.unique(codes[rows]).tolist() if code not in known]
    known |= {code: place for place, code in enumerate(new, len(examples.classes))}
    truth = np.array([*(known.get(code, -1) for code in range(len(labels.names))), -1])[codes]
    classes = (*examples.classes, *(labels.names[code] for code in new))
    return Validation(test, cells, classes, truth, (_sent_down(final, cells, rows),))


def on_folds(examples: TrainingData, settings: TreeSettings, limits: Limits, checkpoint: Checkpoint) -> Validation:
    repeats = deal(examples.truth[examples.rows], settings)
    each = int(repeats[0].max()) + 1
    trials = []
    for repeat, folds in enumerate(repeats):
        for batch in _batches(each, len(folds)):
            done, total = repeat * each + batch.start, each * len(repeats)
            doing = Text("Validating: tree {done} of {total}", done=done + 1, total=total)
            grown, tested = _grow_folds(examples, folds, batch, limits, partial(checkpoint, doing, done / total))
            fold = np.repeat(np.array(batch, np.int32), [len(rows) for rows in tested])
            trials.append(FoldPredictions(grown, np.concatenate(tested), fold, repeat))
    return Validation(examples.table, examples.cells, examples.classes, examples.truth, tuple(trials))


def leave_one_out_seconds(examples: TrainingData, limits: Limits, checkpoint: Checkpoint) -> float:
    """How long leave-one-out would take on this machine, from timing a few of its trees."""
    rows = len(examples.rows)
    folds = np.random.RandomState(0).permutation(rows)
    pulse = partial(checkpoint, Text("Estimating how long leave-one-out will take"), None)
    started, done = time.perf_counter(), 0
    for batch in _batches(rows, rows):
        _grow_folds(examples, folds, batch, limits, pulse)
        done = batch.stop
        if time.perf_counter() - started > 0.2:
            break
    return (time.perf_counter() - started) * rows / done


def _batches(folds: int, rows: int) -> Iterator[range]:
    step = max(1, _ROWS_AT_ONCE // rows)
    return (range(start, min(start + step, folds)) for start in range(0, folds, step))


def _grow_folds(
    examples: TrainingData, folds: Ints, batch: range, limits: Limits, pulse: "partial[None]"
) -> tuple[Grown, Sequence[Ints]]:
    tested = [examples.rows[folds == fold] for fold in batch]
    return grow(examples, [examples.rows[folds != fold] for fold in batch], limits, pulse, tested), tested


def _sent_down(final: Grown, cells: Cells, rows: Ints) -> FoldPredictions:
    grown = Grown(final.nodes, final.first_seen, final.nodes.reach(cells, rows))
    return FoldPredictions(grown, rows, np.zeros(len(rows), np.int32))
