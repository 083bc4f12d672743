"""The note that says where the usual interval would fail, and what was given in its place."""

import numpy as np

from engine.base.findings import Finding, Severity
from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.evaluation.uncertainty.design_effects import t_quantile_correction
from engine.evaluation.uncertainty.dirichlet import classes_too_small_to_average
from engine.evaluation.uncertainty.independent import NEWCOMBE
from engine.evaluation.uncertainty.subject_sums import effective_class_sizes


def unusual_intervals(model_result: ModelResult) -> Finding | None:
    """Return a note if intervals were withheld, or if the AUC's is not the one that other programs give."""
    if (label := _class_of_one_subject(model_result)) is not None:
        text = Text(
            "Nearly all of {label:q} comes from one subject, so the intervals that rest on it are withheld.",
            label=label,
        )
    elif classes_too_small_to_average(model_result.matrix.margins.true):
        text = Text("The classes are many and small, so the plain means over them have no interval that would hold.")
    elif any(model_result.metric(key).method is NEWCOMBE for key in ("auc", "auc_ovr_macro")):
        text = Text(
            "The AUC's usual interval would be too narrow on these rows, so Newcombe's score interval is given."
        )
    else:
        return None
    return Finding("interval_unreliable", Severity.NOTE, text)


def _class_of_one_subject(model_result: ModelResult) -> str | None:
    """Return the name of a class whose cases come from too few subjects, in effect one, to estimate a variance."""
    rows = model_result.matrix.rows
    if rows is None or rows.design.mean_cluster_size == 1:
        return None
    cases, subjects = effective_class_sizes(rows)
    rarest = int(np.argmin(np.where(cases > 0, subjects, np.inf)))
    is_one_subject = t_quantile_correction(subjects[rarest], cases[rarest]) is None
    return model_result.matrix.names[rarest] if is_one_subject else None
