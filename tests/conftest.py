import os

import pytest

from engine.language import set_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"


@pytest.fixture(autouse=True)
def english():
    set_language("en")
    yield
    set_language("en")
