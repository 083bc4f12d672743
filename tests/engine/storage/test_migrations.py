import json

import msgspec
import pytest

from engine.analysis import Inputs, analyse
from engine.data.source import Source
from engine.settings import Decision, ModelSettings, TwoCutoffs
from engine.storage.migrations import decode_settings


def migrated(stored, version, table=None):
    inputs = Inputs(table and Source("a.csv", table.encode()))
    return inputs, decode_settings(json.dumps(stored).encode(), version, inputs)


def test_version_1_kept_cutoffs_under_names_spelt_as_in_the_file_and_numbered_after_a_tree():
    stored = {
        "setup": {"truth": "truth", "models": [{"predicted": "P", "score": "a"}, {"predicted": "P", "score": "b"}]},
        "tree": {"target": "truth"},
        "decisions": [["p (3)", {"by": "cutoff", "cutoff": "0.5"}]],
    }
    _, settings = migrated(stored, 1, "truth,p,a,b\n1,1,0.9,0.8\n0,0,0.2,0.1\n")
    assert [settings.decision(model.id).cutoff for model in settings.setup.models] == [None, "0.5"]


def test_version_1_applied_the_rules_that_name_no_class_to_the_attributes():
    labels = {"renames": [["r", "q"], ["u", "w"]], "missing": ["-999"]}
    stored = {"setup": {"labels": labels}, "tree": {"target": "y", "method": "training"}}
    inputs, settings = migrated(stored, 1, "a,x,y\nu,1.5,u\nu,-999,u\nq,3,v\nr,3,v\n")
    attributes = analyse(inputs, settings).tree.tree.attributes
    assert attributes[0].categories == ("u", "q")
    assert attributes[1].label_rules.missing == ("-999",)


def test_version_1_took_a_rare_limit_for_a_missing_number():
    rows = "".join(f"{'<0.5' if row == 0 else row + 0.5},{'ab'[row > 9]}\n" for row in range(20))
    _, settings = migrated({"tree": {"target": "y"}}, 1, f"x,y\n{rows}")
    assert [(name, rules.missing) for name, rules in settings.tree.attribute_rules] == [("x", ("<0.5",))]


def test_a_setting_that_is_gone_is_migrated_before_it_could_be_refused():
    tree = {"target": "y", "first_reading": False, "inherited_rules": {}}
    _, settings = migrated({"tree": tree | {"kept": [tree]}}, 2)
    assert settings.setup.as_is and settings.tree.kept[0].target == "y"


def test_version_2_kept_a_models_settings_in_three_lists():
    low = {"by": "cutoff", "cutoff": "0.2"}
    sure = {"by": "goal", "goal": {"kind": "specificity", "target": 0.9}}
    stored = {
        "decisions": [["a", low], ["b", sure]],
        "grey_zones": [["c", {"rule_out": low, "rule_in": low}], ["a", {"rule_out": low, "rule_in": sure}]],
        "score_edges": [["d", [0.5]], ["a", [0.1, 0.7]]],
    }
    cutoff = Decision.at(0.2)
    goal = Decision.aiming("specificity", 0.9)
    assert dict(migrated(stored, 2)[1].by_model) == {
        "a": ModelSettings(cutoff, TwoCutoffs(cutoff, goal), (0.1, 0.7)),
        "b": ModelSettings(goal),
        "c": ModelSettings(grey_zone=TwoCutoffs(cutoff, cutoff)),
        "d": ModelSettings(score_edges=(0.5,)),
    }


def test_version_2_called_each_trees_validation_its_method():
    kept = [{"target": "y", "method": "loo"}, {"target": "y"}]
    tree = migrated({"tree": {"target": "y", "method": "holdout", "learner": "pruned", "kept": kept}}, 2)[1].tree
    assert [one.validation for one in (tree, *tree.kept)] == ["holdout", "loo", "cv"]
    assert tree.learner == "pruned"


@pytest.mark.parametrize(
    ("stored", "version"),
    [
        ({"setup": 3}, 1),
        ({"tree": [1]}, 2),
        ({}, 0),
        ({"novel": 1}, 2),
        ({"decisions": [["a"]]}, 1),
        ({"score_edges": [["a", [1], 2]]}, 2),
        ({"grey_zones": [[["a"], None]]}, 2),
    ],
)
def test_what_no_version_wrote_is_refused(stored, version):
    with pytest.raises(msgspec.ValidationError):
        migrated(stored, version)
