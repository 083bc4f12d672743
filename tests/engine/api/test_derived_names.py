"""The command line takes the names of derived columns, which its own questions and results use."""

import json
import shlex

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

import engine
import main
from engine.analysis import analyse, open_analysis
from engine.base.findings import Doubt
from engine.data.loading import open_source
from engine.report.json_result import json_result

TREES = np.array(["birch", "oak", "pine"])
RANDOM = np.random.default_rng(5)
TRUTH = RANDOM.integers(0, 3, 150)
LOGITS = np.round(RANDOM.normal(size=(150, 3)) + 1.5 * np.eye(3)[TRUTH], 4)
SHUFFLED = LOGITS[:, [2, 0, 1]]


def one_hot(stem, classes):
    return {f"{stem}_{name}": (classes == place).astype(int) for place, name in enumerate(TREES)}


def numbered(stem, values):
    return {f"{stem}_{place}": values[:, place] for place in range(3)}


DOUBTFUL = {
    "logits out of order": {"truth": TREES[TRUTH], **numbered("logit", SHUFFLED)},
    "counted logits": {"truth": TREES[TRUTH], **numbered("logit", SHUFFLED), "count": 1 + TRUTH},
    "listed logits": {"truth": TREES[TRUTH], "logits": [str(row) for row in SHUFFLED.tolist()]},
    "one-hot truth": {**one_hot("true", TRUTH), **numbered("prob", softmax(SHUFFLED, axis=1).round(6))},
}


@pytest.mark.parametrize("columns", DOUBTFUL.values(), ids=DOUBTFUL)
def test_each_answer_to_a_doubt_gives_the_same_typed_as_clicked(columns, saved_as_csv, capsys):
    file = saved_as_csv(columns)
    asked = open_analysis(open_source(file))
    assert isinstance(asked.question, Doubt)
    for answer in asked.question.answers:
        clicked = analyse(asked.inputs, answer.does(asked.settings), asked)
        assert clicked.settings.setup.derived
        status = main.main(["evaluate", str(file), *shlex.split(answer.option), "--json"])
        printed, complaint = capsys.readouterr()
        assert (status, complaint) == (0, "")
        assert json.loads(printed) == json_result(clicked)


@pytest.mark.parametrize(
    "options",
    [
        {"truth": "true_*"},
        {"class_score": {name: f"probability_{name}" for name in TREES}},
        {"truth": "TRUE_*", "class_score": {name: f"probability_{name}" for name in TREES}},
    ],
)
def test_either_part_may_be_named_and_the_other_guessed(options, saved_as_csv):
    file = saved_as_csv(one_hot("true", TRUTH) | {f"logit_{name}": LOGITS[:, at] for at, name in enumerate(TREES)})
    (model,) = engine.evaluate(file, **options)["models"].values()
    expected = roc_auc_score(TRUTH, softmax(LOGITS, axis=1), multi_class="ovr")
    assert model["metrics"]["auc_ovr_macro"]["value"] == pytest.approx(expected)


def test_a_name_that_nothing_derives_is_still_refused(saved_as_csv):
    with pytest.raises(engine.Problem, match="no column “chance”"):
        engine.evaluate(saved_as_csv(DOUBTFUL["logits out of order"]), truth="truth", score="chance")
