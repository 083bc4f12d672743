"""The `Feature` that compares several models.

A `Feature` supplies one topic to the window, the reports and the JSON. `blocks` gives its sentences, charts and tables,
`methods` its sentences on methods, and `why_not` the message for when it does not apply. A `Verdict` says which of two
models is better, from paired tests: DeLong's for AUCs, and McNemar's for right answers. A "typed" matrix was entered as
counts, so it has no rows (`cases` is None).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.evaluation.direction import auc_of, number_of_scores
from engine.evaluation.model_result import ModelResult, rows_differ
from engine.evaluation.statistic import Estimate
from engine.features.feature import Feature, Json, PageOneLine, estimate_json, fields

if TYPE_CHECKING:
    from engine.evaluation.comparison.paired_aucs import DeLong
    from engine.evaluation.comparison.proportions import McNemar
    from engine.evaluation.comparison.winner import Verdict
    from engine.features.blocks import Blocks, TerminalBlocks
    from engine.features.compare.side_by_side import SideBySide


class CompareFeature(Feature):
    """The comparison ranks the models, and tests each pair on the rows that both have."""

    key = "compare"
    title = Text("Comparison")
    main_files = ("roc_curves_compared.png", "models.csv")

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        return len(self.evaluation.model_results) > 1

    @property
    def why_not(self) -> Text:
        if self.evaluation.cases is None:
            return Text("Add a second matrix to compare.")
        return Text("Add a second model: another predicted or score column, with “+ Add a model” on the left.")

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Judge each pair, in the order given. Typed matrices have no rows to pair, and so no verdicts."""
        if not self.applies:
            return []
        from engine.evaluation.comparison.paired_tests import compare
        from engine.evaluation.comparison.winner import judge_pairs

        return judge_pairs(compare(self.evaluation, self.checkpoint))

    @cached_property
    def described(self) -> SideBySide:
        """Put the verdicts into sentences and tables."""
        from engine.features.compare.side_by_side import side_by_side

        return side_by_side(self.evaluation, self.verdicts)

    def on_page_one(self) -> Iterator[PageOneLine]:
        yield PageOneLine(Text("Verdict"), self.described.headline)

    def blocks(self) -> Blocks:
        from engine.features.overview.roc import models_roc_chart

        yield self.described.paragraph
        yield from self.described.grids
        yield models_roc_chart(self.evaluation.model_results, self.settings.curves)

    def in_terminal(self) -> TerminalBlocks:
        yield self.described.paragraph
        yield from (grid.on_paper() for grid in self.described.printed_grids)

    def methods(self) -> Iterator[Text]:
        if self.evaluation.cases is None:
            return
        models = self.evaluation.model_results
        uncertainty = self.evaluation.uncertainty
        if rows_differ(models):
            yield Text("Each model was judged on all the cases that it had, and each pair on those that both had.")
        if sum(not model.rule.is_default for model in models) > 1:
            yield uncertainty.methods_on_paired_accuracy
            if self.evaluation.positive:
                yield Text(
                    "Sensitivity and specificity were each tested within their own class, and their paired "
                    "differences were given Newcombe's score intervals."
                )
            if self.shown.matrix.has_own_costs:
                yield Text("Costs were compared by the interval of their paired difference, from which p was derived.")
        if sum(auc_of(model).value is not None for model in models) > 1:
            yield uncertainty.methods_on_paired_auc
        if len(models) > 2:
            yield Text("P-values were adjusted across pairs by Holm's method.")
            if self.analysis.fitted and self.settings.setup.models:
                yield Text("Pairs that hold a fitted model were adjusted apart from the others.")
        if number_of_scores(self.shown) > 2:
            yield Text(
                "Where the highest AUC is corrected for its selection, a five-fold cross-validation of that selection "
                "was simulated from the joint normal distribution of the AUCs."
            )

    def model_json(self, model: ModelResult) -> Json:
        return {"cases": model.matrix.cases}

    def json(self) -> Json:
        keys = _numbered_apart([f"{verdict.pair.first.name}|{verdict.pair.second.name}" for verdict in self.verdicts])
        if self.verdicts:
            self.verdicts[0].pair.answer_tests.draw_cost_intervals()
        return {"comparisons": dict(zip(keys, map(_verdict_json, self.verdicts), strict=True))}


def _numbered_apart(keys: Sequence[str]) -> list[str]:
    """Number each repeated key, since `a|b` against `c` and `a` against `b|c` would share one."""
    given = set(keys)
    apart: dict[str, None] = {}  # a set that keeps its order
    for key in keys:
        name = key
        if key in apart:
            numbered = (f"{key} ({number})" for number in count(2))
            name = next(free for free in numbered if free not in given and free not in apart)
        apart[name] = None
    return list(apart)


def _difference_json(test: DeLong | McNemar | None) -> Json:
    """Return a paired test's p-values, difference and interval, which are all null if there is no test."""
    low, high = test.interval if test and test.interval else (None, None)
    return fields(test, "p", "p_holm", "difference") | {"low": low, "high": high}


def _verdict_json(verdict: Verdict) -> Json:
    """Return one pair's tests and verdict. Its `swaps` are the cases that only one of the two predicts positive."""
    from engine.features.compare.verdicts import in_full

    pair = verdict.pair
    only_first, only_second = (fields(one, "cases", "positives") for one in pair.swaps or (None, None))
    return {
        "delong": fields(pair.delong, "z") | _difference_json(pair.delong),
        "mcnemar": fields(pair.mcnemar, "p", "p_holm", "only_first", "only_second"),
        "sensitivity": _difference_json(pair.sensitivity),
        "specificity": _difference_json(pair.specificity),
        "swaps": {"only_first": only_first, "only_second": only_second},
        "cost_difference": estimate_json(
            Estimate(pair.cost_difference if pair.cost_interval else None, pair.cost_interval)
        ),
        **fields(pair, "cases", "disagreements", "curves_cross", "tuned"),
        "verdict": str(in_full(verdict)),
        "better": verdict.better.name if verdict.better else None,
        "decided_by": verdict.question,
        "first": pair.first.name,
        "second": pair.second.name,
    }
