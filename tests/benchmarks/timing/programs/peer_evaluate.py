"""The tuned script that `gabarito evaluate` is timed against. It is told the columns and the positive class."""

import json
import sys

import pandas as pd
from sklearn import metrics

table = pd.read_csv(sys.argv[1], engine="pyarrow")
truth, predicted = ((table[name] == "sick").to_numpy() for name in ("truth", "predicted"))
score = table["score"].to_numpy()

matrix = metrics.confusion_matrix(truth, predicted)
precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, predicted, average="binary")
false_positive_rate, sensitivity, _ = metrics.roc_curve(truth, score)
answers = {
    "precision": precision,
    "sensitivity": recall,
    "f1": f1,
    "auc": metrics.auc(false_positive_rate, sensitivity),  # roc_auc_score would sort the scores again
    "average_precision": metrics.average_precision_score(truth, score),
}
print(json.dumps({"matrix": matrix.tolist(), "metrics": answers}))
