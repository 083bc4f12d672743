import pytest

from gui.tabs.tab import Tab
from gui.workspace import Workspace
from tests.gui.user import BIOPSIES, metrics

pytestmark = pytest.mark.pixels


def tabs_built(window):
    return sum(tab.layout() is not None for tab in window.findChildren(Tab))


@pytest.mark.parametrize("tabs", [1, 7])
def test_a_file_takes_the_workspace_that_was_begun_or_built_for_it(user, qtbot, tabs):
    user.window.prepare()
    qtbot.waitUntil(lambda: tabs_built(user.window) >= tabs, timeout=60_000)
    (built,) = user.window.findChildren(Workspace)
    assert not built.isVisible()
    user.drop(BIOPSIES)
    assert user.work is built and built.tabs.count() == 7
    assert built.overview.isVisible() and metrics(user)


def test_a_first_result_does_not_wait_for_the_other_tabs(user, qtbot):
    when_shown = []
    user.state.changed.connect(lambda: when_shown.append(tabs_built(user.window)))
    user.drop(BIOPSIES)
    assert when_shown[0] == 1 and metrics(user)
    qtbot.waitUntil(lambda: tabs_built(user.window) == 7, timeout=60_000)


def test_a_change_of_language_before_the_first_file_reaches_the_unseen_workspace(user, qtbot):
    user.window.prepare()
    qtbot.waitUntil(lambda: tabs_built(user.window) == 7, timeout=60_000)
    user.window.switch_language("pt_BR")
    user.drop(BIOPSIES)
    assert user.work.tabs.tabText(0) == "Dados"
