import os

import pytest

from engine.language import set_language
from engine.problems import Problem
from gui.launch import check_system

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    """Before pytest-qt imports Qt, which would fail without naming the package to install."""
    try:
        check_system()
    except Problem as problem:
        raise pytest.UsageError(str(problem)) from None


@pytest.fixture(autouse=True)
def english():
    set_language("en")
    yield
    set_language("en")
