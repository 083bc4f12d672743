import numpy as np
import pytest
from matplotlib.figure import Figure

from engine.analysis import Inputs, analyse
from engine.data.loading import open_source
from engine.features.charts.theme import LIGHT, colour_of_class
from engine.features.overview.headline import departures, key_figures, subject
from engine.features.overview.matrix import MatrixCells
from engine.features.overview.matrix_chart import matrix_chart
from engine.features.overview.metrics import metric_lines
from engine.features.overview.summary import one_sentence
from engine.settings import ModelColumns, Settings


@pytest.fixture
def judged(tmp_path):
    def judge(rows, model):
        path = tmp_path / "table.csv"
        path.write_text("\n".join(["truth,given", *rows]))
        settings = Settings()
        setup = settings.setup.but(truth="truth", models=(model,))
        return analyse(Inputs(open_source(path)), settings.but(setup=setup)).evaluation.shown

    return judge


def test_a_tuned_and_reversed_marker_says_both_and_leads_with_cross_validated_figures(judged):
    draw = np.random.default_rng(2)
    rows = [f"{'sick' if row % 3 == 0 else 'healthy'},{draw.normal(50 - 9 * (row % 3 == 0), 8)}" for row in range(300)]
    shown = judged(rows, ModelColumns(score="given", lower_is_positive=True))
    figures = key_figures(shown, metric_lines(shown, everything=False))
    assert [line.metric.key for line in figures] == ["held_out_sensitivity", "held_out_specificity", "auc"]
    assert figures[0].metric.short_name is None and "cross-validated" in str(figures[0].name)
    assert str(one_sentence(shown)).startswith("Cross-validated")
    assert str(subject(shown)).startswith("Judging “given” ≤ ")
    assert str(departures(shown)) == "The score is reversed: lower means “sick”."


def test_a_score_that_flags_no_one_is_still_named(judged):
    rows = [f"{'sick' if value < 20 else 'healthy'},{value}" for value in range(2, 100)]
    shown = judged(rows, ModelColumns(score="given"))
    assert str(subject(shown)) == "Judging “given” when flagging no one (Youden's best) against “truth”, 98 cases."


def test_a_larger_mistake_has_a_deeper_tint(judged):
    rows = ["a,a"] * 500 + ["a,b"] * 30 + ["b,b"] * 9 + ["b,c"] * 10 + ["c,a", "c,c"]
    cells = MatrixCells(judged(rows, ModelColumns("given")))
    tints = [cells.colour(*map(cells.names.index, pair), LIGHT) for pair in ("ab", "bc", "ca", "ac")]
    blues = [int(tint[-2:], 16) for tint in tints]
    assert blues == sorted(set(blues)) and tints[-1] == LIGHT.paper


def test_a_small_picture_of_the_matrix_keeps_a_long_word_whole(judged):
    rows = ["infarction,infarction", "no infarction,no infarction"] * 3
    figure = Figure(figsize=(3.3, 3.3))
    matrix_chart(judged(rows, ModelColumns("given"))).draw(figure, LIGHT)
    axes = figure.axes[0]
    labels = [*axes.get_xticklabels(), *axes.get_yticklabels()]
    assert {word for label in labels for word in label.get_text().split()} == {"no", "infarction", "Total"}


def test_a_class_keeps_its_colour_in_any_order():
    colours = [colour_of_class(name, "abc", LIGHT) for name in "abc"]
    assert colours == [colour_of_class(name, "cab", LIGHT) for name in "abc"] and len(set(colours)) == 3
