import math

import pytest

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text, shorten
from engine.base.vocabulary import worded


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (1234, "count", "1,234"),
        (0.9425, "percent", "94.3%"),
        (0.99999, "percent", "99.999%"),
        (0.00002, "percent", "0.002%"),
        (1, "percent", "100.0%"),
        (-1e-17, "ratio", "0.000"),
        (0.9996, "ratio", "0.9996"),
        (1.005, "amount", "1.01"),
        (-0.0, "amount", "0"),
        (1000, "amount", "1,000"),
        (1e14, "amount", "100,000,000,000,000"),
        (1234.56, "rough", "1,235"),
        (0.0004, "p", "< 0.001"),
        (0.0499, "p", "0.049"),
        (0.05, "p", "0.050"),
        (None, "ratio", "—"),
        (math.nan, "percent", "—"),
        (-math.inf, "exact", "-∞"),
    ],
)
def test_numbers(value, style, shown):
    assert str(Number(value, style)) == shown


@pytest.mark.parametrize("cutoff", [0.1 + 0.2, 3e-15, -2.5, 1234567.0, 1e22])
def test_a_cutoff_typed_back_is_the_same_number(cutoff):
    assert float(str(Number(cutoff, "exact"))) == cutoff


def test_a_number_follows_the_language_when_it_is_shown():
    number = Number(1234.5)
    with worded("pt_BR"):
        assert str(number) == "1.234,5"


def test_the_user_s_text_is_never_a_template():
    assert str(Text("{label:q} has {n}", label="{n} %s", n=1200)) == "“{n} %s” has 1,200"


def test_lists_plurals_and_long_labels():
    assert str(Text("{names:q}", names=["a", "b", "c"])) == "“a”, “b” and “c”"
    assert str(Text("{names}", names=list(range(11)))).endswith("7 and 3 more")
    assert str(Joined(*(Plural("{n} row", "{n} rows", n) for n in (1, 0)), None, between="; ")) == "1 row; 0 rows"
    assert shorten("a" * 500 + "\nend", 12) == "aaaaaaa… end"


@pytest.mark.parametrize(
    ("value", "written"),
    [(0, "0"), (0.0636, "0.0636"), (0.48, "0.480"), (5.4, "5.40"), (9.996, "10.0"), (16.14, "16.1"), (1234.5, "1,234")],
)
def test_a_factor_keeps_three_digits(value, written):
    assert str(Number(value, "factor")) == written
