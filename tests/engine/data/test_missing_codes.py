import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from engine import Problem, evaluate, learn
from engine.analysis import analyse
from engine.base.findings import Doubt
from engine.data.missing_codes import likely_codes

RANDOM = np.random.default_rng(3)
SICK = RANDOM.random(120) < 0.4
MARKER = np.round(np.exp(RANDOM.normal(2 + SICK, 0.6)), 2)
TRUTH = np.where(SICK, "sick", "healthy")
AUC_OF_THE_REST = pytest.approx(roc_auc_score(SICK[7:], MARKER[7:]))


def with_first_rows(column, value):
    rows = pd.DataFrame({"truth": TRUTH, "marker": MARKER}).astype(object)
    rows.loc[:6, column] = value
    return rows


def auc(rows, **options):
    return evaluate(rows, truth="truth", score="marker", **options)["models"]["marker"]["metrics"]["auc"]["value"]


@pytest.mark.parametrize("code", [999, 9999, -1, -9, -999, 999.9, 998, 888])
def test_a_code_is_asked_about_and_then_missing(code):
    rows = with_first_rows("marker", code)
    with pytest.raises(Problem, match=f"--missing marker={code}"):
        auc(rows)
    assert auc(rows, missing={"marker": code}) == AUC_OF_THE_REST
    assert auc(rows, as_is=True) == pytest.approx(roc_auc_score(SICK, rows["marker"].astype(float)))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*range(300, 999, 7), 999, 999, 999], []),
        ([*range(18, 91), 99, 99], []),
        ([-1, -1, 0, 1, 2, 3], []),
        ([-1, 1, 1, -1], []),
        ([-1, -0.4, 0.2, 1.5], []),
        ([*range(1, 10)], []),
        ([0.1, 0.5, 0.99, 0.999], []),
        ([1, 2, 3, 4, 5, 9], [9]),
        ([0.2, 0.4, 0.9, -1], [-1]),
        ([1.5, 20, 33, 998, 999, -9], [-9, 998, 999]),
        ([*range(60, 100), 999], [999]),
    ],
)
def test_only_a_code_far_outside_is_suspect(values, codes):
    assert likely_codes(np.array([*values, np.nan], float)) == codes


def test_each_answer_of_the_doubt_settles_it(analysed):
    asked = analysed({"y": TRUTH, "s": with_first_rows("marker", 999)["marker"]})
    assert isinstance(asked.question, Doubt) and asked.evaluation is None
    answered = [analyse(asked.inputs, answer.does(asked.settings), asked) for answer in asked.question.answers]
    assert [analysis.evaluation.cases.design.total for analysis in answered] == [113, 120]
    assert str(answered[0].evaluation.cases.left_out.reasons()) == "“999” in “s” means missing"


def test_a_code_for_a_column_that_the_file_lacks_is_refused():
    with pytest.raises(Problem, match="has no column “other”"):
        auc(with_first_rows("marker", 1), missing={"other": 999})


@pytest.mark.parametrize("word", [".", "pending", "Pendente", "Indeterminate", "awaiting biopsy", "not done"])
def test_a_truth_still_to_come_is_no_class(word):
    rows = with_first_rows("truth", word)
    assert auc(rows) == AUC_OF_THE_REST
    assert evaluate(rows)["models"]["marker"]["metrics"]["auc"]["value"] == AUC_OF_THE_REST
    assert learn(rows, target="truth")["rows"]["used"] == 113


def test_valid_and_invalid_are_two_classes():
    rows = pd.DataFrame({"truth": np.where(SICK, "invalid", "valid"), "marker": MARKER})
    assert evaluate(rows, truth="truth", score="marker")["rows"]["used"] == 120
