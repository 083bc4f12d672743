"""A risk that is written `<1` or `>99` at its ends is still a risk."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

import engine
from engine.api.options import Options
from engine.api.run import run
from engine.base.problems import Problem

RANDOM = np.random.default_rng(4)
RISKS = expit(RANDOM.normal(-1, 3, 400))
TRUTH = (RANDOM.random(400) < RISKS) * 1
PERCENTS = (100 * RISKS).round(1)
TAKEN = np.select([PERCENTS < 1, PERCENTS > 99], [0.5, 99.5], PERCENTS) / 100


def written(plain, below, above):
    return [below if value < 1 else above if value > 99 else plain(value) for value in PERCENTS.tolist()]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (written("{:g}".format, "<1", ">99"), "percent"),
        (written("{:g}".format, "< 1%", "> 99%"), "percent"),
        (written(lambda value: f"{value:g}".replace(".", ","), "<1,0", ">99,0"), "percent"),
        (written(lambda value: f"{value:g}" + "%" * (value > 20), "<1", ">99%"), "percent"),
        (written("{:g}%".format, "<1%", ">99%"), None),
        (written("{:g}%".format, "<1", ">99"), None),
        (written(lambda value: f"{value / 100:.3f}", "<0.01", ">0.99"), None),
    ],
)
def test_each_way_of_writing_it_gives_the_same_risks(cells, kind):
    options = {"score_is": {"Risk (%)": kind}} if kind else {}
    result = engine.evaluate(pd.DataFrame({"outcome": TRUTH, "Risk (%)": cells}), **options)
    model = result["models"]["Risk (%)"]
    assert result["rows"]["used"] == 400
    assert model["metrics"]["brier"]["value"] == approx(brier_score_loss(TRUTH, TAKEN))
    assert model["metrics"]["auc"]["value"] == approx(roc_auc_score(TRUTH, TAKEN))
    (note,) = (finding["text"] for finding in result["findings"] if finding["code"] == "risks_censored")
    assert f"<1% as 0.5% ({np.sum(PERCENTS < 1)} rows); >99% as 99.5%" in note


def test_the_note_on_limits_offers_it_and_a_measurement_stays_one(tmp_path):
    cells = written("{:g}".format, "<1", ">99")
    pd.DataFrame({"outcome": TRUTH, "Risk (%)": cells, "crp": cells}).to_csv(tmp_path / "t.csv", index=False)
    for score, is_offered in (("Risk (%)", True), ("crp", False)):
        evaluation = run(tmp_path / "t.csv", Options(truth="outcome", score=score), learning=False).evaluation
        (note,) = (finding for finding in evaluation.findings() if finding.code == "limits_kept")
        assert (note.remedy is not None) == is_offered and not evaluation.shown.model.gives_probabilities


def test_it_can_be_recalibrated_under_its_own_name():
    rows = pd.DataFrame({"outcome": TRUTH, "risk": written("{:g}".format, "<1", ">99")})
    censored = engine.evaluate(rows, score_is={"risk": "percent"}, recalibrate="risk")
    plain = engine.evaluate(rows.assign(risk=TAKEN), recalibrate="risk")
    found, wanted = (result["models"]["risk (recalibrated)"]["recalibration"] for result in (censored, plain))
    assert found == approx(wanted)


def test_values_over_100_are_no_percentage():
    with pytest.raises(Problem, match="0 to 100"):
        engine.evaluate(pd.DataFrame({"outcome": TRUTH, "risk": 9 * PERCENTS}), score_is={"risk": "percent"})
