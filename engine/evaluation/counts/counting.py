"""Everything that depends on the rows and the set-up, but not on costs or cut-offs."""

from dataclasses import dataclass

import numpy as np

from engine.base.findings import Finding, Severity
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Text
from engine.data.cases import Cases
from engine.data.classes import Classes, typed_classes
from engine.data.matrix_file import matrix_finding
from engine.evaluation.counts.model_counts import ModelCounts, count_model
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.typed_matrices import check_matrices
from engine.settings import Setup, TypedMatrices


@dataclass(frozen=True, eq=False)
class Counts:
    classes: Classes
    models: tuple[ModelCounts, ...]
    cases: Cases | None  # None for typed matrices
    findings: tuple[Finding, ...]
    rows: Rows | None = None


def count_cases(cases: Cases, checkpoint: Checkpoint = unwatched) -> Counts:
    rows = Rows.of(cases)
    models = tuple(count_model(rows, cases.classes, predictions, checkpoint) for predictions in cases.models)
    return Counts(cases.classes, models, cases, cases.findings, rows)


def count_matrices(typed: TypedMatrices, setup: Setup) -> Counts:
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
    return Counts(classes, models, None, findings)
