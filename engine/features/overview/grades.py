"""The summary of two readers of ordered grades: how often they agree, and their weighted kappa.

The grades, such as mild, moderate and severe, are the confusion matrix's classes in rising order. Its rows are the
reference and its columns the other reader, so the cases above the diagonal were graded higher than the reference.
"""

import numpy as np

from engine.base.text import Joined, Text
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.features.overview.metrics import metric_cell


def agreement_sentences(model_result: ModelResult) -> tuple[Text, Text]:
    """Return the sentence that gives the weighted kappa, and the one that counts the disagreements each way."""
    matrix = model_result.matrix
    each_way = Text(
        "Cases graded higher than the reference: {higher}. Lower: {lower}.",
        higher=int(np.triu(matrix.counts, 1).sum()),
        lower=int(np.tril(matrix.counts, -1).sum()),
    )
    agreeing = Text(
        "The grade is the same in {same} of {cases} cases, and within one grade in {near}.",
        same=matrix.right,
        cases=matrix.cases,
        near=int(matrix.counts[matrix.distances <= 1].sum()),
    )
    kappa = model_result.metric("kappa_linear")
    weighted = Text(
        "Weighted kappa is {kappa}, with linear weights.", kappa=metric_cell(METRICS["kappa_linear"], kappa)
    )
    return Joined(None if kappa.value is None else weighted, agreeing), each_way
