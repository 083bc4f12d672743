"""The script that `gabarito learn` is timed against: ten folds, then the tree of all the rows."""

import json
import sys

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

table = pd.read_csv(sys.argv[1], engine="pyarrow")
truth = (table.pop("class") == "yes").to_numpy()
one_hot = pd.get_dummies(table, columns=list(table)).to_numpy(np.float32)  # the type that the tree works in

tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
predicted = cross_val_predict(tree, one_hot, truth, cv=StratifiedKFold(10, shuffle=True, random_state=0))
tree.fit(one_hot, truth)
print(json.dumps({"accuracy": (predicted == truth).mean(), "entropy": tree.tree_.impurity[0]}))
