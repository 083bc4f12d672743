from matplotlib.figure import Figure

from engine.present.charts.drawing import paint
from engine.present.charts.theme import LIGHT
from engine.present.cutoff.chart import cutoff_chart


def test_the_cost_curve_stays_in_view_when_flagging_everyone_is_cheapest(analysed):
    truth = ["sick"] * 10 + ["healthy"] * 40
    score = [1.0] * 5 + [0.5] + [0.0] * 4 + [1.0] * 4 + [0.0] * 36
    analysis = analysed({"y": truth, "s": score}, costs=(("sick", "healthy", 20.0),))
    figure = Figure()
    paint(cutoff_chart(analysis.evaluation.shown), figure, LIGHT)
    costs = figure.axes[0]
    bottom, top = costs.get_ylim()
    assert bottom < 40 and 4 * 20 + 4 < top < 10 * 20
    assert [text.get_text() for text in costs.get_legend().get_texts()] == ["model", "flag everyone", "cheapest"]
