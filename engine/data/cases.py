"""The rows that can be judged: true classes, predictions and scores as arrays of equal length."""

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
    numbers = _read_scores(table, setup, checkpoint)
    code_findings = () if from_fitted else check_codes(setup, _measurements(table, numbers))

    checkpoint(Text("Reading the classes"))
    per_row = read_case_columns(table, setup)
    exclusions = (
        *awaiting_outcome(table, labels, per_row.design.counts),
        *without_label(labels),
        *per_row.exclusions,
        *without_result(table, setup, labels, numbers),
        *(without_score(table.column(name), read.values) for name, read in numbers.items()),
    )
    parts = _models_by_rows(table, setup, exclusions)
    counts = [_label_counts(labels, place, parts, per_row.design) for place in range(len(columns))]
    findings = list(check_labels_meet(labels, counts, lenient=from_fitted))
    classes, class_of_label = arrange_classes(labels, counts, setup)
    if classes.positive is not None and setup.positive is None and not from_fitted:
        _check_guessed_class(table, setup, classes)
    findings += code_findings
    findings += scale_findings(numbers)
    findings += [
        *classes.findings,
        *label_findings(labels),
        *_table_findings(table, labels, exclusions),
        *per_row.findings,
    ]
    findings += [finding for read in numbers.values() for finding in read.findings]

    columns_read = _ColumnsRead(table, setup, labels, numbers, per_row.design, classes, class_of_label)
    first, *others = (columns_read.cases_of(part, checkpoint) for part in parts)
    if not others:
        return replace(first, findings=(*first.findings, *findings))
    first, *others = (_beside_others(cases, tuple(findings)) for cases in (first, *others))
    return replace(first, others=tuple(others))


@dataclass(frozen=True, eq=False)
class _Part:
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
    numbers: dict[str, Scores]
    design: SampleDesign
    classes: Classes
    class_of_label: Ints

    def cases_of(self, part: _Part, checkpoint: Checkpoint) -> Cases:
        """Return the cases of some models, with only the findings that depend on which rows they have."""
        labels = self.labels
        used = part.left_out.used()
        coded = {
            column.name: _classes_of(labels, place, self.class_of_label, used)
            for place, column in enumerate(labels.columns)
            if place == 0 or part.reads(column.name)
        }
        scores = {name: read.values[used] for name, read in self.numbers.items() if part.reads(name)}
        models = []
        for name, model in part.models.items():
            checkpoint(Text("Reading the scores"))
            gathered = gather_predictions(name, model, self.classes, labels, coded, scores)
            models.append(replace(gathered, scale=self.numbers[model.score].scale) if model.score else gathered)
        aside = set_aside(part.left_out, self.class_of_label, labels, self.design)
        findings = tuple(self._findings(part, aside))
        truth = coded[labels.columns[0].name]
        design = self.design.take(used).renumbered()
        return Cases(self.table, self.setup, self.classes, truth, design, tuple(models), part.left_out, findings, aside)

    def _findings(self, part: _Part, aside: SetAside | None) -> Iterator[Finding]:
        labels = self.labels
        if aside:
            yield aside.finding
        if part.left_out.incomplete:
            has_words = any(read.words for name, read in self.numbers.items() if part.reads(name))
            skipped = part.left_out.finding(words_among_scores=has_words, counts=self.design.counts)
            yield replace(skipped, remedy=_keeping(labels.undecided)) if labels.undecided else skipped
        true_counts = _label_counts(labels, 0, [part], self.design)
        if np.count_nonzero(true_counts) == 1:
            yield _one_class(labels.names[int(np.argmax(true_counts))])


def _table_findings(table: Table, labels: Labels, exclusions: tuple[Exclusion, ...]) -> Iterator[Finding]:
    """Yield what reading and preparing found. A join does not warn of a month whose outcomes no file has yet."""
    absences = labels.columns[0].absences
    is_expected = any(gap.searched and gap.rows[one.rows].any() for one in exclusions if one.awaits for gap in absences)
    for finding in table.findings:
        yield replace(finding, severity=Severity.NOTE) if is_expected and finding.code == "rows_unmatched" else finding


def _beside_others(cases: Cases, of_file: tuple[Finding, ...]) -> Cases:
    """Make what was found about some models' rows their own findings, so that it is told with their names."""
    models = tuple(replace(model, findings=(*cases.findings, *model.findings)) for model in cases.models)
    return replace(cases, models=models, findings=of_file)


def _check_guessed_class(table: Table, setup: Setup, classes: Classes) -> None:
    if classes.collapsed or not classes.two_way:
        check_scored_class(table, setup, classes.unmerged, classes.names[classes.positive or 0])


def _read_scores(table: Table, setup: Setup, checkpoint: Checkpoint) -> dict[str, Scores]:
    numbers = {}
    for name in dict.fromkeys(name for model in setup.models for name in model.score_columns):
        checkpoint(Text("Reading the scores"))
        numbers[name] = read_score_column(table, name, setup)
    return numbers


def _measurements(table: Table, numbers: dict[str, Scores]) -> dict[str, Floats]:
    """Return the scores that the file itself gives as numbers: neither grades, nor columns worked out from others."""
    in_file = as_read(table)
    graded = {name for name, read in numbers.items() if read.scale and read.scale.grades}
    return {name: read.values for name, read in numbers.items() if name not in graded and in_file.find(name)}


def _keeping(spellings: tuple[str, ...]) -> Remedy:
    def keep(settings: Settings) -> Settings:
        rules = settings.setup.labels
        return settings.with_labels(rules.but(keep=(*rules.keep, *spellings)))

    return Remedy(Text("Make {label:q} a class", label=spellings[0].strip()), keep)


def _models_by_rows(table: Table, setup: Setup, exclusions: tuple[Exclusion, ...]) -> list[_Part]:
    """Group the models by the rows that they leave out. A cell that only other models read costs a model no row."""
    of_models = {name for model in setup.models for name in model.columns}
    of_models -= {setup.truth, setup.count, setup.amount}
    left_out_by: dict[tuple[Exclusion, ...], LeftOut] = {}
    parts: list[_Part] = []
    for name, model in zip(model_names(setup.models, table), setup.models, strict=True):
        unread = of_models - set(model.columns)
        own = tuple(one for one in exclusions if len(one.rows) and not (one.column and one.column.name in unread))
        if own not in left_out_by:
            left_out_by[own] = _left_out(table, own)
        left_out = left_out_by[own]
        if part := next((part for part in parts if _are_alike(part.left_out, left_out)), None):
            part.models[name] = model
        else:
            parts.append(_Part(left_out, {name: model}))
    return parts


def _are_alike(first: LeftOut, second: LeftOut) -> bool:
    if first is second:
        return True
    if [one.cause for one in first.exclusions] != [one.cause for one in second.exclusions]:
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


def _label_counts(labels: Labels, place: int, parts: list[_Part], design: SampleDesign) -> Ints:
    """Return the number of cases that have each label in one column, on the rows of any model that reads it."""
    column = labels.columns[place]
    spellings = column.spellings
    unused, *of_others = (part.left_out.rows for part in parts if place == 0 or part.reads(column.name))
    for rows in of_others:
        unused = np.intersect1d(unused, rows, assume_unique=True)
    size = len(spellings.values)
    # Subtracting the rows left out spares a plain file a pass over the others.
    everywhere = design.tally(spellings.codes, size) if design.is_counted else spellings.counts
    used = everywhere - design.take(unused).tally(spellings.codes[unused], size)
    # The extra last slot collects the code -1 of missing labels, and is dropped.
    counts = np.zeros(len(labels.names) + 1, np.int64)
    np.add.at(counts, labels.spelling_codes[place], used)
    return counts[:-1]


def _classes_of(labels: Labels, place: int, class_of_label: Ints, used: Flags | slice) -> Ints:
    class_of_spelling = class_of_label[labels.spelling_codes[place]]
    return class_of_spelling[labels.columns[place].spellings.codes[used]]


def _one_class(name: str) -> Finding:
    text = Text(
        "Every row's true class is {name:q}. Without another class, most metrics cannot be computed.",
        name=name,
    )
    return Finding("one_class", Severity.ALARM, text)
