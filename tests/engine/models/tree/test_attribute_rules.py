import pytest

from engine.data.table import Table
from engine.models.fitted import LearningTask
from engine.models.tree.learning import learn_tree
from engine.settings import LabelRules, Settings, Setup, TreeSettings

GRADES = {"a": ["low", "mid", "high"] * 2, "n": [1, 2, 1, 2, 1, 2], "y": ["mid", "high", "low", "1", "high", "low"]}


def fit(columns, settings):
    return learn_tree(LearningTask(Table.of(columns), settings.setup), settings.tree)


def with_rules(rules, **tree):
    return Settings(setup=Setup(labels=rules), tree=TreeSettings("y", validation="training", **tree))


def clicked(columns, settings, code):
    return next(f.remedy for f in fit(columns, settings).findings if f.code == code).does(settings)


@pytest.mark.parametrize(
    "rules", [LabelRules(renames=(("mid", "high"),)), LabelRules(missing=("mid", "1")), LabelRules((("mid", ""),))]
)
def test_class_rules_spare_the_attributes(rules):
    fitted = fit(GRADES, with_rules(rules))
    assert "mid" not in fitted.tree.classes
    assert fitted.tree.attributes[0].categories == ("low", "mid", "high")
    assert fitted.data.encoded.codes.all()
    assert not {"label_rule_names_attribute", "attribute_values_changed"} & {f.code for f in fitted.findings}


def test_a_test_file_is_read_as_the_training_file_is(learn):
    table = {"a": ["u", "v", "w"] * 2, "y": ["w", "u", "v"] * 2}
    fitted = learn(table, validation="test", test=table, rules=LabelRules(renames=(("u", "v"),)))
    assert fitted.validated.score.accuracy == 1


def test_look_alikes_are_merged_in_their_own_column_only():
    table = {"a": ["sim", "sim", "sim.", "não"], "b": ["sim.", "x", "x", "x"], "y": ["sim.", "ok", "ok", "ok."]}
    settings = clicked(table, with_rules(LabelRules()), "labels_look_alike")
    tree = fit(table, settings).tree
    assert [a.categories for a in tree.attributes] == [("sim", "não"), ("sim.", "x")]
    assert tree.classes == ("sim.", "ok")
    undone = clicked(table, settings, "attribute_values_changed")
    assert fit(table, undone).tree.attributes[0].categories == ("sim", "sim.", "não")


def test_a_rule_that_names_no_class_is_offered():
    table = {"a": "ppqr", "x": [1.5, -999, 3, 3], "y": "uuvv"}
    rules = LabelRules(renames=(("r", "q"),), missing=("-999",))
    assert fit(table, with_rules(rules)).data.encoded.codes.tolist() == [[1, 1, 2, 3], [2, 1, 3, 3]]
    offered = clicked(table, with_rules(rules), "label_rule_names_attribute")
    fitted = fit(table, offered)
    assert fitted.data.encoded.codes.tolist() == [[1, 1, 2, 2], [1, 0, 2, 2]]
    told = {finding.code: str(finding.text) for finding in fitted.findings}
    assert told["attribute_values_changed"].endswith("“r” in “a” and “-999” in “x”.")
    assert "label_rule_names_attribute" not in told
