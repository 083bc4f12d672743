"""Many classes with long names stay readable."""

import pytest
from matplotlib.figure import Figure

from engine.features.charts.theme import LIGHT
from engine.features.overview.matrix_chart import matrix_chart
from engine.features.short_names import short_names


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["comp.sys.mac.hw", "comp.sys.ibm.hw", "comp.x"], ["…mac.hw", "…ibm.hw", "comp.x"]),
        (["leaf_spot_a", "leaf_spot_b"], ["…spot_a", "…spot_b"]),
        (["a long name alone", "other"], ["a long name alone", "other"]),
        (["apple_well", "apple_scab", "grape_well", "grape_rot"], ["apple_well", "…scab", "grape_well", "…rot"]),
        (["100.25 mg/l", "100.75 mg/l"], ["100.25 mg/l", "100.75 mg/l"]),
    ],
)
def test_long_names_lose_what_they_share_and_stay_distinct(names, expected):
    assert short_names(names, lambda name: len(name) <= 8) == expected


def test_a_low_matrix_names_every_row_and_numbers_its_columns(judged):
    names = [f"a long name for class {letter}" for letter in "abcdefghijklmnopqrst"]
    shown = judged({"y": names * 3, "p": names * 2 + names[::-1]}).shown
    figure = Figure((7.1, 3.3))  # its place on page one
    matrix_chart(shown).draw(figure, LIGHT)
    (axes,) = figure.axes
    assert [label.get_text() for label in axes.get_xticklabels()] == [*(f"#{n}" for n in range(1, 21)), "Total"]
    assert [label.get_text()[-5:] for label in axes.get_yticklabels()][:2] == ["a  #1", "b  #2"]
