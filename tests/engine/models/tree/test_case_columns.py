"""Counts, subjects and amounts in a tree."""

import numpy as np
import pytest

from engine.analysis import Inputs, analyse_table
from engine.base.problems import Problem
from engine.data.table import Table
from engine.models.tree.size_selection import error_by_size
from engine.report.json_result import json_result
from engine.settings import Costs, Settings, Setup, TreeSettings

COUNTED = Setup(count="n")


def counted(seed, rows=30):
    random = np.random.default_rng(seed)
    a, x = random.choice(["p", "q", "r", ""], rows), random.integers(0, 9, rows)
    y = np.where(random.random(rows) < 0.3, random.choice(list("uvw"), rows), np.where((a == "p") ^ (x > 3), "u", "v"))
    return {"a": a, "x": x, "y": y, "n": random.integers(0, 9, rows)}


def written_out(columns):
    return {name: np.repeat(cells, columns["n"]) for name, cells in columns.items() if name != "n"}


def analysed(columns, tree, setup=None, **settings):
    return analyse_table(
        Inputs(), Table.of(columns), Settings(setup=setup or Setup(), tree=tree, **settings), may_count=False
    )


@pytest.mark.parametrize("learner", ["id3", "pruned"])
@pytest.mark.parametrize("method", ["training", "cv", "holdout", "loo", "test"])
def test_counts_give_what_the_written_out_table_gives(learn, method, learner):
    for seed in range(4):
        columns, test = counted(seed), counted(seed + 10)
        options = {"validation": method, "learner": learner, "min_leaf": 1 + 3 * (seed % 2), "repeats": 2, "folds": 4}
        options["costs"] = (("u", "v", 3.0),) if seed > 1 else ()
        short = learn(columns, test=test, setup=COUNTED, **options)
        long = learn(written_out(columns), test=written_out(test), **options)
        leaves = [sorted(f.tree.nodes.counts[f.tree.nodes.is_leaf].tolist()) for f in (short, long)]
        assert leaves[0] == leaves[1] and len(leaves[0]) > 2
        assert (short.training, short.validated.score) == (long.training, long.validated.score)
        assert short.validated.cost == pytest.approx(long.validated.cost)
        assert short.validated.trained.max() == long.validated.trained.max()
        if method != "loo":
            assert short.validated.right.tolist() == long.validated.right.tolist()
        if method != "training":
            assert error_by_size(short).validated == pytest.approx(error_by_size(long).validated)


@pytest.mark.parametrize("method", ["cv", "holdout"])
def test_the_evaluation_of_a_counted_tree_is_that_of_the_written_out_one(method):
    columns, tree = counted(1), TreeSettings("y", validation=method, learner="pruned")
    short, long = json_result(analysed(columns, tree, COUNTED)), json_result(analysed(written_out(columns), tree))
    assert short["gains"] == pytest.approx(long["gains"])
    assert short["validation"]["confusion"] == long["validation"]["confusion"]
    for key, metric in long["validation"]["metrics"].items():
        assert short["validation"]["metrics"][key] == pytest.approx(metric), key
    assert short["rows"]["cases"] == long["rows"]["cases"]
    assert short["rows"]["used"] <= np.count_nonzero(columns["n"])


@pytest.mark.parametrize("method", ["cv", "holdout", "loo"])
def test_billions_of_cases_are_never_written_out(learn, method):
    columns = {"a": "ppqq", "y": "uvuv", "n": [9 * 10**9, 10**9, 2 * 10**9, 8 * 10**9]}
    fitted = learn(columns, validation=method, setup=COUNTED, learner="pruned")
    assert fitted.tree.nodes.sizes.tolist() == [2 * 10**10, 10**10, 10**10]
    assert fitted.validated.score.accuracy == pytest.approx(0.85, abs=1e-4)
    assert len(fitted.table) <= 40


def test_values_that_differ_on_every_row_are_no_identifier_when_each_has_many_cases(learn):
    fitted = learn({"town": "abcdefgh", "y": "uuuuvvvv", "n": [50] * 8}, setup=COUNTED)
    assert fitted.tree.split_attribute(0).name == "town"


@pytest.mark.parametrize("method", ["cv", "loo"])
def test_a_subjects_rows_share_a_fold_so_that_it_cannot_be_recognised(learn, method):
    random = np.random.default_rng(0)
    columns = {"who": np.arange(100), "x": random.random(100).round(5), "y": random.choice(list("uv"), 100)}
    columns = {name: np.repeat(cells, 4) for name, cells in columns.items()}
    fitted = learn(columns, validation=method, setup=Setup(subject="who"), included=("who",))
    assert [attribute.name for attribute in fitted.tree.attributes] == ["x"]
    assert not np.ptp(fitted.validated.fold.reshape(100, 4), axis=1).any()
    assert fitted.validated.score.accuracy < 0.62
    assert learn(columns, validation=method, no_copies=True).validated.score.accuracy > 0.95


def test_a_test_file_needs_no_count_column(learn):
    fitted = learn(
        {"a": "ppqq", "y": "uvuv", "n": [9, 1, 2, 8]}, validation="test", test={"a": "pq", "y": "uu"}, setup=COUNTED
    )
    assert (fitted.validated.score.right, fitted.validated.score.tested) == (1, 2)


def test_the_count_column_is_refused_as_the_target(learn):
    with pytest.raises(Problem, match="counts the cases"):
        learn({"a": "ppqq", "n": "1212"}, "n", setup=COUNTED)


def test_leaves_weigh_each_rows_own_amount_as_the_evaluation_does():
    # Both branches are one quarter bad, and only in the second are the bad loans the large ones.
    columns = {
        "a": "p" * 20 + "q" * 20,
        "y": ["bad", "good", "good", "good"] * 10,
        "loan": [100] * 20 + [900, 100, 100, 100] * 5,
    }
    costs = Costs((("bad", "good", 0.0), ("good", "bad", 0.0)), shares=(("bad", "good", 0.5), ("good", "bad", 0.3)))
    analysis = analysed(columns, TreeSettings("y", ignored=("loan",), folds=5), Setup(amount="loan"), costs=costs)
    assert [analysis.tree.tree.answer(leaf) for leaf in (1, 2)] == ["good", "bad"]
    assert analysis.tree.training_cost == pytest.approx((5 * 50 + 15 * 30) / 40)
    assert analysis.tree.validated_cost * 40 == pytest.approx(analysis.evaluation.shown.matrix.cell_costs.sum())


def test_a_tree_that_learns_from_the_files_test_rows_says_so():
    columns = {"split": ["train"] * 30 + ["test"] * 10, "a": "pq" * 20, "y": "uv" * 20}
    analysis = analysed(columns, TreeSettings("y").validating_by("cv"))
    finding = next(finding for finding in analysis.evaluation.findings() if finding.code == "rows_mixed")
    assert "learns from both" in str(finding.text)
    assert analyse_table(Inputs(), Table.of(columns), finding.remedy.does(analysis.settings)).tree.rows_used == 30


@pytest.mark.parametrize("pattern", ["{}", "row{}"])
def test_the_numbers_of_counted_rows_are_no_attribute(learn, pattern):
    numbers = [pattern.format(number) for number in range(1, 17)]
    columns = {"rownames": numbers, "light": "ab" * 8, "y": "u" * 8 + "v" * 8, "n": [30, 10] * 4 + [10, 30] * 4}
    assert [attribute.name for attribute in learn(columns, setup=COUNTED).tree.attributes] == ["light"]
