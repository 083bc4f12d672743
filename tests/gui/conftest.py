import gc
import threading

import pytest
from PySide6.QtCore import QSettings

from gui.language import set_ui_language
from tests.gui.late_charts import render_charts_late
from tests.gui.user import BIOPSIES, User


@pytest.fixture(autouse=True, scope="session")
def fusion_style(qapp):
    """Once, since Qt goes through every widget that is still alive to change the style."""
    qapp.setStyle("Fusion")


@pytest.fixture(autouse=True)
def fresh_machine(qapp, tmp_path):
    """Preferences of its own, the collector on this thread as in the product, and no job left running."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    gc.disable()
    yield
    qapp.clipboard().clear()  # the offscreen clipboard outlives Python, and would crash freeing what it holds
    set_ui_language("en")
    gc.collect(0)
    gc.enable()


@pytest.fixture(autouse=True)
def late_charts(request):
    """With a patcher of its own, so that a test's patches are still undone before its window closes."""
    with pytest.MonkeyPatch.context() as patcher:
        if not request.node.get_closest_marker("pixels"):
            render_charts_late(patcher)
        yield


@pytest.fixture
def user(qtbot):
    user = User()
    yield user
    user.leave()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("gabarito")]


@pytest.fixture
def biopsies(user):
    user.drop(BIOPSIES)
    return user


@pytest.fixture
def table_file(tmp_path):
    def write(text, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return write
