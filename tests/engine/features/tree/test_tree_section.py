import io
from itertools import combinations, pairwise

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.data.table import Table
from engine.features.blocks import Chart, Grid, Listing
from engine.features.charts.drawing import paint
from engine.features.charts.theme import DARK, LIGHT, colour_of_class
from engine.features.tree.feature import tree_json
from engine.features.tree.folds_chart import folds_chart
from engine.features.tree.geometry import LINE, arrange, is_sideways
from engine.features.tree.layout import beneath, class_colour, lay_out, top_levels
from engine.features.tree.listings import rules_listing
from engine.features.tree.regions import regions_chart
from engine.features.tree.report import tree_blocks
from engine.features.tree.size_selection import sizes_chart
from engine.features.tree.split_explanation import (
    branches_grid,
    entropy_formula,
    gain_formula,
    gains_grid,
)
from engine.features.tree.tree_chart import summary_chart
from engine.features.tree.verdicts import verdict, why_it_stays
from engine.models.fitted import LearningTask
from engine.models.tree.learning import learn_tree
from engine.models.tree.size_selection import error_by_size
from engine.models.tree.split_explanation import explain_split
from engine.settings import Costs, Setup, TreeSettings
from resources import FOLDER

LOANS = read_table(open_source(FOLDER / "examples" / "emprestimo.csv"))


def learn(table=LOANS, target="empréstimo", **settings):
    return learn_tree(LearningTask(table, Setup(), Costs(), table), TreeSettings(target, **settings))


def bushy():
    random = np.random.default_rng(1)
    odd = ["US$ 5% a US$ 9%", "_x", "<b>x</b>", "w" * 500, "k"]
    return Table.of({name: random.choice(odd, 800) for name in ("$a$", "b", "c", "d", "y")})


def words(grid):
    return [[str(cell) for cell in row] for row in grid.rows]


def drawn(chart):
    figure = Figure(chart.inches, layout="constrained")
    paint(chart, figure, LIGHT)
    figure.savefig(io.BytesIO(), dpi=40)
    return figure.axes[0]


def test_the_json_names_the_root_and_every_gain():
    result = tree_json(learn())
    assert result["gains"]["montante"] == pytest.approx(0.24674981977444)
    assert (result["tree"]["root"], result["tree"]["leaves"]) == ("montante", 5)
    assert sum(fold["tested"] for fold in result["tree"]["folds"]) == 14
    assert tree_json(learn(max_depth=0))["tree"]["root"] is None


def test_the_working_has_the_counts_filled_in():
    explanation = explain_split(learn(), 0)
    winner = explanation.best[0]
    formulas = [entropy_formula(explanation.group), gain_formula(explanation, winner)]
    assert [str(formula).replace("\u00a0", " ") for formula in formulas] == [
        "Entropy = − 5/14 log₂ 5/14 − 9/14 log₂ 9/14 = 0.940",
        "Gain of “montante” = 0.940 − 5/14 × 0.971 − 4/14 × 0.000 − 5/14 × 0.971 = 0.247",
    ]
    assert words(branches_grid(explanation, winner))[0] == ["médio", "5", "3", "2", "0.971"]
    assert str(verdict(explanation)).startswith("“montante” wins")


def test_the_section_of_a_small_tree_has_every_rule():
    grids = {block.key: block for block in tree_blocks(learn()) if isinstance(block, Grid)}
    assert words(grids["tree_rules"])[0] == ["1", "montante = médio and salário = baixo", "não", "3", "0"]
    assert [len(grids[key].rows) for key in ("tree_rules", "tree_gains", "tree_folds")] == [5, 4, 10]


def test_the_section_of_a_large_tree_draws_the_top_and_lists_the_rest():
    fitted = learn(bushy(), "y", chosen_depth=4)
    blocks = list(tree_blocks(fitted))
    drawing, sizes = (drawn(block) for block in blocks if isinstance(block, Chart))
    assert "Only the top" in drawing.texts[-1].get_text()
    assert sizes.lines[0].get_xdata()[-1] == fitted.tree.leaves > 300
    (listing,) = (block for block in blocks if isinstance(block, Listing))
    assert sum(sum(batch.column(3).to_pylist()) for batch in listing.batches()) == 800


@pytest.mark.parametrize(
    ("method", "trains", "tests"),
    [("cv", 126, 14), ("holdout", 9, 5), ("loo", 130, 10), ("training", 14, 14), ("test", 14, 14)],
)
def test_the_picture_has_a_mark_for_each_row_of_each_fold(method, trains, tests):
    assert [len(bars) for bars in drawn(folds_chart(learn(validation=method))).containers] == [trains, tests]


def test_boxes_never_overlap_and_a_wide_node_is_drawn_in_part():
    tree = learn(bushy(), "y", validation="training").tree
    boxes = lay_out(tree, beneath(tree, 0, 10_000))
    assert len(boxes) == len(tree.nodes)
    for depth in range(tree.depth + 1):
        assert all(b.x - a.x >= 1 for a, b in pairwise(box for box in boxes if box.depth == depth))
    assert str(lay_out(tree, top_levels(tree, 3, 5))[-1].title) == "3 more branches"


def test_training_and_testing_keep_their_colours_from_chart_to_chart():
    fitted, figures = learn(), (Figure(), Figure())
    for chart, figure in zip((folds_chart(fitted), sizes_chart(error_by_size(fitted))), figures, strict=True):
        paint(chart, figure, LIGHT)
    trains, tested = (to_hex(bars[0].get_facecolor()) for bars in figures[0].axes[0].containers)
    validated, training = (to_hex(line.get_color()) for line in figures[1].axes[0].lines[:2])
    assert trains == training != tested == validated


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_each_of_many_classes_has_its_curves_colour_whichever_is_looked_for(theme):
    fitted = learn(bushy(), "y", max_depth=1)
    for positive in range(5):
        colours = [class_colour(fitted.deciding(positive, None).tree, index, theme) for index in range(5)]
        assert colours == [colour_of_class(name, fitted.tree.classes, theme) for name in fitted.tree.classes]
        assert len(set(colours)) == 5


def test_a_threshold_has_every_digit_in_the_working_and_in_the_rules():
    fitted = learn(Table.of({"x": [65.03, 65.03, 65.24, 65.24], "y": list("aabb")}), "y", validation="training")
    assert words(gains_grid(explain_split(fitted, 0)))[0][2] == "the winner, ≤ 65.135"
    assert next(rules_listing(fitted.tree, None).batches()).column(1).to_pylist() == ["x ≤ 65.135", "x > 65.135"]


def test_a_split_into_like_leaves_is_said_to_add_nothing():
    fitted = learn(Table.of({"x": list("pppqqq"), "y": list("aabaab")}), "y", validation="training")
    assert "adds nothing" in str(why_it_stays(explain_split(fitted, 0)))
    assert why_it_stays(explain_split(fitted, 1)) is None


@pytest.mark.parametrize("room", [300, 2000])
def test_a_tree_on_its_side_has_every_name_whole_and_no_words_over_others(room):
    random = np.random.default_rng(2)
    values = ["no known savings", "life insurance", "real estate", "car", "critical/other existing credit", ""]
    columns = {name: random.choice(values, 2000) for name in ("property_magnitude", "savings_status", "job")}
    y = sum(np.isin(cells, values[at : at + 3]) for at, cells in enumerate(columns.values())) % 2
    tree = learn(Table.of(columns | {"y": y}), "y", validation="training", learner="pruned").tree
    drawing = arrange(tree, beneath(tree, 0, 100), lambda text, bold: 7 * len(text), (room, 10_000))
    placed = [words for part in drawing.parts for words in part.words]
    assert is_sideways(tree) and not any("…" in words.text for words in placed)
    spans = [(w.y, w.x - 7 * len(w.text) * (w.align == "right"), 7 * len(w.text)) for w in placed]
    for (y, x, width), (other_y, other_x, other_width) in combinations(spans, 2):
        assert abs(y - other_y) >= LINE or x + width <= other_x or other_x + other_width <= x


def test_a_cheap_answer_that_is_mostly_wrong_says_why():
    table = Table.of({"a": "p" * 39 + "q" * 20, "y": ["bad"] * 7 + ["good"] * 52})
    fitted = learn_tree(LearningTask(table, Setup(), Costs((("bad", "good", 5.0),))), TreeSettings("y")).deciding(
        0, None
    )
    assert "expected to cost 32 here, and answering “good” 35" in str(verdict(explain_split(fitted, 1)))
    assert "over 16.7%" in str(summary_chart(fitted).note)
    rules = next(block for block in tree_blocks(fitted) if isinstance(block, Grid))
    assert words(rules)[0] == ["1", "a = p", "bad", "39", "32", "17.9%", "32", "35"]


def test_the_regions_tile_the_plane_and_need_two_numbers():
    axes = drawn(regions_chart(learn(read_table(open_source(FOLDER / "examples" / "invented_plane.csv")), "class")))
    assert sum(p.get_width() * p.get_height() for p in axes.patches) == pytest.approx(
        np.ptp(axes.get_xlim()) * np.ptp(axes.get_ylim())
    )
    assert (len(axes.patches), sum(len(points.get_offsets()) for points in axes.collections)) == (4, 40)
    assert regions_chart(learn()) is None


def test_importances_share_out_the_entropy_removed():
    assert learn().tree.importances == pytest.approx({"salário": 0.3688, "conta": 0.3688, "montante": 0.2624}, abs=1e-4)


def test_a_value_under_a_measuring_limit_is_a_number_and_reads_as_the_limit():
    fitted = learn(
        Table.of({"x": ["<0.01", "<0.01", "0.01", *range(1, 14)], "y": "aa" + "b" * 14}), "y", validation="training"
    )
    assert next(rules_listing(fitted.tree, None).batches()).column(1).to_pylist() == ["x < 0.01", "x ≥ 0.01"]
