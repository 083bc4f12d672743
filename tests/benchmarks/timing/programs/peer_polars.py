"""The fastest script known for bare numbers: polars reads, and rapidstats counts. It is told the columns."""

import json
import sys

import polars as pl
from rapidstats import metrics

table = pl.read_csv(sys.argv[1])
truth, predicted = (table[name] == "sick" for name in ("truth", "predicted"))
score = table["score"]

counts = metrics.confusion_matrix(truth, predicted)
answers = {
    "auc": metrics.roc_auc(truth, score),
    "average_precision": metrics.average_precision(truth, score),
    "ks": metrics.max_ks(truth, score),
    "brier": metrics.brier_loss(truth, score),
}
print(json.dumps({"matrix": [[counts.tn, counts.fp], [counts.fn, counts.tp]], "metrics": answers}))
