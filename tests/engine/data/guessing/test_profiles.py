import pytest

from engine.data.guessing.profiles import ColumnProfiles
from engine.data.table import Table

ROWS = range(60)


@pytest.mark.parametrize(
    ("cells", "kind", "for_classes", "for_scores"),
    [
        (["sick" if n % 3 else "well" for n in ROWS], "labels", True, False),
        ([n % 2 for n in ROWS], "labels", True, False),
        ([n % 5 + 1 for n in ROWS], "labels", True, True),
        ([("low", "medium", "high")[n % 3] for n in ROWS], "grades", True, True),
        ([f"0,{n + 11}" for n in ROWS], "probabilities", False, True),
        ([300 + n * 37 % 61 for n in ROWS], "numbers", False, True),
        ([(-1.7e308, 1.7e308, "inf", n + 0.5)[n % 4] for n in ROWS], "numbers", False, True),
        (list(ROWS), "identifier", False, False),
        ([f"B{n}" for n in ROWS], "identifier", False, False),
        ([f"breed {n % 30}" for n in ROWS], "text", True, False),
        ([f"{n % 28 + 1}/03/2025" for n in ROWS], "dates", False, False),
        (["NA" if n % 2 else "" for n in ROWS], "empty", False, False),
    ],
)
def test_a_column_s_kind_decides_what_it_is_offered_for(cells, kind, for_classes, for_scores):
    profile = ColumnProfiles(Table.of({"x": cells})).of("x")
    assert (profile.kind, profile.could_hold_classes, profile.could_score) == (kind, for_classes, for_scores)


def test_values_and_gaps_are_counted():
    profiles = ColumnProfiles(Table.of({"word": ["b", "a", "a", " NA", "a"], "number": [-2.5, 7, "", 7, "?"]}))
    word, number = profiles.of("word"), profiles.of("number")
    assert (word.examples, word.shares, word.gaps) == (("a", "b"), (0.75, 0.25), 1)
    assert (number.extent, number.gaps, number.histogram[0], number.histogram[-1]) == ((-2.5, 7), 2, 0.5, 1)
    assert not profiles.is_sampled


def test_a_long_table_is_sampled():
    profiles = ColumnProfiles(Table.of({"x": ["a", "b", "b", ""] * 5000}))
    assert profiles.is_sampled and profiles.of("x").gaps / profiles.of("x").rows == pytest.approx(0.25, abs=0.02)
