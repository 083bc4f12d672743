"""Assigning cases to folds, to validate a fitted model or a tuned cut-off. The same plan always gives the same folds.

A plan's `method` is "cv" (k-fold cross-validation, which may be repeated), "loo" (leave-one-out) or else a holdout,
which tests one share of the cases. `truth` is each row's class, as an index. The `SampleDesign` tells whether a row has
a count, and so stands for several identical cases, and whether rows belong to subjects, such as patients.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Ints
from engine.base.problems import Problem
from engine.base.text import Plural, Text
from engine.data.sample_design import SampleDesign
from engine.settings.learning import LARGEST_SEED, MOST_REPEATS, ValidationPlan

NEVER_TESTED = -1  # the fold of the cases that a holdout only learns from
MOST_ASSIGNED_SINGLY = 1_000_000  # up to this many cases, rows with counts are expanded and assigned case by case
_CUTOFF_SEED = 1


@dataclass(frozen=True, eq=False)
class FoldAssignment:
    """The folds of one repeat, by piece, in the order of the rows.

    A piece is a row or, where the row has a count, those of its cases that one fold tests. If row 0 has five cases, of
    which fold 0 tests three and fold 1 two, then `rows` is [0, 0], `fold` is [0, 1] and `counts` is [3, 2].
    """

    rows: Ints
    fold: Ints
    counts: Ints | None  # the cases of each piece

    @property
    def fold_count(self) -> int:
        return int(self.fold.max()) + 1


def assign_folds(truth: Ints, plan: ValidationPlan, design: SampleDesign) -> list[FoldAssignment]:
    """Return the folds of each repeat.

    A subject's rows are never divided. Nor is a counted row in leave-one-out, where its cases all fare alike.
    """
    counts = design.counts
    if design.has_subjects:
        repeats = _assign_subjects(truth, design, plan)
    elif counts is None or plan.method == "loo":
        repeats = assign_rows(truth, plan)
    elif design.total <= MOST_ASSIGNED_SINGLY:
        return _assign_counted_singly(truth, counts, plan)
    else:
        return _divide_counts(counts, plan)
    return [FoldAssignment(np.arange(len(truth)), folds, counts) for folds in repeats]


def assign_rows(truth: Ints, plan: ValidationPlan) -> list[Ints]:
    """Return, for each repeat, the fold in which each row is tested.

    The rows are shuffled, sorted by class if the plan is stratified, and then given to the folds in turn.
    """
    rows = len(truth)
    if plan.method == "loo":
        return [np.arange(rows)]
    _check(plan, rows)
    turns = np.arange(rows) % plan.folds if plan.method == "cv" else _holdout_turns(rows, plan.holdout)
    # numpy promises that this generator, unlike its newer ones, gives the same numbers in every version.
    random = np.random.RandomState(plan.seed)
    repeats = []
    for _ in range(_repeat_count(plan)):
        order = random.permutation(rows)
        if plan.stratified:
            order = order[np.argsort(truth[order], kind="stable")]
        folds: Ints = np.empty(rows, np.int32)
        folds[order] = turns
        repeats.append(folds)
    return repeats


def assign_by_score(positives: int, negatives: int, folds: int) -> tuple[Ints, Ints]:
    """Return random folds of equal size for the positive cases, and for the negative ones, to validate a cut-off.

    The caller matches them to each class's cases in order of score, so the order of the file's rows has no effect.
    """
    random = np.random.default_rng(_CUTOFF_SEED)
    return _draw_equal_folds(positives, folds, random), _draw_equal_folds(negatives, folds, random)


def _holdout_turns(rows: int, share: float) -> Ints:
    """Return fold 0 at evenly spaced places, at least one and never all, and NEVER_TESTED at the others."""
    tested = min(max(round(rows * share), 1), rows - 1)
    tested_so_far = (np.arange(rows + 1) * tested + rows // 2) // rows
    return np.where(np.diff(tested_so_far) > 0, 0, NEVER_TESTED)


def _assign_subjects(truth: Ints, design: SampleDesign, plan: ValidationPlan) -> list[Ints]:
    """Assign whole subjects, each stratified by the rarest of its classes, which spreads that class over the folds."""
    _, subject_of_row = np.unique(design.subjects, return_inverse=True)
    rarity = np.argsort(np.argsort(design.tally(truth), kind="stable"))  # each class's rank by size; 0 is the rarest
    strata = np.full(subject_of_row.max() + 1, len(rarity))
    np.minimum.at(strata, subject_of_row, rarity[truth])
    if len(strata) < max(2, plan.folds if plan.method == "cv" else 2):
        text = Plural(
            "A subject's rows stay in one fold, and {n} subject is too few for that. Choose fewer folds.",
            "A subject's rows stay in one fold, and {n} subjects are too few for that. Choose fewer folds.",
            len(strata),
        )
        raise Problem(text, "tree")
    return [folds[subject_of_row] for folds in assign_rows(strata, plan)]


def _assign_counted_singly(truth: Ints, counts: Ints, plan: ValidationPlan) -> list[FoldAssignment]:
    """Assign the cases exactly as if each had a row of its own, and gather them into pieces."""
    row_of_case = np.repeat(np.arange(len(truth)), counts)
    width = max(plan.folds, 1) + 1  # one more for NEVER_TESTED
    repeats = []
    for folds in assign_rows(truth[row_of_case], plan):
        # Each (row, fold) pair is packed into one integer, counted, and unpacked again.
        pieces, sizes = np.unique(row_of_case * width + folds + 1, return_counts=True)
        repeats.append(FoldAssignment(pieces // width, pieces % width - 1, sizes))
    return repeats


def _divide_counts(counts: Ints, plan: ValidationPlan) -> list[FoldAssignment]:
    """Divide each row's cases by one multinomial draw, so that the folds' sizes are equal only to within chance."""
    _check(plan, int(counts.sum()))
    random = np.random.default_rng(plan.seed)
    is_holdout = plan.method != "cv"
    shares = [1 - plan.holdout, plan.holdout] if is_holdout else np.full(plan.folds, 1 / plan.folds)
    repeats = []
    for _ in range(_repeat_count(plan)):
        divided = random.multinomial(counts, shares)
        rows, parts = np.nonzero(divided)
        folds = parts + NEVER_TESTED if is_holdout else parts  # a holdout's parts 0 and 1 become NEVER_TESTED and 0
        repeats.append(FoldAssignment(rows, folds, divided[rows, parts]))
    return repeats


def _draw_equal_folds(cases: int, folds: int, random: np.random.Generator) -> Ints:
    """Let each case draw a fold, and then move random cases from the overfull folds to the others.

    That is as random as a shuffle, which would take a second on ten million cases.
    """
    drawn = random.integers(folds, size=cases, dtype=np.int8)
    sizes = cases // folds + (np.arange(folds) < cases % folds)
    excess = np.array([np.count_nonzero(drawn == fold) for fold in range(folds)]) - sizes
    leaving = [random.choice(np.flatnonzero(drawn == fold), n, replace=False) for fold, n in enumerate(excess) if n > 0]
    if leaving:
        drawn[random.permutation(np.concatenate(leaving))] = np.repeat(np.arange(folds), np.maximum(-excess, 0))
    return drawn


def _repeat_count(plan: ValidationPlan) -> int:
    return plan.repeats if plan.method == "cv" else 1


def _check(plan: ValidationPlan, rows: int) -> None:
    if not 0 <= plan.seed <= LARGEST_SEED:
        text = Text("The seed must be a whole number from 0 to {most:plain}.", most=LARGEST_SEED)
    elif plan.method != "cv":
        return
    elif plan.folds < 2:
        text = Text("Cross-validation needs at least 2 folds: one to test, and the rest to learn from.")
    elif plan.folds > rows:
        text = Text(
            "There are more folds ({folds}) than rows ({rows}). Choose {rows} folds or fewer, or leave-one-out.",
            folds=plan.folds,
            rows=rows,
        )
    elif not 1 <= plan.repeats <= MOST_REPEATS:
        text = Text("The number of repeats must be from 1 to {most}.", most=MOST_REPEATS)
    else:
        return
    raise Problem(text, "tree")
