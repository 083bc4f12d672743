from matplotlib.figure import Figure

from engine.features.charts.drawing import paint
from engine.features.charts.theme import LIGHT
from engine.features.cutoff.chart import cutoff_chart


def test_the_cost_curve_stays_in_view_when_flagging_everyone_is_cheapest(analysed):
    truth = ["sick"] * 10 + ["healthy"] * 40
    score = [1.0] * 5 + [0.5] + [0.0] * 4 + [1.0] * 4 + [0.0] * 36
    analysis = analysed({"y": truth, "s": score}, costs=(("sick", "healthy", 20.0),))
    figure = Figure()
    paint(cutoff_chart(analysis.evaluation.shown), figure, LIGHT)
    costs = figure.axes[0]
    bottom, top = costs.get_ylim()
    assert bottom < 40 and top > 10 * 20 and costs.get_yscale() == "linear"


def test_a_ruinous_cost_compresses_the_scale_and_leaves_the_whole_curve_in_view(analysed):
    truth, score = ["healthy"] * 40 + ["sick", "healthy"] * 20, [at / 80 for at in range(80)]
    analysis = analysed({"y": truth, "s": score}, costs=(("sick", "healthy", 500.0),))
    figure = Figure()
    paint(cutoff_chart(analysis.evaluation.shown), figure, LIGHT)
    costs = figure.axes[0]
    bottom, top = costs.get_ylim()
    assert all(bottom < cost < top for line in costs.lines[:3] for cost in line.get_ydata())
    assert analysis.evaluation.shown.matrix.total_cost in costs.lines[-2].get_ydata()
    assert costs.get_legend().get_texts()[-1].get_text() == "in use"
    assert "compressed" in costs.get_ylabel()
