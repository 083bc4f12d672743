"""A tree grown on a case-control sample answers, and is scored, at the prevalence of real use."""

import numpy as np
import pytest

from engine.analysis import Inputs, analyse, analyse_table
from engine.data.table import Table
from engine.features.tree.decision import decided
from engine.features.tree.validation import scores
from engine.models.tree.size_selection import error_by_size
from engine.settings import Costs, Settings, TreeSettings
from engine.storage.tree_file import open_tree, save_tree

# Of 200 sick and 200 healthy: the likelihood ratios are 60, 2 and 1/8.
CELLS = {"high": (120, 2), "middle": (60, 30), "low": (20, 168)}
TABLE = Table.of(
    {
        "level": [level for level, counts in CELLS.items() for _ in range(sum(counts))],
        "truth": [truth for sick, healthy in CELLS.values() for truth in ["sick"] * sick + ["healthy"] * healthy],
    }
)
DEAR_MISS = Costs((("sick", "healthy", 4.0),))


def grown(learner="id3", validation="cv", **settings):
    tree = TreeSettings("truth", learner=learner, validation=validation)
    return analyse_table(Inputs(), TABLE, Settings(tree=tree, **settings))


def by_level(tree):
    answers = tree.predict(Table.of({"level": list(CELLS)}))
    return [tree.classes[code] for code in answers.predicted], answers.scores(tree.classes.index("sick"))


def test_the_leaves_follow_bayes_rule():
    answers, risks = by_level(grown(prevalence=0.05).tree.tree)
    assert risks == pytest.approx([0.05 * sick / (0.05 * sick + 0.95 * healthy) for sick, healthy in CELLS.values()])
    assert answers == ["sick", "healthy", "healthy"]


@pytest.mark.parametrize(("prevalence", "middle"), [(0.05, "healthy"), (0.2, "sick")])
def test_a_leaf_gives_the_answer_that_is_cheapest_in_real_use(prevalence, middle):
    answers, _ = by_level(grown(prevalence=prevalence, costs=DEAR_MISS).tree.tree)
    assert answers == ["sick", middle, "healthy"]


@pytest.mark.parametrize("learner", ["id3", "pruned"])
@pytest.mark.parametrize("validation", ["cv", "holdout", "training"])
def test_the_tree_s_own_figures_are_those_of_the_other_tabs(learner, validation):
    analysis = grown(learner, validation, prevalence=0.05, costs=DEAR_MISS)
    fitted = decided(analysis)
    shown = analysis.evaluation.shown
    assert fitted.validated_cost == pytest.approx(shown.metric("mean_cost").value)
    assert fitted.validated.real_accuracy[0] == pytest.approx(shown.metric("accuracy").value)
    assert fitted.training_cost == pytest.approx(0.05 * 0.4 * 4 + 0.95 * 0.01)
    assert fitted.real_training_accuracy == pytest.approx(0.05 * 0.6 + 0.95 * 0.99)
    assert all(str(score).endswith("at a prevalence of 5%") for _, score in scores(fitted))
    if validation != "training":
        assert error_by_size(fitted).validated[-1] == pytest.approx(fitted.validated_cost)


def test_dropping_the_prevalence_gives_the_sample_s_tree_back():
    weighted = grown(prevalence=0.05)
    plain = analyse(weighted.inputs, weighted.settings.but(prevalence=None), weighted)
    assert by_level(plain.tree.tree)[0] == ["sick", "sick", "healthy"]
    assert np.array_equal(plain.evaluation.shown.matrix.counts, grown().evaluation.shown.matrix.counts)


def test_a_saved_tree_keeps_its_probabilities(tmp_path):
    tree = grown("pruned", prevalence=0.05).tree.tree
    save_tree(tree, tmp_path / "tree.json")
    assert by_level(open_tree(tmp_path / "tree.json"))[1] == pytest.approx(by_level(tree)[1])
