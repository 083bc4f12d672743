def test_the_curves_are_drawn_and_explained(biopsies):
    work = biopsies.work
    biopsies.tab(work.curves)
    for view in work.curves.charts:
        view.canvas.draw()
    assert "average precision is 0.713" in biopsies.words()
