"""Testing trees on rows that they did not learn from. What is kept holds for any costs and any depth."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.array_types import Floats, Ints
from engine.data.case_columns import CaseColumns
from engine.data.left_out import LeftOut
from engine.data.table import Table
from engine.evaluation.folds import Dealt, deal_cases
from engine.models.tree.attributes import EncodedTable, encode_like
from engine.models.tree.costs import TreeCosts
from engine.models.tree.growing import GrownTrees, GrowthRules, Sample
from engine.models.tree.nodes import Cutoff
from engine.models.tree.pruning import grow_and_prune
from engine.models.tree.target import read_labels
from engine.models.tree.training_data import TrainingData
from engine.models.tree.tree import require_columns
from engine.problems import Problem
from engine.progress import Checkpoint
from engine.settings import Setup, TreeSettings
from engine.text import Joined, Plural, Text

_ROWS_AT_ONCE = 60_000  # small training samples are grown together, up to this many rows in all
SECONDS_WORTH_SAYING = 5


@dataclass(frozen=True, eq=False)
class FoldPredictions:
    """Some trees, and the rows that were sent down them."""

    grown: GrownTrees
    rows: Ints
    counts: Ints | None  # the cases tested, by row
    fold: Ints  # by row
    repeat: int = 0

    @property
    def cases(self) -> Ints:
        return np.ones(len(self.rows), np.int64) if self.counts is None else self.counts

    def answers(self, costs: TreeCosts | None, cutoff: Cutoff | None = None) -> Ints:
        return self.grown.nodes.answers(self.grown.first_seen, costs, cutoff)


@dataclass(frozen=True, eq=False)
class Validation:
    table: Table  # the one that the tested rows are in
    setup: Setup  # names those of the count, subject and amount columns that it has
    cases: CaseColumns  # by row of that table
    left_out: LeftOut
    encoded: EncodedTable
    classes: tuple[str, ...]  # the tree's, then any that only a test file has
    truth: Ints  # by row of that table
    batches: tuple[FoldPredictions, ...]

    @property
    def first_repeat(self) -> list[FoldPredictions]:
        return [batch for batch in self.batches if batch.repeat == 0]

    def trimmed(self, trim: Callable[[GrownTrees], GrownTrees]) -> "Validation":
        return replace(self, batches=tuple(replace(batch, grown=trim(batch.grown)) for batch in self.batches))

    def losses(self, batch: FoldPredictions, answers: Ints, costs: TreeCosts) -> Floats:
        """The cost of one case of each of a batch's rows."""
        amounts = self.cases.amounts
        return costs.of_cases(self.truth[batch.rows], answers, None if amounts is None else amounts[batch.rows])


def on_training_rows(data: TrainingData, final: GrownTrees) -> Validation:
    return _of_training_table(data, [_predict(final, data.encoded, data.rows, data.columns)])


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
    # A test file may well list its cases one a row, and name no subjects.
    lacking = (part for part in ("count", "subject") if not test.find(getattr(data.setup, part) or ""))
    setup = data.setup.but(**dict.fromkeys(lacking))
    labels, cases, left_out = read_labels(test, data.target_name, setup)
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
    return Validation(test, setup, cases, left_out, encoded, classes, truth, (_predict(final, encoded, rows, cases),))


def on_folds(
    data: TrainingData, settings: TreeSettings, rules: GrowthRules, checkpoint: Checkpoint, seconds_a_tree: float
) -> Validation:
    """`seconds_a_tree` is a first estimate, so that the time can be said before any fold is done."""
    repeats = _deal(data, settings)
    each = int(repeats[0].fold.max()) + 1
    batches, total, started = [], each * len(repeats), time.perf_counter()
    for repeat, dealt in enumerate(repeats):
        for folds in _fold_ranges(each, len(data.rows)):
            if done := repeat * each + folds.start:
                seconds_a_tree = (time.perf_counter() - started) / done
            known = done or len(folds) == 1  # trees grown together take far less than one at a time
            left = (total - done) * seconds_a_tree if known else 0
            doing = Joined(
                Text("Validating: tree {done} of {total}", done=done + 1, total=total),
                Text("about {time} left", time=duration(left)) if left >= SECONDS_WORTH_SAYING else None,
                between=", ",
            )
            batch = _grow_folds(data, dealt, folds, settings, rules, partial(checkpoint, doing, done / total))
            batches.append(replace(batch, repeat=repeat))
    return _of_training_table(data, batches)


def leave_one_out_seconds(
    data: TrainingData, settings: TreeSettings, rules: GrowthRules, checkpoint: Checkpoint
) -> tuple[int, float]:
    """How many trees leave-one-out grows, and how long it would take on this machine, from timing a few."""
    (dealt,) = _deal(data, settings)
    trees = int(dealt.fold.max()) + 1
    dealt = replace(dealt, fold=np.random.RandomState(0).permutation(trees)[dealt.fold])
    check_cancelled = partial(checkpoint, Text("Estimating how long leave-one-out will take"), None)
    started, done = time.perf_counter(), 0
    for folds in _fold_ranges(trees, len(data.rows)):
        _grow_folds(data, dealt, folds, settings, rules, check_cancelled)
        done = folds.stop
        if time.perf_counter() - started > 0.2:
            break
    return trees, (time.perf_counter() - started) * trees / done


def duration(seconds: float) -> Text:
    if seconds < 90:
        return Plural("{n} second", "{n} seconds", round(seconds))
    if seconds < 90 * 60:
        return Plural("{n} minute", "{n} minutes", round(seconds / 60))
    return Plural("{n} hour", "{n} hours", round(seconds / 3600))


def _deal(data: TrainingData, settings: TreeSettings) -> list[Dealt]:
    used = data.columns.among(data.rows)
    return deal_cases(data.truth[data.rows], settings, used.counts, used.subjects)


def _fold_ranges(folds: int, rows: int) -> Iterator[range]:
    step = max(1, _ROWS_AT_ONCE // rows)
    return (range(start, min(start + step, folds)) for start in range(0, folds, step))


def _grow_folds(
    data: TrainingData,
    dealt: Dealt,
    folds: range,
    settings: TreeSettings,
    rules: GrowthRules,
    check_cancelled: Callable[[], None],
) -> FoldPredictions:
    def training(tested: Ints) -> Sample:
        if data.counts is None or dealt.counts is None:
            return Sample(np.delete(data.rows, tested))
        # Whichever case of a row is left out, the same tree grows.
        one_at_a_time = settings.method == "loo" and data.columns.subjects is None
        counts = data.counts.copy()
        counts[dealt.rows[tested]] -= 1 if one_at_a_time else dealt.counts[tested]
        return Sample(data.rows[counts > 0], counts[counts > 0])

    pieces = [np.flatnonzero(dealt.fold == fold) for fold in folds]
    rows, every = [data.rows[dealt.rows[some]] for some in pieces], np.concatenate(pieces)
    grown = grow_and_prune(data, list(map(training, pieces)), rules, check_cancelled, rows)
    counts = None if dealt.counts is None else dealt.counts[every]
    return FoldPredictions(grown, np.concatenate(rows), counts, dealt.fold[every])


def _of_training_table(data: TrainingData, batches: list[FoldPredictions]) -> Validation:
    return Validation(
        data.table, data.setup, data.columns, data.left_out, data.encoded, data.classes, data.truth, tuple(batches)
    )


def _predict(final: GrownTrees, encoded: EncodedTable, rows: Ints, cases: CaseColumns) -> FoldPredictions:
    grown = replace(final, reached=final.nodes.reach(encoded, rows))
    return FoldPredictions(grown, rows, cases.among(rows).counts, np.zeros(len(rows), np.int32))
