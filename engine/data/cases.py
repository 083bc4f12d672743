"""The rows that can be judged: true classes, predictions and scores as arrays of equal length.

This is the step from a table of text to the arrays that every metric is computed from. A cell's text is a spelling.
Spellings that mean the same, such as "Yes" and "yes", are one label. Labels map to classes, several to one where the
positive class is set against the rest. `Labels` holds the true column first, and then the predicted columns.

An `Exclusion` is the rows that one cause makes unusable, such as a missing score. Each model loses only the rows that
it cannot use itself, so models are grouped by the rows that they lose, and each group gets its own `Cases`. The design
says how many cases each row stands for, and whose they are. Findings are messages for the user.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Question
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.awaiting import awaiting_outcome
from engine.data.case_columns import read_case_columns
from engine.data.classes import Classes, arrange_classes
from engine.data.derived import as_read
from engine.data.guessing import check_scored_class
from engine.data.label_findings import label_findings
from engine.data.labels import Labels, code_classes
from engine.data.left_out import Exclusion, LeftOut, without_label, without_score
from engine.data.missing_codes import check_codes
from engine.data.no_result import SetAside, set_aside, without_result
from engine.data.predictions import Predictions, gather_predictions, model_names
from engine.data.roles import check_label_columns, check_labels_meet, resolve_columns
from engine.data.sample_design import SampleDesign
from engine.data.scale import Scores
from engine.data.score_columns import read_score_column, scale_findings
from engine.data.table import Table
from engine.settings import ModelColumns, Settings, Setup


@dataclass(frozen=True, eq=False)
class Cases:
    """The rows of a table that a model is judged on, with its predictions and what is known about the sample.

    Each model keeps all the rows that it has. Models that have the same rows share one `Cases`.
    """

    table: Table
    setup: Setup  # with the columns named as the file spells them
    classes: Classes
    truth: Ints
    design: SampleDesign
    models: tuple[Predictions, ...]  # those that have these rows
    left_out: LeftOut
    findings: tuple[Finding, ...]
    set_aside: SetAside | None = None  # those of the rows left out that have no result
    others: tuple["Cases", ...] = ()  # beside the first model's cases, those of the models that have other rows

    def __len__(self) -> int:
        """Return the number of rows used. `design.total` is the number of cases that they stand for."""
        return len(self.truth)


def build_cases(table: Table, setup: Setup, checkpoint: Checkpoint = unwatched, *, from_fitted: bool = False) -> Cases:
    """Read the first model's cases, with the others' beside them, or raise a Problem that says why there are none.

    With `from_fitted`, the answers are a fitted model's. Its few test rows may all differ, or share no label with its
    answers, and be no mistake.
    """
    setup = resolve_columns(table, setup)
    checkpoint(Text("Reading the classes"))
    predicted_names = [model.predicted for model in setup.models if model.predicted is not None]
    columns = [table.column(name) for name in dict.fromkeys([str(setup.truth), *predicted_names])]
    if not from_fitted:
        check_label_columns(table, columns)
    labels = code_classes(columns, setup)
    scores_by_column = _read_scores(table, setup, checkpoint)
    code_findings = () if from_fitted else check_codes(setup, _measurements(table, scores_by_column))

    checkpoint(Text("Reading the classes"))
    per_row = read_case_columns(table, setup)
    exclusions = (
        *awaiting_outcome(table, labels, per_row.design.counts),
        *without_label(labels),
        *per_row.exclusions,
        *without_result(table, setup, labels, scores_by_column),
        *(without_score(table.column(name), column_scores.values) for name, column_scores in scores_by_column.items()),
    )
    groups = _models_by_rows(table, setup, exclusions)
    counts = [_label_counts(labels, column_index, groups, per_row.design) for column_index in range(len(columns))]
    findings = list(check_labels_meet(labels, counts, lenient=from_fitted))
    classes, class_of_label = arrange_classes(labels, counts, setup)
    if classes.positive is not None and setup.positive is None and not from_fitted:
        _check_guessed_class(table, setup, classes)
    findings += code_findings
    findings += scale_findings(scores_by_column)
    findings += [
        *classes.findings,
        *label_findings(labels),
        *_table_findings(table, labels, exclusions),
        *per_row.findings,
    ]
    findings += [finding for column_scores in scores_by_column.values() for finding in column_scores.findings]

    columns_read = _ColumnsRead(table, setup, labels, scores_by_column, per_row.design, classes, class_of_label)
    first, *others = (columns_read.cases_of(group, checkpoint) for group in groups)
    if not others:
        return replace(first, findings=(*first.findings, *findings))
    first, *others = (_with_findings_moved_to_models(cases, tuple(findings)) for cases in (first, *others))
    return replace(first, others=tuple(others))


@dataclass(frozen=True, eq=False)
class _ModelGroup:
    """Some models, by name, that leave out the same rows for the same causes."""

    left_out: LeftOut
    models: dict[str, ModelColumns]

    def reads(self, column: str) -> bool:
        return any(column in model.columns for model in self.models.values())


@dataclass(frozen=True, eq=False)
class _ColumnsRead:
    """What was read from every row of the table, before any is left out."""

    table: Table
    setup: Setup
    labels: Labels
    scores_by_column: dict[str, Scores]
    design: SampleDesign
    classes: Classes
    class_of_label: Ints

    def cases_of(self, group: _ModelGroup, checkpoint: Checkpoint) -> Cases:
        """Return the cases of some models, with only the findings that depend on which rows they have."""
        labels = self.labels
        used = group.left_out.used()
        coded = {
            column.name: _classes_of(labels, column_index, self.class_of_label, used)
            for column_index, column in enumerate(labels.columns)
            if column_index == 0 or group.reads(column.name)
        }
        scores = {
            name: column_scores.values[used]
            for name, column_scores in self.scores_by_column.items()
            if group.reads(name)
        }
        models = []
        for name, model in group.models.items():
            checkpoint(Text("Reading the scores"))
            gathered = gather_predictions(name, model, self.classes, labels, coded, scores)
            models.append(
                replace(gathered, scale=self.scores_by_column[model.score].scale) if model.score else gathered
            )
        aside = set_aside(group.left_out, self.class_of_label, labels, self.design)
        findings = tuple(self._findings(group, aside))
        truth = coded[labels.columns[0].name]
        design = self.design.take(used).renumbered()
        return Cases(
            self.table, self.setup, self.classes, truth, design, tuple(models), group.left_out, findings, aside
        )

    def _findings(self, group: _ModelGroup, aside: SetAside | None) -> Iterator[Finding]:
        labels = self.labels
        if aside:
            yield aside.finding
        if group.left_out.incomplete:
            has_words = any(scores.words for name, scores in self.scores_by_column.items() if group.reads(name))
            skipped = group.left_out.finding(words_among_scores=has_words, counts=self.design.counts)
            yield replace(skipped, remedy=_remedy_making_classes(labels.undecided)) if labels.undecided else skipped
        true_counts = _label_counts(labels, 0, [group], self.design)
        if np.count_nonzero(true_counts) == 1:
            yield _one_class(labels.names[int(np.argmax(true_counts))])


def _table_findings(table: Table, labels: Labels, exclusions: tuple[Exclusion, ...]) -> Iterator[Finding]:
    """Yield the findings from reading and preparing the table.

    A join's warning of unmatched rows becomes a note if any row that it left with no true class is only too recent to
    have one. The true column's `absences` flag the rows that no file gave a value, and `searched` marks a join's.
    """
    absences = labels.columns[0].absences
    is_expected = any(
        gap.searched and gap.rows[exclusion.rows].any()
        for exclusion in exclusions
        if exclusion.awaits
        for gap in absences
    )
    for finding in table.findings:
        yield replace(finding, severity=Severity.NOTE) if is_expected and finding.code == "rows_unmatched" else finding


def _with_findings_moved_to_models(cases: Cases, of_file: tuple[Finding, ...]) -> Cases:
    """Make what was found about some models' rows their own findings, so that it is told with their names."""
    models = tuple(replace(model, findings=(*cases.findings, *model.findings)) for model in cases.models)
    return replace(cases, models=models, findings=of_file)


def _check_guessed_class(table: Table, setup: Setup, classes: Classes) -> None:
    """With three or more classes, ask which one a lone score is for, unless the file bears out the guess."""
    if classes.collapsed or not classes.two_way:
        check_scored_class(table, setup, classes.unmerged, classes.names[classes.positive or 0])


def _read_scores(table: Table, setup: Setup, checkpoint: Checkpoint) -> dict[str, Scores]:
    scores_by_column = {}
    for name in dict.fromkeys(name for model in setup.models for name in model.score_columns):
        checkpoint(Text("Reading the scores"))
        scores_by_column[name] = read_score_column(table, name, setup)
    return scores_by_column


def _measurements(table: Table, scores_by_column: dict[str, Scores]) -> dict[str, Floats]:
    """Return the scores that the file itself gives as numbers: neither grades, nor columns worked out from others."""
    in_file = as_read(table)
    graded = {name for name, scores in scores_by_column.items() if scores.scale and scores.scale.grades}
    return {
        name: scores.values for name, scores in scores_by_column.items() if name not in graded and in_file.find(name)
    }


def _remedy_making_classes(spellings: tuple[str, ...]) -> Remedy:
    """Return the button that makes classes of spellings, such as "pending", that were taken as no true class."""

    def keep(settings: Settings) -> Settings:
        rules = settings.setup.labels
        return settings.with_labels(rules.but(keep=(*rules.keep, *spellings)))

    return Remedy(Text("Make {label:q} a class", label=spellings[0].strip()), keep)


def _models_by_rows(table: Table, setup: Setup, exclusions: tuple[Exclusion, ...]) -> list[_ModelGroup]:
    """Group the models by the rows that they leave out. A cell that only other models read costs a model no row."""
    of_models = {name for model in setup.models for name in model.columns}
    of_models -= {setup.truth, setup.count, setup.amount}
    left_out_by: dict[tuple[Exclusion, ...], LeftOut] = {}
    groups: list[_ModelGroup] = []
    for name, model in zip(model_names(setup.models, table), setup.models, strict=True):
        only_others_read = of_models - set(model.columns)
        model_exclusions = tuple(
            exclusion
            for exclusion in exclusions
            if len(exclusion.rows) and not (exclusion.column and exclusion.column.name in only_others_read)
        )
        if model_exclusions not in left_out_by:
            left_out_by[model_exclusions] = _left_out(table, model_exclusions)
        left_out = left_out_by[model_exclusions]
        if group := next((group for group in groups if _are_alike(group.left_out, left_out)), None):
            group.models[name] = model
        else:
            groups.append(_ModelGroup(left_out, {name: model}))
    return groups


def _are_alike(first: LeftOut, second: LeftOut) -> bool:
    """Tell whether two models leave out the same rows for the same causes."""
    if first is second:
        return True
    if [exclusion.cause for exclusion in first.exclusions] != [exclusion.cause for exclusion in second.exclusions]:
        return False
    return all(np.array_equal(a.rows, b.rows) for a, b in zip(first.exclusions, second.exclusions, strict=True))


def _left_out(table: Table, exclusions: tuple[Exclusion, ...]) -> LeftOut:
    left_out = LeftOut.of(table, exclusions)
    if len(left_out) == len(table):
        text = Text(
            "No row is complete in the chosen columns: {reasons}. Choose other columns, or edit the labels.",
            reasons=left_out.reasons(),
        )
        raise Question(text, "labels")
    return left_out


def _label_counts(labels: Labels, column_index: int, groups: list[_ModelGroup], design: SampleDesign) -> Ints:
    """Return the number of cases that have each label in one column, on the rows of any model that reads it."""
    column = labels.columns[column_index]
    spellings = column.spellings
    unused, *of_others = (group.left_out.rows for group in groups if column_index == 0 or group.reads(column.name))
    for rows in of_others:
        unused = np.intersect1d(unused, rows, assume_unique=True)
    size = len(spellings.values)
    # Subtracting the rows left out spares a plain file a pass over the others.
    everywhere = design.tally(spellings.codes, size) if design.is_counted else spellings.counts
    used = everywhere - design.take(unused).tally(spellings.codes[unused], size)
    # The extra last slot collects the code -1 of missing labels, and is dropped.
    counts = np.zeros(len(labels.names) + 1, np.int64)
    np.add.at(counts, labels.spelling_codes[column_index], used)
    return counts[:-1]


def _classes_of(labels: Labels, column_index: int, class_of_label: Ints, used: Flags | slice) -> Ints:
    """Return the class of each used row in one column of labels, going from spelling to label to class."""
    class_of_spelling = class_of_label[labels.spelling_codes[column_index]]
    return class_of_spelling[labels.columns[column_index].spellings.codes[used]]


def _one_class(name: str) -> Finding:
    text = Text(
        "Every row's true class is {name:q}. Without another class, most metrics cannot be computed.",
        name=name,
    )
    return Finding("one_class", Severity.ALARM, text)
