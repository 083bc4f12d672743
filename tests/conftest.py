import os

import pytest

from engine.base.problems import Problem
from engine.base.vocabulary import worded
from gui.launch import check_system

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"

# Before any test imports Qt, which would fail without naming the package to install.
try:
    check_system()
except Problem as problem:
    raise SystemExit(str(problem)) from None


@pytest.fixture(autouse=True)
def english():
    """A window changes the wording of the block that it lives in, so each test has a block of its own."""
    with worded("en", "general"):
        yield
