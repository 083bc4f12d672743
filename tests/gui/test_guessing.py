"""A doubtful guess is asked about in the window, and the class looked for does not turn the curve over."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score


def test_the_sidebar_names_no_class_while_nothing_is_judged(user, table_file):
    rows = ["cat,cat,cat", "dog,dog,dog", "fox,fox,fox", "cat,dog,cat", "dog,fox,dog"] * 20
    user.drop(table_file("\n".join(["truth,predicted,other", *rows])))
    positive = user.work.setup.positive
    assert positive.currentText() == "(all classes)"

    user.pick(user.work.setup.predicted, "(none)")
    assert user.window.state.evaluation is None
    assert positive.currentText() == ""


def test_swapped_roles_are_answered_with_one_click_and_the_other_class_keeps_the_auc(user, table_file):
    rng = np.random.default_rng(0)
    truth = (rng.random(120) < 0.35).astype(int)
    score = np.round(1 / (1 + np.exp(1 - 2 * truth - rng.normal(size=120))), 3)
    words = np.array(["stayed", "left"])
    answers = (score + rng.normal(0, 0.02, 120) > 0.5).astype(int)
    rows = map("{},{},{}".format, words[answers], words[truth], score)
    user.drop(table_file("\n".join(["label,result,prob", *rows])))
    state = user.window.state
    assert state.evaluation is None
    assert user.work.setup.positive.currentText() == ""

    user.click("“result” is the true class")
    auc = pytest.approx(roc_auc_score(truth, score))
    assert state.evaluation.shown.metric("auc").value == auc

    user.pick(user.work.setup.positive, "stayed")
    assert (state.evaluation.positive, state.evaluation.shown.metric("auc").value) == ("stayed", auc)
