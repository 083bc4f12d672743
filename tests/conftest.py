import os

import pytest

from engine.base.language import set_language
from engine.base.problems import Problem
from engine.base.vocabulary import set_vocabulary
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
    set_language("en")
    yield
    set_vocabulary("general")
    set_language("en")
