"""Words are wrapped as `textwrap` wraps them, and columns share a width as worked out on paper."""

import math
import random
import textwrap

import pytest

from engine.features.text_layout import share_width, wrap_words


def test_words_counted_in_letters_wrap_as_the_standard_library_wraps_them():
    rng = random.Random(0)
    for _ in range(200):
        words = ["x" * rng.randint(1, 15) for _ in range(rng.randint(0, 20))]
        width = rng.randint(5, 40)
        assert wrap_words(words, width, len) == textwrap.wrap(" ".join(words), width, break_long_words=False)


@pytest.mark.parametrize(
    ("room", "most_extra", "widths"),
    [
        (200, 0, [100, 60]),
        (200, 5, [105, 65]),
        (200, math.inf, [120, 80]),
        (150, 5, [90, 60]),
        (105, 0, [60, 45]),
        (10, 0, [40, 30]),
    ],
)
def test_columns_give_way_one_step_at_a_time(room, most_extra, widths):
    assert share_width([(100, 80, 40), (60, 60, 30)], room, most_extra) == widths


def test_a_table_with_no_columns_has_no_widths():
    assert share_width([], 100) == []
