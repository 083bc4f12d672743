"""Testing trees on rows that they did not learn from. What is kept holds for any costs and any depth."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.array_types import Flags, Floats, Ints
from engine.data.left_out import LeftOut
from engine.data.table import Table
from engine.evaluation.folds import deal
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.settings import TreeSettings
from engine.text import Text
from engine.tree.attributes import EncodedTable, encode_like
from engine.tree.growing import GrownTrees, GrowthLimits, grow
from engine.tree.target import read_labels
from engine.tree.training_data import TrainingData
from engine.tree.tree import require_columns

_ROWS_AT_ONCE = 60_000  # small training samples are grown together, up to this many rows in all


@dataclass(frozen=True, eq=False)
class FoldPredictions:
    """Some trees, and the rows that were sent down them."""

    grown: GrownTrees
    rows: Ints
    fold: Ints  # by row
    repeat: int = 0

    def ends(self, depth: int | None) -> Ints:
        return self.grown.reached if depth is None else self.grown.nodes.ancestors_at(self.grown.reached, depth)

    def answers(self, costs: Floats | None) -> Ints:
        return self.grown.nodes.answers(self.grown.first_seen, costs)

    def unseen(self, depth: int | None) -> Flags:
        """The rows that stopped at a node that never saw their value."""
        nodes, reached = self.grown.nodes, self.grown.reached
        return ~nodes.is_leaf[reached] & (True if depth is None else nodes.depth[reached] < depth)


@dataclass(frozen=True, eq=False)
class Validation:
    table: Table  # the one that the tested rows are in
    left_out: LeftOut
    encoded: EncodedTable
    classes: tuple[str, ...]  # the tree's, then any that only a test file has
    truth: Ints  # by row of that table
    batches: tuple[FoldPredictions, ...]


def on_training_rows(data: TrainingData, final: GrownTrees) -> Validation:
    batch = _predict(final, data.encoded, data.rows)
    return Validation(data.table, data.left_out, data.encoded, data.classes, data.truth, (batch,))


def on_test_file(data: TrainingData, final: GrownTrees, test: Table) -> Validation:
    if test.find(data.target_name) is None:
        text = Text(
            "{file} lacks the column {target:q}, so there is nothing to check the tree's answers against. "
            "Choose a test file that has the true class.",
            file=test.name,
            target=data.target_name,
        )
        raise Problem(text, "tree")
    require_columns(test, [attribute.name for attribute in data.encoded.attributes])
    encoded = EncodedTable([encode_like(attribute, test) for attribute in data.encoded.attributes], len(test))
    labels, left_out = read_labels(test, data.target_name, data.target.rules)
    codes, rows = labels.codes(), left_out.used_rows()
    if not len(rows):
        text = Text(
            "{target:q} is empty on every row of {file}. Choose a test file that has the true class.",
            file=test.name,
            target=data.target_name,
        )
        raise Problem(text, "tree")
    known = {labels.find(name): code for code, name in enumerate(data.classes)}
    new = [code for code in np.unique(codes[rows]).tolist() if code not in known]
    known |= {code: place for place, code in enumerate(new, len(data.classes))}
    truth = np.array([*(known.get(code, -1) for code in range(len(labels.names))), -1])[codes]
    truth[left_out.rows] = -1
    classes = (*data.classes, *(labels.names[code] for code in new))
    return Validation(test, left_out, encoded, classes, truth, (_predict(final, encoded, rows),))


def on_folds(data: TrainingData, settings: TreeSettings, limits: GrowthLimits, checkpoint: Checkpoint) -> Validation:
    repeats = deal(data.truth[data.rows], settings)
    each = int(repeats[0].max()) + 1
    batches = []
    for repeat, folds in enumerate(repeats):
        for fold_range in _fold_ranges(each, len(folds)):
            done, total = repeat * each + fold_range.start, each * len(repeats)
            doing = Text("Validating: tree {done} of {total}", done=done + 1, total=total)
            grown, tested = _grow_folds(data, folds, fold_range, limits, partial(checkpoint, doing, done / total))
            fold = np.repeat(np.array(fold_range, np.int32), [len(rows) for rows in tested])
            batches.append(FoldPredictions(grown, np.concatenate(tested), fold, repeat))
    return Validation(data.table, data.left_out, data.encoded, data.classes, data.truth, tuple(batches))


def leave_one_out_seconds(data: TrainingData, limits: GrowthLimits, checkpoint: Checkpoint) -> float:
    """How long leave-one-out would take on this machine, from timing a few of its trees."""
    rows = len(data.rows)
    folds = np.random.RandomState(0).permutation(rows)
    check_cancelled = partial(checkpoint, Text("Estimating how long leave-one-out will take"), None)
    started, done = time.perf_counter(), 0
    for fold_range in _fold_ranges(rows, rows):
        _grow_folds(data, folds, fold_range, limits, check_cancelled)
        done = fold_range.stop
        if time.perf_counter() - started > 0.2:
            break
    return (time.perf_counter() - started) * rows / done


def _fold_ranges(folds: int, rows: int) -> Iterator[range]:
    step = max(1, _ROWS_AT_ONCE // rows)
    return (range(start, min(start + step, folds)) for start in range(0, folds, step))


def _grow_folds(
    data: TrainingData, folds: Ints, fold_range: range, limits: GrowthLimits, check_cancelled: Callable[[], None]
) -> tuple[GrownTrees, Sequence[Ints]]:
    tested = [data.rows[folds == fold] for fold in fold_range]
    return grow(data, [data.rows[folds != fold] for fold in fold_range], limits, check_cancelled, tested), tested


def _predict(final: GrownTrees, encoded: EncodedTable, rows: Ints) -> FoldPredictions:
    grown = GrownTrees(final.nodes, final.first_seen, final.nodes.reach(encoded, rows))
    return FoldPredictions(grown, rows, np.zeros(len(rows), np.int32))
