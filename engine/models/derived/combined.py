"""Two tests as one model: in series it is positive when both are, and in parallel when either is.

One answer can *settle* a case whatever the other test says: a negative in series, and a positive in parallel. A new
case that is settled is always decided, even if the other test has no answer. In the evaluation (where rows are
*judged* against their true class), counting such half-tested rows can bias the figures, so `judged_rows` says whether
to. The *parents* are the two tests' evaluation results, and the *parts* are the same tests as models that can predict.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags, Ints
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.cases import Cases
from engine.data.predictions import Predictions
from engine.data.table import Table
from engine.data.unverified import Unverified
from engine.evaluation.counts.derivation import Derivation
from engine.evaluation.counts.model_counts import count_model
from engine.evaluation.counts.rows import Rows
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_cutoff, describe_rule
from engine.models.as_judged import model_as_judged
from engine.models.cutoff import CutoffModel
from engine.models.derived.common import Derived, answered_without_truth
from engine.models.derived.gaps import combined_answers, judged_rows
from engine.models.interface import UNDECIDED, Answers, Description, Model
from engine.models.judged_decisions import without_open_limits
from engine.settings import ModelColumns

_POSITIVE, _NEGATIVE = range(2)  # the places of two classes


@dataclass(frozen=True, eq=False, kw_only=True)
class CombinedModel(Derivation):
    """It answers from two models' answers, each by the rule that it was judged with.

    The inherited `settling` is the class whose answer settles a case.
    """

    parts: tuple[Model, ...]
    rules: tuple[Text, ...]  # what gives each part's answers
    settles_alone: tuple[
        bool, ...
    ]  # for each part, whether the evaluation counted rows that only it answered and settled

    def predict(self, table: Table) -> Answers:
        return self._answers(table, (True, True))

    def describe(self) -> Description:
        first, second = self.rules
        if self.settling == _NEGATIVE:
            title = Text("Two tests in series")
            rule = Text("both {first} and {second}", first=first, second=second)
        else:
            title = Text("Two tests in parallel")
            rule = Text("either {first} or {second}", first=first, second=second)
        return Description(title, Text("A case is positive by {rule}.", rule=rule), rule)

    def unverified(self, cases: Cases) -> Unverified | None:
        """Return its answers for the rows with no true class, which serve to correct for verification bias."""
        return answered_without_truth(_AsItWasJudged(self), cases)

    def settled_by_each_test(self, table: Table) -> list[Flags]:
        """Return, for each test, a mask of the table's rows at which it gives the settling answer."""
        masks = []
        for part in self.parts:
            answers = _answers_of_part(part, table)
            is_settled = np.zeros(len(table), np.bool_)
            is_settled[answers.rows] = answers.predicted == self.settling
            masks.append(is_settled)
        return masks

    def _answers(self, table: Table, settles_alone: tuple[bool, ...]) -> Answers:
        parts = [_answers_of_part(part, table) for part in self.parts]
        predicted = combined_answers([part.predicted for part in parts], self.settling, settles_alone)
        rows = parts[0].rows
        undecided = rows[predicted == UNDECIDED]
        return Answers(
            table=table,
            rows=rows,
            classes=parts[0].classes[:2],
            predicted=predicted,
            findings=tuple(dict.fromkeys(finding for part in parts for finding in part.findings)),
            gaps={name: np.intersect1d(gap, undecided) for part in parts for name, gap in part.gaps.items()},
        )


@dataclass(frozen=True)
class _AsItWasJudged:
    """A combined model that answers only for such rows as it was judged on."""

    model: CombinedModel

    def predict(self, table: Table) -> Answers:
        return self.model._answers(table, self.model.settles_alone)

    def describe(self) -> Description:
        return self.model.describe()


def why_not_combined(result: ModelResult) -> Text | None:
    """Return the reason, as a clause, why a model cannot be one of two combined tests, or None if it can."""
    if result.model.is_fitted or result.sample.cases is None:
        return Text("only tests whose results are in the file's rows can be combined")
    if not result.sample.classes.two_way:
        return Text("that needs two classes, or one against the rest")
    return None


def combine(
    columns: ModelColumns, parents: tuple[ModelResult, ...], checkpoint: Checkpoint, *, in_series: bool
) -> Derived:
    """Count two parents' combined answers, or raise a Problem whose text is the reason, as a clause.

    `columns` holds only the new model's identity and name.
    """
    if reason := next(filter(None, map(why_not_combined, parents)), None):
        raise Problem(reason)
    settling = _NEGATIVE if in_series else _POSITIVE
    judged = judged_rows([parent.as_sampled for parent in parents], settling)
    model = CombinedModel(
        # A grey zone plays no part: each test gives the answers that its own matrix counts.
        parts=tuple(model_as_judged(replace(parent, two_cutoffs=None)) for parent in parents),
        rules=tuple(map(_rule_of_part, parents)),
        settling=settling,
        settles_alone=judged.settles_alone,
        follows_tuned=any(parent.rule.is_tuned for parent in parents),
        follows_default=any(parent.rule.is_default for parent in parents),
        obstacles=judged.obstacles,
    )
    cases = judged.cases
    samples = [parent.as_sampled.sample for parent in parents]
    # Reuse a parent's rows if it was judged on these very cases.
    rows = next((sample.rows for sample in samples if sample.cases is cases), None) or Rows(cases.truth, cases.design)
    predictions = Predictions(columns.name, columns, judged.answers, findings=judged.findings)
    counts = count_model(rows, cases.classes, predictions, checkpoint)
    return Derived(replace(counts, derivation=model, own_rule=model.describe().rule), cases, rows)


def _rule_of_part(parent: ModelResult) -> Text:
    """Return what gives one test's answers, in words short enough to stand beside the other's."""
    if parent.is_combined:
        return Text("{text:q}", text=parent.name)
    if parent.rule.by == "cutoff" and parent.rule.cutoff is None:
        return Text("{score:q} (which flags no one)", score=parent.model.score_name)
    return describe_cutoff(parent, parent.rule.cutoff) if parent.rule.by == "cutoff" else describe_rule(parent)


def _answers_of_part(part: Model, table: Table) -> Answers:
    """Return one test's answers. Undecided are a label of neither class, and a result like <5 at a cut-off of 3."""
    answers = part.predict(table)
    if isinstance(part, CutoffModel) and part.cutoff is not None:
        answers = without_open_limits(answers, [part.cutoff])
    predicted: Ints = np.where(answers.predicted > _NEGATIVE, UNDECIDED, answers.predicted)
    for gap in answers.gaps.values():
        predicted[np.searchsorted(answers.rows, gap)] = UNDECIDED
    return replace(answers, predicted=predicted)
