"""The report's tables have the columns that a reader needs, and speak of cost only once costs are typed."""

import numpy as np
import pandas as pd
import pytest

import engine

ALWAYS = {
    "models": "Model|AUC|Accuracy|Sensitivity|Specificity|Precision",
    "paired_tests": "First|Second|AUC difference|p (DeLong)",
    "cutoffs": "Choice|Cut-off|Sensitivity|Specificity|Precision|FN|FP",
    "groups": "site|TP|FN|FP|TN|Accuracy|Specificity|Precision|AUC",
    "roc_points": "Looking for|Cut-off|False positive rate|Sensitivity|TP|FP",
}
WITH_COSTS = {"models": "Total cost", "cutoffs": "Cost", "groups": "Total cost"}
COSTS = pd.DataFrame([[0, 5], [1, 0]], ["1", "0"], ["1", "0"])


@pytest.mark.parametrize("costs", [None, COSTS], ids=["no costs", "typed costs"])
def test_each_table_has_its_columns(saved_as_csv, costs):
    random = np.random.default_rng(0)
    truth = np.arange(60) % 2
    scores = {name: (random.random(60) + lead * truth) / 2 for name, lead in (("a", 0.1), ("b", 0.8), ("c", 0.4))}
    path = saved_as_csv({"truth": truth, **scores, "site": np.arange(60) % 3})
    tables = engine.tables(path, truth="truth", score=list(scores), group="site", threshold=0.5, costs=costs)
    for key, wanted in ALWAYS.items():
        assert set(wanted.split("|")) <= set(tables[key].columns), key
    for key, column in WITH_COSTS.items():
        assert (column in tables[key].columns) == (costs is not None), key
    only_first = np.count_nonzero(((scores["a"] >= 0.5) == truth) & ((scores["b"] >= 0.5) != truth))
    pairs = tables["paired_tests"].set_index(["First", "Second"])
    assert pairs.loc[("a", "b"), "Only first right"] == only_first


def test_models_with_no_result_are_compared_with_their_share_and_worst_case(saved_as_csv):
    path = saved_as_csv("truth,a,b|" + "1,1,1|0,0,0|" * 3 + "1,invalid,1|0,0,1")
    models = engine.tables(path, truth="truth", predicted=["a", "b"])["models"]
    assert (models["No result"][0], models["Sensitivity, worst case"][0]) == (1 / 8, 3 / 4)
