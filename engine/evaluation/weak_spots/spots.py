"""A model's weak spots, and the classes that it confuses most.

A weak spot is a set of rows, picked by one or two conditions on the file's columns, where the model makes significantly
more mistakes, or ranks the cases worse, than in comparable rows.

This is the entry point: it bins the columns, runs `Search`, and works out the figures that the window and reports show
for each spot, such as "`age < 40`: 31% wrong, against 12% elsewhere". Cases are counted by "kind": true class, band of
the score, and right or wrong. Comparable rows are those of one stratum, which is a band of the score or a true class. A
row's loss is what its answer costs beyond the right answer.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.base.text import Text
from engine.data.cases import Cases
from engine.data.grouping.binned import Binned, bin_column
from engine.data.guessing.attributes import attribute_columns
from engine.data.personal import names_people
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Verdict, conclude
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.subset import count_subset
from engine.evaluation.metrics import METRICS
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.uncertainty.stratified import Stratified
from engine.evaluation.weak_spots.candidates import SEARCHING
from engine.evaluation.weak_spots.outcomes import Outcomes, outcomes_of
from engine.evaluation.weak_spots.search import ConfirmedSpot, Search
from engine.evaluation.weak_spots.weaknesses import ranking_test
from engine.settings import Condition, Settings

_MOST_CONFUSIONS = 5
_MOST_OUTCOMES = 4  # right or wrong, or the four cells


@dataclass(frozen=True)
class ClassMistakes:
    """A weak spot's mistakes among the cases of one true class."""

    place: int  # the index of the class
    wrong: int
    cases: int
    elsewhere: float | None  # the class's error rate outside the spot
    extra: float  # the mistakes beyond those expected from comparable rows


@dataclass(frozen=True)
class WeakRanking:
    """The AUC among a weak spot's rows, and the one that their scores would have in the other rows."""

    auc: Estimate
    expected: float


@dataclass(frozen=True)
class WeakSpot:
    """The rows that meet some conditions, and how much worse a model does there."""

    conditions: tuple[Condition, ...]
    cases: int
    mistakes: int
    error_rate: Estimate
    elsewhere: float  # the error rate of all the other rows
    extra_mistakes: float  # beyond those of the other rows with like scores or, without any, of the same true class
    extra_cost: float  # the same. With no costs typed, a mistake costs 1.
    by_class: tuple[ClassMistakes, ...]
    p: float  # corrected for the search
    in_worst_class: Estimate | None  # its error rate, where the spot's mix of classes hides that in `error_rate`
    expected: float | None = None  # the error rate that its scores account for, where a score ranks two classes
    errs_more: bool = True  # if not, it is weak in its ranking alone
    ranking: WeakRanking | None = None

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(condition.column for condition in self.conditions))

    @property
    def worst_class(self) -> ClassMistakes:
        return max(self.by_class, key=lambda of_class: of_class.extra)

    def mistakes_among(self, true_class: int) -> int:
        return sum(of_class.wrong for of_class in self.by_class if of_class.place == true_class)


@dataclass(frozen=True)
class WeakSpots:
    """What a search found, and what it looked through."""

    spots: tuple[WeakSpot, ...]  # the worst first
    searched: tuple[str, ...]
    smallest_seen: tuple[int, float] | None = None  # the cases, and the rate of mistakes, that would likely have shown
    of_time: tuple[str, ...] = ()  # those searched that hold dates, or name the added files
    is_ranked: bool = False  # the rows were compared with others of like scores
    verdict: Verdict = Verdict.UNDECIDED
    reason: Text | None = None  # why these rows can show no weak spot


@dataclass(frozen=True)
class Confusion:
    """One true class that is answered as another."""

    true: str
    predicted: str
    cases: int
    of_class: float  # these cases' share of their true class
    of_mistakes: float  # their share of all the mistakes


def commonest_confusions(matrix: ConfusionMatrix) -> list[Confusion]:
    """Return the commonest kinds of mistake, or none with two classes, whose matrix says it all."""
    if np.count_nonzero(matrix.true_totals) <= 2:
        return []
    cells = np.argwhere(matrix.counts)
    cells = cells[cells[:, 0] != cells[:, 1]]
    counts = matrix.counts[cells[:, 0], cells[:, 1]]
    commonest = np.argsort(-counts, kind="stable")[:_MOST_CONFUSIONS]
    mistakes = matrix.cases - matrix.right
    return [
        Confusion(matrix.names[true], matrix.names[answer], cases, cases / matrix.true_totals[true], cases / mistakes)
        for (true, answer), cases in zip(cells[commonest].tolist(), counts[commonest].tolist(), strict=True)
    ]


def weak_spots(model_result: ModelResult, settings: Settings, checkpoint: Checkpoint = unwatched) -> WeakSpots:
    """Return the conditions under which a model does clearly worse. A matrix is searched only once.

    A spot is some of these very rows, so its figures are at the sample's own share of positives.

    If the evaluation has a flaw (an obstacle) that rules out such a claim, the spots are dropped and the reason given.
    """
    result = _search(
        model_result.as_sampled.matrix,
        settings.interval,
        model_result=model_result.as_sampled,
        month_first=settings.preparation.month_first,
        checkpoint=checkpoint,
    )
    conclusion = conclude("weak_spot", result.spots, obstacles.of_decisions(model_result), supports=bool(result.spots))
    if conclusion.reason:
        result = replace(result, spots=(), smallest_seen=None)
    return replace(result, verdict=conclusion.verdict, reason=conclusion.reason)


@remembered
def _columns(cases: Cases, *, month_first: bool, checkpoint: Checkpoint) -> list[Binned]:
    """Return the columns that describe the cases, in bins. A person is no weak spot, so names and ids are left out."""
    names = [name for name in attribute_columns(cases.table, cases.setup) if not names_people(cases.table.column(name))]
    columns = []
    for done, name in enumerate(names):
        checkpoint(SEARCHING, done / len(names))
        columns.append(bin_column(cases, name, month_first=month_first))
    return list(filter(None, columns))


@remembered
def _search(
    matrix: ConfusionMatrix, interval: str, *, model_result: ModelResult, month_first: bool, checkpoint: Checkpoint
) -> WeakSpots:
    """Run the search, and return its spots with the highest extra cost first.

    Nothing is sought if every answer is right or every one wrong. The result is cached by the matrix and by `interval`,
    the method of the intervals, which is a parameter for that reason alone.
    """
    cases = model_result.sample.cases
    rows = model_result.sample.rows
    columns = _columns(cases, month_first=month_first, checkpoint=checkpoint) if cases else []
    if not (cases and rows and columns):
        return WeakSpots((), ())
    decided = model_result.decided()
    wrong = rows.truth != decided
    if not 0 < matrix.right < matrix.cases:
        return WeakSpots((), tuple(column.name for column in columns))
    columns = [column for column in columns if not _tells_outcomes(column, wrong)]
    losses = rows.costs(decided, matrix.costs, matrix.shares) - rows.costs(rows.truth, matrix.costs, matrix.shares)
    screened, outcomes = outcomes_of(model_result, decided, losses)
    search = Search(columns, rows, screened, outcomes, model_result.uncertainty)
    described = (_spot(model_result, confirmed, outcomes, decided, losses) for confirmed in search.spots(checkpoint))
    spots = [spot for spot in described if spot.errs_more or spot.ranking]
    spots.sort(key=lambda spot: -spot.extra_cost)
    effect = model_result.uncertainty.design_effect(ACCURACY, model_result.one_vs_rest)
    smallest = search.smallest_seen(effect) if effect and columns else None
    of_time = tuple(column.name for column in columns if column.is_time)
    return WeakSpots(tuple(spots), tuple(column.name for column in columns), smallest, of_time, outcomes.is_ranked)


def _tells_outcomes(column: Binned, wrong: Flags) -> bool:
    """Tell whether a column gives the outcome away, as one that marks each answer right or wrong does.

    It does if at most four bins hold rows, and each holds only right answers or only wrong ones. A column with more
    choices of bins than four values could give is passed at once, without counting.
    """
    if len(column.conditions) > 3 * _MOST_OUTCOMES:
        return False
    occurs = np.bincount(2 * column.codes + wrong, minlength=2 * column.bins).reshape(-1, 2) > 0
    return bool(occurs.sum() <= _MOST_OUTCOMES and not occurs.all(axis=1).any())


def _spot(
    model_result: ModelResult, confirmed: ConfirmedSpot, outcomes: Outcomes, decided: Ints, losses: Floats
) -> WeakSpot:
    """Describe a confirmed candidate: its mistakes and their cost against the other rows', stratum by stratum."""
    matrix = model_result.matrix
    rows = model_result.sample.rows
    assert rows
    strata = outcomes.yardsticks[0]
    in_spot = outcomes.tally(rows, confirmed.flags)
    everyone = np.ones_like(confirmed.flags)
    in_all = outcomes.tally(rows, everyone)

    def counted(flags: Flags) -> OneVsRest:
        return count_subset(model_result.one_vs_rest, model_result.sample.classes, decided, np.flatnonzero(flags))

    def estimate(key: str, counts: OneVsRest) -> Estimate:
        return METRICS[key].estimate(counts, model_result.uncertainty)

    def surplus(of_spot: Floats, of_all: Floats) -> float:
        """Return the spot's total beyond what the other rows' rate in each stratum would give it."""
        table = Stratified(strata.sums(of_spot), strata.sums(in_spot), strata.sums(of_all), strata.sums(in_all))
        return float(table.surplus.sum())

    def lost(among: Flags) -> Floats:
        """Return the total loss of each kind of case, among some rows."""
        return np.bincount(outcomes.codes, rows.design.weighted(losses * among)).astype(np.float64)

    classes = []
    for place in np.unique(outcomes.truth[in_spot > 0]).tolist():
        is_of_class = outcomes.truth == place
        is_mistake = is_of_class & outcomes.wrong
        others = (in_all - in_spot)[is_of_class].sum()
        of_others = float((in_all - in_spot)[is_mistake].sum() / others) if others else None
        counts = round(in_spot[is_mistake].sum()), round(in_spot[is_of_class].sum())
        classes.append(ClassMistakes(place, *counts, of_others, surplus(in_spot * is_mistake, in_all * is_mistake)))

    spot = counted(confirmed.flags)
    mistakes = spot.cases - spot.right
    extra_mistakes = surplus(in_spot * outcomes.wrong, in_all * outcomes.wrong)
    extra_cost = surplus(lost(confirmed.flags), lost(everyone))
    rate = estimate("error_rate", spot)
    elsewhere = (matrix.cases - matrix.right - mistakes) / (matrix.cases - spot.cases)
    lowest_rate = rate.interval[0] if rate.interval else rate.value or 0
    worst = max(classes, key=lambda of_class: of_class.extra)
    in_worst_class = ranking = None
    overall_rate_hides_it = lowest_rate <= elsewhere and worst.extra > 0
    if overall_rate_hides_it and not outcomes.is_ranked:
        in_worst_class = estimate("error_rate", counted(confirmed.flags & (rows.truth == worst.place)))
    if confirmed.ranks_worse:
        positives = ranking_test(outcomes).table(in_spot, in_all)
        ranking = WeakRanking(estimate("auc", spot), float(positives.auc(positives.expected)))
    return WeakSpot(
        conditions=confirmed.candidate.conditions,
        cases=spot.cases,
        mistakes=mistakes,
        error_rate=rate,
        elsewhere=elsewhere,
        extra_mistakes=extra_mistakes,
        extra_cost=extra_cost,
        by_class=tuple(classes),
        p=confirmed.p,
        in_worst_class=in_worst_class,
        expected=(mistakes - extra_mistakes) / spot.cases if outcomes.is_ranked else None,
        # The search prices a mistake at its kind's mean. At their own amounts, these may cost no more than others.
        errs_more=confirmed.errs_more and extra_cost > 0,
        ranking=ranking,
    )
