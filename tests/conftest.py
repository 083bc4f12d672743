import gc
import os
import sys

import pytest

from engine.base.problems import Problem
from engine.base.vocabulary import worded
from gui.launch import check_system, import_qt
from main import tune_numpy

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
tune_numpy()  # before any test imports it, so that the tests compute as the program does
# Where bytecode is turned off, each process that a test starts would compile the project again.
sys.dont_write_bytecode = False
# As on the command line. Python's own 700 has it search the libraries' objects for garbage over and over.
gc.set_threshold(100_000)

# Before any test imports Qt, which would fail without naming the package to install.
try:
    check_system()
except Problem as problem:
    raise SystemExit(str(problem)) from None
import_qt()


def pytest_collection_finish():
    """The modules and the tests stay for good, so the collector need not go through them."""
    gc.freeze()


@pytest.fixture(autouse=True)
def english():
    """A window changes the wording of the block that it lives in, so each test has a block of its own."""
    with worded("en", "general"):
        yield
