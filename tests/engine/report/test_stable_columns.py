"""Scripts read the report's tables, so each starts with the columns of the first release."""

import numpy as np
import pytest

import engine

RATES = "Sensitivity (recall)|Specificity|Precision"
LEADING = {
    "models": f"Model|AUC|Accuracy|Total cost|{RATES}|F1|Decided by",
    "paired_tests": "First|Second|AUC difference|p (DeLong)|Only first right|Only second right|p (McNemar)|"
    "Cost difference",
    "cutoffs": "Choice|Cut-off|Cost|Sensitivity|Specificity|Precision|FN|FP",
    "groups": f"site|Note|Rows|TP|FN|FP|TN|Accuracy|{RATES}|AUC|Total cost|Cost per row",
    "roc_points": "Looking for|Cut-off|False positive rate|Sensitivity|TP|FP",
}


@pytest.fixture
def tables(saved_as_csv):
    random = np.random.default_rng(0)
    truth = np.arange(60) % 2
    scores = {name: (random.random(60) + lead * truth) / 2 for name, lead in (("a", 0.1), ("b", 0.8), ("c", 0.4))}
    path = saved_as_csv({"truth": truth, **scores, "site": np.arange(60) % 3})
    right = {name: (values >= 0.5) == truth for name, values in scores.items()}
    return engine.tables(path, truth="truth", score=list(scores), group="site"), right


def test_the_columns_are_there_with_default_costs_and_cutoffs(tables):
    tables, right = tables
    for key, wanted in LEADING.items():
        names = [name for name in tables[key].columns if ", 95% " not in name]
        assert names[: wanted.count("|") + 1] == wanted.split("|")
    assert list(tables["models"]["Model"]) == ["a", "b", "c"]
    assert list(tables["models"]["Total cost"]) == [np.count_nonzero(~own) for own in right.values()]
    assert tables["paired_tests"]["Only first right"][0] == np.count_nonzero(right["a"] & ~right["b"])
    assert "Cheapest" in list(tables["cutoffs"]["Choice"])
    assert "Costs" in list(tables["about"]["Item"])


def test_models_with_no_result_are_compared_with_their_share_and_worst_case(saved_as_csv):
    path = saved_as_csv("truth,a,b|" + "1,1,1|0,0,0|" * 3 + "1,invalid,1|0,0,1")
    models = engine.tables(path, truth="truth", predicted=["a", "b"])["models"]
    assert (models["No result"][0], models["Sensitivity, worst case"][0]) == (1 / 8, 3 / 4)
