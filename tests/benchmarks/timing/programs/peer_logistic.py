"""The script that a logistic regression is timed against: ten folds, then the fit to all the rows."""

import json
import sys

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

table = pd.read_csv(sys.argv[1], engine="pyarrow")
truth = (table.pop("class") == "yes").to_numpy()
markers = table.to_numpy()

regression = LogisticRegression(C=np.inf)
folds = StratifiedKFold(10, shuffle=True, random_state=0)
scores = cross_val_predict(regression, markers, truth, cv=folds, method="predict_proba")[:, 1]
regression.fit(markers, truth)
coefficients = dict(zip(table, regression.coef_[0], strict=True))
print(json.dumps({"auc": roc_auc_score(truth, scores), "coefficients": coefficients}))
