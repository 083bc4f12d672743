from engine.features.grey_zone.feature import GreyZoneFeature
from engine.features.overview.feature import MatrixFeature, SummaryFeature
from engine.features.overview.summary import summary
from gui.tabs.feature_tab import FeatureTab
from tests.gui.user import cells


def opened(user, feature):
    tab = FeatureTab(user.state, feature, feature.title)
    user.work.tabs.addTab(tab, str(feature.title))
    user.work.tabs.setCurrentWidget(tab)
    user.settle()
    return tab


def test_any_feature_s_charts_and_tables_make_a_page(biopsies):
    first, second = opened(biopsies, MatrixFeature).blocks.rows
    counts = [list(map(str, row)) for row in biopsies.state.shown.matrix.counts.tolist()]
    assert [row[1:-1] for row in cells(first.grid.table)[:-1]] == counts
    assert first.chart.isVisible() and second.grid.title.text() == "Cost matrix" and not second.chart.isVisible()


def test_a_feature_of_sentences_alone_has_no_chart_and_no_bar(biopsies):
    class WithoutParts(SummaryFeature):
        pass

    tab = opened(biopsies, WithoutParts)
    assert tab.blocks.sentence.text() == str(summary(biopsies.state.shown))
    assert not tab.bar.isVisible() and not tab.blocks.rows[0].chart.isVisible()


def test_a_feature_that_does_not_apply_says_why(biopsies):
    tab = opened(biopsies, GreyZoneFeature)
    assert tab.page.reason.isVisible() and tab.page.reason.text() == str(
        GreyZoneFeature(biopsies.state.analysis).why_not
    )
