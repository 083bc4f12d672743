import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import engine
from engine.data.guessing import looks_like_confidence


@pytest.mark.parametrize("rows", [500, 300_000])
@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (0.2, 0.2), (0.3, 2)])
def test_confidence_is_told_from_the_score_it_came_from(rows, shape):
    score = np.random.default_rng(0).beta(*shape, rows)
    predicted = (score >= 0.5).astype(np.int8)
    assert looks_like_confidence(np.maximum(score, 1 - score), predicted, 2)
    assert not looks_like_confidence(score, predicted, 2)


def test_a_high_score_with_a_high_cut_off_is_no_confidence():
    score = np.random.default_rng(0).uniform(0.6, 1, 400)
    predicted = (score >= 0.8).astype(np.int8)
    predicted[:5] = 1 - predicted[:5]
    assert not looks_like_confidence(score, predicted, 2)
    assert not looks_like_confidence(score, 1 - predicted, 2)
    assert not looks_like_confidence(score, np.ones(400, np.int8), 2)
    assert not looks_like_confidence(score * 100, predicted, 2)


def test_three_classes():
    scores = np.random.default_rng(0).dirichlet([1, 1, 1], 300)
    assert looks_like_confidence(scores.max(axis=1).round(2), scores.argmax(axis=1), 3)
    assert not looks_like_confidence(scores[:, 0], scores.argmax(axis=1), 3)


@pytest.mark.parametrize("stray", ["-999", "99", "inf"])
def test_a_stray_value_in_a_confidence_is_asked_about(study, saved_as_csv, stray):
    confidence = [stray, *study.confidence[1:]]
    rows = (f"{a},{b},{c}" for a, b, c in zip(study.truth, study.predicted, confidence, strict=True))
    file = saved_as_csv("|".join(["y,prediction_label,prediction_score", *rows]))
    with pytest.raises(engine.Problem, match=f"--missing prediction_score={stray}"):
        engine.evaluate(file)
    result = engine.evaluate(file, missing={"prediction_score": stray})
    auc = result["models"]["prediction_label"]["metrics"]["auc"]["value"]
    assert auc == pytest.approx(roc_auc_score(study.truth[1:], study.score[1:]))
