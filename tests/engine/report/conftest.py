import csv
import io

import pytest

from engine.analysis import Inputs, analyse_table
from engine.data.reading import read_table
from engine.data.source import Source
from engine.settings import Settings


@pytest.fixture
def analysed():
    def make(rows, name="cases.csv", separator=",", test_source=None, **settings):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        source, chosen = Source(name, text.getvalue().encode()), Settings(**settings)
        return analyse_table(Inputs(source, test_source), read_table(source, chosen.reading), chosen)

    return make


@pytest.fixture
def rain():
    """40 hits, 10 misses, 15 false alarms and 35 rightly left alone, with a score."""
    pairs = [("sim", "sim")] * 40 + [("sim", "não")] * 10 + [("não", "sim")] * 15 + [("não", "não")] * 35
    rows = [(true, said, round(0.99 - at / 101, 4)) for at, (true, said) in enumerate(pairs)]
    return [("true", "predicted", "score"), *rows]
