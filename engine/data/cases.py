"""The rows that can be judged: true classes, predictions and scores as arrays of equal length."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Question
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.case_columns import read_case_columns
from engine.data.classes import Classes, arrange_classes
from engine.data.derived import as_read
from engine.data.guessing import check_scored_class
from engine.data.label_findings import label_findings
from engine.data.labels import Labels, code_classes
from engine.data.left_out import Exclusion, LeftOut, without_label, without_score
from engine.data.missing_codes import check_codes
from engine.data.no_result import SetAside, set_aside, without_result
from engine.data.predictions import Predictions, gather_predictions, model_names, rows_lost_to_models
from engine.data.roles import check_label_columns, check_labels_meet, resolve_columns
from engine.data.sample_design import SampleDesign
from engine.data.scale import Scores
from engine.data.score_columns import read_score_column, scale_findings
from engine.data.table import Table
from engine.settings import Settings, Setup


@dataclass(frozen=True, eq=False)
class Cases:
    """The rows of a table that are used, with each model's predictions and what is known about the sample."""

    table: Table
    setup: Setup  # with the columns named as the file spells them
    classes: Classes
    truth: Ints
    design: SampleDesign
    models: tuple[Predictions, ...]
    left_out: LeftOut
    findings: tuple[Finding, ...]
    set_aside: SetAside | None = None  # those of the rows left out that have no result

    def __len__(self) -> int:
        """Return the number of rows used. `design.total` is the number of cases that they stand for."""
        return len(self.truth)


def build_cases(table: Table, setup: Setup, checkpoint: Checkpoint = unwatched, *, from_fitted: bool = False) -> Cases:
    """Read the cases that a set-up names, or raise a Problem that says why there are none.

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
    unanswered = list(without_result(table, setup, labels, numbers))
    left_out = _left_out(table, labels, numbers, (*per_row.exclusions, *unanswered))
    used = left_out.used()
    counts = [_label_counts(labels, place, left_out, per_row.design) for place in range(len(columns))]
    findings = list(check_labels_meet(labels, counts, lenient=from_fitted))
    classes, class_of_label = arrange_classes(labels, counts, setup)
    if classes.positive is not None and setup.positive is None and not from_fitted:
        _check_guessed_class(table, setup, classes)
    coded = {column.name: _classes_of(labels, place, class_of_label, used) for place, column in enumerate(columns)}
    scores = {name: read.values[used] for name, read in numbers.items()}

    models = []
    named = dict(zip(model_names(setup.models, table), setup.models, strict=True))
    for name, model in named.items():
        checkpoint(Text("Reading the scores"))
        gathered = gather_predictions(name, model, classes, labels, coded, scores)
        models.append(replace(gathered, scale=numbers[model.score].scale) if model.score else gathered)
    if aside := set_aside(unanswered, left_out, setup, class_of_label, labels, per_row.design):
        findings.append(aside.finding)
    if left_out.incomplete:
        has_words = any(read.words for read in numbers.values())
        skipped = left_out.finding(words_among_scores=has_words, counts=per_row.design.counts)
        findings.append(replace(skipped, remedy=_keeping(labels.undecided)) if labels.undecided else skipped)
    findings += code_findings
    findings += scale_findings(numbers)
    findings += rows_lost_to_models(named, labels, numbers, left_out)
    if np.count_nonzero(counts[0]) == 1:
        findings.append(_one_class(labels.names[int(np.argmax(counts[0]))]))
    findings += [*classes.findings, *label_findings(labels), *table.findings, *per_row.findings]
    findings += [finding for read in numbers.values() for finding in read.findings]
    truth = coded[columns[0].name]
    design = per_row.design.take(used).renumbered()
    return Cases(table, setup, classes, truth, design, tuple(models), left_out, tuple(findings), aside)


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


def _left_out(table: Table, labels: Labels, numbers: dict[str, Scores], others: tuple[Exclusion, ...]) -> LeftOut:
    unscored = (without_score(table.column(name), read.values) for name, read in numbers.items())
    left_out = LeftOut.of(table, (*without_label(labels), *others, *unscored))
    if len(left_out) == len(table):
        text = Text(
            "No row is complete in the chosen columns: {reasons}. Choose other columns, or edit the labels.",
            reasons=left_out.reasons(),
        )
        raise Question(text, "labels")
    return left_out


def _label_counts(labels: Labels, place: int, left_out: LeftOut, design: SampleDesign) -> Ints:
    """Return the number of used cases that have each label in one column."""
    spellings = labels.columns[place].spellings
    if design.is_counted:
        rows = left_out.used()
        used = SampleDesign(design.size, design.counts).take(rows).tally(spellings.codes[rows], len(spellings.values))
    else:  # subtracting the rows left out spares a pass over the others
        used = spellings.counts - np.bincount(spellings.codes[left_out.rows], minlength=len(spellings.values))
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
