"""The first stage of an evaluation: counting each model's answers and sorting its scores.

Its result, `Counts`, depends on the rows and the choice of columns, but not on costs or cut-offs, so it is reused when
those change. The input is a table's `Cases` or confusion matrices that the user typed. Models with empty cells in
different rows have different cases: `Cases.others` holds those that differ from the first model's.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.base.text import Joined, Text
from engine.data.cases import Cases
from engine.data.classes import Classes, typed_classes
from engine.data.labels import label_key
from engine.data.matrix_file import matrix_finding
from engine.data.ordered_classes import as_borne_out, grading_note
from engine.data.predictions import model_names
from engine.data.sample_design import SampleDesign
from engine.evaluation.counts.model_counts import ModelCounts, count_model
from engine.evaluation.counts.rows import Rows
from engine.settings import Setup, TypedMatrices


@dataclass(frozen=True, eq=False)
class Counts:
    """The counts of every model, which come from a table's cases or from typed matrices.

    Each model is counted on its own rows. `cases` and `rows` are the first model's, and `of` gives any other's.
    """

    classes: Classes
    models: tuple[ModelCounts, ...]
    cases: Cases | None  # None for typed matrices
    findings: tuple[Finding, ...]
    rows: Rows | None = None
    apart: Mapping[str, tuple[Cases, Rows]] = field(default_factory=dict)  # by name, the models with other rows
    unweighted: "Counts | None" = None  # the same sample before it was given class weights

    @property
    def as_sampled(self) -> "Counts":
        """The sample at its own share of positives."""
        return self.unweighted or self

    @property
    def design(self) -> SampleDesign:
        """What is known about the sample. Typed matrices have a plain design of no rows."""
        return self.rows.design if self.rows else SampleDesign(0)

    def of(self, model: ModelCounts) -> "Counts":
        """Return the sample with the cases and the rows that one model is judged on."""
        return self._on_rows_of(model.name) if model.name in self.apart else self

    @remembered
    def _on_rows_of(self, name: str, /) -> "Counts":
        cases, rows = self.apart[name]
        unweighted = self.unweighted and self.unweighted._on_rows_of(name)
        return replace(self, cases=cases, rows=rows, unweighted=unweighted)


def count_cases(cases: Cases, checkpoint: Checkpoint = unwatched) -> Counts:
    """Count each model's answers and sort its scores."""
    rows = Rows(cases.truth, cases.design)
    others = [(own_cases, Rows(own_cases.truth, own_cases.design)) for own_cases in cases.others]
    counted = {
        predictions.name: count_model(own_rows, cases.classes, predictions, checkpoint)
        for own_cases, own_rows in ((cases, rows), *others)
        for predictions in own_cases.models
    }
    models = tuple(counted[name] for name in model_names(cases.setup.models, cases.table))
    apart = {
        predictions.name: (own_cases, own_rows) for own_cases, own_rows in others for predictions in own_cases.models
    }
    return _with_order_told(Counts(cases.classes, models, cases, cases.findings, rows, apart), cases.setup)


def count_matrices(typed: TypedMatrices, setup: Setup) -> Counts:
    """Return typed matrices as counts, with a warning if their true totals differ."""
    check_matrices(typed)
    matrices = {name: np.array(counts, np.int64) for name, counts in typed.matrices}
    totals = {name: counts.sum(axis=1).tolist() for name, counts in matrices.items()}
    classes = typed_classes(typed.classes, next(iter(totals.values())), setup)
    order = [typed.classes.index(name) for name in classes.names]
    models = tuple(ModelCounts(name, counts[np.ix_(order, order)]) for name, counts in matrices.items())
    findings = (*matrix_finding(typed), *classes.findings)
    if len(set(map(tuple, totals.values()))) > 1:
        each = [Text("{name:q} has {totals}", name=name, totals=counts) for name, counts in totals.items()]
        text = Text(
            "These matrices do not come from the same rows, so compare them with care. "
            "Their true totals of {classes:q} differ: {each}.",
            classes=typed.classes,
            each=Joined(*each, between="; "),
        )
        findings += (Finding("class_totals_differ", Severity.WARNING, text),)
    return _with_order_told(Counts(classes, models, None, findings), setup)


def _with_order_told(sample: Counts, setup: Setup) -> Counts:
    """Return the sample with a note of its classes' order, if their names or the first model's mistakes show one.

    Classes such as mild, moderate and severe are ordered, and their `grading` says how. Numbers such as 1, 2, 3 may be
    mere codes, so `as_borne_out` checks the order against the confusion matrix.
    """
    counts = sample.models[0].counts
    if sample.classes.grading is None or counts is None:
        return sample
    grading = as_borne_out(sample.classes.grading, counts)
    if not grading.is_evident:
        return sample
    findings = (*sample.findings, grading_note(grading, setup))
    return replace(sample, classes=replace(sample.classes, grading=grading), findings=findings)


def check_matrices(typed: TypedMatrices) -> None:
    """Raise a Problem unless each typed matrix is square, has some counts, and has names of its own."""
    size = len(typed.classes)
    class_names = {label_key(name) for name in typed.classes} - {""}
    if size < 2 or len(class_names) < size:
        raise Problem(Text("A matrix needs at least two classes, each with a name of its own."))
    matrix_names = {name.strip() for name, _ in typed.matrices} - {""}
    if not typed.matrices or len(matrix_names) < len(typed.matrices):
        raise Problem(Text("Give each matrix a name of its own."))
    for name, counts in typed.matrices:
        if len(counts) != size or any(len(row) != size for row in counts):
            raise Problem(Text("The matrix {name:q} needs one row and one column for each class.", name=name))
        if not any(map(any, counts)):
            raise Problem(Text("The matrix {name:q} has no counts yet. Type them in.", name=name))
