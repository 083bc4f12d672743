"""A true class that is missing more often for one answer."""

import numpy as np
import pandas as pd
import pytest

import engine
from engine.features.overview.summary import summary
from engine.settings import Decision

CELLS = [("yes", "yes", 148), ("no", "yes", 199), ("yes", "no", 10), ("no", "no", 147), ("", "no", 1496)]


def evaluate(rows, columns, **options):
    result = engine.evaluate(pd.DataFrame(rows, columns=columns), truth="y", positive="yes", **options)
    return next(iter(result["models"].values())), [finding["code"] for finding in result["findings"]]


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("unknown", ["", "pending"])
def test_begg_and_greenes_by_hand(counted, unknown):
    cells = [(true or unknown, said, cases) for true, said, cases in CELLS]
    rows = cells if counted else [(true, said, 1) for true, said, cases in cells for _ in range(cases)]
    options = {"count": "n"} if counted else {}
    model, codes = evaluate(rows, ["y", "p", "n"], predicted="p", require="sensitivity.low>=0.8", **options)
    missed = 1653 * 10 / 157
    corrected = model["corrected_for_verification"]
    assert corrected["sensitivity"]["value"] == pytest.approx(148 / (148 + missed))
    assert corrected["specificity"]["value"] == pytest.approx((1653 - missed) / (1653 - missed + 199))
    assert model["criteria"][0]["verdict"] == "not_verified" and "truth_missing_unevenly" in codes
    assert "no_better_than_majority" not in codes


def loans(chance_of_outcome):
    random = np.random.default_rng(1)
    score = random.normal(size=3000).round(2)
    truth = np.where(random.random(3000) < 1 / (1 + np.exp(1 - score)), 1, 0)
    return {"y": np.where(random.random(3000) < chance_of_outcome(score), truth.astype(str), ""), "s": score}


@pytest.mark.parametrize(
    ("chance_of_outcome", "cutoff", "said"),
    [
        (lambda score: score < 1, 1, "for one of the answers, no case has a true class"),
        (lambda score: score < 1, 0, "depends on the score"),
        (lambda score: np.where(score >= 1, 0.2, 1), 1, "Begg and Greenes"),
    ],
)
def test_refused_loans_get_a_correction_or_the_reason_for_none(judged, chance_of_outcome, cutoff, said):
    evaluation = judged(loans(chance_of_outcome), positive="1", decisions=[("s", Decision.at(cutoff))])
    assert "truth_missing_unevenly" in [finding.code for finding in evaluation.findings()]
    assert said in str(summary(evaluation.shown))


@pytest.mark.parametrize(
    ("late", "early"), [("2025-06", "2025-05"), ("202506", "202505"), ("15/06/2025", "20/05/2025")]
)
def test_a_whole_period_that_awaits_its_outcomes_is_not_uneven(late, early):
    rows = [(true, said, late if true == "" else early, cases) for true, said, cases in CELLS]
    model, codes = evaluate(rows, ["y", "p", "month", "n"], predicted="p", count="n")
    assert "truth_missing_unevenly" not in codes and model["corrected_for_verification"] is None
    rows = [(true, said, early if true == "" else late, cases) for true, said, cases in CELLS]
    assert "truth_missing_unevenly" in evaluate(rows, ["y", "p", "month", "n"], predicted="p", count="n")[1]
