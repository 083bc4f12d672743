import csv
import io

import numpy as np
import pytest

from engine.features.cutoff.every_cutoff import EveryCutoff
from engine.report.csv_file import as_clipboard_text
from engine.settings import Decision, ModelColumns

KEYS = ("sensitivity", "specificity", "precision", "npv", "lr_positive", "lr_negative")


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("interval", ["wilson", "exact"])
def test_the_file_and_the_window_give_each_cutoffs_own_numbers(judged, two_models, lower, interval):
    columns, model = two_models(0), ModelColumns(None, "s", lower_is_positive=lower)
    shown = judged(columns, [model], "1", interval=interval).shown
    table, y, s = EveryCutoff(shown), columns["y"] == 1, columns["s"]
    header, *lines = csv.reader(io.StringIO(as_clipboard_text(table.listing(), ".")), delimiter="\t")
    assert header[:8] == ["Score", "Positive class", "Positive when", "Cut-off", "TP", "FN", "FP", "TN"]
    assert [float(line[3]) for line in lines] == np.unique(s).tolist()
    for place, line in enumerate(lines):
        flagged = s <= float(line[3]) if lower else s >= float(line[3])
        counts = [(y & flagged).sum(), (y & ~flagged).sum(), (~y & flagged).sum(), (~y & ~flagged).sum()]
        assert line[:3] == ["s", "1", "≤" if lower else "≥"]
        assert list(map(int, line[4:8])) == [cell.value for cell in table[place][1:5]] == counts
        there = shown.deciding(Decision.at(table.cutoff(place)))
        assert table.place_of(there) == place
        expected = [end for e in map(there.metric, KEYS) for end in (e.value, e.low, e.high)]
        assert [float(cell) if cell else None for cell in line[8:]] == pytest.approx(expected)
        assert [cell.value for cell in table[place][5:]] == expected[::3]


def test_a_report_thins_a_very_long_table_and_says_so(judged, two_models, monkeypatch):
    monkeypatch.setattr("engine.features.cutoff.every_cutoff._MOST_REPORTED", 3000)
    table = EveryCutoff(judged(two_models(0, 6000, 9), [ModelColumns(None, "s")], "1").shown)
    thinned = table.listing(whole=False)
    assert thinned.key == "spaced_cutoffs" and sum(map(len, thinned.batches())) == thinned.length < 3000
    assert table.listing().length == len(table) > 5000
