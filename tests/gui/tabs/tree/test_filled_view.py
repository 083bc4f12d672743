from gui.widgets.filling import FillLink


def test_a_chart_that_fills_the_tab_goes_with_its_tree(biopsies):
    user, tab = biopsies, biopsies.work.tree
    user.tab(tab)
    for _ in range(2):
        user.click(tab.controls.grow)
        user.tab(tab.pages.importance)
        user.click(tab.pages.importance.findChild(FillLink))
        assert not tab.headline.isEnabled()
        user.press("Ctrl+Z")
        assert tab.controls.grow.isVisible() and tab.page.isEnabled()
        assert not [link for link in tab.findChildren(FillLink) if link.isVisible()]
