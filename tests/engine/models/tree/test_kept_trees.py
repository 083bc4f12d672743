import pytest

import engine
from engine.analysis import Inputs, analyse, analyse_table
from engine.api.opening import open_example
from engine.features.tree.wording import all_of
from engine.models.tree.rules import rules
from engine.settings import Decision, Settings, TreeSettings
from engine.storage.saved_analysis import load_analysis, save_analysis
from engine.workflow.editing import without_shown_fitted
from engine.workflow.examples import EXAMPLES, example_path

ID3 = TreeSettings("y")


def opened(key):
    return open_example(next(example for example in EXAMPLES if example.key == key))


def changed(analysis, settings):
    return analyse(analysis.inputs, settings, analysis)


def test_a_kept_tree_gives_what_it_gave_on_the_folds_of_the_new_one(learn, noisy):
    first = analyse_table(Inputs(), noisy, Settings(tree=ID3).deciding("ID3", Decision.at(0.3)))
    both = changed(first, first.settings.but(tree=ID3.keeping().but(learner="pruned")))
    new, kept = both.evaluation.model_results
    assert (new.name, new.rule.by, kept.name, kept.rule.cutoff) == ("Pruned", "answers", "ID3", 0.3)
    assert both.tree.kept[0].validation is first.tree.validation
    reseeded = changed(both, both.settings.but(tree=both.settings.tree.but(seed=5))).tree
    assert reseeded.table.column("ID3").cells == learn(noisy, validation="cv", seed=5).table.column("ID3").cells
    assert (reseeded.validated.fold == reseeded.kept[0].validated.fold).all()
    assert changed(both, both.settings.but(shown_model="ID3")).tree is both.tree


def test_removing_the_shown_tree_leaves_the_other():
    both = Settings(tree=ID3.keeping().but(learner="pruned"))
    assert without_shown_fitted(both).tree == ID3
    assert without_shown_fitted(both.but(shown_model="ID3")).tree == both.tree.but(kept=())
    assert without_shown_fitted(Settings(tree=ID3)).tree is None


def test_one_method_is_compared_with_the_other_in_one_call():
    file = example_path("invented_plane.csv")
    result = engine.learn(file, target="class", method="pruned", against="id3")
    assert result["tree"]["method"] == "pruned" and list(result["comparisons"]) == ["Pruned|ID3"]
    assert result["models"]["ID3"]["confusion"] == engine.learn(file, target="class")["validation"]["confusion"]
    with pytest.raises(engine.Problem, match="“cart” is not a valid value for method"):
        engine.learn(file, target="class", method="cart")


@pytest.mark.parametrize(
    ("key", "worded"),
    [
        (
            "payers",
            [
                "casa_própria = sim",
                *(f"casa_própria = não and estado_civil = {value}" for value in ("solteiro", "casado", "separado")),
            ],
        ),
        (
            "lenses",
            [
                "lágrimas = normal and astigmatismo = sim",
                *(f"lágrimas = normal and astigmatismo = não and prescrição = {v}" for v in ("hipermetr.", "miopia")),
                "lágrimas = reduzida",
            ],
        ),
        ("plane", ["x ≤ 0.43 and y ≤ 0.47", "x ≤ 0.43 and y > 0.47", "x > 0.43 and y ≤ 0.33", "x > 0.43 and y > 0.33"]),
    ],
)
def test_the_examples_open_with_their_trees(key, worded):
    analysis = opened(key)
    assert [str(all_of(conditions)) for _, conditions in rules(analysis.tree.tree)] == worded
    assert [result.name for result in analysis.evaluation.model_results] == (
        ["ID3"] if key == "plane" else ["By hand", "ID3"]
    )


def test_kept_trees_are_saved_with_the_analysis(tmp_path):
    analysis = opened("lenses")
    save_analysis(analysis, tmp_path / "lenses.gabarito")
    assert load_analysis(tmp_path / "lenses.gabarito")[1].tree == analysis.settings.tree
