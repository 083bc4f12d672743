"""Assembles the comparison of several models for the window and the reports: a headline, warnings and tables.

A `Verdict` says which model of a pair is better. Its `question` is the criterion that decides: cost, AUC, accuracy, or
sensitivity and specificity together (`RATES`). Its `leads` are the differences on every measure tested, and `deciding`
those on that criterion. A "typed" matrix was entered as counts, so it has no rows for paired tests. A `Grid` is a
table, and a `Finding` a warning, which may offer a one-click `Remedy`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Plural, Text
from engine.evaluation.comparison.leader import ranked, shared_question
from engine.evaluation.comparison.winner import RATES, Verdict
from engine.evaluation.direction import auc_of, reversed_scores
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.features.blocks import Grid
from engine.features.compare.models_table import models_grid
from engine.features.compare.pairs import leaders_pairs, rates_grid, tests_grid, verdict_lines, verdicts_grid
from engine.features.compare.standing import overall
from engine.features.compare.verdicts import accurate_but_dearer, details, question_name
from engine.workflow.editing import without_model

_MOST_PAIRS_PRINTED = 45  # those of ten models, which fill a page
_SMALLEST_CLASS = 10  # with fewer cases, a perfect ranking may well be luck


@dataclass(frozen=True)
class SideBySide:
    """This holds all that the window and the report say about several models."""

    headline: Text
    notes: list[Text]
    findings: list[Finding]
    order: Sequence[ModelResult]
    models: Grid
    verdicts: list[Verdict]  # the leader's pairs first; none for typed matrices, which have no rows to pair
    pairs: Grid | None = None
    as_given: Sequence[Verdict] = ()  # the same verdicts, in the order of the file

    @cached_property
    def models_in_brief(self) -> Grid:
        """The table of models without the apparent rates, which are no fair match for a cross-validated model's."""
        return replace(models_grid(self.order, with_apparent=False), title=self.models.title)

    @cached_property
    def tests(self) -> Grid | None:
        """The table of every test, which only reports show."""
        return tests_grid(self.as_given) if self.as_given else None

    @cached_property
    def rates(self) -> Grid | None:
        """The table of differences in sensitivity and specificity, which only reports show."""
        return rates_grid(self.as_given)

    @property
    def paragraph(self) -> Text:
        """Return the headline with its notes and findings, but for one that the summary already has."""
        unsaid = [finding.text for finding in self.findings if finding.code != "score_reversed"]
        return Joined(self.headline, *self.notes, *unsaid)

    @property
    def verdict_of_each_line(self) -> list[Verdict]:
        """Return the verdict that each line of the table of pairs belongs to."""
        return [verdict for verdict, _ in verdict_lines(self.verdicts)]

    @property
    def grids(self) -> list[Grid]:
        """Return the tables of a report. Those that are not printed are only files."""
        tests = self.tests and replace(self.tests, printed=self._prints_tests)
        rates = self.rates and replace(self.rates, printed=self._prints_rates)
        return list(filter(None, (self.models, self._several_pairs, tests, rates)))

    @property
    def printed_grids(self) -> list[Grid]:
        """Return the tables that are printed, without making the others."""
        tests = self.tests if self._prints_tests else None
        rates = self.rates if self._prints_rates else None
        return list(filter(None, (self.models, self._several_pairs, tests, rates)))

    @property
    def _several_pairs(self) -> Grid | None:
        """Return the table of verdicts, or None where the headline already gives the only one."""
        if self.pairs is None or len(self.verdicts) == 1:
            return None
        if len(self.verdicts) <= _MOST_PAIRS_PRINTED or shared_question(self.verdicts) is None:
            return self.pairs
        return replace(self.pairs, abridge=partial(leaders_pairs, by_rank=self.verdicts, leader=self.order[0]))

    @property
    def _prints_tests(self) -> bool:
        """Tell whether the table of every test adds to the verdicts.

        It does for a lone pair that the two rates do not decide, or if any pair has a test beyond the deciding ones.
        """
        is_the_only_test = len(self.verdicts) == 1 and self.verdicts[0].question != RATES
        return is_the_only_test or any(len(verdict.leads) > len(verdict.deciding) for verdict in self.verdicts)

    @property
    def _prints_rates(self) -> bool:
        """Tell whether the differences in sensitivity and specificity add to the verdicts."""
        return len(self.verdicts) == 1 or shared_question(self.verdicts) != RATES


def side_by_side(evaluation: Evaluation, verdicts: list[Verdict]) -> SideBySide:
    """Describe the models and the verdict on each pair. Three or more are ranked if one question decides them all.

    The pairs are listed in the order of their models, with those last in which a score runs backwards.
    """
    if not verdicts:
        return _typed_side_by_side(evaluation)
    models = evaluation.model_results
    question = shared_question(verdicts) if len(models) > 2 else None
    order = ranked(verdicts) if question else models
    grid = models_grid(order)
    if question and question != RATES:  # two rates that pull apart give no one order
        grid = replace(
            grid, title=Text("Ranked by {criterion}, with 95% intervals", criterion=question_name(question, models[0]))
        )
    places = {model: place for place, model in enumerate(order)}

    def rank(verdict: Verdict) -> tuple[bool, list[int]]:
        return bool(verdict.backwards), sorted(places[model] for model in verdict.pair.models)

    by_rank = sorted(verdicts, key=rank)
    findings = (reversed_scores(order), _too_good(evaluation))
    return SideBySide(
        headline=overall(verdicts),
        notes=list(details(verdicts[0])) if len(verdicts) == 1 else [],
        findings=list(filter(None, findings)),
        order=order,
        models=grid,
        verdicts=by_rank,
        pairs=verdicts_grid(by_rank),
        as_given=verdicts,
    )


def _typed_side_by_side(evaluation: Evaluation) -> SideBySide:
    """Describe typed matrices, without tests. The first remark on them serves as the headline."""
    models = evaluation.model_results
    notes = list(filter(None, (accurate_but_dearer(*pair) for pair in combinations(models, 2))))
    notes += [finding.text for finding in evaluation.sample.findings if finding.code == "class_totals_differ"]
    notes.append(Text("Typed matrices do not say which rows each model got right, so there are no paired tests."))
    return SideBySide(notes[0], notes[1:], findings=[], order=models, models=models_grid(models), verdicts=[])


def _too_good(evaluation: Evaluation) -> Finding | None:
    """Warn of a perfect marker, since a table often holds the very one that the diagnosis was made from.

    A marker is a score with no predicted classes of its own, and it is perfect if its AUC is 1.
    """
    markers = [model for model in evaluation.model_results if model.model.counts is None]
    perfect = next((model for model in markers if auc_of(model).value == 1), None)
    if perfect is None or evaluation.cases is None or min(perfect.matrix.true_totals[:2]) < _SMALLEST_CLASS:
        return None
    text = Text(
        "{name:q} separates the classes perfectly. If {truth:q} was defined from it, it is no fair rival.",
        name=perfect.name,
        truth=evaluation.cases.setup.truth,
    )
    return Finding("perfect_separation", Severity.WARNING, text, _leaving_out(perfect))


def _leaving_out(model: ModelResult) -> Remedy:
    return Remedy(Plural("Leave it out", "Leave them out", 1), partial(without_model, identity=model.identity))
