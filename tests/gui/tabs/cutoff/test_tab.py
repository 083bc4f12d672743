def test_dragging_on_the_chart_moves_the_roc_point(biopsies):
    work = biopsies.work
    biopsies.tab(work.cutoff)
    biopsies.drag(work.cutoff.chart, (0.5, 0.5), (0.2, 0.5))
    assert abs(float(work.decision.cutoff.text()) - 0.2) < 0.01
    biopsies.tab(work.overview)
    assert (
        work.overview.roc.canvas.live.artists[0].get_ydata()[0] == biopsies.state.evaluation.shown.one_vs_rest.tp / 100
    )
