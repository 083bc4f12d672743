"""Several models side by side, and the tests between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress

from engine.evaluation.comparison.paired_tests import Comparison, compare
from engine.evaluation.metrics import shown_in
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import caveat, describe_rule
from engine.number_format import Number
from engine.present.blocks import Block, Cell, Grid, Ranged
from engine.present.compare.verdicts import accurate_but_dearer, model_title, overall, verdict
from engine.present.overview.metrics import hint, ranged
from engine.progress import Checkpoint, unwatched
from engine.text import Joined, Text

MOST_VERDICTS = 10
_ONLY_ONE_RIGHT = (Text("Only first right"), Text("Only second right"))


@dataclass(frozen=True)
class Compared:
    pairs: list[Comparison]
    notes: list[Text]  # what can be said of typed matrices, which have no paired tests
    models: Grid
    tests: Grid | None

    @property
    def narrow_tests(self) -> Grid | None:
        """For the window, which has no room for the two counts that each verdict gives anyway."""
        if self.tests is None:
            return None
        kept = [title not in _ONLY_ONE_RIGHT for title in self.tests.header]
        rows = [list(compress(row, kept)) for row in self.tests.rows]
        header, hints = list(compress(self.tests.header, kept)), list(compress(self.tests.hints, kept))
        return replace(self.tests, header=header, rows=rows, hints=hints)

    def blocks(self) -> list[Block]:
        verdicts = [verdict(pair) for pair in self.pairs[:MOST_VERDICTS]]
        leader = [overall(self.pairs)] if len(self.pairs) > 1 else []
        return [*leader, *verdicts, *self.notes, self.models, *filter(None, [self.tests])]


def compared(evaluation: Evaluation, checkpoint: Checkpoint = unwatched) -> Compared:
    pairs, notes = compare(evaluation, checkpoint), []
    if evaluation.cases is None:
        notes = list(filter(None, (accurate_but_dearer(*pair) for pair in combinations(evaluation.model_results, 2))))
        notes += [finding.text for finding in evaluation.sample.findings if finding.code == "class_totals_differ"]
        notes.append(Text("Typed matrices do not say which rows each model got right, so there are no paired tests."))
    return Compared(pairs, notes, _models_grid(evaluation), _tests_grid(pairs) if pairs else None)


def _models_grid(evaluation: Evaluation) -> Grid:
    model_results = evaluation.model_results
    shown = shown_in("compare_classes" if evaluation.positive is None else "compare")
    metrics = [metric for metric in shown if any(model_result.applies(metric.key) for model_result in model_results)]
    rows: list[tuple[Cell, ...]] = [
        (model_title(o), *(ranged(metric, o.metric(metric.key)) for metric in metrics), describe_rule(o))
        for o in model_results
    ]
    header = (Text("Model"), *(metric.name for metric in metrics), Text("Decided by"))
    hints = (None, *map(hint, metrics), None)
    return Grid("models", Text("Models, with 95% intervals"), header, rows, _caveats(model_results), hints)


def _caveats(model_results: Sequence[ModelResult]) -> Text | None:
    """Each caveat once, after the models that it concerns."""
    concerned: dict[str, list[ModelResult]] = {}
    for model_result in model_results:
        if warning := caveat(model_result):
            concerned.setdefault(str(warning), []).append(model_result)
    notes = [
        Text("{names:q}: {caveat}", names=[model_title(model_result) for model_result in some], caveat=caveat(some[0]))
        for some in concerned.values()
    ]
    return Joined(*notes) if notes else None


def _tests_grid(pairs: list[Comparison]) -> Grid:
    scored, uncertainty = any(pair.delong for pair in pairs), pairs[0].first.uncertainty
    columns: list[tuple[Text, Text | None]] = [(Text("First"), None), (Text("Second"), None)]
    if scored:
        columns += [
            (Text("AUC difference"), Text("The first model's AUC minus the second's.")),
            (uncertainty.auc_p_title, Text("How often chance alone would give so large a difference in AUC.")),
        ]
    columns += [
        (_ONLY_ONE_RIGHT[0], Text("Rows that only the first model gets right.")),
        (_ONLY_ONE_RIGHT[1], Text("Rows that only the second model gets right.")),
        (uncertainty.accuracy_p_title, Text("How often chance alone would split those rows so unevenly.")),
        (Text("Cost difference"), Text("The first model's total cost minus the second's.")),
    ]
    note = Joined(
        Text("A p under 0.05 is taken as a real difference."),
        Text("Each p is corrected for the number of pairs (Holm); the intervals are not.") if len(pairs) > 1 else None,
        Text("Tuned cut-offs make the tests of accuracy and cost optimistic.")
        if any(pair.tuned for pair in pairs)
        else None,
    )
    header, hints = zip(*columns, strict=True)
    return Grid("paired_tests", Text("Paired tests"), header, [_test_row(pair, scored) for pair in pairs], note, hints)


def _test_row(pair: Comparison, scored: bool) -> list[Cell]:
    delong, mcnemar = pair.delong, pair.mcnemar
    of_auc: list[Cell] = ["", ""] if scored else []
    if delong:
        of_auc = [Ranged(delong.difference, delong.interval, "ratio"), Number(delong.p_holm, "p")]
    return [
        pair.first.name,
        pair.second.name,
        *of_auc,
        Number(mcnemar.only_first, "count"),
        Number(mcnemar.only_second, "count"),
        Number(mcnemar.p_holm, "p"),
        Ranged(pair.cost_difference, pair.cost_interval, "amount"),
    ]
