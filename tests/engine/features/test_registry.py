"""One record reaches every output, and the JSON pays for none of the others."""

import subprocess
import sys
from functools import cached_property

import pytest

from engine.base.text import Joined
from engine.features import registry
from engine.features.blocks import Grid
from engine.features.curves.feature import CurvesFeature
from engine.features.feature import Feature, PageOneLine
from engine.features.outputs.document import build_document
from engine.features.registry import FEATURES, Features
from engine.report.json_result import json_result
from engine.report.terminal import readable_summary
from engine.settings import Criterion, ModelColumns, TreeSettings
from resources import FOLDER
from tests.engine.outputs import methods


@pytest.fixture
def mistakes(monkeypatch):
    """Registers a feature that counts the mistakes, and how often it has done so."""

    class Mistakes(Feature):
        key = "mistakes"
        title = Joined("Mistakes made")
        calculations = 0

        @property
        def applies(self):
            return self.shown.matrix.right < self.shown.matrix.cases

        @cached_property
        def sentence(self):
            Mistakes.calculations += 1
            return Joined("It slips", str(self.shown.matrix.cases - self.shown.matrix.right), "times.")

        def on_page_one(self):
            yield PageOneLine(self.title, self.sentence)

        def blocks(self):
            yield self.sentence

        def in_terminal(self):
            yield self.sentence

        def methods(self):
            yield Joined("Mistakes were counted.")

        def model_json(self, model):
            return {"mistakes": model.matrix.cases - model.matrix.right}

    monkeypatch.setattr(registry, "FEATURES", (*FEATURES, Mistakes))
    return Mistakes


def test_a_registered_feature_reaches_every_output_from_one_calculation(analysed, mistakes):
    analysis = analysed({"y": "aaabbb", "p": "abbbbb"})
    document = build_document(analysis)
    assert mistakes.calculations == 1
    assert str(document.page_one.answers[-1].text) == "It slips 2 times."
    assert (document.sections[-1].key, list(map(str, document.sections[-1].blocks))) == (
        "mistakes",
        ["It slips 2 times."],
    )
    assert str(methods(analysis)).endswith("Mistakes were counted.")
    assert readable_summary(analysis).endswith("It slips 2 times.")
    assert json_result(analysis)["models"]["p"]["mistakes"] == 2


def test_a_feature_that_does_not_apply_is_only_in_the_json(analysed, mistakes):
    analysis = analysed({"y": "aaabbb", "p": "aaabbb"})
    assert "mistakes" not in [section.key for section in build_document(analysis).sections]
    assert "slips" not in readable_summary(analysis) and "Mistakes were" not in str(methods(analysis))
    assert json_result(analysis)["models"]["p"]["mistakes"] == mistakes.calculations == 0


def test_a_part_joins_the_section_of_its_whole(analysed, two_models, mistakes):
    mistakes.part_of = CurvesFeature
    features = Features(analysed(two_models(0)))
    assert "mistakes" not in features.section_titles()
    assert str(features.section_blocks("curves")[-1]).startswith("It slips")


def test_no_two_features_share_a_key_of_their_own_or_of_the_json(analysed, two_models):
    features = Features(analysed(two_models(0, rows=60), tree=TreeSettings("y", max_depth=1))).all
    for keys in (
        [feature.key for feature in features],
        ["version", "findings", "models", *(key for feature in features for key in feature.json())],
        [key for feature in features for key in feature.model_json(feature.shown)],
    ):
        assert len(keys) == len(set(keys))


def test_the_sections_keep_the_keys_that_saved_analyses_name(analysed, two_models):
    criteria = (Criterion("auc", "value", ">=", 0.5),)
    analysis = analysed(two_models(0) | {"site": [0, 1] * 150}, group_by="site", criteria=criteria)
    expected = "summary methods criteria compare matrix roc cutoff curves weak_spots groups metrics rows"
    assert list(Features(analysis).section_titles()) == expected.split()


def test_a_table_in_a_file_is_the_one_that_the_reader_sees(analysed, two_models):
    columns = two_models(0) | {"site": [0, 1] * 150}
    document = build_document(analysed(columns, [ModelColumns(score="t"), ModelColumns(score="s")], group_by="site"))
    tables = {table.key: table for table in document.tables()}
    assert all(tables[grid.key] is grid for grid in document.blocks(Grid))
    for key in ("models", "paired_tests", "cutoffs", "groups"):
        assert "cost" not in " ".join(map(str, tables[key].header)).lower()


@pytest.mark.parametrize("call", ["evaluate(path, group='month', weak_spots=True)", "learn(path, target='outcome')"])
def test_the_json_loads_neither_matplotlib_nor_the_blocks(call):
    code = (
        f"import sys, engine; path = 'resources/examples/invented_credit.csv'; engine.{call};"
        "print(*{'matplotlib', 'engine.features.blocks'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=FOLDER.parent, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == ""
